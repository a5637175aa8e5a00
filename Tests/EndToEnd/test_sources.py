"""Rules of the architecture that the compiler cannot check."""

import re

from harness import REPOSITORY

SOURCES = REPOSITORY / "Sources"
FRONTS = ("coffer", "CofferCommandLine", "CofferFront", "CofferWeb", "CofferBrowser")
# A sentence that names a command in quotes, or has a flag among its words.
NAMING = re.compile(r'"(?=[^"]*[a-z]\.["\s])[^"]*(\'coffer |[ \']--?[a-z])')


def test_no_text_below_the_fronts_names_a_command_or_a_flag():
    def naming(paths):
        lines = (line for path in paths for line in path.read_text().splitlines())
        return [line for line in lines if NAMING.search(line.split("// ")[0])]

    below = [
        path
        for path in SOURCES.rglob("*.swift")
        if path.relative_to(SOURCES).parts[0].split("-")[0] not in FRONTS
    ]
    assert len(below) > 300
    assert naming(below) == []
    assert len(naming([SOURCES / "coffer/Support/Remedy+Command.swift"])) > 50
