"""Shares, FAT32 and exFAT as places to write to."""

import json
import os
import subprocess

import pytest

from disks import GIB, LARGEST_ON_EXT2, mounted
from harness import MIB, NEW_PASSWORD, PASSWORD, WITH_PASSWORD, injecting, noise, tree, wait_until

ARCHIVE_PASSWORD = "--file-password-file=password"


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


@pytest.mark.parametrize("kind", ["exfat", "fat32"])
def test_extract_names_the_character_that_a_disk_refuses(root, coffer, kind):
    refused = {"a:b": "':'", "why?": "'?'", 'a"b': "'\"'", "a\tb": r"'\x09'"}
    refused[os.fsdecode(b"caf\xe9")] = "bytes that are not UTF-8"
    for name in [*refused, "x|y/inside", "fine"]:
        coffer.write(f"in/{name}", "text")
    coffer("put", "in")
    with mounted(kind) as top:
        (top / "in").mkdir()
        errors = subprocess.run(["mkdir", "in/x|y", "in/a:b"], cwd=top, env={}, capture_output=True)
        if b"Input/output error" in errors.stderr:
            pytest.skip("this driver takes a bad name for a broken disk, as fusefat 0.3 does")
    with mounted(kind) as top:
        said = coffer("extract", "in", "-o", top, code=8).err
        assert tree(top) == {"in/fine": b"text"}
        said += coffer("export", "--format=json", "-o", top / "a*", WITH_PASSWORD, code=1).err
    for part in [*refused.values(), "'|'", "'*'"]:
        assert f"does not allow {part} in a name. Give it another name" in said


@pytest.mark.parametrize(
    ("name", "code", "part"),
    [
        ("a ", "EINVAL", "a final space"),
        ("café", "EINVAL", "'é'"),
        (os.fsdecode(b"caf\xe9"), "EOVERFLOW", "bytes that are not UTF-8"),
    ],
    ids=["space", "charset", "bytes"],
)
@pytest.mark.usefixtures("root")  # Nobody else may see the paths of a process that forbids tracing.
def test_the_refusals_of_drivers_in_the_kernel_are_understood(direct, name, code, part):
    direct.write(f"in/{name}/inside", "text")
    direct("put", "in")
    out = direct.home / "out"
    under = [*injecting("?mkdir,mkdirat", f"error={code}"), "-P", out / "in" / name]
    said = direct("extract", "in", "-o", out, under=under, code=1).err
    assert f"does not allow {part} in a name" in said


def test_a_missing_folder_is_not_blamed_on_a_name(direct):
    said = direct("export", "--format=json", "-o", "absent/a:b", code=1).err
    assert "no such file or directory" in said


@pytest.mark.parametrize("kind", ["exfat", "fat32"])
def test_a_backup_that_fits_is_written_and_restores(root, direct, device, kind):
    with mounted(kind) as top:
        direct("backup", top / "vault.coffer", ARCHIVE_PASSWORD)
        assert os.listdir(top) == ["vault.coffer"]
        device.use_password(PASSWORD)
        device("restore", top / "vault.coffer", ARCHIVE_PASSWORD)
    assert device("get", "Work/GitHub").text == direct("get", "Work/GitHub").text


def test_what_fat32_cannot_hold_is_refused_before_it_is_written(
    root, new_device, empty_original, start_app
):
    device = new_device().become(empty_original)
    os.truncate(device.write("large", ""), 4 * GIB)
    device("put", "large")
    # Had more than the start been written, this limit would have been met, with other words.
    limited = ["prlimit", "--fsize=1024"]
    refusal = "FAT32 holds no file of 4 GiB or more. Use another disk"

    def refused(*line, code=1, **options):
        assert refusal in device(*line, code=code, under=limited, **options).err

    with mounted("fat32") as top:
        refused("backup", top / "a", ARCHIVE_PASSWORD)
        refused("backup", top / "a", "--device")
        refused("extract", "large", "-o", top)
        device.unlock()
        refused("backup", top / "a", "--device")
        with (top / "redirected").open("wb") as file:
            refused("backup", "-", "--device", stdout=file)
        app = start_app(device).enter()
        said = app.call("backUp", status=500, to=top, password=PASSWORD, filePassword=NEW_PASSWORD)
        assert refusal in str(said)
        wait_until(lambda: tree(top) == {"redirected": b""})
    assert device.paths() == ["large"]


def test_the_limit_of_a_driver_in_the_kernel_is_heeded(root, direct):
    with mounted("ext2") as top, (top / "archive").open("wb") as file:
        file.seek(LARGEST_ON_EXT2 - MIB)
        said = direct("backup", "--device", "-", stdout=file, code=1).err
        assert "too large a file for that disk" in said
        assert (top / "archive").stat().st_size == 0
