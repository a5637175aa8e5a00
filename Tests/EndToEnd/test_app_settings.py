"""Exports, keys and hidden vaults, in Chromium."""

import json

from playwright.sync_api import expect

from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD

CURRENT = {"The vault's password": PASSWORD}
NEW = {"New password": NEW_PASSWORD, "Type it again": NEW_PASSWORD}


def test_an_export_has_a_locked_folder_only_with_its_password(
    vault, new_device, empty_original, open_app
):
    def export(format, fields):
        tab.press("Export")
        tab.field("Format").select_option(format)
        (folder := vault.home / f"out{len(list(vault.home.glob('out*')))}").mkdir()
        tab.submit("Export", CURRENT | {"Folder": str(folder)} | fields)
        (file,) = folder.iterdir()
        assert file.stat().st_mode & 0o077 == 0
        expect(tab.text(str(file))).to_be_visible()
        return file

    vault("add", "Mail", input="outside")
    vault("add", "Private/Bank", input="inside")
    vault("folder", "protect", "Private", "--new-password-file", vault.write("new", NEW_PASSWORD))
    tab = open_app(vault)
    tab.go("Backup and sync")

    text = export("csv", {}).read_text()
    assert "outside" in text
    assert "inside" not in text
    expect(tab.text("was left out. Give its password to include it.")).to_be_visible()
    expect(tab.text("Private")).to_have_count(1)
    expect(tab.text("It is not encrypted")).to_be_visible()
    tab.press("Close")

    twice = {"A password for the file": PASSWORD, "Type it again": PASSWORD}
    file = export("kdbx", twice | {"The password of “Private”, to include it": NEW_PASSWORD})
    other = new_device().become(empty_original)
    other("import", file, "--file-password-file", other.write("file", PASSWORD))
    assert [other("get", path).text for path in ("Mail", "Private/Bank")] == ["outside", "inside"]


def test_the_app_offers_every_format_of_export_and_a_password_where_one_is_taken(vault, open_app):
    tab = open_app(vault)
    tab.go("Backup and sync")
    with tab.page.expect_response("**/api/exportFormats") as answer:
        tab.press("Export")
    formats = answer.value.json()
    assert [name for name in formats if formats[name]["encrypted"]] == ["kdbx"]
    expect(tab.field("Format").get_by_role("option")).to_have_count(len(formats))
    for name, format in formats.items():
        tab.field("Format").select_option(name)
        expect(tab.field("A password for the file")).to_have_count(int(format["encrypted"]))
        expect(tab.text("Whoever gets this file")).to_have_count(int(not format["encrypted"]))


def test_an_export_for_bitwarden_names_its_parts(vault, open_app):
    logins = [{"path": f"{n}", "type": "login", "fields": {"password": "x"}} for n in range(7000)]
    diary = {"path": "Diary", "type": "note", "fields": {"notes": "n" * 8000}}
    vault("import", vault.write("in", json.dumps([*logins, diary])))
    (folder := vault.home / "out").mkdir()
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("Export")
    tab.field("Format").select_option("bitwarden")
    tab.submit("Export", CURRENT | {"Folder": str(folder)})
    expect(tab.text("go on in further notes: 'Diary'")).to_be_visible()
    files = sorted(folder.iterdir())
    assert [len(json.loads(file.read_text())["items"]) for file in files] == [2, 7000]
    for file in files:
        expect(tab.text(str(file))).to_be_visible()


def test_a_table_of_unknown_columns_is_imported_once_they_are_named(vault, open_app):
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("Import")
    tab.field("Exported file").set_input_files(vault.write("list.csv", "Ding,Geheim\nMail,kept\n"))
    tab.press("Import")
    expect(tab.top.get_by_role("alert")).to_contain_text("“It is a table”")
    tab.top.locator("summary", has_text="It is a table").click()
    tab.submit("Import", {"Title column": "Ding", "Password column": "2"})
    assert vault("get", "Mail").text == "kept"


