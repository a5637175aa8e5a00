"""The check that the folders of a module form no cycle."""

import subprocess
import sys

import pytest

from harness import REPOSITORY

UPPER = "struct House { let wall: Wall }\nextension Wall { var isPainted: Bool { true } }\n"


def check(folder, lower):
    """Checks a module in which `Upper` depends on the file that `lower` ends."""
    files = {"Upper/House.swift": UPPER, "Lower/Wall.swift": "struct Wall {}\n" + lower}
    paths = [folder / "Sources/Town" / name for name in files]
    for path, text in zip(paths, files.values(), strict=True):
        path.parent.mkdir(parents=True)
        path.write_text(text)
    build = ["swiftc", "-c", "-module-name", "Town", "-index-store-path", "index"]
    subprocess.run([*build, "-index-ignore-system-modules", *paths], cwd=folder, check=True)
    command = [sys.executable, REPOSITORY / "scripts/layers.py", "Sources", "index"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return result.returncode, result.stderr


@pytest.mark.parametrize(
    ("lower", "name"),
    [("func build() -> House? { nil }", "House"), ("let done = Wall().isPainted", "isPainted")],
)
def test_a_cycle_is_named_with_its_links(tmp_path, lower, name):
    code, report = check(tmp_path, lower)
    (link,) = (line for line in report.splitlines() if "Lower -> Upper" in line)
    assert code == 1
    assert name in link
    assert "Upper -> Lower: Wall" in report


def test_a_name_that_is_only_spelt_alike_is_no_link(tmp_path):
    lower = "struct Gate { var isPainted = false }\nlet done = Gate().isPainted"
    assert check(tmp_path, lower) == (0, "")
