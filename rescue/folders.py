"""Asks for the passwords of the locked folders that hold something, and names those left shut."""

from collections.abc import Callable

from asking import Secrets
from envelopes import Opener, View
from problems import Problems
from records import FOLDER, FOLDER_KEY, Record
from tree import Tree


def wraps(key: bytes, records: list[Record]) -> list[bytes]:
    """Those of a key, and of the keys that have replaced it."""
    line, found = [key], []
    for id in line:
        for heads in (each.heads() for each in records if (each.id, each.type) == (id, FOLDER_KEY)):
            found += [head.data for head in heads.get(b"wrap", []) if head.data]
            line += [head.data for head in heads.get(b"successor", []) if head.data not in line]
    return list(dict.fromkeys(found))


def name(key: bytes, tree: Tree) -> str:
    """The path of a key's folder, with the folder's id if another locked one has that path."""
    home = tree.homes[key]
    path = tree.path(home)
    has_twin = any(tree.path(other) == path for other in tree.locks if other != home)
    return f"{path} ({home.hex()})" if has_twin else path


def open_folders(
    draw: Callable[[], Tree],
    opener: Opener,
    records: list[Record],
    secrets: Secrets,
    problems: Problems,
) -> Tree:
    """`draw` gives the tree with the keys that `opener` has then. `records` hold the wraps."""
    tree = draw()
    for key in sorted(tree.view.waiting, key=lambda key: (name(key, tree), key)):
        if key in tree.view.waiting and (found := wraps(key, records)):
            opener.unwrap(found, secrets.folder_passwords(name(key, tree)))
            if key in opener.keys:
                tree = draw()
    for key, ids in tree.view.waiting.items():
        why = "it needs its password" if wraps(key, records) else "its key is missing"
        if not ids <= tree.records.keys():
            problems.add(f"The locked folder {name(key, tree)} is left out: {why}.")
        for id in sorted(ids & tree.records.keys()):
            where = f"the locked folder {name(key, tree)}"
            problems.add(f"A part of {tree.path(id)} is left out. It is in {where}, and {why}.")
    return tree


def beside(kept: View, vault: View) -> View:
    """The device's own trash, among the vault's folders."""
    folders = {id: record for id, record in vault.records.items() if record.type == FOLDER}
    sealed = {id: key for id, key in vault.sealed.items() if id not in kept.records}
    return View(folders | kept.records, sealed | kept.sealed, kept.edits, kept.waiting)
