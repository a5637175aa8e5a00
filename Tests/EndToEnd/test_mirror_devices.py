"""Several devices of one vault at one mirror."""

import pytest

from harness import NEW_PASSWORD
from mirrors import Shared, at_rest, find, rivals, secrets
from pairs import ITEMS, WITH_FOLDER, sync


def test_two_devices_keep_one_mirror(two):
    here, there = two
    shared = Shared(here.home / "synced/Passwords.kdbx").create()
    shared.join(here)
    sync(here, there)
    assert "the whole vault" in shared.join(there, "--folder", "Work", code=4).err
    shared.join(there)
    at_rest(shared, here, there)
    shared.edit("Bank", password="phone")
    with shared.editing() as database:
        change = database.add_entry(
            database.add_group(database.root_group, "Shops"), "New", "", "new"
        )
        change.add_attachment(database.add_binary(b"text"), "a.txt")
    here("edit", "Mail", input="newer")
    here("add", "Added", input="added")
    # Each meets the file before it has heard from the other.
    for device in (here, there, here, there):
        device("sync", shared.path)
    assert not here.json("sync", shared.path)[0]["written"]
    at_rest(shared, here, there)
    wanted = ITEMS | {"Bank": "phone", "Mail": "newer", "Shops/New": "new", "Added": "added"}
    assert shared.passwords() == wanted
    for device in two:
        assert (secrets(device), rivals(device), device.paths("trash")) == (wanted, {}, [])
        assert device("cat", "Shops/New", "--attachment", "a.txt").text == "text"
        device("verify")


def test_a_lost_device_suspends_the_mirrors_of_every_other(two):
    here, there = two
    shared = Shared(here.home / "synced/Passwords.kdbx").create()
    for device in two:
        shared.join(device)
        device.write("new", NEW_PASSWORD)
        sync(here, there)
    assert "suspended" in here("passwd", "--rotate", "--new-password-file=new").err
    here.use_password(NEW_PASSWORD)
    before = shared.path.read_bytes()
    for device in two:
        device("edit", "Bank", input="after the theft")
    there("sync", code=5)
    assert "suspended" in there("sync", "--new-password-file=new", code=8).err
    assert "suspended" in here("sync", code=8).err
    assert shared.path.read_bytes() == before
    here("mirror", "password", shared.path, "--file-password-file=file-password", code=2)
    shared.password = here("mirror", "password", shared.path).text.strip()
    there.use_password(NEW_PASSWORD)
    there(
        "mirror",
        "password",
        shared.path,
        "--file-password-file",
        there.write("told", shared.password),
    )
    at_rest(shared, here, there)
    assert find(shared.open(), "Bank").password == "after the theft"


@pytest.mark.parametrize("is_own", [False, True])
def test_a_file_that_a_lost_device_knew_is_not_resumed_by_adding_it_again(two, is_own):
    here, lost = two
    shared = Shared(here.home / "synced/Work.kdbx").create()
    shared.join(here if is_own else lost, "--folder", "Work")
    sync(lost, here)
    here("passwd", "--rotate", "--new-password-file", here.write("new", NEW_PASSWORD))
    here.use_password(NEW_PASSWORD)
    assert "now shared" in here("mv", "Bank", "Work/").err
    if is_own:
        here("mirror", "remove", shared.path)
    shared.edit("Git", url="https://thief.example")
    assert "suspended" in shared.join(here, "--folder", "Work", code=8).err
    assert "Bank" not in shared.passwords()
    resumed = here("mirror", "password", shared.path)
    assert "look at their histories: 'Work/Git'" in resumed.err
    shared.password = resumed.text.strip()
    assert shared.passwords() == {"Bank": "bank", "Git": "git", "Wiki": "wiki"}
    assert "another of your devices" not in here("mirror", "remove", shared.path).err
    assert "shared" not in here.json("show", "Work/Git")
    shared.join(here, "--folder", "Work")


def test_a_change_that_two_devices_take_in_stays_in_the_history(two, kept):
    (here, there), shared = two, kept
    shared.edit("Bank", password="phone")
    for tag in "abc":
        there("edit", "Bank", "--tag", tag)
    here("sync", shared.path)
    there("sync", shared.path)
    here("edit", "Bank", input="last")
    at_rest(shared, here, there)
    for device in two:
        assert device("get", "Bank").text == "last"
        assert "phone" in device("history", "Bank", "--reveal", "--json").text


