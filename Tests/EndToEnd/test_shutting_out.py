"""New passwords, revoked phrases and new words, as the other devices and the remote meet them."""

import re

import pytest

from harness import PASSWORD, WITH_PASSWORD, tree
from pairs import WITH_FOLDER, WITH_OTHER, sync
from remotes import S3
from rescuing import SECRETS, listed, rescue

NEW = "a second phrase of several words"
TO_NEW = "--new-password-file=new"


@pytest.fixture
def devices(two):
    """The desk and the laptop, with passwords from files."""
    for device, name in zip(two, ("desk", "laptop"), strict=True):
        device.use_password(PASSWORD)
        device.write("new", NEW)
        device("devices", "rename", name)
    sync(*two, two[0])
    return two


def remote_of(devices):
    return devices[1].home / "remote"


def change_password(device, *options):
    result = device("passwd", TO_NEW, *options)
    device.use_password(NEW)
    return result


def follow(device, *options):
    result = device("sync", TO_NEW, *options)
    device.use_password(NEW)
    return result


def test_the_old_password_reads_nothing_new_and_its_device_keeps_its_work(devices):
    desk, laptop = devices
    assert f"Sent to {remote_of(devices)}" in change_password(desk).err
    desk("add", "Fresh", input="new")
    desk("sync")
    laptop("add", "Unsent", input="kept")
    before = tree(remote_of(devices))
    assert "The password was changed on another device" in laptop("sync", code=5).err
    laptop("get", "Fresh", code=3)
    assert tree(remote_of(devices)) == before
    assert [(d["name"], d["isThis"], d["hasPresentKey"]) for d in desk.json("devices")] == [
        ("desk", True, True),
        ("laptop", False, False),
    ]
    assert "warning" not in follow(laptop).err
    desk("sync")
    assert (laptop("get", "Fresh").text, desk("get", "Unsent").text) == ("new", "kept")


def test_an_agent_goes_on_after_a_new_password(devices):
    desk, _ = devices
    agent = desk.unlock().json("status")["pid"]
    desk("passwd", TO_NEW, WITH_PASSWORD)
    desk("add", "Later", input="x")
    assert desk.json("status")["pid"] == agent
    assert desk("get", "Later", "--password-file=new").text == "x"


def test_a_remote_that_is_out_of_reach_is_named_and_taken_back_later(devices):
    desk, laptop = devices
    laptop("passwd", "--rotate", "--new-password-file", laptop.write("thief", PASSWORD * 2))
    remote = remote_of(devices).rename(laptop.home / "unplugged")
    assert f"{remote_of(devices)} still lacks the change" in change_password(desk, "--rotate").err
    remote.rename(remote_of(devices))
    assert "warning" not in desk("sync").err
    assert desk.json("sync")[0]["ok"]


def test_for_a_lost_device_what_came_in_is_shown_first_and_a_phrase_is_offered(devices, new_device):
    desk, laptop = devices
    laptop("edit", "Bank", "--url", "https://phish.example")
    laptop("rm", "Mail")
    planted = laptop("recovery").text
    laptop("sync")
    with desk.at_terminal("passwd", "--rotate", TO_NEW) as terminal:
        terminal.expect("Change the storage's own credentials")
        terminal.expect(r"changed 'Bank' \(urls\), on laptop\s+trashed 'Mail'")
        terminal.answer("Take them in", "n")
        terminal.answer("Make a new recovery phrase", "y")
        terminal.finish()
    phrase = " ".join(re.findall(r"\d+\. (?:\x1b\[\d+m)*([a-z]+)", terminal.text)[:24])
    desk.use_password(NEW)
    assert desk("get", "Mail").text == "mail"
    for command in ("sync", "conflicts", "verify"):
        assert "sync --review" in desk(command).err
    for words, code in ((planted, 6), (phrase, 0)):
        heir = new_device()
        heir.run("cp", "-r", remote_of(devices), "copy")
        files = (
            "--words-file",
            heir.write("words", words),
            "--new-password-file",
            heir.write("n", "x y z"),
        )
        heir("recovery", "use", "--store=copy", *files, code=code)
    desk("sync", "--review", "--yes")
    desk("get", "Mail", code=3)
    assert "warning" not in desk("sync").err


def test_a_phrase_from_elsewhere_is_announced_and_no_yes_decides_its_fate(devices):
    desk, laptop = devices
    laptop("recovery")
    laptop("sync")
    assert "made on 'laptop'" in desk("sync").err
    assert "--keep-phrases" in desk("passwd", TO_NEW, "--yes", code=4).err
    with desk.at_terminal("passwd", TO_NEW) as terminal:
        terminal.answer("Keep it, or end it", "end")
        terminal.finish()
    desk.use_password(NEW)
    assert desk.json("recovery", "list") == []
    assert "has ended a recovery phrase" in follow(laptop).err


