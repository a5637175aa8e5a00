"""What travels between a vault and a mirror."""

import time

import pytest
from lxml import etree

import rescuing
from harness import MIB, WITH_PASSWORD, noise, wait_until
from imports import SEED, base64url, der, new_key
from keepass import FILE_PASSWORD, export_database
from mirrors import WITH_FILE, Shared, at_rest, change, find, rivals, secrets


def test_a_new_mirror_gets_a_password_and_suits_a_phone(direct):
    made = direct("mirror", "add", "Phone.kdbx")
    shared = Shared(direct.home / "Phone.kdbx", made.text.strip())
    assert len(shared.password.split("-")) >= 6
    assert direct("mirror", "password", "Phone.kdbx", "--show").text == made.text
    assert shared.passwords() == {"Work/GitHub": "s3cret-of-ann", "Home/Café": None}
    database = shared.open()
    costs = database.kdbx.header.value.dynamic_header.kdf_parameters.data.dict
    assert (database.version[0], costs["M"].value) == (4, 32 * MIB)
    assert "Docs" not in shared.text()
    assert shared.keepassxc(direct, "show", "-a", "Notes", "Home/Café") == "Knead well.\n\n"
    (row,) = direct.json("mirror", "list")
    assert (row["file"], row["items"], row["behind"]) == (str(shared.path), 2, False)
    at_rest(shared, direct)


def test_keepassxcs_changes_come_in_and_leave_its_file_alone(owner, shared):
    def xc(*words, **more):
        shared.keepassxc(owner, *words, **more)

    # States of one second would need a new stamp.
    time.sleep(1)
    xc("edit", "-p", "Bank", input="second\n")
    time.sleep(1)
    xc("edit", "-u", "anna", "-t", "Giro", "Bank")
    xc("add", "-p", "Work/Wiki", input="wiki\n")
    written = shared.path.read_bytes()
    owner("sync")
    assert shared.path.read_bytes() == written
    assert secrets(owner) == {"Giro": "second", "Work/Git": "git", "Work/Wiki": "wiki"}
    assert len(owner.json("history", "Giro")) == 3

    xc("mkdir", "Money")
    xc("mv", "Giro", "Money")
    xc("rm", "Work/Git")
    assert "One item was deleted" in owner("sync").err
    assert (owner.paths(), owner.paths("trash")) == (["Money/Giro", "Work/Wiki"], ["Work/Git"])
    xc("mv", "Recycle Bin/Git", "Money")
    xc("rm", "Work/Wiki")
    xc("rm", "Recycle Bin/Wiki")
    at_rest(shared, owner)
    assert (owner.paths(), owner.paths("trash")) == (["Money/Giro", "Money/Git"], ["Work/Wiki"])
    assert rivals(owner) == {}


def test_the_vaults_changes_go_out_under_the_same_uuids(owner, shared):
    uuids = {entry.uuid for entry in shared.open().entries}
    owner("edit", "Bank", input="second")
    owner("mv", "Bank", "Money/Giro")
    owner("mv", "Work", "Job")
    owner("rm", "Job/Git")
    at_rest(shared, owner)
    assert shared.passwords() == {"Money/Giro": "second", "Recycle Bin/Git": "git"}
    assert [state.password for state in find(shared.open(), "Giro").history] == ["bank"]
    owner("trash", "restore", "Job/Git")
    at_rest(shared, owner)
    assert shared.passwords() == {"Money/Giro": "second", "Job/Git": "git"}
    assert {entry.uuid for entry in shared.open().entries} == uuids
    owner("rm", "--purge", "Job/Git", "--yes")
    owner("history", "Money/Giro", "--forget", "--yes")
    at_rest(shared, owner)
    assert not [gone for gone in (">git<", ">bank<") if gone in shared.text()]
    assert len(shared.open().tree.xpath("//DeletedObject")) == 1


@pytest.mark.parametrize("history", [True, False])
def test_fields_merge_one_by_one_and_a_true_conflict_keeps_both(owner, shared, history):
    for password in ("second", "third", "second"):
        shared.edit("Bank", password=password, history=history)
        owner("sync")
        assert (owner("get", "Bank").text, rivals(owner)) == (password, {})
    shared.edit("Bank", notes="From the phone.", username="", history=history)
    owner("edit", "Bank", "--tag", "money")
    owner("edit", "Bank", input="fourth")
    shared.edit("Git", password="theirs", history=history)
    owner("edit", "Work/Git", input="ours")
    assert "'Work/Git' was changed here and in" in owner("sync").err
    at_rest(shared, owner)
    entry = find(shared.open(), "Bank")
    assert (entry.password, entry.notes, entry.tags) == ("fourth", "From the phone.", ["money"])
    assert owner.json("show", "Bank").get("username") is None
    assert {*rivals(owner)["Work/Git", "password"]} == {"ours", "theirs"}
    assert len(rivals(owner)) == 1
    owner("conflicts", "resolve", "Work/Git", "--keep", "2")
    at_rest(shared, owner)
    assert (shared.passwords()["Work/Git"], rivals(owner)) == (owner("get", "Work/Git").text, {})


