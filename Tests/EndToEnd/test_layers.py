"""The check that the folders of a module form no cycle."""

import subprocess
import sys

import pytest

from harness import REPOSITORY

UPPER = "struct House { let wall: Wall }\nextension Wall { var isPainted: Bool { true } }\n"


def check(sources, lower, path="Lower/Wall.swift"):
    """Checks a module in which `Upper` depends on the file that `lower` ends."""
    for name, text in {"Upper/House.swift": UPPER, path: "struct Wall {}\n" + lower}.items():
        file = sources / "Town" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    command = [sys.executable, REPOSITORY / "scripts/layers.py", sources]
    result = subprocess.run(command, capture_output=True, text=True)
    return result.returncode, (result.stdout + result.stderr).splitlines()


@pytest.mark.parametrize(
    ("lower", "name"),
    [
        ("func build() -> House? { nil }", "House"),
        ("extension House {}", "House"),
        ("let done = Wall().isPainted", "isPainted"),
        ("extension Wall { var isBare: Bool { !isPainted } }", "isPainted"),
        (r'let text = "https://\(String("(") + House.name)"', "House"),
        (r'let text = #"\#(House.self)"#', "House"),
    ],
)
def test_a_cycle_is_named_with_its_links(tmp_path, lower, name):
    assert check(tmp_path, lower) == (
        1,
        [
            "The folders of Town form a cycle:",
            f"  Lower -> Upper: {name}",
            "  Upper -> Lower: Wall",
        ],
    )


def test_the_top_of_a_module_is_a_folder(tmp_path):
    status, lines = check(tmp_path, "extension House {}", path="Wall.swift")
    assert (status, lines[1:]) == (1, ["  . -> Upper: House", "  Upper -> .: Wall"])


@pytest.mark.parametrize(
    "lower",
    [
        "",
        "// A House\n/* that\nisPainted */",
        r'let text = "A \"House\" of \(1 + (2)) that isPainted"',
        'let text = """\n  A "House"\n  """',
        r'let text = #"" \(House.self)"#',
        "func paint(isPainted done: Bool) {}",
        "struct Fence { var isPainted = false }\nlet done = Fence().isPainted",
    ],
)
def test_layers_pass(tmp_path, lower):
    assert check(tmp_path, lower) == (0, [])
