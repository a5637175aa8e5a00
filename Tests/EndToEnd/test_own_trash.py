"""What one device keeps when another takes it away, and requests that must lose nothing."""

import time
from datetime import datetime, timedelta

import pytest

from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD, injecting, wait_until
from pairs import ITEMS, WITH_FOLDER, WITH_OTHER, kept, lock_work, make_twins, set_pin, sync
from services import TPM

WORK = {"Work/Git": "locked", "Work/Wiki": "locked"}
ARCHIVE = ("vault.coffer", "--file-password-file=secret")


def back_up(device):
    device.write("secret", NEW_PASSWORD)
    device("backup", *ARCHIVE)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("rm --purge Mail", "purged"),
        ("edit Mail --device-only", "madeDeviceOnly"),
        ("edit Mail --fade 2d", "madeFading"),
    ],
)
def test_what_another_device_takes_is_kept_here_and_comes_back(two, line, reason):
    here, there = two
    there("edit", "Mail", input="newer")
    sync(there, here)
    assert "Each other device keeps a copy" in there(*line.split()).err
    assert there.json("sync")[0]["kept"] == 0

    synced = here.unlock()("sync", "--json")
    assert synced.json[0]["kept"] == 1
    assert "keeps it in its own trash for 30 days. See 'coffer trash'" in synced.err
    assert "is in the trash" in here("get", "Mail", code=3).err
    (row,) = here.json("trash")
    assert (row["path"], row["keptBecause"]) == ("Mail", reason)
    expires = datetime.fromisoformat(row["expires"]).timestamp()
    assert expires == pytest.approx(time.time() + timedelta(days=30).total_seconds(), abs=600)
    again = here("sync", "--json")
    assert (again.json[0]["kept"], again.err) == (0, "")

    here("trash", "restore", "Mail")
    sync(here, there, here)
    assert (here("get", "Mail").text, here.json("trash")) == ("newer", [])
    assert len(here.json("history", "Mail")) == 2


def test_with_no_remote_nothing_is_said_of_other_devices(direct):
    assert "other device" not in direct("rm", "--purge", "Work/GitHub").err


def test_a_vault_emptied_elsewhere_comes_back_with_one_command(two):
    here, there = two
    there("rm", "--purge", "-r", "Bank", "Mail", "Work")
    there("sync")
    assert "4 items" in here("sync").err
    assert (here.paths(), kept(here)) == ([], dict.fromkeys(ITEMS, "purged"))
    here("trash", "restore", "/")
    sync(here, there)
    assert {path: there("get", path).text for path in ITEMS} == ITEMS


def test_an_automatic_sync_tells_the_next_command_what_it_kept(two):
    here, there = two
    there("rm", "--purge", "Mail")
    there("sync")
    here("remote", "auto", there.home / "remote", "on")
    here.unlock()
    wait_until(lambda: "in its own trash for 30 days" in here("ls").err)
    assert kept(here) == {"Mail": "purged"}


def test_copies_of_what_was_locked_take_the_password_even_while_unlocked(two):
    here, _ = two
    lock_work(*two)
    here.unlock()
    listed = here("trash", "-r", "--json")
    assert "Git" not in listed.text + listed.err
    assert "also keeps 2 items of a locked folder" in listed.err
    for line in ["trash --all", "trash restore Work/Git", "trash restore /", "rm --purge Work/Git"]:
        assert "password" in here(*line.split(), code=5).err
    assert "also keeps 2 items" in here("trash", "empty", "--yes").err
    assert kept(here, WITH_PASSWORD) == WORK

    with here.at_terminal("trash", "--all", "-r") as terminal:
        terminal.answer("Vault password: ", NEW_PASSWORD)
        terminal.answer("Vault password: ", PASSWORD)
        assert "Work/Git" in terminal.finish()
    # The proof was that command's alone.
    assert kept(here) == {}
    with here.at_terminal("trash", "restore", "Work/Git") as terminal:
        terminal.answer("Vault password: ", PASSWORD)
        terminal.finish()
    assert here("get", "Restored/Work/Git").text == "git"
    with here.at_terminal("trash", "empty", "--all", "--yes") as terminal:
        terminal.answer("Vault password: ", PASSWORD)
        terminal.finish()
    assert kept(here, WITH_PASSWORD) == {}
    assert here("get", "Work/Wiki", WITH_FOLDER).text == "wiki"


def test_opening_the_folder_ends_the_copies(two):
    here, _ = two
    lock_work(*two)
    assert kept(here) == WORK
    here.unlock()("folder", "unlock", "Work", WITH_FOLDER)
    here("folder", "lock", "Work")
    assert kept(here, WITH_PASSWORD) == {}


def test_a_pin_is_no_proof_for_copies_of_what_was_locked(two):
    here, _ = two
    lock_work(*two)
    here("add", "Coins", "--type=wallet", input="abandon " * 11 + "about")
    with TPM() as tpm:
        set_pin(here, tpm)
        here.forget_password()
        here("unlock", "--pin-file=pin")
        assert here("get", "Coins", "--pin-file=pin").text.endswith("about")
        assert kept(here) == {}
        assert "password" in here("trash", "restore", "Work/Git", code=5).err
        with here.at_terminal("trash", "--all", "-r") as terminal:
            for _ in range(3):
                terminal.answer("Vault password: ", (here.home / "pin").read_text())
            assert "Git" not in terminal.finish(6)
        assert kept(here, WITH_PASSWORD) == WORK


