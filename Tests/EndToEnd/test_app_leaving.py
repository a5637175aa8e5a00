"""Leaving the tab while work is under way, and coming back to the same place."""

import http.client
import shutil
from contextlib import closing

from playwright.sync_api import expect

from harness import NEW_PASSWORD, noise, wait_until
from terminal import PATIENCE

MIB = 1 << 20
LOCKED = 5


def protect(vault, folder):
    vault("folder", "protect", folder, "--new-password-file", vault.write("new", NEW_PASSWORD))


def pictures(vault, folder, count):
    source = "-f lavfi -i testsrc=size=64x48 -frames:v 1"
    vault.run("ffmpeg", "-v", "error", "-y", *source.split(), "one.png")
    (vault.home / folder).mkdir()
    return [
        shutil.copy(vault.home / "one.png", vault.home / f"{folder}/{number:03}.png")
        for number in range(count)
    ]


def enter(tab, folder):
    tab.row(folder).click()
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    expect(tab.page.locator(".trail [aria-current]")).to_have_text(folder)


def leave_and_return(tab):
    tab.set_hidden(True)
    expect(tab.page.locator("main > *")).to_have_count(0)
    tab.set_hidden(False)


def test_an_upload_finishes_in_a_folder_that_has_locked(vault, open_app):
    vault("add", "Private/Diary", input="x")
    protect(vault, "Private")
    files = pictures(vault, "New", 61)
    tab = open_app(vault)
    tab.go("Folders")
    enter(tab, "Private")
    held = []
    tab.page.route("**/put/file*", lambda route: held.append(route), times=1)
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Add", "Files…")
    with tab.page.expect_request("**/put/file*"):
        chooser.value.set_files(files)
    tab.set_hidden(True)
    wait_until(lambda: vault("ls", "Private", code=None).code == LOCKED)
    # A file that cannot be read fails its request, and no other file with it.
    files.pop().unlink()
    wait_until(lambda: tab.page.evaluate("true") and held)
    held[0].abort()
    expect(tab.text("Added 60 files.")).to_be_attached(timeout=90_000)
    assert vault("ls", "Private", code=None).code == LOCKED
    tab.set_hidden(False)
    expect(tab.row("Private")).to_contain_text("Locked")
    tab.press("Why")
    expect(tab.top).to_contain_text("060.png It could not be read")
    tab.press("Close", "Unlock and go back")
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    expect(tab.row("Diary")).to_be_visible()
    assert [each.get("width") for each in vault.json("ls", "Private")].count(64) == 60


def test_the_work_of_a_dialog_that_a_lock_closes_is_reported(vault, open_app):
    def reopen():
        tab.go("Folders")
        tab.row("Private").click()
        tab.field("Folder password").fill(NEW_PASSWORD)
        tab.press("Unlock")

    def import_across(meanwhile):
        held = []
        tab.page.route("**/put/import*", lambda route: held.append(route), times=1)
        tab.go("Backup and sync")
        tab.press("Import")
        tab.field("Exported file").set_input_files(table)
        tab.field("Folder").select_option("Private")
        tab.press("Import")
        wait_until(lambda: tab.page.evaluate("true") and held)
        meanwhile()
        expect(tab.page.locator("dialog")).to_have_count(0)
        held[0].continue_()

    vault("add", "Private/Diary", input="x")
    protect(vault, "Private")
    table = vault.write("logins.csv", "name,url,username,password\nBank,https://a.example,ann,pw\n")
    tab = open_app(vault)
    tab.go("Folders")
    enter(tab, "Private")
    import_across(lambda: vault("folder", "lock", "Private"))
    expect(tab.text("Unlock its folder to see how")).to_be_visible()
    assert "Bank" not in tab.page.content()
    reopen()
    expect(tab.top).to_contain_text("Bank")
    tab.page.keyboard.press("Escape")
    import_across(lambda: leave_and_return(tab))
    expect(tab.text("Unlock its folder to see how")).to_be_visible()
    reopen()
    expect(tab.top).to_contain_text("Imported 1 item")
    assert vault("get", "Private/Bank").text == "pw"


