"""Sync, as people use it. Every kind of remote passes the same tests."""

import os
import shutil

import pytest

from agents import is_unlocked
from bench.relay import counting
from harness import MIB, NEW_PASSWORD, PASSWORD, WITH_PASSWORD, damage, noise, tree, wait_until
from remotes import S3, Folder, WebDAV, free_port, rclone_settings

PHOTO = noise(3 * MIB)


@pytest.fixture(scope="module", params=[Folder, S3, WebDAV])
def place(request):
    with request.param() as service:
        yield service


@pytest.fixture
def first(new_device, empty_original):
    device = new_device().become(empty_original)
    device("add", "mail", input="old")
    device("put", device.write("photo", PHOTO))
    return device


def join(device, other, target, *options, password=PASSWORD, code=0):
    device.use_password(password)
    words = device.write("words", other.words)
    device("join", target, "--words-file", words, *options, code=code)
    return device


@pytest.fixture
def pair(first, new_device):
    """Two devices with a folder between them."""
    first.target = first.home / "remote"
    first("remote", "add", first.target, "--manual")
    first("sync")
    return first, join(new_device(), first, first.target, "--manual")


def test_two_devices_meet_through_any_remote(place, first, new_device):
    target, name = place.new_target()
    second = new_device()
    for device in (first, second):
        device.env |= place.env
    first("remote", "add", target)
    planned = first.json("sync", "--dry-run")[0]
    assert len(place.files(name)) == 2
    assert first.json("sync")[0]["sent"] == planned["sent"] > len(PHOTO)
    assert join(second, first, target)("cat", "photo").out == PHOTO

    first("edit", "mail", input="new")
    second("edit", "mail", "--username", "ann")
    for device in (first, second, first):
        assert device.json("sync")[0]["conflicts"] == []
    assert (second("get", "mail").text, first("get", "mail", "username").text) == ("new", "ann")
    files = place.files(name)
    report = first.json("sync")[0]
    assert (report["sent"], report["received"], place.files(name)) == (0, 0, files)
    assert not list(first.home.glob("run/coffer/staging*"))

    # A block that is altered there is mended from here, and one damaged here from there.
    shared = [path for path in files if (first.store / path).exists()]
    place.rclone("copyto", "--ignore-times", first.write("junk", noise(MIB)), f"{name}/{shared[0]}")
    place.rclone("deletefile", f"{name}/{shared[1]}")
    assert "altered" in first("sync", "--check").err
    for path in shared:
        damage(first.store / path, "remove")
    first("verify", "--repair")
    assert first("cat", "photo").out == PHOTO

    place.rclone("purge", name)
    assert "not mounted, or has been emptied" in first("sync", code=1).err
    assert first.paths() == ["mail", "photo"]


@pytest.fixture(params=[S3, WebDAV])
def counted(request, first):
    """Gives how many requests have reached the first device's remote since it was last asked."""
    with request.param() as server, counting(server.port, log := first.home / "requests") as port:
        first.env |= {
            name: value.replace(f":{server.port}", f":{port}") for name, value in server.env.items()
        }
        first.target = server.new_target()[0]
        first("remote", "add", first.target)
        first("sync")

        def count():
            lines = log.read_text().splitlines()
            log.write_text("")
            return len(lines)

        yield count


def test_a_sync_takes_a_few_requests(counted, first, new_device):
    second = new_device()
    second.env |= {name: value for name, value in first.env.items() if "RCLONE" in name}
    join(second, first, first.target)
    first("sync")
    counted()
    first("sync")
    assert 0 < counted() <= 12
    for change in (("edit", "mail"), ("put", "-", "--name", "small")):
        first(*change, input="new")
        for device in (first, second):
            device("sync")
            assert 0 < counted() <= 24
    assert (second("get", "mail").text, second("cat", "small").text) == ("new", "new")


def test_a_catalog_may_have_more_blocks_than_files_can_be_open(first, new_device):
    few = {"under": ["prlimit", "--nofile=160"]}
    note = noise(5 * MIB).hex()
    fields = [f"--field-file=f{number}={first.write('note', note)}" for number in range(5)]
    for title in "AB":
        first("add", title, *fields, input="x")
    first("remote", "add", target := first.home / "remote", "--manual")
    first("sync", **few)
    assert len(list(target.glob("blocks/*/*"))) > 200
    password = ("--file-password-file", first.write("other", NEW_PASSWORD))
    first("backup", archive := first.home / "archive", *password, **few)
    joined, restored = new_device(), new_device()
    for device in (joined, restored):
        device.use_password(PASSWORD)
    joined("join", target, "--words-file", first.write("words", first.words), **few)
    restored("restore", archive, *password, **few)
    for device in (joined, restored):
        device("verify", **few)
        assert device("get", "B", "f4").text == note


def test_a_remote_that_cannot_be_reached_fails_the_sync(pair):
    first, _ = pair
    first.env |= rclone_settings(type="webdav", url=f"http://127.0.0.1:{free_port()}")
    assert "rclone" in first("remote", "add", "rclone:far:x", code=1).err
    first("remote", "add", "rclone::webdav,pass=secret:x", code=2)
    first("remote", "add", "https://example.test/x", code=2)
    first("remote", "add", first.store / "inside", code=2)
    first("remote", "add", first.home / "unmounted/vault", code=3)
    first("remote", "add", first.target, code=4)
    first("remote", "add", first.home / "disk")
    shutil.rmtree(first.target)
    assert [report["ok"] for report in first.json("sync", code=8)] == [False, True]
    assert not first.target.exists()
    first("remote", "remove", first.target)
    assert [remote["target"] for remote in first.json("remote", "list")] == [f"{first.home}/disk"]


