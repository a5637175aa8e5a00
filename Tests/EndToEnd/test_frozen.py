"""What format 1 stored opens, whole, in this version."""

import hashlib
import json
import shutil
import sys

import pytest

from harness import REPOSITORY, tree

FROZEN = REPOSITORY / "Tests/Fixtures/format-1"
ITEMS = json.loads((FROZEN / "items.json").read_text())
# `items.json` has what is in these, and not the folders themselves.
LOCKED = ["Private"]
FOLDER = "--folder-password-file=folder-password"
ARCHIVE = "--file-password-file=archive-password"


@pytest.fixture
def owner(device):
    shutil.copytree(FROZEN / "secrets", device.home, dirs_exist_ok=True)
    device.env["COFFER_PASSWORD_FILE"] = "password"
    return device


def within(old, new):
    """A later version may say more of an item, and nothing else."""
    if isinstance(old, dict):
        return all(name in new and within(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def check(device, *options):
    found = device("export", "--format=json", FOLDER, *options).json
    by_id = {item["id"]: item for item in found}
    # By now the trash may have been due to be emptied.
    expected = [item for item in ITEMS if "trashed" not in item or item["id"] in by_id]
    assert [item["path"] for item in expected if not within(item, by_id.get(item["id"], {}))] == []
    assert [item["path"] for item in found if item.get("protected")] == LOCKED
    assert len(found) == len(expected) + len(LOCKED)
    device("verify", FOLDER, *options)


def test_the_store_opens_and_takes_a_change(owner):
    shutil.copytree(FROZEN / "store", owner.store)
    check(owner, "--words-file=words")
    owner("recovery", "use", "--words-file=phrase", "--new-password-file=folder-password")
    check(owner, "--password-file=folder-password")


def test_the_archive_restores(owner):
    owner("restore", FROZEN / "archive.coffer", ARCHIVE)
    check(owner)


@pytest.mark.parametrize("source", ["store", "archive.coffer"])
def test_the_rescue_program_reads_both(owner, source):
    secrets = {
        "store": ["--words-file=words", "--password-file=password"],
        "archive.coffer": ["--password-file=archive-password"],
    }[source]
    owner.run(sys.executable, "-B", REPOSITORY / "rescue", FROZEN / source, "out", FOLDER, *secrets)
    rescued = json.loads((owner.home / "out/items.json").read_text())
    fields = {item["id"]: item["fields"] for item in rescued if item["type"] != "folder"}
    assert fields == {item["id"]: item["fields"] for item in ITEMS}
    assert b"Dear diary" in tree(owner.home / "out").values()


def test_a_newer_format_is_refused_as_newer(owner):
    shutil.copytree(FROZEN / "store", owner.store)
    header = bytearray(next(owner.store.glob("header-*")).read_bytes())
    header[len("coffer")] = 3
    (owner.store / f"header-{hashlib.sha256(header).hexdigest()[:32]}").write_bytes(header)
    assert "newer Coffer" in owner("ls", "--words-file=words", code=1).err

    archive = bytearray((FROZEN / "archive.coffer").read_bytes())
    archive[len("coffer-archive")] = 3
    archive[112:128] = hashlib.sha256(archive[:112]).digest()[:16]
    said = owner("restore", owner.write("newer", archive), ARCHIVE, "--store=other", code=1).err
    assert "newer Coffer" in said