def test_the_place_the_selection_and_the_picture_are_there_on_return(vault, open_app):
    def scroll():
        return tab.page.locator("main .scroll").evaluate("(each) => each.scrollTop")

    for title in ("Bank", "Mail", "Shop", "Private/Diary"):
        vault("add", title, input="x")
    pictures(vault, "Trip", 130)
    vault("put", "Trip", "--to", "Private")
    protect(vault, "Private")
    pictures(vault, "Walk", 3)
    vault("put", "Walk")
    tab = open_app(vault)
    viewer = tab.page.get_by_role("dialog", name="Viewer")

    tab.go("Folders")
    enter(tab, "Private")
    tab.row("Trip").click()
    tab.row("090.png").scroll_into_view_if_needed()
    tab.field("Select 120.png").check()
    tab.row("121.png").click()
    expect(viewer).to_contain_text("121.png")
    before = scroll()
    leave_and_return(tab)
    expect(tab.row("Private")).to_contain_text("Locked")
    assert not any(word in tab.page.content() for word in ("Trip", "121.png", "selected"))
    tab.row("Private").click()
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    expect(viewer).to_contain_text("121.png")
    tab.press("Close")
    expect(tab.field("Select 120.png")).to_be_checked()
    assert scroll() == before > 0

    # Of a selection, only what the folder holds goes.
    tab.go("Items")
    tab.row("Bank").click()
    for title in ("Diary", "Shop"):
        tab.row(title).click(modifiers=["Control"])
    expect(tab.text("3 items selected")).to_be_visible()
    leave_and_return(tab)
    expect(tab.text("2 items selected")).to_be_visible()
    assert "Diary" not in tab.page.content()

    tab.go("Photos")
    tab.page.get_by_role("option", name="001.png").click()
    expect(viewer).to_contain_text("001.png")
    leave_and_return(tab)
    expect(viewer).to_contain_text("001.png")
    tab.press("Close")
    tab.page.get_by_role("option", name="002.png").locator(".tick").click()
    leave_and_return(tab)
    expect(tab.text("1 item selected")).to_be_visible()


def test_a_download_and_an_attachment_outlast_hiding_and_not_a_lock(vault, start_app):
    content = noise(48 * MIB)
    vault("put", "-", "--name", "Private/film", input=content)
    vault("add", "Private/Diary", input="x")
    protect(vault, "Private")
    app = start_app(vault).enter()

    def download(meanwhile):
        app.call("unlockFolder", folder="Private", password=NEW_PASSWORD)
        with closing(http.client.HTTPConnection("127.0.0.1", app.port, PATIENCE)) as connection:
            connection.request(
                "GET", app.path("/get/file", id="Private/film"), None, app.credentials
            )
            response = connection.getresponse()
            meanwhile()
            assert app.get("file", id="Private/film").kind == "folderLocked"
            try:
                return response.read()
            except http.client.IncompleteRead:
                return None

    def hide_and_lock():
        app.call("hide")
        vault("folder", "lock", "Private")

    assert download(lambda: app.call("hide")) == content
    assert download(hide_and_lock) is None

    # Any one long call has a lease of its own.
    app.call("unlockFolder", folder="Private", password=NEW_PASSWORD)
    path, before = app.path("/put/attachment", id="Private/Diary", name="film"), vault.blocks()
    with app.begin(path, len(content) + 1) as connection:
        connection.sendall(content)
        wait_until(lambda: vault.blocks() != before)
        app.call("hide")
        connection.sendall(b"!")
        assert connection.recv(100).startswith(b"HTTP/1.1 200")

    def attach():
        path = app.path("/put/attachment", id="Private/Diary", name="scan", lease="tab")
        return app.request("POST", path, b"scan").status

    app.call("unlockFolder", folder="Private", password=NEW_PASSWORD)
    app.call("beginLease", lease="tab")
    app.call("hide")
    assert attach() == 200
    assert app.call("list", 423, folder="Private", lease="tab")["kind"] == "folderLocked"
    app.call("endLease", lease="tab")
    wait_until(lambda: attach() == 423)
