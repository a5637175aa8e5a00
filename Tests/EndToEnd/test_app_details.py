"""An item's pane and editor, and the work that Password health gives."""

import json
import re

import pytest
from playwright.sync_api import expect

from harness import NEW_PASSWORD, PASSWORD
from test_audit import service  # noqa: F401
from test_expiry import add_expiring, in_days


@pytest.fixture
def tab(vault, open_app):
    return open_app(vault)


def fields(vault, path):
    item = vault.json("show", path, "--reveal")
    return item["fields"], item.get("kinds", {})


def pane(tab):
    return tab.page.get_by_role("region", name="Item")


def test_a_custom_field_gets_a_kind_another_name_and_is_removed(vault, tab):
    tab.go("Items")
    tab.press("New", "Bank account", "Add a field", "Text")
    typed = {"Title": "Giro", "Bank": "Ruritania", "Account number": "55501234"}
    tab.submit("Save", typed | {"Field name": "Branch", "Value": "Strelsau"})
    expect(pane(tab)).to_contain_text("Ruritania")
    expect(pane(tab)).to_contain_text("Strelsau")
    assert "55501234" not in tab.page.content()
    own = {"bank": "Ruritania", "number": "55501234"}
    assert fields(vault, "Giro") == (own | {"Branch": "Strelsau"}, {"Branch": "text"})

    vault("edit", "Giro", "Branch", input=b"line\r\nends")
    tab.press("Edit")
    tab.submit("Save", {"Field name": "Office"})
    assert fields(vault, "Giro") == (own | {"Office": "line\r\nends"}, {"Office": "text"})
    tab.press("Edit")
    tab.field("Kind of field").select_option("Secret")
    tab.submit("Save")
    expect(tab.button("Reveal Office")).to_be_visible()
    assert fields(vault, "Giro") == (own | {"Office": "line\r\nends"}, {})
    tab.press("Edit", "Remove Office")
    tab.submit("Save")
    assert fields(vault, "Giro") == (own, {})


def test_a_stale_editor_renames_what_is_there_now_and_overwrites_nothing(vault, open_app):
    vault("add", "Site", input="x")
    vault("edit", "Site", "Pin", input="old")
    tab = open_app(vault)
    tab.go("Items")
    tab.row("Site").click()
    tab.press("Edit")
    tab.field("Field name").fill("Door")
    vault("edit", "Site", "Pin", input="newer")
    vault("edit", "Site", "Door", input="added")
    tab.press("Save")
    expect(tab.top).to_contain_text("a name that no other field has")
    tab.submit("Save", {"Field name": "Gate"})
    assert fields(vault, "Site")[0] == {"password": "x", "Door": "added", "Gate": "newer"}


def test_keeping_the_old_password_spares_a_later_one(vault, open_app):
    vault("add", "Mail", input="password1")
    tab = open_app(vault)
    tab.go("Items")
    tab.row("Mail").click()
    tab.press("Change the password")
    tab.submit("Save it")
    vault("edit", "Mail", "password", input="later")
    tab.submit("Keep the old password")
    expect(tab.text("has been changed again since")).to_be_visible()
    assert vault("get", "Mail").text == "later"


def test_a_reload_asks_about_what_is_typed_and_a_lock_does_not(vault, tab):
    asked = []
    tab.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    tab.go("Items")
    tab.press("New", "Login")
    tab.field("Title").wait_for()
    tab.page.reload()
    tab.press("New", "Login")
    tab.field("Title").fill("Half")
    vault("lock")
    tab.unlock()
    assert asked == []
    expect(tab.field("Title")).to_have_value("Half")
    tab.field("Title").press("End")
    with tab.page.expect_event("dialog"):
        tab.page.evaluate("setTimeout(() => location.reload())")
    expect(tab.field("Title")).to_have_value("Half")
    vault("lock")
    tab.unlock()
    expect(tab.field("Title")).to_have_value("Half")
    assert asked == ["beforeunload"]


def test_what_closes_with_a_locked_folder_is_said_before_and_after(vault, open_app):
    vault("add", "Private/Diary", input="password1")
    vault("folder", "protect", "Private", "--new-password-file", vault.write("new", NEW_PASSWORD))
    tab = open_app(vault)
    tab.go("Folders")
    tab.row("Private").click()
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    tab.row("Diary").click()
    tab.press("Change the password")
    tab.submit("Save it")
    tab.button("Done").wait_for()
    expect(tab.text("Leaving this tab locks the folder")).to_be_visible()
    tab.set_hidden(True)
    tab.set_hidden(False)
    expect(tab.text("The new password is saved, and the old one is in")).to_be_visible()
    expect(tab.text("Diary")).to_have_count(0)


