"""Entries of a mirror that wait for another device, which may be lost."""

import copy
import uuid

import pytest
from pykeepass.entry import Entry

from harness import NEW_PASSWORD
from mirrors import Shared, at_rest, find, rivals, secrets
from pairs import ITEMS, WITH_FOLDER, sync


@pytest.fixture
def work(two):
    """A mirror of one folder, on both devices."""
    shared = Shared(two[0].home / "synced/Work.kdbx").create()
    for device in two:
        shared.join(device, "--folder", "Work")
        sync(*two)
    return shared


def test_what_waits_for_a_lost_device_is_taken_in_when_asked(two, kept):
    (lost, there), shared = two, kept
    lost("edit", "Bank", input="second")
    lost("add", "New", input="new")
    lost("sync", shared.path)
    shared.edit("Bank", notes="phone")
    there("edit", "Bank", "--username", "anna")
    there("sync")
    assert "waits for another device" in there("mirror", "list").text
    assert "add --yes" in there("mirror", "take", shared.path, code=2).err
    assert secrets(there) == ITEMS
    assert "their histories: 'Bank', 'New'" in there("mirror", "take", shared.path, "--yes").err
    at_rest(shared, there)
    assert shared.passwords() == secrets(there) == ITEMS | {"Bank": "second", "New": "new"}
    entry = find(shared.open(), "Bank")
    assert (entry.username, entry.notes, rivals(there)) == ("anna", "phone", {})
    assert not there.json("mirror", "list")[0]["waiting"]


@pytest.mark.parametrize("leaving", ["moved", "locked", "never there"])
def test_a_lost_devices_edit_is_kept_when_its_item_is_out_of_the_mirror_here(two, work, leaving):
    (lost, there), shared = two, work
    title = "Bank" if leaving == "never there" else "Git"
    if leaving == "never there":
        lost("mv", "Bank", "Work/")
    lost("edit", f"Work/{title}", input="only-copy")
    lost("sync", shared.path)
    shared.edit(title, password="then the phone")
    assert there.json("sync", shared.path)[0]["waiting"] == 1
    if leaving == "moved":
        there("mv", "Work/Git", "Private/")
    elif leaving == "locked":
        there("folder", "protect", "Work", WITH_FOLDER)
    step = ("mirror", "take", shared.path, "--yes") if leaving == "never there" else ("sync",)
    assert "What was changed is in the trash" in there(*step, code=None).err
    assert "only-copy" not in shared.text()
    (salvaged,) = there.json("trash")
    there("trash", "restore", salvaged["id"])
    assert there("get", salvaged["id"]).text == "then the phone"
    assert "only-copy" in there("history", salvaged["id"], "--reveal", "--json").text


def test_a_lost_devices_edit_in_a_copy_is_kept_when_its_item_has_left(two, work):
    (lost, there), shared = two, work
    before = shared.copy()
    lost("edit", "Work/Git", input="only-copy")
    lost("sync", shared.path)
    written = shared.copy("../written.kdbx")
    shared.overwrite(before)
    there("mv", "Work/Git", "Private/")
    there("sync")
    written.copy("synced/Work (conflicted copy).kdbx")
    assert "What was changed is in the trash" in there("sync").err
    (salvaged,) = there.json("trash")
    there("trash", "restore", salvaged["id"])
    assert there("get", salvaged["id"]).text == "only-copy"


@pytest.mark.parametrize("where", ["in a copy", "over the file", "before the mirror was added"])
def test_taking_makes_no_conflict_of_what_one_side_has_changed(two, kept, where):
    (lost, there), shared = two, kept
    if where == "before the mirror was added":
        there("mirror", "remove", shared.path)
    before = shared.copy()
    lost("edit", "Bank", input="second")
    lost("sync", shared.path)
    there("edit", "Bank", "--username", "anna")
    if where == "before the mirror was added":
        shared.join(there)
    else:
        written = shared.copy("../written.kdbx")
        shared.overwrite(before)
        there("sync")
        name = "Passwords (conflicted copy)" if where == "in a copy" else "Passwords"
        written.copy(f"synced/{name}.kdbx")
    there("mirror", "take", shared.path, "--yes")
    entry = find(shared.open(), "Bank")
    assert (entry.password, entry.username, rivals(there)) == ("second", "anna", {})


