"""The example in docs/library.md, built as a package of its own."""

import re
import shutil
import subprocess

import pytest

from harness import REPOSITORY


@pytest.mark.packaging
def test_another_package_stores_a_secret_that_the_command_reads(device):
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

    page = (REPOSITORY / "docs/library.md").read_text()
    manifest, program = re.findall("```swift\n(.*?)```", page, re.DOTALL)
    manifest = manifest.replace("/path/to/coffer", str(clone))
    device.write("example/Sources/example/main.swift", program)
    # SwiftPM is stricter with a package that is asked for by its version.
    for text in (manifest, manifest.replace('branch: "main"', 'from: "1.0.0"')):
        device.write("example/Package.swift", text)
        run("swift", "build", folder=example)
    assert '"version" : "1.0.0"' in (example / "Package.resolved").read_text()

    assert device.run(example / ".build/debug/example").text.endswith("\nhunter2\n")
    device.use_password("correct horse battery staple")
    assert device("get", "Work/GitHub", "--store", "secrets").text == "hunter2"
