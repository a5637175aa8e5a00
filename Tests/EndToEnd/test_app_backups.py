"""Automatic backups, and an heir's way in, in Chromium."""

from playwright.sync_api import expect

from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD


def fill(tab, fields):
    for label, text in fields.items():
        tab.field(label).fill(str(text))


def test_the_only_copy_is_spoken_of_and_a_backup_opens_on_another_computer(vault, device, open_app):
    vault("add", "Mail", input="kept")
    tab = open_app(vault)
    tab.page.get_by_role("link", name="This disk has the only copy").click()
    expect(tab.top.locator(".setting", has_text="Last backup")).to_contain_text("Never")
    tab.press("Set up")
    # In Firefox, Playwright's fill() adds to what a box for numbers holds.
    tab.field("Backups to keep").press("Control+a")
    tab.page.keyboard.type("3")
    tab.submit("Start", {"Folder": str(vault.home / "drive")})
    tab.press("Close")
    expect(tab.text("Every day, keeping 3")).to_be_visible()
    (archive,) = (vault.home / "drive").iterdir()
    expect(tab.top.locator(".setting", has_text="Last backup")).to_contain_text(archive.name)
    tab.press("More for automatic backups", "Change…")
    expect(tab.field("Folder")).to_have_value(str(vault.home / "drive"))
    tab.press("Cancel", "More for automatic backups", "Turn off", "Back up")
    tab.submit("Back up", {"Folder": str(vault.home / "drive")})
    tab.press("Close")
    assert vault.json("status")["autoBackup"] is None
    assert len(list((vault.home / "drive").iterdir())) == 2

    vault("rm", "--purge", "--yes", "Mail")
    tab.press("Restore")
    tab.submit("Next", {"Backup file": str(archive)})
    tab.submit("Restore", {"The vault's password": PASSWORD})
    expect(tab.text("1 deleted item came back")).to_be_visible()

    other = open_app(device)
    other.row("Restore a backup").click()
    fill(other, {"Backup file": archive})
    other.press("Next")
    fill(other, {"Secret Key (12 words)": vault.words, "Password": PASSWORD})
    other.press("Restore", "Go on")
    other.unlock()
    assert device("get", "Mail").text == "kept"


def test_an_heir_gets_in_from_the_first_screen(vault, new_device, open_app):
    vault("add", "Mail", input="kept")
    phrase = vault.json("recovery", WITH_PASSWORD)["words"]
    vault("remote", "add", "remote", WITH_PASSWORD)
    vault("sync")
    vault("backup", "archive")
    secrets = {
        "Recovery phrase (24 words)": phrase,
        "New password": NEW_PASSWORD,
        "Type it again": NEW_PASSWORD,
    }

    tab = open_app(heir := new_device())
    tab.row("Restore a backup").click()
    fill(tab, {"Backup file": vault.home / "archive"})
    tab.press("Next", "I have only the recovery phrase")
    fill(tab, secrets)
    tab.press("Restore", "Go on")
    tab.unlock(NEW_PASSWORD)
    assert heir("get", "Mail").text == "kept"

    tab = open_app(new_device())
    tab.row("Join a vault").click()
    tab.press("I have only the recovery phrase")
    fill(tab, secrets | {"Folder": vault.home / "remote"})
    tab.press("Join")
    tab.go("Items")
    expect(tab.row("Mail")).to_be_visible()
