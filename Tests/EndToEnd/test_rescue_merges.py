"""The rescue program, on what two devices leave when protection and changes meet."""

import json

import pytest

from harness import PASSWORD, tree
from rescuing import (
    DEVICE_KEY,
    FOLDER,
    SECRETS,
    exported,
    listed,
    pour,
    protect,
    rescue,
    rescued,
)

OTHER = "--folder-password-file=other-password"


@pytest.fixture
def one(new_device, empty_original):
    device = new_device().become(empty_original)
    device("add", "Docs/Login", "--username=ann", input="first")
    device("put", "-", "--name=scan", "--to=Docs", input="scanned")
    device("add", "Private/Bank", input="banked")
    protect(device, "Private")
    device.write("other-password", "mantle orchid quiver basalt ferry")
    device.remote = device.home / "remote"
    device("remote", "add", device.remote)
    device("sync")
    return device


def joined(device, one):
    device.use_password(PASSWORD)
    device.words = one.words
    device("join", one.remote, "--words-file", device.write("words", one.words))
    for name in ("folder-password", "other-password"):
        device.write(name, (one.home / name).read_bytes())
    return device


@pytest.fixture
def two(one, new_device):
    return joined(new_device(), one)


def sync(*devices):
    for device in devices:
        device("sync")


def passwords(items):
    """Those of the logins, by path."""
    return {
        item["path"]: item["fields"].get("password") for item in items if item["type"] == "login"
    }


def own_trash(device):
    return json.loads((device.home / "out/own-trash.json").read_text())


def test_an_item_in_two_envelopes_has_both_changes(one, two):
    one("edit", "Private/Bank", FOLDER, input="one")
    two("edit", "Private/Bank", "--username=bob", FOLDER)
    sync(one, two)
    rescue(two, *SECRETS, FOLDER)
    (bank,) = (item for item in listed(two) if item["title"] == "Bank")
    assert (bank["fields"], bank["username"]) == ({"password": "one"}, "bob")
    assert rescued(two) == exported(two, FOLDER)


def test_of_an_item_that_is_partly_sealed_the_rest_comes_out_and_is_named(one, two):
    protect(one, "Docs")
    two("edit", "Docs/Login", input="second")
    two("add", "Docs/Late", input="late")
    sync(two, one)
    said = rescue(one, *SECRETS, code=8)
    assert "A part of Docs/" in said
    assert sorted(passwords(listed(one)).values()) == ["late", "second"]
    assert all("username" not in item for item in listed(one))

    rescue(one, *SECRETS, FOLDER)
    found = rescued(one)
    assert passwords(listed(one))["Docs/Login"] == "second"
    assert found == exported(one, FOLDER)

    one("ls", "Docs", FOLDER)
    rescue(one, *SECRETS, code=8)
    assert listed(one) == []


def test_a_file_that_was_encrypted_anew_is_read_in_its_new_form(one, two):
    protect(one, "Docs")
    one("folder", "unprotect", "Docs", FOLDER)
    two("edit", "Docs/scan", "--tag=kept")
    pour(one, two, one.remote)
    rescue(one, *SECRETS, FOLDER, source=one.remote)
    assert (one.home / "out/files/Docs/scan").read_text() == "scanned"
    sync(one)
    assert rescued(one) == exported(one, FOLDER)


def test_a_file_is_read_in_its_old_form_if_the_new_one_has_not_arrived(one, two):
    before = one.blocks()
    protect(one, "Docs")
    one("folder", "unprotect", "Docs", FOLDER)
    two("edit", "Docs/scan", "--tag=kept")
    pour(one, two, one.remote)
    late = [
        path for new in one.blocks() - before for path in one.remote.glob(f"blocks/*/{new.name}*")
    ]
    assert late
    for path in late:
        path.unlink()
    rescue(one, *SECRETS, FOLDER, source=one.remote)
    assert (one.home / "out/files/Docs/scan").read_text() == "scanned"


def test_a_locked_folder_whose_record_is_gone_has_a_stand_in(one, two, new_device):
    one("rm", "-r", "--purge", "Private")
    two("add", "Private/Late", FOLDER, input="late")
    pour(one, two, one.remote)
    assert "folder Locked folder is left out" in rescue(one, *SECRETS, source=one.remote, code=8)
    rescue(one, *SECRETS, FOLDER, source=one.remote)
    assert passwords(listed(one)) == {"Docs/Login": "first", "Locked folder/Late": "late"}
    assert rescued(one) == exported(joined(new_device(), one), FOLDER)


def test_a_new_item_takes_a_locked_folder_out_of_the_trash(one, two):
    one("rm", "-r", "Private")
    two("add", "Private/Late", FOLDER, input="late")
    pour(one, two, one.remote)
    rescue(one, *SECRETS, FOLDER, source=one.remote)
    assert not any(item["trashed"] for item in listed(one))
    sync(one)
    assert rescued(one) == exported(one, FOLDER)


def test_a_change_beside_an_envelope_takes_a_locked_folder_out_of_the_trash(one, two):
    protect(one, "Docs")
    one("rm", "-r", "Docs")
    two("edit", "Docs/Login", input="second")
    pour(one, two, one.remote)
    rescue(one, *SECRETS, FOLDER, source=one.remote)
    assert not any(item["trashed"] for item in listed(one))
    sync(one)
    assert rescued(one) == exported(one, FOLDER)


