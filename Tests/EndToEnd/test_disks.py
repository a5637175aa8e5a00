"""Shares, FAT32 and exFAT as places to write to."""

import json

import pytest

from disks import mounted
from harness import PASSWORD, WITH_PASSWORD, noise


@pytest.fixture
def share(root):
    with mounted("share") as top:
        yield top


@pytest.fixture
def ordinary(new_device, empty_original):
    """A vault with a few files, whose user is not root and so may not date another's files."""
    device = new_device().become(empty_original)
    device.write("in/a.txt", "first")
    device.write("in/sub/b.bin", noise(100_000))
    device("put", "in")
    device.drop_root()
    return device


def test_a_share_is_a_remote(share, ordinary, new_device):
    ordinary("remote", "add", share / "vault")
    ordinary("sync")
    assert {path.stat().st_uid for path in share.rglob("*")} == {1234}
    other = new_device()
    other.use_password(PASSWORD)
    words = other.write("words", ordinary.words)
    other.drop_root()
    other("join", share / "vault", "--words-file", words)
    assert other("cat", "in/a.txt").out == b"first"
    other("add", "Bank", input="secret")
    other("sync")
    ordinary("sync")
    assert ordinary("get", "Bank").text.strip() == "secret"


def test_a_share_takes_extracts_exports_and_backups(share, ordinary, access):
    with access(ordinary):
        for force in ([], ["--force"]):
            said = ordinary("extract", "in", "-o", share, *force).err
            assert said.count("does not let you set dates") == 1
            ordinary("export", "--format=json", "-o", share / "all.json", WITH_PASSWORD, *force)
            ordinary("backup", "--device", share / "vault.coffer", *force)
    assert (share / "in/a.txt").read_text() == "first"
    assert (share / "in/sub/b.bin").read_bytes() == noise(100_000)
    assert "a.txt" in str(json.loads((share / "all.json").read_bytes()))
    ordinary("restore", share / "vault.coffer", WITH_PASSWORD)
