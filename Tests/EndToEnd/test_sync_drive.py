"""Sync through real rclone to a stand-in for Google Drive, where names may be equal."""

import shutil
import threading
import time

import pytest

from drive import Drive
from harness import MIB, PASSWORD, finish, noise

TARGET = "rclone:far:coffer"
PHOTO = noise(3 * MIB)


@pytest.fixture
def drive():
    with Drive() as service:
        yield service
    assert service.other_hosts == []


@pytest.fixture
def first(drive, new_device, empty_original):
    """A device that has added the remote, and not synced."""
    device = new_device().become(empty_original)
    device.env |= drive.env
    device("put", device.write("photo", PHOTO))
    device("remote", "add", TARGET)
    return device


@pytest.fixture
def join(drive, first, new_device):
    def join():
        device = new_device()
        device.env |= drive.env
        device.use_password(PASSWORD)
        device("join", TARGET, "--words-file", device.write("words", first.words))
        return device

    return join


def blocks(drive):
    return [node for path, node in drive.walk() if "/blocks/" in path and node.content]


def photo_block(drive, device):
    """A block at the remote without which the photo cannot be read."""
    for node in blocks(drive):
        if (path := device.store / "blocks" / node.name[:2] / node.name).exists():
            aside = path.rename(device.home / "aside")
            is_needed = device("cat", "photo", code=None).code != 0
            aside.rename(path)
            if is_needed:
                return node
    raise AssertionError("The photo is not at the remote")


def split(drive, folder):
    """Moves every other thing in a folder to a second folder of the same name."""
    twin = drive.add(folder.name, folder.parent)
    for node in drive.children(folder.id)[::2]:
        node.parent = twin.id


def meeting(seconds):
    """Holds the maker of `blocks` so long, or until another makes it too."""
    barrier = threading.Barrier(2)

    def before_create(name, parent, content):
        if name == "blocks":
            try:
                barrier.wait(seconds)
            except threading.BrokenBarrierError:
                return

    return before_create


def test_batches_that_are_sent_at_once_share_their_folders(drive, first, join):
    film = noise(20 * MIB, seed=1)
    first("put", first.write("film", film))
    drive.before_create = meeting(2)
    first("sync")
    assert [node.name for node in drive.nodes.values()].count("blocks") == 1
    assert drive.duplicates() == set()
    assert join()("cat", "film").out == film


def test_two_devices_make_the_same_folders_at_once(drive, first, join, new_device):
    second = new_device().become(first)
    second.env |= drive.env
    second("put", second.write("scan", PHOTO[::-1]))
    drive.before_create = meeting(30)
    for process in [first.start("sync"), second.start("sync")]:
        finish(process)
    assert [node.name for node in drive.nodes.values()].count("blocks") == 2
    assert drive.duplicates() == set()
    assert not [path for path, _ in drive.walk() if "merging" in path]
    third = join()
    assert (third("cat", "photo").out, third("cat", "scan").out) == (PHOTO, PHOTO[::-1])


def test_a_split_remote_is_healed_and_other_files_are_spared(drive, first, join):
    first("sync")
    (top,), before = drive.at("coffer"), {node.name for node in blocks(drive)}
    own = [drive.add("notes.txt", top.id, text) for text in (b"same", b"same", b"other")]
    for node in blocks(drive)[:3]:
        folder = drive.nodes[node.parent]
        drive.add(node.name, drive.add(folder.name, folder.parent).id, node.content)
    split(drive, *drive.at("coffer/blocks"))
    assert first.json("sync")[0]["sent"] == 0
    assert drive.duplicates() == {"coffer/notes.txt"}
    assert drive.at("coffer/notes.txt") == own
    assert {node.name for node in blocks(drive)} == before
    assert join()("cat", "photo").out == PHOTO


def test_a_new_device_gets_all_of_a_split_remote(drive, first, join):
    first("sync")
    split(drive, *drive.at("coffer/blocks"))
    assert join()("cat", "photo").out == PHOTO
    assert drive.duplicates() == set()


def test_two_folders_with_the_remote_s_name_become_one(drive, first, join):
    first("sync")
    own = [drive.add("letter", content=b"same") for _ in range(2)]
    albums = [drive.add("Album") for _ in range(2)]
    split(drive, *drive.at("coffer"))
    first("add", "mail", input="new")
    assert "'Album'" in first("sync", code=4).err
    assert drive.at("Album") == albums
    albums[0].name = "Old album"
    first("sync")
    assert (drive.duplicates(), drive.at("letter")) == ({"letter"}, own)
    drive.newest_first = True
    second = join()
    assert (second("cat", "photo").out, second("get", "mail").text) == (PHOTO, "new")


def test_an_altered_twin_of_a_block_is_replaced(drive, first, join):
    first("sync")
    block = photo_block(drive, first)
    sound = block.content
    drive.add(block.name, block.parent, noise(MIB))
    first("sync", "--check")
    assert [node.content for node in blocks(drive) if node.name == block.name] == [sound]
    drive.newest_first = True
    assert join()("cat", "photo").out == PHOTO


def test_a_block_that_does_not_arrive_is_sent_again_or_fails_the_sync(drive, first, join):
    def trash_the_folder(name, parent, content):
        if content:
            drive.nodes[parent].trashed = True

    def trash_one_folder(name, parent, content):
        if content and once.acquire(blocking=False):
            drive.nodes[parent].trashed = True

    drive.before_create = trash_the_folder
    assert "does not list all that was just sent" in first("sync", code=1).err
    once = threading.Lock()
    drive.before_create = trash_one_folder
    first("sync")
    assert once.locked()
    assert join()("cat", "photo").out == PHOTO


def test_a_merge_waits_for_that_of_another_device(drive, first):
    first("sync")
    split(drive, *drive.at("coffer/blocks"))
    claim = drive.add("merging-" + "0" * 32, drive.at("coffer")[0].id, b"")
    process = first.start("sync")
    time.sleep(3)
    assert (process.poll(), "coffer/blocks" in drive.duplicates()) == (None, True)
    claim.trashed = True
    finish(process)
    assert drive.duplicates() == set()


def test_an_idle_sync_runs_rclone_twice(drive, first):
    first("sync")
    rclone = shutil.which("rclone", path=first.env["PATH"])
    first.write("spy/rclone", f'#!/bin/sh\necho "$1" >> runs\nexec {rclone} "$@"\n').chmod(0o755)
    first("sync", env={"PATH": f"{first.home}/spy:{first.env['PATH']}"})
    assert (first.home / "runs").read_text().split() == ["lsf", "lsf"]


@pytest.mark.parametrize("refused", ["download", "search"])
def test_one_unreadable_file_does_not_hold_up_the_rest(drive, first, join, refused):
    first("sync")
    second, known = join(), {node.id for node in blocks(drive)}
    first("add", "mail", input="new")
    first("sync")
    # One of the two copies of the new root.
    bad = next(node for node in blocks(drive) if node.id not in known)

    drive.refuses_download = lambda node: True
    assert "It said:" in second("sync", code=1).err
    drive.refuses_download = lambda node: refused == "download" and node is bad
    drive.refuses_search = lambda name: refused == "search" and name == bad.name
    second("sync", code=None)
    assert second("get", "mail").text == "new"