def test_a_message_leaves_a_dialogs_buttons_in_sight(tab):
    tab.go("Items")
    tab.press("New", "Login")
    tab.field("Title").wait_for()
    tab.page.evaluate("import('/parts/toast.js').then((m) => m.toast('No', { isError: true }))")
    message, save = tab.page.locator(".toast").bounding_box(), tab.button("Save").bounding_box()
    assert 0 <= message["y"] < save["y"] - message["height"]


def test_the_device_check_folds_its_technical_text_away(tab):
    tab.go("Settings")
    tab.press("Check")
    expect(tab.text("No chip is ready to guard a PIN")).to_be_visible()
    expect(tab.text("COFFER_TCTI")).to_be_hidden()
    tab.top.locator(".setting", has_text="Security chip").get_by_text("Details").click()
    expect(tab.text("COFFER_TCTI")).to_be_visible()
    tab.press("Close")
    tab.page.locator(".setting", has_text="PIN").get_by_role("button", name="Set up").click()
    expect(tab.text("A PIN needs a security chip")).to_be_visible()
    expect(tab.text("COFFER_TCTI")).to_be_hidden()


def test_two_devices_of_one_name_are_told_apart_in_words(two, open_app):
    here, _ = two
    here("sync")
    tab = open_app(here)
    tab.go("Backup and sync")
    expect(tab.text("The other “")).to_be_visible()
    assert not re.search(r"\([0-9a-f]{8}\)", tab.page.locator("main").inner_text())


def test_a_card_that_looks_wrong_is_said_to_and_can_be_saved(vault, tab):
    tab.go("Items")
    tab.press("New", "Card")
    tab.field("Card number").fill("4111 1111 1111 1111")
    expect(tab.top.get_by_text("Visa", exact=True)).to_be_visible()
    tab.field("Card number").fill("4111 1111 1111 1112")
    tab.field("Expiry date").fill("13/31")
    tab.field("Title").fill("Debit")
    expect(tab.top).to_contain_text("wrong digit")
    expect(tab.top).to_contain_text("Write it as MM/YY.")
    tab.submit("Save")
    expect(pane(tab)).to_contain_text("•••• 1112")
    expect(pane(tab).locator(".doubt")).to_have_count(2)
    assert fields(vault, "Debit")[0] == {"number": "4111 1111 1111 1112", "expiry": "13/31"}


def test_a_passport_warns_until_it_is_renewed(vault, open_app):
    add_expiring(vault, "Mine", "passport", in_days(200))
    tab = open_app(vault)
    tab.go("Password health")
    expect(tab.row("Mine")).to_contain_text("Expires in 6 months")
    tab.row("Mine").click()
    tab.press("Enter the new date")
    tab.submit("Save", {"Expiry date": in_days(3000)})
    expect(pane(tab).locator(".care")).to_have_count(0)
    assert vault.json("audit")["expiring"] == []


def test_a_file_that_fails_while_creating_loses_nothing_else(vault, tab):
    tab.go("Items")
    tab.press("New", "Passport")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Attach a file")
    chooser.value.set_files([vault.write(name, name) for name in ("front.txt", "back.txt")])
    tab.page.route("**/put/attachment?*front*", lambda route: route.abort(), times=1)
    tab.field("Title").fill("Mine")
    tab.field("Passport number").fill("X123")
    tab.press("Save")
    expect(tab.top).to_contain_text("Not attached: “front.txt”")
    assert vault("get", "Mine").text == "X123"
    tab.submit("Try again")
    names = [file["name"] for file in vault.json("show", "Mine")["attachments"]]
    assert sorted(names) == ["back.txt", "front.txt"]
    assert vault("cat", "Mine", "--attachment", "front.txt").text == "front.txt"


def test_a_new_ssh_key_loads_in_openssh_and_can_ask_first(vault, tab):
    tab.go("Items")
    tab.press("New", "SSH key", "Make a new key")
    expect(tab.field("Private key")).not_to_have_value("")
    tab.field("Ask before each use of this key").check()
    tab.submit("Save", {"Title": "Laptop"})
    saved = fields(vault, "Laptop")[0]
    vault.write("key", saved["private-key"]).chmod(0o600)
    public = vault.run("ssh-keygen", "-y", "-f", "key").text.split()[1]
    expect(pane(tab)).to_contain_text(public)
    assert saved["confirm"] == "yes"
    tab.press("Edit")
    tab.field("Ask before each use of this key").uncheck()
    tab.submit("Save")
    assert "confirm" not in fields(vault, "Laptop")[0]


def test_a_passkeys_backup_flags_are_corrected(vault, open_app):
    vault("add", "Site", input="x")
    vault("edit", "Site", "passkey", input="passkey://a.example?id=AQ&handle=Ag&user=ann&key=Aw")
    tab = open_app(vault)
    tab.go("Items")
    tab.row("Site").click()
    expect(pane(tab)).to_contain_text("ann at a.example")
    tab.press("Edit")
    tab.text("If a.example refuses the passkey").click()
    tab.field("What the passkey tells the site").select_option("It cannot be backed up")
    tab.submit("Save")
    assert "backup=ineligible" in vault("get", "Site", "passkey").text