def test_an_edit_beats_a_deletion_from_either_side(owner, shared):
    shared.keepassxc(owner, "rm", "Bank")
    owner("edit", "Bank", input="second")
    owner("rm", "Work/Git")
    shared.edit("Git", password="newer")
    at_rest(shared, owner)
    assert secrets(owner) == shared.passwords() == {"Bank": "second", "Work/Git": "newer"}


def test_an_edit_that_loses_a_conflict_beats_a_deletion_too(owner, shared):
    owner("edit", "Bank", input="ours")
    with shared.editing() as database:
        change(entry := find(database, "Bank"), password="theirs")
        database.trash_entry(entry)
    at_rest(shared, owner)
    assert {*rivals(owner)["Bank", "password"]} == {"ours", "theirs"}


def test_every_kind_of_item_arrives_whole_in_another_vault(owner, shared, new_device):
    key = base64url(der(new_key(owner)))
    passkey = f"passkey://site.example?id=AQID&handle=BAUG&user=ann&backup=eligible&key={key}"
    owner("edit", "Bank", "passkey", input=passkey)
    owner("edit", "Bank", "otp", input=SEED)
    owner("edit", "Bank", "Desk", "--kind", "phone", "--favorite", input="555 0100")
    owner("edit", "Bank", "notes", input="two\r\nlines <&> \x01")
    owner("edit", "Bank", "--attach", owner.write("scan.pdf", noise(5000)))
    owner("edit", "Work/Git", "--attach", owner.write("film.mov", noise(2 * MIB)))
    owner("add", "Key", "--type", "ssh", "--generate")
    owner("add", "Visa", "--type", "card", input="4111111111111111")
    owner("add", "Code", "--type", "otp", input=f"otpauth://hotp/a?secret={SEED}&counter=3")
    at_rest(shared, owner)
    entry = find(shared.open(), "Bank")
    flags = [entry.get_custom_property(f"KPEX_PASSKEY_FLAG_{flag}") for flag in ("BE", "BS")]
    assert (flags, len(shared.keepassxc(owner, "show", "-t", "Bank"))) == (["1", "0"], 7)
    assert "KeeAgent.settings" in [file.filename for file in find(shared.open(), "Key").attachments]

    other = new_device().create()
    shared.join(other)
    at_rest(shared, other, owner)

    def shown(device, path):
        item = device.json("show", path, "--reveal")
        return [item.get(key) for key in ("type", "fields", "kinds", "favorite", "urls")]

    for path in owner.paths():
        assert shown(other, path) == shown(owner, path)
    assert other("cat", "Bank", "--attachment", "scan.pdf").out == noise(5000)
    # One that is too large for a phone stays behind, and is not taken for deleted.
    shared.edit("Git", password="newer")
    with shared.editing() as database:
        change(entry := find(database, "Visa"))
        entry.add_attachment(database.add_binary(noise(2 * MIB, 1)), "back.jpg")
    at_rest(shared, owner)
    assert owner("cat", "Work/Git", "--attachment", "film.mov").out == noise(2 * MIB)
    assert owner("cat", "Visa", "--attachment", "back.jpg").out == noise(2 * MIB, 1)
    assert [file.filename for file in find(shared.open(), "Visa").attachments] == ["back.jpg"]


def test_what_coffer_does_not_understand_is_carried_along(owner, shared):
    with shared.editing() as database:
        change(entry := find(database, "Bank"), icon="37", autotype_sequence="{PASSWORD}")
        entry.set_custom_property("TOTP Seed", SEED)
        item = "<Item><Key>Their setting</Key><Value>on &amp; off</Value></Item>"
        entry._element.find("CustomData").append(etree.fromstring(item))
        database.tree.find("Meta").append(etree.fromstring('<Novel a="&quot;"><B>1</B></Novel>'))
        database.find_groups(name="Work", first=True).notes = "Of the group."
        database.add_entry(database.root_group, "Twin", "", f"{{REF:P@I:{entry.uuid.hex}}}")
    owner("sync")
    assert owner("otp", "Bank", "--at", "59").text == "287082\n"
    assert {*owner.json("show", "Bank")["fields"]} == {"password", "otp"}
    owner("edit", "Bank", input="second")
    owner("edit", "Twin", "--tag", "same")
    at_rest(shared, owner)
    assert (owner("get", "Twin").text, rivals(owner)) == ("second", {})
    for kept in ("TOTP Seed", ">37<", "{PASSWORD}", "on &amp; off", "<B>1", "the group.", "{REF:"):
        assert kept in shared.text()
    owner("rm", "--purge", "Bank", "--yes")
    at_rest(shared, owner)
    assert owner("get", "Twin").text == shared.passwords()["Twin"] == "second"


