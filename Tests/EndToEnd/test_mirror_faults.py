"""What sync programs, apps and clocks do to a mirror's file."""

import pytest

from harness import NEW_PASSWORD, PASSWORD, finish, injecting, wait_until
from mirrors import Shared, at_rest, change, find, rivals, secrets

FIRST = {"Bank": "bank", "Work/Git": "git"}


@pytest.mark.parametrize("is_stripped", [False, True])
def test_a_stale_copy_undoes_nothing(owner, shared, is_stripped):
    stale = [shared.copy("../0.kdbx")]
    shared.edit("Git", password="phone")
    stale.append(shared.copy("../1.kdbx"))
    owner("sync")
    owner("edit", "Work/Git", "--tag", "code")
    owner("edit", "Work/Git", input="last")
    owner("mv", "Work/Git", "Code/")
    owner("rm", "Bank")
    owner("add", "New", input="new")
    at_rest(shared, owner)
    for copy in stale:
        if is_stripped:
            copy.strip()
        shared.overwrite(copy)
        at_rest(shared, owner)
        assert (secrets(owner), rivals(owner)) == ({"Code/Git": "last", "New": "new"}, {})
        assert shared.passwords() == {"Code/Git": "last", "New": "new", "Recycle Bin/Bank": "bank"}
        assert owner.json("show", "Code/Git")["tags"] == ["code"]


@pytest.mark.parametrize("history", [True, False])
@pytest.mark.parametrize("is_stripped", [False, True])
def test_an_app_that_overwrites_brings_only_its_own_change(owner, shared, history, is_stripped):
    phone = shared.copy()
    if is_stripped:
        phone.strip()
    owner("edit", "Bank", input="second")
    for notes in ("one", "two")[: 1 + history]:
        owner("sync")
        phone.edit("Bank", notes=notes, history=history)
        shared.overwrite(phone)
    at_rest(shared, owner)
    entry = find(shared.open(), "Bank")
    assert (entry.password, entry.notes, rivals(owner)) == ("second", notes, {})


def test_several_versions_of_an_attachment_arrive_at_once(owner, shared):
    phone = shared.copy("Passwords (conflicted copy).kdbx")
    for file, name in ((shared, "a.txt"), (phone, "b.txt")):
        for turn in range(3):
            saved = owner.write("saved", f"{name} {turn}")
            file.keepassxc(owner, "attachment-import", "-f", "Bank", name, saved)
    at_rest(shared, owner)
    for name in ("a.txt", "b.txt"):
        assert owner("cat", "Bank", "--attachment", name).text == f"{name} 2"
    assert len(owner.json("history", "Bank")) == 7
    owner("verify")


@pytest.mark.parametrize("is_edited", [False, True])
def test_an_entry_that_is_restored_while_its_item_is_purged_is_kept_whole(owner, shared, is_edited):
    owner("rm", "Bank")
    owner("sync")
    shared.keepassxc(owner, "mv", "Recycle Bin/Bank", "/")
    if is_edited:
        shared.edit("Bank", notes="phone")
    owner("trash", "empty", "--yes")
    assert "changed or restored" in owner("sync").err
    owner("trash", "restore", "Bank")
    at_rest(shared, owner)
    entry = find(shared.open(), "Bank")
    assert (entry.username, entry.password, bool(entry.notes)) == ("ann", "bank", is_edited)


def test_a_restoring_that_was_taken_in_does_not_undo_a_later_purge(owner, shared):
    owner("rm", "Bank")
    owner("sync")
    shared.keepassxc(owner, "mv", "Recycle Bin/Bank", "/")
    stale = shared.copy()
    owner("sync")
    owner("rm", "Bank")
    owner("trash", "empty", "--yes")
    shared.overwrite(stale)
    at_rest(shared, owner)
    assert (owner.paths("trash"), shared.passwords()) == ([], {"Work/Git": "git"})


def test_a_copy_under_the_old_password_is_told_of_once_whatever_its_name(owner, shared):
    phone = shared.copy()
    password = owner("mirror", "password", shared.path).text.strip()
    phone.edit("Bank", password="phone")
    beside = phone.copy("synced/Passwords (phone).kdbx")
    assert "give it the mirror's present password" in owner("sync").err
    beside.edit("Bank", notes="again")
    assert "may be a copy" not in owner("sync").err
    with beside.editing() as database:
        database.password = password
    owner("sync")
    assert owner("get", "Bank").text == "phone"


def test_a_return_to_an_earlier_value_within_one_second_is_an_edit(owner, shared):
    for password in ("second", "bank", "second"):
        with shared.editing() as database:
            entry = find(database, "Bank")
            time = entry.mtime
            change(entry, password=password)
            entry.mtime = time
        owner("sync")
        assert owner("get", "Bank").text == shared.passwords()["Bank"] == password


def test_a_conflict_is_announced_once(owner, shared):
    owner("edit", "Bank", input="here")
    shared.edit("Bank", password="phone")
    assert "at once" in owner("sync").err
    shared.edit("Bank", notes="phone")
    assert "at once" not in owner("sync").err


