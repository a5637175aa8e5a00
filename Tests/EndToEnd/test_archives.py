"""Backing up into one file, and getting the vault back from it."""

import shutil

import pytest

from harness import MIB, NEW_PASSWORD, PASSWORD, damage, injecting, noise

FILM = noise(5 * MIB)
SECRET = "--file-password-file=archive-password"


def knowing_the_password(device):
    device.write("archive-password", "quartz meadow fiddle anchor plume")
    return device


@pytest.fixture
def owner(direct):
    direct("put", direct.write("film", FILM))
    return knowing_the_password(direct)


def everything(device):
    return device("export", "--format", "json").json


def test_an_archive_brings_everything_to_a_new_device(owner, device):
    said = owner("backup", "vault.coffer", SECRET).err
    assert "read it back" in said
    assert "Secret Key" in said
    archive = owner.home / "vault.coffer"
    assert archive.stat().st_mode & 0o777 == 0o600
    owner("backup", archive, SECRET, code=4)

    device("restore", archive, code=5)
    device("restore", archive, "--file-password-file", device.write("guess", "guess"), code=6)
    assert not device.store.exists()
    assert knowing_the_password(device).json("restore", archive, SECRET)["way"] == "installed"
    device.use_password(PASSWORD)
    assert everything(device) == everything(owner)
    assert device.json("secret-key")["words"] == owner.words


def test_a_piped_archive_is_added_to_another_store_and_mends_its_own(owner, device):
    blocks = owner.blocks()
    owner("put", owner.write("clip", noise(2 * MIB, 1)))
    archive = owner.write("piped", owner("backup", "-", SECRET).out)
    knowing_the_password(device).create()
    new = device.write("new", NEW_PASSWORD)
    assert device.json("restore", archive, SECRET, "--new-password-file", new)["way"] == "added"
    assert device.paths() == []
    assert device("cat", "film", "--password-file", new).out == FILM

    written = owner.blocks() - blocks
    owner("add", "later", input="x")
    for path in written & owner.blocks():
        damage(path)
    owner("verify", "--repair", code=7)
    owner("backup", archive, SECRET, "--force", code=7)
    owner.unlock()("verify", "--repair", "--from", archive, SECRET)


def test_a_device_archive_opens_only_here(owner, new_device):
    owner("add", "here", "--device-only", input="here")
    owner.unlock()("backup", "--device", "nightly")
    owner("rm", "film", "--purge", "--yes")
    owner("restore", "nightly", code=5)
    owner.use_password(PASSWORD)
    assert owner.json("restore", "nightly")["returned"] == ["Restored/film"]
    new_device().create()("restore", owner.home / "nightly", code=5)
    owner("lock")
    shutil.rmtree(owner.store)
    owner("restore", "nightly")
    assert (owner("cat", "film").out, owner("get", "here").text) == (FILM, "here")


def test_a_damaged_archive_gives_up_what_is_intact(owner, device):
    paths = owner.paths()
    content = bytearray(owner("backup", "-", SECRET).out)
    for offset in range(4 * MIB, 9 * MIB, MIB):
        content[offset] ^= 1
    archive = knowing_the_password(device).write("spoilt", content)
    assert "'film' is damaged" in device("restore", archive, SECRET, code=8).err
    device.use_password(PASSWORD)
    assert device.paths() == paths
    assert "not a Coffer archive" in device("restore", "password", code=2).err


def test_a_backup_that_fails_leaves_no_file(owner):
    owner("backup", "--device", "out", under=injecting("fsync", "error=ENOSPC"), code=1)
    assert not (owner.home / "out").exists()