@pytest.mark.parametrize("turn", [0, 1])
def test_what_was_taken_does_not_wait_again_in_an_old_copy(two, kept, turn):
    (lost, there), shared = two, kept
    copies = []
    for value in ("leaked-0", "leaked-1"):
        lost("edit", "Bank", input=value)
        lost("sync", shared.path)
        copies.append(shared.copy(f"../{value}.kdbx"))
    there("mirror", "take", shared.path, "--yes")
    there("edit", "Bank", input="newest")
    there("history", "Bank", "--forget", "--yes")
    there("sync")
    shared.overwrite(copies[turn])
    shared.edit("Bank", notes="phone")
    assert there.json("sync", shared.path)[0]["waiting"] == 0
    assert "leaked" not in shared.text() + there("history", "Bank", "--reveal", "--json").text
    entry = find(shared.open(), "Bank")
    assert (entry.password, entry.notes, rivals(there)) == ("newest", "phone", {})


@pytest.mark.parametrize("is_lost", [True, False])
def test_it_is_told_when_what_waited_has_been_written_over(two, kept, is_lost):
    (here, there), shared = two, kept
    before = shared.copy()
    here("add", "New", input="new")
    here("sync", shared.path)
    waits = there("sync").err
    assert "has changed 'New' there" in waits
    assert "coffer mirror take" in waits
    shared.overwrite(before)
    if not is_lost:
        here("sync", here.json("remote", "list")[0]["target"])
    assert ("has not arrived here" in there("sync").err) == is_lost


def test_a_new_entry_is_named_while_the_mirrors_folder_is_locked(two, work):
    (lost, there), shared = two, work
    there("add", "Work/Deep/Key", input="key")
    there("sync")
    lost("sync")
    lost("add", "Work/New", input="new")
    lost("sync", shared.path)
    there("folder", "protect", "Work", WITH_FOLDER)
    told = there("mirror", "take", shared.path, "--yes", code=8).err
    assert "are in the file alone: 'New'" in told
    assert "mirror remove" not in told
    assert shared.passwords() == {"New": "new"}
    ended = there("mirror", "remove", shared.path).err
    assert "They are in the file alone" in ended
    assert "and 3 more in locked folders, and 1 more in the file alone" in ended
    there("folder", "unprotect", "Work", WITH_FOLDER, "--yes")
    assert "has changed 'New' there" in shared.join(there, "--folder", "Work").err
    there("mirror", "take", shared.path, "--yes", "--put-back")
    assert there("get", "Work/New").text == "new"


def test_what_waits_counts_among_what_others_have_seen(two, work):
    (lost, there), shared = two, work
    lost("add", "Work/New", input="new")
    lost("mv", "Bank", "Work/")
    lost("sync", shared.path)
    there("rm", "Work/Wiki")
    there("trash", "empty", "--yes")
    there("sync")
    changed = there.json("mirror", "password", shared.path)
    assert [item["path"] for item in changed["seen"]] == ["Bank", "Work/Git"]
    assert (changed["seenPurged"], changed["seenInFileAlone"]) == (1, 1)


def test_what_a_lost_device_took_out_stays_out_until_it_is_put_back(two, kept):
    (lost, there), shared = two, kept
    lost("folder", "protect", "Work", WITH_FOLDER)
    lost("sync", shared.path)
    there("edit", "Work/Git", input="newer")
    there("sync")
    assert "Work/Git" not in shared.passwords()
    stays = there("mirror", "take", shared.path, "--yes", code=8).err
    assert "stay out of the file: 'Work/Git', 'Work/Wiki'" in stays
    assert "Work/Git" not in shared.passwords()
    there("mirror", "take", shared.path, "--yes", "--put-back")
    assert shared.passwords() == ITEMS | {"Work/Git": "newer"}


