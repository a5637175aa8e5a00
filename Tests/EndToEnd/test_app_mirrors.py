"""Mirrors in the app, with KeePassXC and pykeepass at the other end."""

import pytest
from playwright.sync_api import expect

from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD
from keepass import FILE_PASSWORD
from mirrors import Shared
from pairs import FOLDER_PASSWORD, WITH_FOLDER, sync
from test_app_hiding import add_hidden
from test_app_lists import load, login

SCREEN = "Phone and family"
PROOF = {"The vault's password": PASSWORD}


@pytest.fixture
def synced(vault):
    """The folder that some program keeps in sync."""
    (folder := vault.home / "synced").mkdir()
    return folder


@pytest.fixture
def family(vault, synced):
    vault("add", "Family/TV", input="tv")
    vault("add", "Own", input="private")
    shared = Shared(synced / "Family.kdbx").create()
    shared.join(vault, "--folder", "Family", WITH_PASSWORD)
    return shared


def fill(tab, fields):
    for label, text in fields.items():
        tab.field(label).fill(text)


def handed(tab):
    return tab.top.locator(".handed .mono").inner_text()


def mirror(tab):
    return tab.page.locator(".troubled")


def test_the_vault_goes_to_a_phone_and_its_edits_come_back(vault, synced, open_app):
    load(vault, [login("Mail")])
    tab = open_app(vault)
    tab.go(SCREEN)
    tab.press("Set up")
    fill(tab, {"Folder": str(synced), "The vault's password": "wrong"})
    tab.press("Make the file")
    expect(tab.top.get_by_role("alert")).to_contain_text("password")
    assert not any(synced.iterdir())
    tab.check_access()
    tab.submit("Make the file", PROOF)
    shared = Shared(synced / "Passwords.kdbx", handed(tab))
    assert shared.keepassxc(vault, "show", "-sa", "Password", "Mail") == "of Mail\n"
    tab.field("Open it with").select_option("KeePassDX, on Android")
    expect(tab.text("make it the autofill service")).to_be_visible()
    tab.check_access()
    tab.press("Close")
    expect(mirror(tab)).to_contain_text("In step · The whole vault · 1 item")

    shared.keepassxc(vault, "add", "Made on the phone")
    tab.press("More for Passwords.kdbx", "Show its password…")
    tab.submit("Show it", PROOF)
    assert handed(tab) == shared.password
    tab.press("Close")
    expect(mirror(tab)).to_contain_text("2 items")


def test_a_folder_is_shared_and_marked(vault, synced, open_app):
    for path in ("Home/TV", "Own", "Diary/Day"):
        vault("add", path, input="secret")
    vault.write("folder", FOLDER_PASSWORD)
    vault("folder", "protect", "Diary", WITH_FOLDER)
    tab = open_app(vault)
    tab.go("Folders")
    tab.press("More for Diary")
    expect(tab.top.get_by_role("menuitem", name="Rename…")).to_be_visible()
    expect(tab.text("Share this folder")).to_have_count(0)
    tab.page.keyboard.press("Escape")
    tab.press("More for Home", "Share this folder…")
    tab.text("Choose its password myself").click()
    fill(tab, PROOF | {"Folder": str(synced), "A password for the file": "kitten"})
    expect(tab.field("What it keeps in step").locator("option")).to_have_text(
        ["The whole vault", "A new folder", "Home"]
    )
    tab.press("Share")
    expect(tab.top.get_by_role("alert")).to_contain_text("weak")
    tab.submit("Share", {"A password for the file": NEW_PASSWORD})
    tab.press("Close")
    shared = Shared(synced / "Home.kdbx", NEW_PASSWORD)
    assert shared.passwords() == {"TV": "secret"}
    mark = tab.page.get_by_role("img", name="Shared", exact=True)
    expect(tab.row("Home").filter(has=mark)).to_be_visible()
    expect(tab.row("Own").filter(has=mark)).to_have_count(0)

    tab.press("More for Own", "Move…")
    warning = tab.text("This folder is shared")
    expect(tab.field("Folder")).to_be_visible()
    expect(warning).to_be_hidden()
    tab.field("Folder").select_option("Home")
    expect(warning).to_be_visible()
    tab.submit("Move")
    expect(tab.text("'Home/Own' is now shared")).to_be_visible()

    tab.press("Shared folder Home")
    expect(tab.button("Shared")).to_be_visible()
    expect(tab.row("TV").filter(has=mark)).to_be_visible()
    tab.check_access()
    tab.press("New", "Login")
    expect(warning).to_be_visible()
    tab.submit("Save", {"Title": "Gas"})
    expect(tab.text("“Gas” is shared")).to_be_visible()
    expect(tab.page.locator(".badges").filter(has=mark)).to_be_visible()
    tab.go("Backup and sync")
    tab.press("Sync now")
    expect(tab.text("Synced.")).to_be_visible()
    assert shared.passwords().keys() == {"TV", "Own", "Gas"}