def test_text_in_another_encoding_is_imported_once_that_is_chosen(vault, open_app):
    rows = "name,url,username,password\nПочта,https://example.org,ann,пароль-7\n"  # noqa: RUF001
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("Import")
    tab.field("Exported file").set_input_files(vault.write("logins.csv", rows.encode("cp1251")))
    choice = tab.field("The file's encoding")
    expect(choice).to_be_hidden()
    tab.press("Import")
    expect(choice).to_be_visible()
    expect(choice).to_have_value("")
    expect(tab.top.get_by_role("alert")).to_contain_text("UTF-8")
    expect(tab.top.get_by_role("alert")).not_to_contain_text("--")
    assert vault.paths() == []

    offered = choice.evaluate("(box) => [...box.options].slice(1).map(({ value }) => value)")
    known = vault.run("iconv", "-l").text.lower().replace("//", "").split()
    assert "windows-1252" in offered
    assert [name for name in offered if name not in known] == []

    choice.select_option("Cyrillic (Windows-1251)")
    tab.submit("Import")
    expect(tab.text("Imported 1 item")).to_be_visible()
    assert vault("get", "Почта").text == "пароль-7"


def test_a_file_is_attached(vault, open_app):
    vault("add", "Mail", input="kept")
    tab = open_app(vault)
    tab.go("Items")
    tab.row("Mail").click()
    for content, name in [("one two", "codes.txt"), ("three", "codes (2).txt")]:
        with tab.page.expect_file_chooser() as chooser:
            tab.press("More", "Attach a file…")
        chooser.value.set_files(vault.write("codes.txt", content))
        expect(tab.button(f"Download {name}")).to_be_visible()
    assert vault("cat", "Mail", "--attachment", "codes (2).txt").text == "three"
    assert vault("cat", "Mail", "--attachment", "codes.txt").text == "one two"


def test_the_key_is_replaced_and_another_device_follows(vault, device, open_app):
    vault("add", "Mail", input="before")
    remote = vault.home / "remote"
    vault("remote", "add", remote, WITH_PASSWORD)
    vault("sync")
    device.use_password(PASSWORD)
    device("join", remote, "--words-file", device.write("words", vault.words))
    other = open_app(device.unlock())

    tab = open_app(vault)
    tab.go("Settings")
    tab.press("Change")
    tab.submit("Change", CURRENT | NEW)
    vault("edit", "Mail", "password", input="after")
    vault("sync")

    other.go("Backup and sync")
    other.press("Sync now")
    other.button("Use it here too").wait_for()
    assert device("get", "Mail").text == "before"
    other.field("The new password").fill(NEW_PASSWORD)
    other.press("Use it here too")
    expect(other.text("Synced. 1 item changed here.")).to_be_visible(timeout=30_000)
    assert device("get", "Mail").text == "after"


def test_a_destroyed_vault_leaves_another_whole(vault, open_app):
    hidden = "--password-file", vault.write("new", NEW_PASSWORD)
    vault("vault", "new", "--new-password-file", hidden[1], WITH_PASSWORD)
    vault("add", "Diary", *hidden, input="kept")
    tab = open_app(vault)
    tab.go("Settings")
    tab.press("Destroy")
    tab.field("The vault's password").fill(NEW_PASSWORD)
    tab.press("Destroy for good")
    expect(tab.top.get_by_role("alert")).to_contain_text("password", timeout=30_000)
    tab.field("The vault's password").fill(PASSWORD)
    tab.press("Destroy for good")
    tab.unlock(NEW_PASSWORD)
    vault("ls", WITH_PASSWORD, code=6)
    assert vault("get", "Diary").text == "kept"


def test_the_auto_lock_time_holds_from_the_next_unlocking(vault, open_app):
    tab = open_app(vault)
    tab.go("Settings")
    tab.field("Lock when unused for").select_option("3600")
    expect(tab.text("Saved.")).to_be_visible()
    tab.press("Lock")
    tab.unlock()
    assert vault.json("status")["idleSeconds"] == 3600