def test_a_locked_folder_that_was_moved_into_another_is_at_the_top(one, two):
    protect(one, "Docs")
    two("mv", "Private", "Docs/")
    sync(two, one)
    rescue(one, *SECRETS, FOLDER)
    assert passwords(listed(one)) == {"Docs/Login": "first", "Private/Bank": "banked"}
    assert rescued(one) == exported(one, FOLDER)


def test_twin_locked_folders_open_each_with_its_own_password(one, two):
    protect(one, "Twin")
    one("add", "Twin/One", FOLDER, input="one")
    two("folder", "protect", "Twin", "--create", "--new-password-file=other-password")
    two("add", "Twin/Two", OTHER, input="two")
    sync(two, one)
    for option, inside in ((FOLDER, {"Twin/One": "one"}), (OTHER, {"Twin/Two": "two"})):
        assert "The locked folder Twin (" in rescue(one, *SECRETS, option, code=8)
        assert passwords(item for item in listed(one) if "Twin" in item["path"]) == inside
    rescue(one, *SECRETS, FOLDER, OTHER)
    assert rescued(one) == exported(one, FOLDER) | exported(one, OTHER)


def test_either_password_opens_a_folder_that_was_locked_twice(one, two):
    protect(one, "Docs")
    two("folder", "protect", "Docs", "--new-password-file=other-password")
    sync(two, one)
    assert "Docs" not in rescue(one, *SECRETS, OTHER, code=8)
    assert rescued(one) == exported(one, OTHER)
    assert (one.home / "out/files/Docs/scan").read_text() == "scanned"
    rescue(one, *SECRETS, FOLDER)
    assert rescued(one) == exported(one, FOLDER)


def test_a_device_only_item_takes_in_what_the_shared_ledger_has_of_it(one, two):
    for path in ("Docs/Login", "Docs/scan"):
        one("edit", path, "--device-only")
        two("edit", path, "--tag=late")
    one("edit", "Docs/Login", input="bound")
    sync(two, one)
    one("backup", "archive", "--device", "--include-device-only")
    for source in (one.store, "archive"):
        rescue(one, *SECRETS, FOLDER, DEVICE_KEY, source=source)
        assert passwords(listed(one))["Docs/Login"] == "bound"
        assert [item["tags"] for item in listed(one)] == [["late"], ["late"], []]
        assert rescued(one) == exported(one, FOLDER)


def test_a_later_change_brings_back_nothing_of_a_fading_item(one, two):
    for path in ("Docs/Login", "Docs/scan"):
        one("edit", path, "--fade=24h")
        two("edit", path, "--tag=late")
    pour(one, two, one.remote)
    rescue(one, *SECRETS, FOLDER, source=one.remote)
    assert [item["path"] for item in listed(one) if item["trashed"]] == ["Docs/Login", "Docs/scan"]
    written = tree(one.home / "out")
    assert list(written) == ["items.json"]
    assert b'"first"' not in written["items.json"]

    sync(one)
    assert "fading item" in rescue(one, *SECRETS, FOLDER, DEVICE_KEY, code=8)
    assert passwords(listed(one)) == {"Private/Bank": "banked"}


def test_the_own_trash_is_written_only_on_request(one, two):
    one("rm", "--purge", "Private/Bank", FOLDER)
    one("folder", "protect", "Docs", "--new-password-file=other-password")
    sync(one, two)
    assert "Add --own-trash" in rescue(two, *SECRETS, FOLDER, code=8)
    assert (listed(two), list(tree(two.home / "out"))) == ([], ["items.json"])

    rescue(two, *SECRETS, FOLDER, "--own-trash", code=8)
    assert listed(two) == []
    assert passwords(own_trash(two)) == {"Docs/Login": "first", "Private/Bank": "banked"}
    causes = {item["path"]: item["because"] for item in own_trash(two)}
    assert causes == {"Docs/Login": "locked", "Docs/scan": "locked", "Private/Bank": "purged"}
    assert (two.home / "out/own-trash/files/Docs/scan").read_text() == "scanned"

    assert "folder Private is left out" in rescue(two, *SECRETS, "--own-trash", code=8)
    assert passwords(own_trash(two)) == {"Docs/Login": "first"}


def test_a_folders_old_password_opens_it_only_from_the_own_trash(one, two):
    one("folder", "passwd", "Private", FOLDER, "--new-password-file=other-password")
    sync(one, two)
    assert "folder Private is left out" in rescue(two, *SECRETS, FOLDER, code=8)
    rescue(one, *SECRETS, FOLDER, "--own-trash", code=8)
    rescue(two, *SECRETS, FOLDER, "--own-trash", code=8)
    assert "Private/Bank" not in passwords(listed(two))
    assert passwords(own_trash(two))["Private/Bank"] == "banked"


def test_long_histories_and_forgotten_values_are_read_as_coffer_reads_them(one, two):
    sync(two)
    for path in ("Docs/Login", "Private/Bank"):
        for number in range(3):
            one("edit", path, "notes", FOLDER, input=str(number) * 600_000)
        one("edit", path, FOLDER, input="second")
        two("edit", path, "--username=bob", FOLDER)
        one("history", path, "--forget", "--keep=2", FOLDER)
    sync(one, two, one)
    rescue(one, *SECRETS, FOLDER)
    found = rescued(one)
    assert found == exported(one, FOLDER)
    notes = [value[0] for item in found.values() for name, value in item["ever"] if "notes" in name]
    assert sorted(notes) == ["1", "1", "2", "2"]