@pytest.mark.parametrize("fate", ["deleted", "written over"])
def test_what_was_taken_out_stays_out_of_a_file_that_no_longer_says_so(two, work, fate):
    (away, there), shared = two, work
    old = shared.copy()
    away("mv", "Work/Git", "Private/")
    away("sync", shared.path)
    there("sync")
    there("edit", "Work/Git", input="mine alone")
    if fate == "deleted":
        shared.path.unlink()
    else:
        shared.overwrite(old)
        shared.edit("Git", notes="phone")
    assert "stay out of the file: 'Work/Git'" in there("sync").err
    assert shared.passwords() == {"Wiki": "wiki"}
    at_rest(shared, away, there)
    assert shared.passwords() == {"Wiki": "wiki"}
    assert there("get", "Private/Git").text == "mine alone"
    assert fate == "deleted" or there("get", "Private/Git", "notes").text == "phone"


def test_an_entry_that_is_duplicated_with_its_stamp_is_a_new_item(two, kept):
    (here, there), shared = two, kept
    with shared.editing() as database:
        bank = find(database, "Bank")._element
        bank.getparent().append(twin := copy.deepcopy(bank))
        entry = Entry(element=twin, kp=database)
        entry.uuid, entry.title, entry.password = uuid.uuid4(), "Second", "second"
    assert here.json("sync", shared.path)[0]["waiting"] == 0
    at_rest(shared, here, there)
    assert secrets(there) == ITEMS | {"Second": "second"}


@pytest.mark.parametrize("is_lost", [True, False])
def test_what_a_merge_has_put_into_the_history_waits_too(two, kept, is_lost):
    (away, there), shared = two, kept
    phone = shared.copy()
    away("edit", "Bank", input="only-copy")
    away("sync", shared.path)
    phone.edit("Bank", notes="later", shift=60)
    shared.keepassxc(there, "merge", "-s", phone.path)
    assert there.json("sync", shared.path)[0]["waiting"] == 1
    if is_lost:
        there("mirror", "take", shared.path, "--yes")
    at_rest(shared, *([there] if is_lost else two))
    entry = find(shared.open(), "Bank")
    assert (entry.password, entry.notes, rivals(there)) == ("only-copy", "later", {})


@pytest.mark.parametrize("is_changed_here", [True, False])
def test_a_copy_with_waiting_entries_outlives_its_password(two, kept, is_changed_here):
    (lost, there), shared = two, kept
    old = shared.copy()
    lost("add", "New", input="only-copy")
    lost("sync", shared.path)
    beside = shared.copy("Passwords (conflicted copy).kdbx")
    shared.overwrite(old)
    assert "Keep it for now" in there("sync").err
    if not is_changed_here:
        with shared.editing() as database:
            database.password = NEW_PASSWORD
    given = ("--file-password-file", there.write("told", NEW_PASSWORD))
    assert "you can delete it" in there("mirror", "password", shared.path, *given).err
    beside.path.unlink()
    there("mirror", "take", shared.path, "--yes")
    assert there("get", "New").text == "only-copy"
    assert list(shared.path.parent.iterdir()) == [shared.path]


def test_removing_the_remote_does_not_end_a_wait(two, kept):
    (here, there), shared = two, kept
    here("add", "New", input="new")
    here("sync", shared.path)
    there("remote", "remove", there.json("remote", "list")[0]["target"], "--yes")
    assert there.json("sync", shared.path)[0]["waiting"] == 1


def test_taking_what_waits_first_looks_for_the_news(two, kept):
    (here, there), shared = two, kept
    here("add", "New", input="new")
    here("sync", shared.path)
    there("sync")
    here("rm", "New")
    here("trash", "empty", "--yes")
    here("sync", here.json("remote", "list")[0]["target"])
    there("mirror", "take", shared.path, "--yes")
    assert shared.passwords() == secrets(there) == ITEMS


def test_ending_a_mirror_tells_of_what_still_waits(two, kept):
    (here, there), shared = two, kept
    here("edit", "Bank", input="second")
    here("sync", shared.path)
    there("sync")
    assert "in the file alone" in there("mirror", "remove", shared.path).err