def test_a_file_is_joined_and_the_whole_vault_only_knowingly(vault, synced, open_app):
    vault("add", "Own", input="private")
    shared = Shared(synced / "Theirs.kdbx").create()
    with shared.editing() as database:
        database.add_entry(database.root_group, "Wi-Fi", "", "theirs")
        database.keyfile = str(key := vault.write("their.key", "what only they have"))
    before = shared.path.read_bytes()
    tab = open_app(vault)
    tab.go(SCREEN)
    tab.press("Join a file")
    fill(tab, PROOF | {"File": str(synced / "Typo.kdbx")})
    tab.press("Go on")
    expect(tab.top.get_by_role("alert")).to_have_text("There is no such file.")
    tab.field("File").fill(str(shared.path))
    tab.field("What it keeps in step").select_option("The whole vault")
    tab.press("Go on")
    expect(tab.text("All of your vault goes into that file")).to_be_visible()
    tab.check_access()
    tab.press("Back")
    expect(tab.top.get_by_role("alert")).to_have_text("Nothing was added.")
    tab.field("What it keeps in step").select_option("A new folder")
    tab.press("Go on")
    tab.field("The file's password").fill(FILE_PASSWORD)
    tab.press("Join")
    expect(tab.top.get_by_role("alert")).to_contain_text("cannot be joined")
    assert shared.path.read_bytes() == before
    tab.submit("Join", {"Key file, if it has one": str(vault.home / key)})
    expect(mirror(tab)).to_contain_text("Family · 1 item")
    assert vault("get", "Family/Wi-Fi").text == "theirs"


def test_through_rclone(vault, synced, open_app):
    vault("add", "Bank", input="bank")
    vault.env["RCLONE_CONFIG"] = str(vault.home / "rclone.conf")
    vault.write("rclone.conf", f"[cloud]\ntype = alias\nremote = {synced}\n")
    vault("lock")
    tab = open_app(vault)
    tab.unlock()
    tab.go(SCREEN)
    tab.press("Set up")
    tab.field("Where").select_option("Cloud storage")
    tab.submit("Make the file", PROOF | {"Its name in rclone": "cloud", "Name of the file": "My"})
    shared = Shared(synced / "My.kdbx", handed(tab))
    tab.press("Close")
    expect(mirror(tab)).to_contain_text("My.kdbx in cloud")
    shared.edit("Bank", password="from the phone")
    tab.press("Sync now")
    expect(tab.text("Synced.")).to_be_visible()
    assert vault("get", "Bank").text == "from the phone"


def test_a_password_that_was_changed_elsewhere_is_followed_and_a_typo_is_not(
    vault, family, open_app
):
    tab = open_app(vault)
    with family.editing() as database:
        database.password = family.password = NEW_PASSWORD
    tab.go("Backup and sync")
    tab.press("Sync now")
    expect(tab.top.locator(".callout")).to_contain_text(f"enter the new one under {SCREEN}")
    tab.press("Close")
    tab.go(SCREEN)
    expect(mirror(tab)).to_contain_text("Not in step")
    expect(mirror(tab).locator(".callout")).to_contain_text(f"enter the new one under {SCREEN}")
    tab.check_access()
    tab.press("More for Family.kdbx", "Its password was changed elsewhere…")
    tab.submit("Use it", PROOF | {"The file's password": NEW_PASSWORD})
    expect(mirror(tab)).to_contain_text("In step")

    tab.press("More for Family.kdbx", "Its password was changed elsewhere…")
    for typo in ("", NEW_PASSWORD + "x"):
        fill(tab, PROOF | {"The file's password": typo})
        tab.press("Use it")
        expect(tab.top.get_by_role("alert")).to_contain_text("does not open")
    assert family.passwords() == {"TV": "tv"}


