"""What a mirror keeps out, and several people at one file."""

import pytest

from harness import NEW_PASSWORD
from mirrors import Shared, at_rest, rivals, secrets
from pairs import FOLDER_PASSWORD, WITH_FOLDER

PHRASE = "abandon " * 11 + "about"


@pytest.fixture
def family(owner, new_device):
    """Ann shares her folder Family with Bob, who calls it Home."""
    ann, bob = owner, new_device().create()
    for device in (ann, bob):
        device("add", "Own", input="private")
        device.write("folder", FOLDER_PASSWORD)
    ann("add", "Family/TV", input="tv")
    shared = Shared(ann.home / "synced/Family.kdbx").create()
    shared.join(ann, "--folder", "Family")
    assert "all of this one" in shared.join(bob, code=2).err
    shared.join(bob, "--folder", "Home")
    return ann, bob, shared


def test_two_people_share_a_folder(family):
    ann, bob, shared = family
    bob("add", "Home/Bills/Gas", input="gas")
    bob("edit", "Home/TV", input="second")
    ann("edit", "Family/TV", "notes", input="From Ann.")
    assert "is now shared" in ann("mv", "Own", "Family/").err
    at_rest(shared, ann, bob)
    assert shared.passwords() == {"TV": "second", "Bills/Gas": "gas", "Own": "private"}
    assert bob("get", "Home/TV", "notes").text == "From Ann."
    marks = {item["path"]: item.get("shared", False) for item in bob.json("ls", "-r")}
    assert marks == {"Own": False, "Home/Own": True, "Home/TV": True, "Home/Bills/Gas": True}

    assert "no longer shared" in ann("mv", "Family/Own", "/").err
    at_rest(shared, ann, bob)
    assert bob.paths("trash") == ["Home/Own"]
    bob("trash", "empty", "--yes")
    ann("mv", "Own", "Family/")
    ann("edit", "Family/TV", input="ann's")
    bob("edit", "Home/TV", input="bob's")
    at_rest(shared, ann, bob)
    assert bob("get", "Home/Own").text == ann("get", "Family/Own").text == "private"
    assert {*rivals(bob)["Home/TV", "password"]} == {"ann's", "bob's"}
    assert ann("get", "Family/TV").text == bob("get", "Home/TV").text


def test_two_files_between_two_vaults_multiply_nothing(family):
    ann, bob, shared = family
    ann.write("file-password", shared.password)
    ann(
        "mirror",
        "add",
        second := ann.home / "Second.kdbx",
        "--folder=Family",
        "--file-password-file=file-password",
    )
    Shared(second).join(bob, "--folder", "Home")
    bob("add", "Home/Gas", input="gas")
    at_rest(shared, ann, bob)
    assert (len(ann.paths()), len(bob.paths())) == (3, 3)


def test_what_is_protected_or_outside_is_never_in_it(owner):
    owner.write("folder", FOLDER_PASSWORD)
    owner("add", "Outside", input="kept-old")
    owner("edit", "Outside", input="present")
    owner("add", "Elsewhere", input="kept-outside")
    owner("mv", "Outside", "Family/")
    owner("add", "Family/Trashed", input="kept-trashed")
    owner("rm", "Family/Trashed")
    owner("add", "Family/Wallet", "--type", "wallet", input=PHRASE)
    owner("add", "Family/Here", "--device-only", input="kept-here")
    owner("add", "Family/Soon", "--fade", "3d", "--yes", input="kept-soon")
    owner("folder", "protect", "Family/Safe", "--create", WITH_FOLDER)
    owner("add", "Family/Safe/Inner", WITH_FOLDER, input="kept-inner")
    shared = Shared(owner.home / "Family.kdbx").create()
    shared.join(owner, "--folder", "Family/Safe/Deep", code=2)
    shared.join(owner, "--folder", "Family")
    owner("sync", WITH_FOLDER)
    assert shared.passwords() == {"Outside": "present"}
    assert not [word for word in ("kept-", "abandon", "Safe") if word in shared.text()]
    with shared.editing() as database:
        database.add_entry(database.add_group(database.root_group, "Safe"), "Theirs", "", "theirs")
    at_rest(shared, owner)
    assert owner.paths("ls", "Family/Safe", WITH_FOLDER) == ["Family/Safe/Inner"]
    assert shared.passwords()["Safe (2)/Theirs"] == "theirs"