def test_a_counter_based_code_stays_in_the_field_where_an_app_has_put_it(owner, shared):
    shared.edit("Bank", otp="otpauth://hotp/h?secret=JBSWY3DPEHPK3PXP&counter=4")
    owner("sync")
    owner("otp", "Bank")
    at_rest(shared, owner)
    entry = find(shared.open(), "Bank")
    assert ("counter=5" in entry.otp, entry.custom_properties) == (True, {})


def test_the_file_has_the_cipher_with_which_keepassxc_can_save_any_size(shared):
    assert shared.open().encryption_algorithm == "aes256"


def test_keepassxcs_merge_of_an_older_copy_undoes_nothing(owner, shared):
    phone = shared.copy()
    owner("edit", "Bank", input="second")
    owner("sync")
    phone.edit("Bank", notes="later", shift=60)
    shared.keepassxc(owner, "merge", "-s", phone.path)
    assert shared.passwords()["Bank"] == "bank"
    at_rest(shared, owner)
    assert (owner("get", "Bank").text, owner("get", "Bank", "notes").text) == ("second", "later")


def test_what_was_forgotten_leaves_again_after_a_merge_has_brought_it_back(owner, shared):
    for password in ("leaked", "second"):
        shared.edit("Bank", password=password)
    owner("sync")
    older = shared.copy()
    owner("history", "Bank", "--forget")
    owner("sync")
    shared.keepassxc(owner, "merge", "-s", older.path)
    assert "leaked" in shared.text()
    at_rest(shared, owner)
    assert "leaked" not in shared.text() + owner("history", "Bank", "--reveal", "--json").text


def test_conflict_copies_are_taken_in_once_and_left(owner, shared):
    names = ["Passwords (conflicted copy).kdbx", "Passwords.sync-conflict-1-AB.kdbx"]
    first, second = (shared.copy(name) for name in names)
    first.edit("Bank", password="first")
    second.edit("Bank", password="second", shift=-9999)
    with second.editing() as database:
        database.add_entry(database.root_group, "New", "", "new")
    (shared.path.parent / "Passwords 2.kdbx").write_bytes(shared.path.read_bytes()[:999])
    assert owner("sync").err.count("is a copy of the mirror") == 2
    assert "copy" not in owner("sync").err
    assert {*rivals(owner)["Bank", "password"]} == {"first", "second"}
    assert shared.passwords() == FIRST | {"Bank": owner("get", "Bank").text, "New": "new"}
    assert len([*shared.path.parent.iterdir()]) == 4


@pytest.mark.parametrize("shift", [-(10**9), 10**9])
def test_a_wrong_clock_changes_nothing(owner, shared, shift):
    for password in ("second", "third"):
        shared.edit("Bank", password=password, shift=shift)
        owner("sync")
        assert owner("get", "Bank").text == password
    before = find(shared.open(), "Bank").mtime
    owner("edit", "Bank", input="fourth")
    at_rest(shared, owner)
    entry = find(shared.open(), "Bank")
    assert (entry.password, entry.mtime > before, rivals(owner)) == ("fourth", True, {})