def test_a_conflict_that_the_mirror_settles_is_not_announced(two, kept):
    here, there = two
    for device in two:
        device("edit", "Bank", "--attach", device.write("a.txt", "the same"))
    here("sync", here.json("remote", "list")[0]["target"])
    assert "conflicts" not in there("sync").err
    assert rivals(there) == {}


def test_a_copy_is_to_be_kept_while_its_change_waits(two, kept):
    (here, there), shared = two, kept
    here("edit", "Bank", input="second")
    here("sync", shared.path)
    shared.copy("Passwords (conflicted copy).kdbx").edit("Bank", notes="phone")
    assert "Keep it for now" in there("sync").err
    here("sync")
    assert "you can delete it" in there("sync").err
    assert there("get", "Bank", "notes").text == "phone"


def test_what_another_device_took_out_and_put_back_waits_no_longer(two, kept):
    (here, there), shared = two, kept
    here("folder", "protect", "Work", WITH_FOLDER)
    here("sync", shared.path)
    assert there.json("sync", shared.path)[0]["waiting"] == 2
    here("folder", "unprotect", "Work", WITH_FOLDER, "--yes")
    at_rest(shared, here, there)
    assert there.json("sync", shared.path)[0]["waiting"] == 0
    assert shared.passwords() == secrets(there) == ITEMS


def test_no_device_writes_under_a_password_that_one_has_given_up(two, kept):
    (here, there), shared = two, kept
    old = shared.copy()
    password = here("mirror", "password", shared.path).text.strip()
    here("edit", "Bank", input="the-secret")
    here("sync")
    # Whoever was shut out can still write to the folder.
    shared.overwrite(old)
    assert "given up the password" in there("sync", code=8).err
    assert "the-secret" not in shared.text()
    shared.path.unlink()
    there("sync", code=8)
    assert not shared.path.exists()
    here("sync")
    there("mirror", "password", shared.path, "--file-password-file", there.write("told", password))
    shared.password = password
    at_rest(shared, here, there)
    assert shared.passwords()["Bank"] == "the-secret"


def test_two_devices_that_chose_different_folders_are_told_so(two):
    here, there = two
    shared = Shared(here.home / "synced/Passwords.kdbx").create()
    shared.join(here)
    shared.join(there, "--folder", "Work")
    for device in (here, there):
        device("sync", code=None)
    for device in (here, there):
        assert "one of the two must end" in device("sync", code=8).err
    there("mirror", "remove", shared.path)
    at_rest(shared, there, here)
    assert secrets(here) == secrets(there) == ITEMS


def test_a_deleted_folder_that_only_one_device_shows_comes_to_rest(two, kept):
    (here, there), shared = two, kept
    here("add", "Work/Here", "--device-only", input="here")
    there("rm", "-r", "Work")
    at_rest(shared, there, here)
    assert here.paths("ls", "Work") == ["Work/Here"]


@pytest.mark.parametrize("moved", ["Work/Git", "Work/Deep"])
def test_what_is_moved_out_stays_out_though_the_file_moves_it_too(two, moved):
    here, there = two
    shared = Shared(here.home / "synced/Work.kdbx").create()
    here("add", "Work/Deep/Git", input="deep")
    here("add", "Work/Sub/Other", input="other")
    for device in two:
        shared.join(device, "--folder", "Work")
        sync(here, there)
    at_rest(shared, here, there)
    here("mv", moved, "Private/")
    private = "Private/Git" if moved == "Work/Git" else "Private/Deep/Git"
    here("edit", private, input="mine alone")
    # Each move puts the file's further ahead of the vault's.
    for place in ("Sub", None, "Sub"):
        with shared.editing() as database:
            (deep,) = database.find_groups(name="Deep")
            node = database.find_entries(password="git")[0] if moved == "Work/Git" else deep
            target = database.find_groups(name=place)[0] if place else database.root_group
            target.append(node)
        there("sync")
    at_rest(shared, here, there)
    assert "mine alone" not in shared.text()
    for device in two:
        assert (device("get", private).text, rivals(device)) == ("mine alone", {})