LEAVING = {
    "moved": [("mv", "Family/TV", "/")],
    "purged": [("rm", "--purge", "Family/TV", "--yes")],
    "device-only": [("edit", "Family/TV", "--device-only")],
    "locked": [
        ("folder", "protect", "Family/Safe", "--create", WITH_FOLDER),
        ("mv", "Family/TV", "Family/Safe/", WITH_FOLDER),
    ],
}


@pytest.mark.parametrize("way", LEAVING)
def test_what_has_left_is_out_of_the_files_reach(owner, way):
    owner.write("folder", FOLDER_PASSWORD)
    owner("add", "Family/TV", input="the-secret")
    shared = Shared(owner.home / "synced/Family.kdbx").create()
    shared.join(owner, "--folder", "Family")
    stale, stripped = shared.copy(), shared.copy("../stripped.kdbx")
    stripped.strip()
    for command in LEAVING[way]:
        owner(*command)
    before = owner.json("ls", "-r", WITH_FOLDER)
    for copy in (stale, stale, stripped):
        shared.overwrite(copy)
        owner("sync", WITH_FOLDER)
        assert "the-secret" not in shared.text()
        assert (owner.json("ls", "-r", WITH_FOLDER), owner.paths("trash")) == (before, [])
    stale.edit("TV", notes="Typed on the phone.")
    for _ in range(2):
        shared.overwrite(stale)
        owner("sync", WITH_FOLDER)
    assert (owner.json("ls", "-r", WITH_FOLDER), shared.passwords()) == (before, {})
    (salvaged,) = owner.json("trash")
    owner("trash", "restore", salvaged["id"], "--to", "Back")
    assert owner.json("show", "Back", "--reveal")["fields"] == {"notes": "Typed on the phone."}


def test_deleting_a_group_takes_nothing_that_the_file_never_had(owner, shared):
    owner("put", owner.write("scan.txt", "text"), "--to", "Work")
    owner("add", "Work/Here", "--device-only", input="here")
    shared.keepassxc(owner, "rmdir", "Work")
    at_rest(shared, owner)
    assert (owner.paths(), owner.paths("trash")) == (
        ["Bank", "Work/Here", "Work/scan.txt"],
        ["Work/Git"],
    )


def test_ending_a_share_lists_what_was_seen(family):
    ann, bob, shared = family
    ann("add", "Family/Once", input="once")
    ann("sync")
    ann("mv", "Family/Once", "/")
    changed = ann.json("mirror", "password", shared.path)
    assert [item["path"] for item in changed["seen"]] == ["Family/TV", "Once"]
    bob("sync", code=6)
    assert Shared(shared.path, changed["password"]).passwords() == {"TV": "tv"}
    with ann.at_terminal("mirror", "remove", shared.path) as terminal:
        terminal.answer("needs only a new password", "n")
        assert "Once" in terminal.finish()
    assert "shared" not in ann.json("show", "Family/TV")

    # Whoever joins again takes nothing from the others for having cleared up meanwhile.
    shared.password = changed["password"]
    ann("rm", "-r", "--purge", "Family", "--yes")
    shared.join(ann, "--folder", "Again")
    assert (ann("get", "Again/TV").text, shared.passwords()) == ("tv", {"TV": "tv"})


@pytest.mark.parametrize("answer", ["y", "n"])
def test_a_new_password_offers_to_suspend_them(owner, shared, answer):
    with owner.at_terminal(
        "passwd", "--new-password-file", owner.write("new", NEW_PASSWORD)
    ) as terminal:
        terminal.answer("Suspend the mirrors", answer)
        terminal.finish()
    owner.use_password(NEW_PASSWORD)
    assert owner.json("mirror", "list")[0]["suspended"] == (answer == "y")
    owner("sync", code=5 if answer == "y" else 0)


def test_a_hidden_vault_is_told_what_a_mirror_gives_away(owner, shared):
    owner("vault", "new", "--new-password-file", owner.write("hidden", NEW_PASSWORD))
    owner.use_password(NEW_PASSWORD)
    assert owner.json("mirror", "list") == []
    assert "A mirror is not hidden" in owner("mirror", "add", "Hidden.kdbx").err