def test_a_file_that_does_not_open_is_left_alone(owner, shared, new_device):
    whole = shared.path.read_bytes()
    (other := Shared(owner.home / "other.kdbx")).path.write_bytes(whole)
    with other.editing() as database:
        database.root_group.uuid = find(database, "Bank").uuid
    another = other.path.read_bytes()
    with other.editing() as database:
        database.password = "another password"
    owner("edit", "Bank", input="second")
    for content, code, cause in [
        (whole[: len(whole) // 2], 7, "has not all arrived"),
        (whole[:-1], 7, "has not all arrived"),
        (b"", 7, "has not all arrived"),
        (another, 4, "Another database"),
        (other.path.read_bytes(), 6, "no longer opens it"),
    ]:
        shared.path.write_bytes(content)
        assert cause in owner("sync", code=code).err
        assert shared.path.read_bytes() == content
    shared.path.parent.rename(owner.home / "unmounted")
    assert "no folder" in owner("sync", code=1).err
    shared.path.parent.mkdir()
    assert "written anew" in owner("sync").err
    assert secrets(owner) == shared.passwords() == FIRST | {"Bank": "second"}


def test_a_password_that_was_changed_on_the_phone_is_followed(owner, shared):
    owner("edit", "Work/Git", input="newer")
    owner("sync", under=injecting("renameat2", "signal=KILL"), code=None)
    (shut_out := shared.copy("Passwords (conflicted copy).kdbx")).edit("Git", notes="unwanted")
    with shared.editing() as database:
        database.password = shared.password = "changed"
        find(database, "Bank").password = "second"
    owner("mirror", "password", shared.path, code=6)
    owner("mirror", "password", shared.path, "--file-password-file", owner.write("new", "changed"))
    at_rest(shared, owner)
    assert owner("get", "Bank").text == "second"
    assert "unwanted" not in shared.text()
    assert {*shared.path.parent.iterdir()} == {shared.path, shut_out.path}


def test_a_new_password_is_written_though_a_copy_cannot_be_read(owner, shared):
    copy = shared.copy("Passwords (conflicted copy).kdbx")
    shared.edit("Bank", password="phone")
    failing = [*injecting("openat", "error=EIO", "1+"), "-P", copy.path]
    said = owner("mirror", "password", shared.path, under=failing, code=8)
    assert "still opens" not in said.err
    shared.password = said.text.strip()
    assert shared.passwords() == FIRST | {"Bank": "phone"}
    at_rest(shared, owner)
    assert secrets(owner) == FIRST | {"Bank": "phone"}


def test_a_missing_entry_is_no_deletion_and_emptying_leads_to_the_trash(owner, shared):
    with shared.editing() as database:
        for entry in database.entries:
            database.delete_entry(entry)
    at_rest(shared, owner)
    assert secrets(owner) == shared.passwords() == FIRST
    for words in (["rm", "Bank"], ["rmdir", "Work"], ["rmdir", "Recycle Bin"]):
        shared.keepassxc(owner, *words)
    assert "2 items were deleted" in owner("sync").err
    assert (owner.paths(), shared.passwords()) == ([], {})
    for path in ("Bank", "Work"):
        owner("trash", "restore", path)
    at_rest(shared, owner)
    assert secrets(owner) == shared.passwords() == FIRST


@pytest.mark.parametrize("can_swap", [True, False])
def test_a_change_at_the_last_moment_is_not_overwritten(owner, shared, can_swap):
    (phone := shared.copy()).edit("Git", password="phone", icon="7")
    phone.path.chmod(0o660)
    owner("edit", "Bank", input="second")
    under = injecting("renameat2", "delay_enter=2s" + ("" if can_swap else ":error=EINVAL"), "1+")
    sync = owner.start("sync", under=[*under, "-P", shared.path])
    wait_until(lambda: [*shared.path.parent.glob(".coffer-*.tmp")])
    owner.run("sleep", "0.3")
    shared.overwrite(phone)
    finish(sync)
    assert secrets(owner) == shared.passwords() == {"Bank": "second", "Work/Git": "phone"}
    assert [*shared.path.parent.iterdir()] == [shared.path]
    assert (shared.path.stat().st_mode & 0o777, find(shared.open(), "Git").icon) == (0o660, "7")


@pytest.mark.parametrize("is_rekeyed", [False, True])
def test_a_file_that_had_stepped_aside_comes_back_with_what_others_keep(owner, shared, is_rekeyed):
    shared.edit("Bank", icon="7")
    owner("edit", "Bank", input="second")
    owner("sync", under=injecting("renameat2", "signal=KILL"), code=None)
    (draft,) = shared.path.parent.glob(".coffer-*.tmp")
    shared.path.rename(draft)
    if is_rekeyed:
        shared.password = owner("mirror", "password", shared.path).text.strip()
    at_rest(shared, owner)
    entry = find(shared.open(), "Bank")
    assert (entry.password, entry.icon) == ("second", "7")
    assert [*shared.path.parent.iterdir()] == [shared.path]


def test_a_write_that_is_killed_leaves_the_file_whole_and_its_mode_as_it_was(owner, shared):
    shared.path.chmod(0o660)
    owner("edit", "Bank", input="second")
    owner("sync", under=injecting("renameat2", "signal=KILL"), code=None)
    assert shared.passwords() == FIRST
    at_rest(shared, owner)
    assert shared.passwords()["Bank"] == "second"
    assert ([*shared.path.parent.iterdir()], shared.path.stat().st_mode & 0o777) == (
        [shared.path],
        0o660,
    )


def test_an_entry_that_no_vault_can_hold_stays_in_the_file(owner, shared):
    shared.edit("Bank", username="x" * 70_000)
    owner("edit", "Work/Git", input="newer")
    owner("edit", "Bank", input="second")
    for _ in range(2):
        assert "'Bank' in" in owner("sync", code=8).err
    assert (shared.passwords()["Work/Git"], len(find(shared.open(), "Bank").username)) == (
        "newer",
        70_000,
    )
    shared.edit("Bank", username="anna")
    at_rest(shared, owner)
    assert (owner.json("show", "Bank")["username"], shared.passwords()["Bank"]) == (
        "anna",
        "second",
    )


def test_status_tells_of_a_mirror_and_of_what_is_wrong_with_it(owner, shared):
    def status():
        owner.unlock()
        said, (row,) = owner("status").text, owner.json("status")["mirrors"]
        assert all(problem in said for problem in row["problems"])
        owner("lock")
        owner.use_password(PASSWORD)
        return said

    assert f"Mirror: {shared.path}, the whole vault, 2 items, all written" in status()
    whole = shared.path.read_bytes()
    with shared.editing() as database:
        database.password = "another password"
    owner("sync", code=6)
    for said in (status(), owner("mirror", "list").text):
        assert "not in step" in said
        assert "coffer mirror password FILE --type" in said
    shared.path.write_bytes(whole)
    owner("sync")
    assert "not in step" not in status()
    owner("passwd", "--suspend-mirrors", "--new-password-file", owner.write("new", NEW_PASSWORD))
    owner.use_password(NEW_PASSWORD)
    assert "2 items, suspended" in owner.unlock()("status").text