def test_a_path_that_is_live_and_trashed_is_not_purged_on_a_guess(coffer):
    old = coffer.json("add", "Mail", input="old")["id"]
    coffer("rm", "Mail")
    new = coffer.json("add", "Mail", input="new")["id"]
    said = coffer("rm", "--purge", "Mail", code=4).err
    assert f"{new} (live)" in said
    assert f"{old} (in the trash)" in said
    assert (coffer("get", "Mail").text, coffer.paths("trash")) == ("new", ["Mail"])
    coffer("rm", "--purge", old)
    assert (coffer("get", "Mail").text, coffer.paths("trash")) == ("new", [])


def test_a_restore_counts_what_came_back_and_what_did_not(two):
    other, device = two
    device("folder", "protect", "Work", WITH_FOLDER)
    sync(device, other)
    back_up(device)
    assert "Nothing had been deleted" in device("restore", *ARCHIVE).err
    other("edit", "Bank", "--fade", "2d")
    sync(other, device)
    device("rm", "--purge", "Mail")
    device("rm", "--purge", "Work/Git", WITH_FOLDER)
    device("rm", "Work/Wiki", WITH_FOLDER)

    done = device.json("restore", *ARCHIVE)
    assert done == {
        "way": "merged",
        "returned": ["Restored/Mail"],
        "returnedLocked": 1,
        "unchecked": ["Work"],
        "faded": 1,
        "kept": 0,
        "failed": [],
    }
    assert device.paths("trash", WITH_FOLDER) == ["Bank", "Work/Wiki"]
    done = device.json("restore", *ARCHIVE, WITH_FOLDER)
    assert (len(done["returned"]), done["returnedLocked"], done["unchecked"]) == (1, 0, [])
    assert device("get", done["returned"][0], WITH_FOLDER).text == "wiki"
    assert device.paths() == ["Restored/Mail"]


def test_a_restore_with_a_wrong_folder_password_changes_nothing(two):
    here, there = two
    there("add", "New", input="x")
    there("folder", "protect", "Safe", "--create", WITH_FOLDER)
    here("folder", "protect", "Own", "--create", WITH_FOLDER)
    back_up(there)
    here.write("secret", NEW_PASSWORD)
    before = here.paths()
    here("restore", there.home / ARCHIVE[0], ARCHIVE[1], WITH_OTHER, code=6)
    assert here.paths() == before


@pytest.mark.parametrize("has_heard", [False, True], ids=["purge-unheard", "purge-heard"])
def test_the_next_sync_does_not_erase_in_silence_what_a_restore_brought_back(two, has_heard):
    here, there = two
    back_up(here)
    here("rm", "Mail")
    sync(here, there)
    there("trash", "empty", "--yes")
    there("sync")
    if has_heard:
        here("sync")
    (path,) = here.json("restore", *ARCHIVE)["returned"]
    sync(here, there, here)
    assert [device("get", path).text for device in two] == ["mail", "mail"]


@pytest.mark.parametrize("option", [["--device-only"], ["--fade", "2d"]], ids=["bind", "fade"])
def test_an_edit_that_fails_does_not_change_how_the_item_is_kept(stocked, option):
    before = stocked.json("history", "Work/GitHub", "--reveal")
    for fault, code in [("--attach=absent", 3), ("--detach=absent", 3)]:
        stocked("edit", "Work/GitHub", *option, fault, code=code)
        assert stocked.json("history", "Work/GitHub", "--reveal") == before
    edited = stocked.json("edit", "Work/GitHub", *option)
    assert (edited["id"], edited["deviceOnly"]) == (before[0]["id"], True)


def test_an_edit_that_cannot_be_written_leaves_the_item_shared(direct):
    before = direct.json("show", "Work/GitHub", "--reveal")
    full = injecting("linkat", "error=ENOSPC", when="1+")
    direct("edit", "Work/GitHub", "--device-only", "--tag=new", under=full, code=1)
    assert direct.json("show", "Work/GitHub", "--reveal") == before


def test_two_locked_folders_of_one_name_stay_two(two):
    here, _ = two
    ours, theirs = make_twins(*two)
    assert here.paths("ls", "Safe", WITH_FOLDER) == ["Safe/Ours"]
    assert here.paths("ls", "Safe", WITH_OTHER) == ["Safe/Theirs"]
    said = here("mv", "Safe", "Box", code=4).err
    assert ours in said
    assert theirs in said
    here("mv", ours, theirs, "Work/")
    assert here.paths("ls", "Work").count("Work/Safe") == 2
    here("mv", theirs, "Box")
    assert here("get", "Box/Theirs", WITH_OTHER).text == "Theirs"
    assert here("get", "Work/Safe/Ours", WITH_FOLDER).text == "Ours"


def test_two_items_of_one_path_move_together_and_neither_replaces_the_other(two):
    here, there = two
    ids = [device.json("add", "Twin", input=str(n))["id"] for n, device in enumerate(two)]
    sync(there, here)
    here("mv", "--force", *ids, "Work/")
    assert [here("get", each).text for each in ids] == ["0", "1"]
    assert (len(here.paths("ls", "Work/Twin")), here.json("trash")) == (2, [])


def test_a_move_that_would_nest_too_deep_moves_nothing(coffer):
    deep = "/".join(["d"] * 254)
    coffer("add", f"{deep}/Last", input="x")
    coffer("add", "a/b/Item", input="y")
    coffer("add", "Single", input="z")
    before = coffer.paths()
    assert "256 deep" in coffer("mv", "Single", "a", f"{deep}/", code=2).err
    assert coffer.paths() == before
    coffer("mv", "a/b", f"{deep}/")
    assert coffer("get", f"{deep}/b/Item").text == "y"
