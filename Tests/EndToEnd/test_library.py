"""The example in docs/library.md, built as a package of its own."""

import re
import shutil
import subprocess

import pytest

from harness import REPOSITORY


def blocks():
    return re.findall("```swift\n(.*?)```", (REPOSITORY / "docs/library.md").read_text(), re.DOTALL)


def test_the_example_is_the_one_that_is_compiled_with_the_tests():
    assert blocks()[1] == (REPOSITORY / "Tests/Example/main.swift").read_text()


@pytest.mark.packaging
def test_another_package_does_what_the_command_does(device, monkeypatch):
    monkeypatch.delenv("COFFER_WARNINGS", raising=False)  # It is for Coffer's own builds.

    def run(*command, folder):
        subprocess.run(command, cwd=folder, check=True, timeout=900)

    clone, example = device.home / "coffer", device.home / "example"
    for name in ("Sources", "Tests", "bench"):
        shutil.copytree(REPOSITORY / name, clone / name)
    shutil.copy(REPOSITORY / "Package.swift", clone)
    run("git", "init", "--initial-branch=main", folder=clone)
    run("git", "add", ".", folder=clone)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy", folder=clone)
    run("git", "tag", "1.0.0", folder=clone)

    manifest, program = blocks()
    manifest = manifest.replace("/path/to/coffer", str(clone))
    device.write("example/Sources/example/main.swift", program)
    # SwiftPM is stricter with a package that is asked for by its version.
    for text in (manifest, manifest.replace('branch: "main"', 'from: "1.0.0"')):
        device.write("example/Package.swift", text)
        run("swift", "build", folder=example)
    assert '"version" : "1.0.0"' in (example / "Package.resolved").read_text()

    _, secret, code, *rest = device.run(example / ".build/debug/example").text.splitlines()
    assert secret == "hunter2"
    assert re.fullmatch(r"Code: \d{6}", code)
    assert rest == ["Conflict: Work/GitHub username", "Revisions: 5", "Exported: 2", "Imported: 2"]
    device.use_password("correct horse battery staple")
    assert device("get", "Work/GitHub", "--store", "secrets").text == "hunter2"
    assert device("get", "Again/Private/Diary", "--store", "restored").text == "Dear diary"
    assert device("get", "Work/GitHub", "username", "--store", "joined").text == "anna"