def test_a_new_phrase_opens_the_remote_at_once(devices, new_device):
    heir = new_device()
    heir.write("phrase", devices[0]("recovery").text)
    heir.write("new", NEW)
    heir("join", remote_of(devices), "--words-file=phrase", TO_NEW)
    heir.use_password(NEW)
    assert heir("ls", "-r").text == devices[0]("ls", "-r").text


def test_neither_pruning_nor_the_rescue_program_passes_over_offered_changes(devices):
    desk, laptop = devices
    laptop("add", "Last", input="work")
    laptop("sync")
    change_password(desk, "--rotate")
    assert "added 'Last'" in desk("sync", "--prune", "--dry-run").err
    laptop.use_password(NEW)
    assert "--earlier-passwords" in rescue(laptop, *SECRETS, source=remote_of(devices), code=8)
    rescue(laptop, *SECRETS, "--earlier-passwords", source=remote_of(devices))
    assert "Last" in [item["path"] for item in listed(laptop)]


def test_two_passwords_that_were_set_at_once_become_one(devices):
    desk, laptop = devices
    remote = remote_of(devices).rename(laptop.home / "unplugged")
    laptop("add", "Theirs", input="1")
    laptop("passwd", "--new-password-file", other := laptop.write("third", PASSWORD * 2))
    laptop.use_password(other.read_text())
    change_password(desk)
    remote.rename(remote_of(devices))
    desk("sync")
    assert "sync --follow" in laptop("sync").err
    follow(laptop)
    follow(desk)
    assert desk("get", "Theirs").text == "1"
    assert "warning" not in desk("sync").err + laptop("sync").err


def test_a_conflict_names_the_devices(devices):
    for device in devices:
        device("edit", "Bank", "password", input=device.json("devices")[0]["name"])
    sync(*devices, devices[0])
    (conflict,) = devices[0].json("conflicts", "--reveal")
    assert {(v["value"], v["device"]) for v in conflict["values"]} == {
        ("desk",) * 2,
        ("laptop",) * 2,
    }
    assert "on laptop" in devices[0]("conflicts").text


def test_new_words_reach_the_other_device_and_leave_a_hidden_vault_whole(devices, new_device):
    desk, laptop = devices
    hidden, old = "--password-file=new", laptop.words
    desk("vault", "new", TO_NEW)
    desk("add", "Diary", hidden, input="kept")
    desk.words = desk("secret-key", "replace").text.strip()
    assert desk("secret-key").text.strip() == desk.words != old
    desk("ls", "--words-file", desk.write("old", old), code=6)
    desk.use_password(NEW)
    rescue(desk, *SECRETS)
    assert {item["path"] for item in listed(desk)} == {"Diary"}
    assert desk("get", "Diary").text == "kept"
    desk("ls", hidden, "--words-file=old", code=6)

    same = "--new-password-file=password"
    assert "--new-words-file" in laptop("sync", same, code=5).err
    laptop("sync", same, "--new-words-file", laptop.write("words", desk.words))
    assert laptop("secret-key").text.strip() == desk.words
    assert len(list((laptop.state / "keys").glob("secret-key-*"))) == 1
    third = new_device()
    third.use_password(PASSWORD)
    third("join", remote_of(devices), "--words-file", third.write("old", old), code=6)
    third("join", remote_of(devices), "--words-file", third.write("new", desk.words))


def test_a_folders_new_password_is_sent_and_opens_what_comes_late(devices):
    desk, laptop = devices
    desk("mv", "Work/Git", "Work/Deep/")
    desk("folder", "protect", "Work", WITH_FOLDER)
    sync(desk, laptop)
    laptop("add", "Work/Deep/Late", WITH_FOLDER, input="late")
    desk("folder", "passwd", "Work", WITH_FOLDER, "--new-password-file=other")
    assert "got a new password" in laptop("sync").err
    laptop("ls", "Work", WITH_FOLDER, code=6)
    desk("sync")
    desk.words = laptop.words
    rescue(desk, *SECRETS, WITH_OTHER)
    assert {"Work/Deep/Late", "Work/Deep/Git"} <= {item["path"] for item in listed(desk)}
    assert desk("get", "Work/Deep/Late", WITH_OTHER).text == "late"


def test_a_versioned_bucket_keeps_no_slot_or_header_of_the_old_password(empty, new_device):
    with S3() as bucket:
        bucket.rclone("mkdir", "far:kept")
        bucket.rclone("backend", "versioning", "far:kept", "Enabled")
        empty.env |= bucket.env
        empty.use_password(PASSWORD)
        empty.write("new", NEW)
        empty("add", "Bank", input="old")
        empty("remote", "add", "rclone:far:kept/vault")
        empty("sync")
        first = set(bucket.files("far:kept/vault"))
        change_password(empty)
        versions = bucket.rclone(
            "lsf", "-R", "--files-only", "--s3-versions", "far:kept/vault"
        ).split()
        # Only the two roots and their marker are left as versions: no slot, and no header.
        left = {name for name in first if any(each.startswith(name) for each in versions)}
        assert (len(first), len(left)) == (7, 3)
        assert not any(name.startswith("header") for name in left)
