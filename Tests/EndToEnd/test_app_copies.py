"""Backups, sync, conflicts and recovery, in Chromium."""

from playwright.sync_api import expect

from harness import NEW_PASSWORD, PASSWORD, damage

CURRENT = {"The vault's password": PASSWORD}


def test_a_backup_restores_a_deleted_item_and_a_lost_computer(vault, device, open_app):
    vault("add", "Mail", input="kept")
    (vault.home / "drive").mkdir()
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("More ways to back up", "With a password of its own…", "Browse…", "drive")
    expect(tab.top.get_by_text(f"{vault.home}/drive")).to_be_visible()
    tab.submit("Choose")
    twice = {"A password for the backup": NEW_PASSWORD, "Type it again": NEW_PASSWORD}
    tab.submit("Back up", CURRENT | twice)
    expect(tab.text("The backup is made")).to_be_visible()
    tab.press("Close")
    (archive,) = (vault.home / "drive").iterdir()
    opening = {"The backup's password": NEW_PASSWORD}

    vault("rm", "--purge", "--yes", "Mail")
    tab.press("Restore")
    tab.submit("Next", {"Backup file": str(archive)})
    tab.submit("Restore", opening | CURRENT)
    expect(tab.text("1 deleted item came back")).to_be_visible()
    assert vault("get", "Restored/Mail").text == "kept"

    other = open_app(device)
    other.row("Restore a backup").click()
    other.field("Backup file").fill(str(archive))
    other.press("Next")
    for label, text in opening.items():
        other.field(label).fill(text)
    other.press("Restore", "Go on")
    other.unlock()
    assert device("get", "Mail").text == "kept"


def test_a_second_device_joins_and_a_conflict_is_settled(vault, device, open_app):
    vault("add", "Mail", input="first")
    place = {"Folder": str(vault.home / "remote")}
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("Add a place")
    tab.top.get_by_role("checkbox").uncheck()
    tab.submit("Add", place | CURRENT)
    expect(tab.text("Synced.")).to_be_visible()

    other = open_app(device)
    other.row("Join a vault").click()
    for label, text in (
        place | {"Secret Key (12 words)": vault.words, "Password": PASSWORD}
    ).items():
        other.field(label).fill(text)
    other.press("Join")
    other.go("Items")
    expect(other.row("Mail")).to_be_visible()

    device("edit", "Mail", "password", input="from there")
    device("sync")
    vault("edit", "Mail", "password", input="from here")
    tab.press("Sync now", "Choose", "Reveal the values")
    tab.top.locator(".setting", has_text="from there").get_by_role("button").click()
    expect(tab.text("Changed on two devices")).to_be_hidden()
    assert vault("get", "Mail").text == "from there"
    assert vault.json("conflicts") == []


def test_a_recovery_phrase_stands_in_for_a_forgotten_password(vault, open_app):
    tab = open_app(vault)
    tab.go("Settings")
    expect(tab.text("You have none.")).to_be_visible()
    tab.press("Make one")
    tab.button("I have written it down").wait_for()
    phrase = " ".join(tab.top.get_by_role("listitem").all_inner_texts())
    tab.submit("I have written it down", CURRENT)
    expect(tab.text("You have one.")).to_be_visible()
    tab.press("Lock", "Forgot the password?")
    tab.field("Recovery phrase").fill(phrase)
    for label in ("New password", "Type it again"):
        tab.field(label).fill(NEW_PASSWORD)
    tab.press("Recover")
    tab.go("Items")
    assert vault("ls", "--password-file", vault.write("new", NEW_PASSWORD)).code == 0


def test_damage_is_found_and_repaired(vault, open_app):
    header = min(vault.store.glob("header-*"))
    damage(header)
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("Check")
    expect(tab.top).to_contain_text("The vault is damaged")
    expect(tab.top).to_contain_text(header.name)
    tab.press("Repair what has a second copy")
    expect(tab.text("Repaired 1 file. All is well")).to_be_visible()
    assert vault.json("verify")["ok"]


def test_an_encrypted_export_is_imported_and_the_vault_is_looked_after(direct, vault, open_app):
    secret = direct.write("secret", "é" + NEW_PASSWORD)
    direct("add", "Carried", input="over")
    direct("export", "--format=kdbx", "-o", "all.kdbx", "--file-password-file", secret, "--yes")
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("Import")
    tab.field("Exported file").set_input_files(direct.home / "all.kdbx")
    tab.press("Import")
    expect(tab.top.get_by_role("alert")).to_contain_text("password")
    tab.submit("Import", {"The file's password, if it has one": secret.read_text()})
    tab.press("Close", "Check")
    expect(tab.text("All is well")).to_be_visible()
    tab.press("Free up")
    expect(tab.text("Freed")).to_be_visible()
    tab.go("Settings")
    tab.press("Change")
    tab.submit("Change", CURRENT | {"New password": NEW_PASSWORD, "Type it again": NEW_PASSWORD})
    assert (
        vault("get", "Carried", "--password-file", vault.write("new", NEW_PASSWORD)).text == "over"
    )