def test_a_database_that_was_imported_is_joined_without_twins(owner):
    shared = Shared(owner.home / "Old.kdbx")
    owner.run("keepassxc-cli", "db-create", "-qpt100", shared.path, input=f"{FILE_PASSWORD}\n" * 2)
    shared.keepassxc(owner, "mkdir", "Work")
    shared.keepassxc(owner, "add", "-pu", "ann", "Work/Git", input="git\n")
    shared.keepassxc(owner, "attachment-import", "Work/Git", "a.txt", owner.write("a", "text"))
    owner.write("file-password", FILE_PASSWORD)
    owner("import", shared.path, WITH_FILE)
    shared.keepassxc(owner, "add", "-p", "Theirs", input="theirs\n")
    owner("add", "Work/Ours", input="ours")
    assert shared.open().version == (3, 1)
    owner("mirror", "add", shared.path, code=5)
    owner("mirror", "add", shared.path, "--file-password-file=password", code=6)
    shared.join(owner)
    at_rest(shared, owner)
    both = {"Work/Git": "git", "Work/Ours": "ours", "Theirs": "theirs"}
    assert (secrets(owner), shared.passwords(), rivals(owner)) == (both, both, {})
    assert shared.keepassxc(owner, "ls", "-Rf").count("Work/\n") == 1
    assert "text" in shared.keepassxc(owner, "attachment-export", "--stdout", "Work/Git", "a.txt")
    assert shared.open().version[0] == 4
    shared.join(owner, code=4)


def test_a_weak_password_needs_a_key_file(owner):
    weak = ("--file-password-file", owner.write("weak", "1234"))
    assert "weak" in owner("mirror", "add", "A.kdbx", *weak, code=2).err
    owner("mirror", "add", "nowhere/A.kdbx", code=1)
    owner("mirror", "add", "tmp", code=2)
    owner("mirror", "add", owner.write("notes.txt", "Not a database."), *weak, code=2)
    assert owner.json("mirror", "list") == []
    owner("add", "Bank", input="bank")
    owner("mirror", "add", "A.kdbx", *weak, "--key-file", owner.write("key", noise(99)))
    shared = Shared(owner.home / "A.kdbx", "1234")
    assert shared.keepassxc(owner, "ls", "-k", "key") == "Bank\n"


def test_a_file_with_a_weak_password_is_not_joined_unasked(owner):
    owner("add", "Bank", input="bank")
    shared = Shared(owner.home / "Old.kdbx").create()
    with shared.editing() as database:
        database.password = shared.password = "1234"
    assert "weak" in shared.join(owner, code=2).err
    assert (shared.passwords(), owner.json("mirror", "list")) == ({}, [])
    shared.join(owner, "--force")
    assert shared.passwords() == {"Bank": "bank"}


def test_an_export_keeps_its_uuids_and_makes_no_twins(owner, shared):
    def exported():
        (owner.home / "out.kdbx").unlink(missing_ok=True)
        options = export_database(owner)
        return options, Shared(owner.home / "out.kdbx").open()

    owner("edit", "Bank", "--attach", owner.write("scan.pdf", noise(99)))
    _, first = exported()
    owner("edit", "Bank", input="second")
    owner("mv", "Bank", "Work/Giro")
    options, second = exported()
    assert find(first, "Bank").uuid == find(second, "Giro").uuid
    assert find(first, "Git").parentgroup.uuid == find(second, "Git").parentgroup.uuid
    # A mirror must not take one export for a copy of another.
    assert first.root_group.uuid != second.root_group.uuid
    owner("edit", "Work/Git", input="newer")
    owner("import", *options)
    assert secrets(owner) == {"Work/Giro": "second", "Work/Git": "newer"}


def test_the_rescue_program_passes_over_what_mirrors_store(owner, shared):
    # An item that leaves and comes back gets an alias.
    for keeping in ("--device-only", "--keep"):
        owner("edit", "Bank", keeping)
        owner("sync")
    shared.edit("Git", password="phone")
    owner("edit", "Work/Git", input="ours")
    owner("sync")
    rescuing.rescue(owner, *rescuing.SECRETS, rescuing.DEVICE_KEY)
    assert rescuing.rescued(owner) == rescuing.exported(owner)


def test_the_agent_keeps_it_in_step(owner, shared):
    owner.unlock()
    shared.edit("Bank", password="second")
    wait_until(lambda: owner("get", "Bank").text == "second")
    owner("edit", "Work/Git", input="newer")
    wait_until(lambda: shared.passwords()["Work/Git"] == "newer")
    owner("mirror", "add", "Other.kdbx", code=5)
    owner("mirror", "password", shared.path, "--show", code=5)
    assert (
        owner("mirror", "password", shared.path, "--show", WITH_PASSWORD).text.strip()
        == FILE_PASSWORD
    )
