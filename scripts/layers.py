#!/usr/bin/env python3
"""Fails if the folders of a Swift module form a cycle. Usage: layers.py [SOURCES]

A folder depends on another if it names something that the other declares at the top level, or a
member that an extension there adds. This goes by names and knows no types, so a member counts
only if no other folder of the module declares the same name.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Links = dict[tuple[str, str], set[str]]

CODE = re.compile(r'//.*|/\*[\s\S]*?\*/|(#*)("""|")|[()]')
DECLARATION = re.compile(
    r"[{}]|(?P<private>\b(?:file)?private\s+(?:\w+\s+)*?)?(?<![.\w])"
    r"(?P<kind>extension|struct|class|enum|actor|protocol|typealias|func|let|var|case)\s+"
    r"(?!let\b|var\b|func\b)(?P<name>\w*(?:, \w+|\([^()]*\), \w+)*)"
)


def code_of(text: str, at: int = 0) -> tuple[str, int]:
    """Drops comments and the text of strings, up to the end or to an unmatched parenthesis."""
    code, depth = "", 0
    while token := CODE.search(text, at):
        code += text[at : token.start()] + (token[0] if token[0] in "()" else " ")
        at = token.end()
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth < 0:
            return code, at
        if token[2]:
            special = re.compile(rf"\\{token[1]}([\s\S])|{token[2]}{token[1]}")
            while part := special.search(text, at):
                at = part.end()
                if part[1] is None:
                    break
                if part[1] == "(":
                    interpolation, at = code_of(text, at)
                    code += "(" + interpolation
    return code + text[at:], len(text)


def declarations(code: str) -> Iterator[tuple[str, str]]:
    """Yields each declared name with its place: "top", "extension" or "inner"."""
    depth, in_extension, all_private = 0, False, False
    for found in DECLARATION.finditer(code):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found["kind"] and depth == 0:
            in_extension, all_private = found["kind"] == "extension", bool(found["private"])
        if found["kind"] in (None, "extension"):
            continue
        place = "top" if depth == 0 else "extension" if depth == 1 and in_extension else "inner"
        for name in re.findall(r"\w+", re.sub(r"\(.*?\)", "", found["name"])):
            yield name, "inner" if all_private or found["private"] else place


def links_in(module: Path) -> Links:
    """Finds the names by which each folder depends on each other."""
    files = [
        (str(path.parent.relative_to(module)), code_of(path.read_text(encoding="utf-8"))[0])
        for path in sorted(module.rglob("*.swift"))
    ]
    homes: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for folder, code in files:
        for name, place in declarations(code):
            homes[place][name].add(folder)
            homes["anywhere"][name].add(folder)

    links: Links = defaultdict(set)
    for folder, code in files:
        own = {name for name, _ in declarations(code)}
        # A label or a parameter hides a function or a value of the same name.
        labels = set(re.findall(r"\b[a-z]\w*(?=(?: \w+)?:)", code))
        bare = set(re.findall(r"(?:(?<![.\w])|(?<=\.\.))\w+", code)) - own - labels
        members = bare | set(re.findall(r"\.(\w+)", code))
        used = [(name, homes["top"][name]) for name in bare]
        used += [(n, homes["extension"][n]) for n in members if len(homes["anywhere"][n]) == 1]
        for name, folders in used:
            for other in folders - {folder}:
                links[folder, other].add(name)
    return links


def reachable(start: str, links: Links) -> set[str]:
    seen = {start}
    while further := {to for source, to in links if source in seen} - seen:
        seen |= further
    return seen


def main(sources: Path) -> int:
    status = 0
    for module in sorted(sources.iterdir()):
        links = links_in(module)
        cyclic = [(source, to) for source, to in sorted(links) if source in reachable(to, links)]
        if cyclic:
            status = 1
            print(f"The folders of {module.name} form a cycle:")
        for source, to in cyclic:
            print(f"  {source} -> {to}: {', '.join(sorted(links[source, to]))}")
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else "Sources")))
