"""Running the rescue program, and putting its output and an export in one form."""

import base64
import json
import shutil
import sys

from harness import NEW_PASSWORD, REPOSITORY

RESCUE = (sys.executable, "-B", REPOSITORY / "rescue")
SECRETS = ("--words-file=words", "--password-file=password")
FOLDER = "--folder-password-file=folder-password"
ARCHIVE = "quartz meadow fiddle anchor plume"
DEVICE_KEY = "--device-key-file=state/coffer/keys/device-key"
SAME = ("path", "title", "type", "created", "modified", "username", "urls", "favorite", "fields")


def rescue(device, *options, source=None, code=0):
    """Runs it into the folder `out`, and gives what it said."""
    device.write("words", device.words)
    shutil.rmtree(device.home / "out", ignore_errors=True)
    said = device.run(*RESCUE, source or device.store, "out", *options, code=code).err
    assert "Traceback" not in said
    return said


def listed(device):
    items = json.loads((device.home / "out/items.json").read_text())
    return [item for item in items if item["type"] != "folder"]


def rescued(device):
    """What is in `out`, in the form that `exported` gives."""

    def content(value):
        return (device.home / "out" / value["file"]).read_bytes()

    def summary(item):
        files = {f"attachment/{name}": value for name, value in item["attachments"].items()}
        files |= {"content": item["content"]} if "content" in item else {}
        values = [(each["field"], each["value"]) for each in item["history"] + item["conflicts"]]
        values += [*files.items(), *texts(item)]
        return common(item) | {
            "files": {name: (content(value), value["date"]) for name, value in files.items()},
            "ever": ever(values, content),
        }

    return {item["id"]: summary(item) for item in listed(device)}


def exported(device, *options):
    def content(value):
        return base64.b64decode(value["content"])

    def files(item):
        found = [(f"attachment/{each['name']}", each) for each in item["attachments"]]
        return [(name, each) for name, each in [*found, ("content", item)] if "content" in each]

    def summary(item):
        values = [pair for each in [item, *item["history"]] for pair in files(each) + texts(each)]
        return common(item) | {
            "files": {name: (content(value), value["date"]) for name, value in files(item)},
            "ever": ever(values, content),
        }

    items = device("export", "--format", "json", *options).json
    assert items
    return {item["id"]: summary(item) for item in items if item["type"] != "folder"}


def common(item):
    state = {"tags": sorted(item["tags"]), "trashed": bool(item.get("trashed"))}
    return {name: item.get(name) for name in SAME} | state


def texts(item):
    # An export has a URI for each step of a counter, which the vault does not.
    fields = [(f"field/{name}", value) for name, value in item["fields"].items() if name != "otp"]
    return fields + [(name, item[name]) for name in ("title", "username") if name in item]


def ever(values, content):
    """Each text and file that an item has had."""
    return {
        (name, content(value) if name.startswith(("content", "attachment/")) else str(value))
        for name, value in values
        if name.startswith(("content", "attachment/", "field/", "title", "username"))
    }


def protect(device, folder):
    # Its accent is composed here, and NFKD takes it apart.
    password = device.write("folder-password", f"café {NEW_PASSWORD}\r\n")
    device("folder", "protect", folder, "--create", "--new-password-file", password)


def pour(one, other, remote):
    """Each writes to the remote as it was, and a file-sync tool then brings the two together."""
    before = shutil.copytree(remote, one.home / "before")
    one("sync")
    first = remote.rename(one.home / "first-remote")
    before.rename(remote)
    other("sync")
    for path in first.glob("blocks/*/*"):
        (folder := remote / "blocks" / path.parent.name).mkdir(exist_ok=True)
        path.rename(folder / f"{path.name} (conflicted copy)")
