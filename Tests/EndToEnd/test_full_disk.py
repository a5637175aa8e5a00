"""Disks that are really full, and leaving them with Coffer alone."""

import os
import shutil

import pytest

from disks import mounted, run
from harness import MIB, PASSWORD, noise

FILM = noise(12 * MIB)


@pytest.fixture
def disk(root):
    with mounted("tmpfs") as top:
        yield top


def fill(disk):
    """Another program takes every byte that is left."""
    with open(disk / "filler", "ab") as filler:
        if room := free(disk):
            os.posix_fallocate(filler.fileno(), filler.tell(), room)
    assert free(disk) == 0


def leave_room(disk, room):
    """The size of a new store is random, so the disk is cut to fit it."""
    run("mount", "-o", f"remount,size={shutil.disk_usage(disk).used + room}", disk)


def free(disk):
    return shutil.disk_usage(disk).free


@pytest.fixture(params=["store", "store-and-state"])
def crowded(request, disk, device, empty_original, access):
    """A vault with a film in it, on a disk that has 40 MiB left."""
    device.become(empty_original)
    device.env["XDG_DATA_HOME"] = shutil.move(device.store.parent, disk)
    if request.param == "store-and-state":
        device.env["XDG_STATE_HOME"] = shutil.move(device.state.parent, disk)
    device("add", "Mail", input="kept")
    device("put", device.write("film", FILM))
    leave_room(disk, 40 * MIB)
    with access(device):
        yield device
        device.shut_down()


def leave(device, disk, *paths):
    """Erases some files, after which the vault takes changes again."""
    before = free(disk)
    assert device("get", "Mail").text == "kept"
    device("rm", "--purge", "-r", *paths)
    device("compact")
    assert free(disk) > before
    device("add", "After", input="room")
    assert [device("get", path).text for path in ("Mail", "After")] == ["kept", "room"]
    assert device.json("verify")["ok"]


def test_a_disk_that_another_program_filled_is_left_by_a_purge(crowded, disk):
    fill(disk)
    crowded("put", crowded.write("more", noise(20 * MIB, seed=1)), code=1)
    assert crowded.paths() == ["Mail", "film"]
    fill(disk)
    leave(crowded, disk, "film")


@pytest.mark.parametrize("is_refilled", [False, True], ids=["filled-once", "filled-again"])
def test_a_full_disk_is_left_by_way_of_the_trash(crowded, disk, is_refilled):
    fill(disk)
    crowded("rm", "film")
    if is_refilled:
        fill(disk)
    crowded("trash", "empty", "--yes")
    crowded("compact")
    assert free(disk) > 0
    crowded("add", "After", input="room")
    assert crowded.paths() == ["After", "Mail"]


def test_a_disk_that_put_filled_is_left_by_a_purge(crowded, disk):
    stored = []
    # Ever smaller files, until not even the smallest fits.
    for size in (16 * MIB, 4 * MIB, MIB):
        while True:
            name = f"part{len(stored)}"
            ended = crowded("put", "-", "--name", name, input=noise(size, len(stored)), code=None)
            if ended.code != 0:
                break
            stored.append(name)
        assert ended.code == 1, ended.err
    assert free(disk) < 8 * MIB
    assert crowded.paths() == sorted(["Mail", "film", *stored])
    leave(crowded, disk, "film")


def test_a_full_remote_is_left_by_a_purge_and_a_prune(disk, new_device, empty_original):
    first = new_device().become(empty_original)
    first("put", first.write("film", FILM))
    first("remote", "add", disk / "remote")
    first("sync")
    leave_room(disk, MIB)
    fill(disk)
    first("add", "Mail", input="waiting")
    first("sync", code=1)

    first("rm", "--purge", "film")
    first("compact")
    assert "'coffer sync --prune'" in first("sync", code=1).err
    first("sync", "--prune", "--yes")
    assert free(disk) > 0
    second = new_device()
    second.use_password(PASSWORD)
    second("join", disk / "remote", "--words-file", second.write("words", first.words))
    assert (second.paths(), second("get", "Mail").text) == (["Mail"], "waiting")
    assert second.json("verify")["ok"]