def test_health_is_narrowed_keeps_its_place_and_is_worked_off(vault, service, open_app):  # noqa: F811
    def login(title, password):
        return {"path": title, "type": "login", "username": "ann", "fields": {"password": password}}

    reused = [login(f"Shop {number:03}", "Jx7!pQ3nVb6&sKd1") for number in range(130)]
    vault("import", vault.write("in.json", json.dumps([login("Mail", "password1"), *reused])))
    vault.env["COFFER_BREACH_URL"] = service.url
    tab = open_app(vault)
    tab.go("Password health")
    tab.press("? Breached")
    tab.submit("Check")
    tab.press("130 Reused")
    expect(tab.row("Mail")).to_have_count(0)
    tab.row("Shop 095").scroll_into_view_if_needed()
    tab.row("Shop 125").click()
    expect(pane(tab)).to_contain_text("Same password as Shop 000 and 128 others")
    tab.page.go_back()
    expect(tab.row("Shop 125")).to_be_in_viewport()
    expect(tab.row("Shop 125")).to_be_focused()
    expect(tab.row("Shop 125")).to_contain_text("ann")

    tab.press("1 Breached")
    tab.row("Mail").click()
    expect(pane(tab)).to_contain_text("Seen 2,413,945 times in breaches")
    for ending in ("Keep the old password", "Done"):
        assert vault("get", "Mail").text == "password1"
        tab.press("Change the password")
        expect(tab.field("Generated password")).not_to_be_empty()
        fresh = tab.field("Generated password").inner_text()
        tab.submit("Save it")
        assert vault("get", "Mail").text == fresh
        tab.submit(ending)
    tab.go("Password health")
    expect(tab.text("Nothing is breached")).to_be_visible()
    expect(tab.text("Not checked for breaches: 1.")).to_be_visible()


def test_codes_are_in_the_order_of_their_titles(vault, open_app):
    for path in ("A/Zoo", "Z/apple", "Site 10", "Site 9"):
        vault("add", path, "--type=otp", input="JBSWY3DPEHPK3PXP")
    tab = open_app(vault)
    tab.go("Codes")
    expect(tab.page.locator("main .row .name")).to_have_text(["apple", "Site 9", "Site 10", "Zoo"])


def test_an_import_is_undone(vault, tab):
    vault("add", "Mine", input="x")
    tab.go("Backup and sync")
    tab.press("Import")
    table = "name,url,username,password\nMail,https://a.example,ann,pw\nShop,,bea,pw\n"
    tab.field("Exported file").set_input_files(vault.write("in.csv", table))
    tab.submit("Import")
    assert vault.paths() == ["Mail", "Mine", "Shop"]
    vault("edit", "Shop", "password", input="changed")
    tab.press("Undo the import")
    expect(tab.text("This moves 1 item to the trash.")).to_be_visible()
    tab.submit("Undo the import")
    assert vault.paths() == ["Mine", "Shop"]
    tab.press("Undo the last")
    expect(tab.text("Nothing of the last import is left to undo.")).to_be_visible()


def test_cloud_storage_is_named_without_rclones_notation(vault, open_app):
    vault.write("config/rclone/rclone.conf", f"[box]\ntype = alias\nremote = {vault.home}\n")
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("Add a place")
    tab.field("Where").select_option("Cloud storage")
    place = {"Its name in rclone": "box", "Folder there": "copy"}
    tab.submit("Add", place | {"The vault's password": PASSWORD})
    expect(tab.text("Synced.")).to_be_visible()
    expect(tab.text("copy in box")).to_be_visible()
    assert any((vault.home / "copy").iterdir())


def test_a_networks_qr_code_can_be_scanned(vault, tab):
    tab.go("Items")
    tab.press("New", "Wi-Fi")
    tab.submit("Save", {"Title": "Home", "Network name": "Lee;5G", "Password": r'a\b:"c",d'})
    tab.press("Show a QR code for guests")
    tab.top.get_by_role("img", name="QR code").screenshot(path=vault.home / "code.png")
    text = vault.run("zbarimg", "--quiet", "--raw", "--nodbus", "code.png").text.strip()
    assert text == r"WIFI:T:WPA;S:Lee\;5G;P:a\\b\:\"c\"\,d;;"


def test_a_second_account_of_one_title_is_added(vault, tab):
    vault("add", "Mail", "--username=ann", input="first")
    tab.go("Items")
    tab.press("New", "Login")
    tab.submit("Save", {"Title": "Mail", "User name": "bea", "Password": "second"})
    assert [vault("get", path).text for path in sorted(vault.paths())] == ["first", "second"]