def test_a_full_remote_fails_the_sync_which_then_resumes(first):
    first("remote", "add", "remote")
    limited = ["prlimit", f"--fsize={MIB // 2}", "env", "--ignore-signal=XFSZ"]
    first("sync", under=limited, code=1)
    first("sync")
    assert first.json("remote")[0]["behind"] is False


def test_conflicts_are_announced_listed_and_resolved(pair, access):
    first, second = pair
    first("edit", "mail", input="from first")
    first("sync")
    with access(second):
        second("edit", "mail", input="from second")
        assert "'mail' has a conflict" in second("sync").err
        assert "from" not in second("conflicts").text
        (conflict,) = second.json("conflicts", "--reveal")
        values = [choice["value"] for choice in conflict["values"]]
        assert sorted(values) == ["from first", "from second"]
        second("conflicts", "resolve", "mail", "--keep", "2")
        second("conflicts", "resolve", "mail", code=3)
        second("sync")
    first("sync")
    assert (first("get", "mail").text, first.json("conflicts")) == (values[1], [])


@pytest.mark.parametrize("options", [(), ("--rotate",)])
def test_a_new_password_reaches_the_other_device(pair, options):
    first, second = pair
    first.unlock()
    new = first.write("new", NEW_PASSWORD)
    first("passwd", WITH_PASSWORD, "--new-password-file", new, *options)
    assert is_unlocked(first)
    first.use_password(NEW_PASSWORD)
    first("add", "later", input="later")
    first("sync")

    second.unlock()
    assert "--new-password-file" in second("sync", code=5).err
    with second.at_terminal("sync") as terminal:
        terminal.answer("New password", "a guess")
        terminal.answer("not the password.*\nNew password", NEW_PASSWORD)
        terminal.finish()
    assert second("get", "later").text == "later"
    second("ls", WITH_PASSWORD, code=6)
    second("sync", "--password-file", new)


def test_the_agent_syncs_by_itself(pair):
    first, second = pair
    first("remote", "auto", first.target, "on")
    second("add", "before", input="x")
    second("sync")
    first.unlock()
    wait_until(lambda: "before" in first.paths())
    first("add", "after", input="y")
    wait_until(lambda: not first.json("remote")[0]["behind"])
    second("sync")
    assert second("get", "after").text == "y"

    os.rename(first.target, first.home / "unplugged")
    first("add", "stuck", input="z")
    wait_until(lambda: "did not finish" in first("ls").err)


def test_joining_ends_the_agent_of_a_store_that_was_deleted(pair, empty):
    first, _ = pair
    shutil.rmtree(empty.store)
    assert not join(empty, first, first.target).json("status")["unlocked"]


def test_joining_needs_both_secrets_and_spares_other_vaults(pair, new_device):
    first, _ = pair
    third = new_device()
    join(third, first, first.target, password="a guess", code=6)
    join(third, first, third.home / "nothing", code=3)
    assert not third.store.exists()
    third.create(password=NEW_PASSWORD)
    join(third, third, first.target, code=6)
    before = {block: block.read_bytes() for block in third.blocks()}
    assert join(third, first, first.target).paths() == ["mail", "photo"]
    assert before == {block: block.read_bytes() for block in before}
    assert third.json("room")["standing"] == "undecided"


def test_a_second_vault_cannot_share_a_remote(pair):
    first, _ = pair
    first("vault", "new", "--new-password-file", first.write("new", NEW_PASSWORD))
    before = tree(first.target)
    assert "empty place" in first("remote", "add", first.target, "--password-file=new", code=4).err
    assert tree(first.target) == before
    first("remote", "remove", first.target)
    first("remote", "add", first.target)


def test_of_two_vaults_that_add_one_empty_place_only_the_first_to_sync_has_it(first):
    place, other = first.home / "place", "--password-file=new"
    first("vault", "new", "--new-password-file", first.write("new", NEW_PASSWORD))
    first("remote", "add", place)
    first("remote", "add", place, other)
    first("sync", place)
    before = tree(place)
    assert "remote remove" in first("sync", other, code=4).err
    assert tree(place) == before
    first("sync", place)


def test_joining_a_working_store_leaves_nothing_behind(pair, device):
    first, _ = pair
    assert not join(device, first, first.store, code=2).store.exists()


@pytest.mark.parametrize("address", ["ann@host:coffer", "b2:bucket/coffer"])
def test_a_server_s_address_is_not_taken_for_a_folder(first, address):
    assert "rclone:NAME:PATH" in first("remote", "add", address, code=2).err
    assert not (first.home / address).exists()


def test_a_remote_and_the_recovery_phrase_are_enough(pair, device):
    first, _ = pair
    phrase = device.write("phrase", first.json("recovery")["words"])
    first("sync")
    shutil.copytree(first.target, device.store)
    device.use_password(NEW_PASSWORD)
    device("recovery", "use", "--words-file", phrase, "--new-password-file=password")
    assert device("cat", "photo").out == PHOTO