@pytest.mark.parametrize("way_back", ["added", "edited", "restored"])
def test_a_new_folder_in_the_place_of_a_deleted_one_is_not_shared(family, way_back):
    ann, bob, shared = family
    ann("rm", "-r", "Family")
    ann("add", "Family/Diary", input="the-secret")
    if way_back == "restored":
        ann("trash", "restore", "Family", code=4)
        assert "now shared" in ann("trash", "restore", "Family", "--to", "Family (2)").err
    else:
        bob(*{"added": ("add", "Home/Gas"), "edited": ("edit", "Home/TV")}[way_back], input="new")
    at_rest(shared, bob, ann)
    assert (ann.paths("ls", "Family"), len(ann.paths("ls", "Family (2)"))) == (["Family/Diary"], 1)
    assert "the-secret" not in shared.text()
    assert "shared" not in ann.json("show", "Family/Diary")


@pytest.mark.parametrize(("old", "new"), ["BA", "AB"])
def test_a_renamed_group_brings_nothing_into_a_locked_folder(family, old, new):
    ann, bob, shared = family
    ann("add", "Family/A/Open", input="open")
    ann("folder", "protect", "Family/A/Safe", "--create", WITH_FOLDER)
    bob("add", "Home/B/Safe/Theirs", input="theirs")
    at_rest(shared, ann, bob)
    with shared.editing() as database:
        database.find_groups(name=old, first=True).name = new
    at_rest(shared, ann, bob)
    assert {"open", "theirs"} <= {*secrets(bob).values()} & {*secrets(ann).values()}
    assert f"{new} (2)" in shared.text()


def test_whatever_brings_an_item_into_a_shared_folder_says_so(family):
    ann, _, _ = family
    ann("add", "Family/Here", "--device-only", input="here")
    ann("folder", "protect", "Family/Safe", "--create", WITH_FOLDER)
    ann("add", "Family/Safe/Inner", WITH_FOLDER, input="inner")
    ann("add", "Old/Gone", input="gone")
    ann("rm", "Old/Gone")
    for path, *command in [
        ("Here", "edit", "Family/Here", "--keep"),
        ("Safe/Inner", "folder", "unprotect", "Family/Safe", WITH_FOLDER, "--yes"),
        ("Gone", "trash", "restore", "Old/Gone", "--to", "Family/"),
    ]:
        assert f"'Family/{path}' is now shared" in ann(*command).err
    assert "next in step" in ann("folder", "protect", "Family/Safe", WITH_FOLDER).err


def test_an_attachment_travels_with_a_later_edit(family):
    ann, bob, shared = family
    ann("edit", "Family/TV", "--attach", ann.write("a.txt", "text"))
    ann("sync")
    ann("edit", "Family/TV", input="second")
    at_rest(shared, ann, bob)
    assert (bob("cat", "Home/TV", "--attachment", "a.txt").text, rivals(bob)) == ("text", {})
    assert bob("get", "Home/TV").text == "second"


def test_a_large_attachment_is_named_and_never_replaced_unseen(family):
    ann, _, shared = family
    ann("edit", "Family/TV", "--attach", ann.write("a.txt", "x" * (2 << 20)))
    assert "those of 'Family/TV'" in ann("sync").err
    shared.keepassxc(ann, "attachment-import", "TV", "a.txt", ann.write("small", "text"))
    assert "both values are kept" in ann("sync").err


def test_a_join_takes_no_two_cards_for_one(owner, new_device):
    ann, bob = owner, new_device().create()
    shared = Shared(ann.home / "synced/Family.kdbx").create()
    numbers = ["4111111111111111", "5555555555554444"]
    for device, number in zip((ann, bob), numbers, strict=True):
        device("add", "Home/Visa", "--type=card", input=number)
        device("add", "Home/Door", "--type=note", input="the same")
        shared.join(device, "--folder", "Home")
    at_rest(shared, ann, bob)
    for device in (ann, bob):
        ids = [row["id"] for row in device.json("ls", "Home")]
        assert sorted(device("get", each).text for each in ids) == [*numbers, "the same"]


def test_a_new_password_that_is_not_written_says_so(family):
    ann, _, shared = family
    ann.drop_root()
    shared.path.parent.chmod(0o500)
    assert "nobody is shut out" in ann("mirror", "password", shared.path, code=8).err
    assert shared.passwords() == {"TV": "tv"}


def test_a_merge_and_an_ending_say_what_they_mean(family):
    ann, _, shared = family
    assert "will see all that was merged" in ann("merge", "Family/TV", "Own").err
    shared.edit("TV", password="late")
    assert "in the file alone" in ann("mirror", "remove", shared.path).err