def test_ending_a_share_offers_a_new_password_and_lists_what_was_seen(vault, family, open_app):
    vault("add", "Family/Gas", input="gas")
    vault("add", "Family/Old", input="old")
    vault("sync")
    vault("mv", "Family/Gas", "Gas")
    vault("rm", "Family/Old")
    tab = open_app(vault)
    tab.go(SCREEN)
    tab.press("More for Family.kdbx", "End this mirror…")
    expect(tab.text("may know the secrets of 3 items")).to_be_visible()
    tab.press("New password instead")
    tab.submit("Change it", PROOF)
    family.password = handed(tab)
    assert family.password != FILE_PASSWORD
    assert family.passwords()["TV"] == "tv"
    tab.press("Close")
    seen = tab.page.locator(".seen .name")
    expect(seen).to_have_text(["TV", "Gas"])
    tab.check_access()
    tab.press("Done")
    expect(seen).to_have_count(0)

    tab.press("More for Family.kdbx", "End this mirror…")
    tab.submit("End it")
    expect(mirror(tab)).to_have_count(0)
    expect(tab.text("also seen 1 item now deleted")).to_be_visible()
    tab.row("Gas").click()
    expect(tab.page.get_by_role("heading", name="Gas")).to_be_visible()
    expect(tab.page.get_by_role("img", name="Shared", exact=True)).to_have_count(0)
    tab.go(SCREEN)
    tab.press("Tag them")
    expect(tab.text("Tagged 2 items")).to_be_visible()
    assert vault.json("show", "Gas")["tags"] == ["to change"]
    assert vault.json("mirror", "list") == []


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_new_password_can_suspend_the_mirrors(vault, family, open_app, is_lost):
    tab = open_app(vault)
    tab.go("Settings")
    new = PROOF | {"New password": NEW_PASSWORD, "Type it again": NEW_PASSWORD}
    if is_lost:
        tab.press("Shut it out")
        tab.field("New password").wait_for()
        tab.submit("Shut it out", new)
    else:
        tab.press("Change")
        tab.field("Suspend the mirrors, and unpair the phones").check()
        tab.submit("Change", new)
    expect(tab.text("every mirror is suspended")).to_be_visible()
    tab.press("Later" if is_lost else "Close")
    vault("edit", "Family/TV", input="second")
    (warning := tab.page.get_by_role("link", name="A mirror is suspended")).click()
    expect(mirror(tab)).to_contain_text("Suspended")
    assert family.passwords() == {"TV": "tv"}
    family.edit("TV", notes="By a thief, perhaps.")
    tab.press("New password")
    tab.submit("Change it", {"The vault's password": NEW_PASSWORD})
    assert Shared(family.path, handed(tab)).passwords() == {"TV": "second"}
    expect(tab.top.locator(".callout")).to_contain_text("look at their histories: 'Family/TV'")
    tab.press("Close")
    expect(mirror(tab)).to_contain_text("In step")
    expect(warning).to_be_hidden()


def test_a_hidden_vault_is_told_what_a_mirror_gives_away_first(vault, synced, open_app):
    add_hidden(vault)
    vault("lock")
    tab = open_app(vault)
    tab.unlock(NEW_PASSWORD)
    tab.go(SCREEN)
    tab.press("Set up")
    fill(tab, {"Folder": str(synced), "The vault's password": NEW_PASSWORD})
    tab.press("Make the file")
    expect(tab.text("A mirror is not hidden")).to_be_visible()
    tab.press("Cancel")
    expect(tab.top.get_by_role("alert")).to_have_text("Nothing was added.")
    assert not any(synced.iterdir())
    tab.press("Make the file", "Add it anyway")
    assert Shared(synced / "Passwords.kdbx", handed(tab)).passwords() == {}


def test_what_waits_for_a_lost_device_can_be_taken_in(two, open_app):
    here, lost = two
    shared = Shared(here.home / "synced/Passwords.kdbx").create()
    for device in two:
        shared.join(device)
        sync(*two)
    lost("edit", "Bank", input="second")
    lost("sync", shared.path)
    here("sync")
    tab = open_app(here)
    tab.go(SCREEN)
    expect(mirror(tab)).to_contain_text("Waiting for another device")
    tab.press("More for Passwords.kdbx", "Stop waiting for a lost device…")
    tab.press("Take them in")
    expect(tab.top.locator(".callout")).to_contain_text("look at their histories: 'Bank'")
    tab.press("Close")
    expect(mirror(tab)).to_contain_text("In step")
    assert here("get", "Bank").text == "second"
