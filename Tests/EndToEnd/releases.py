"""Devices that run the last release until they are upgraded, and what their vaults hold."""

import base64
import os
from collections import defaultdict
from pathlib import Path

from harness import NEW_PASSWORD, PASSWORD, PROGRAM, REPOSITORY

RELEASED = Path(os.environ.get("COFFER_RELEASED") or REPOSITORY / ".build/released/coffer")
FOLDER = "--folder-password-file=first"
ARCHIVE = "--file-password-file=third"
PASSWORDS = {
    "first": "mantle orchid quiver basalt ferry",
    "second": NEW_PASSWORD,
    "third": "quartz meadow fiddle anchor plume",
}
STOCK = {
    "mail": {"0"},
    "Docs/list": {"0"},
    "Docs/Login": {"0"},
    "Private/Bank": {"0"},
    "Private/scan": {"0"},
}


def released(device):
    device.program = RELEASED.resolve(strict=True)
    for name, password in PASSWORDS.items():
        device.write(name, password)
    return device


def upgrade(device):
    device.program = PROGRAM
    return device


def run(device, script):
    """Commands with `;` between them, and any input after `<`. `+` opens the locked folder."""
    for line in filter(None, script.split(";")):
        command, _, input = line.partition("<")
        device(*command.replace("+", FOLDER).split(), input=input.strip())


def join(device, other, target, code=0):
    device.use_password(PASSWORD)
    device.words = other.words
    return device("join", target, "--words-file", device.write("words", other.words), code=code)


def contents(device, *options):
    """For each live path, its present values and all that it has had."""

    def value(item):
        if "content" in item:
            return base64.b64decode(item["content"]).decode()
        return item["fields"].get("password")

    present, ever = defaultdict(set), defaultdict(set)
    for item in device("export", "--format=json", *options).json:
        if item["type"] != "folder" and "trashed" not in item:
            present[item["path"]].add(value(item))
            ever[item["path"]].update(map(value, [item, *item["history"]]))
    return dict(present), dict(ever)


def assert_holds(device, changed=None, options=(FOLDER,)):
    """`changed` has None for a path that is gone, and several values where they are rivals."""
    expected = {path: values for path, values in (STOCK | (changed or {})).items() if values}
    present, ever = contents(device, *options)
    assert present.keys() == expected.keys()
    for path, values in expected.items():
        assert present[path] <= values <= ever[path], path
    assert device.json("verify", *options)["ok"]


def headers(folder):
    return sorted(path.read_bytes() for path in folder.glob("header-*"))


def versions(folder):
    return {header[len("coffer")] for header in headers(folder)}


def meet(old, new):
    """The new build syncs first. The release is refused, and is then upgraded."""
    new("sync")
    old("sync", code=7)
    for device in (upgrade(old), new, old):
        device("sync")
