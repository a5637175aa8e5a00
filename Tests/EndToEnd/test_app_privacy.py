"""What the page must never run, keep or show, in a browser."""

import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from apps import CHROMIUM, CONTEXT, Tab
from harness import NEW_PASSWORD, PASSWORD, tree, wait_until
from services import X11

MARKUP = "<img src=x onerror=alert(1)><b>bold"


def test_what_is_stored_stays_text(vault, open_app):
    urls = ["--url=javascript:alert(1)", "--url= JaVa\tScript:alert(1)", "--url=data:text/html,x"]
    vault("add", f"{MARKUP}/{MARKUP}", f"--username={MARKUP}", f"--tag={MARKUP}", *urls, input="x")
    vault("edit", f"{MARKUP}/{MARKUP}", "notes", input=MARKUP)
    picture = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
    vault("put", "-", "--name", "picture.svg", input=picture)
    tab = open_app(vault)
    tab.page.on("dialog", lambda dialog: tab.faults.append(dialog.message))
    tab.go("Items")
    tab.row(MARKUP).click()
    tab.press("Reveal Notes")
    pane = tab.page.get_by_role("region")
    expect(pane.get_by_text(MARKUP, exact=True)).to_have_count(4)
    expect(pane.get_by_text("javascript:alert(1)")).to_be_visible()
    expect(pane.locator("a, img, b")).to_have_count(0)
    tab.go("Folders")
    with tab.page.expect_download() as download:
        tab.row("picture.svg").click()
    # Even a tab that is sent to the file saves it.
    with tab.page.expect_download():
        tab.page.evaluate("(address) => { location.href = address }", download.value.url)
    expect(tab.row(MARKUP)).to_be_visible()


def test_a_page_on_another_port_gets_nothing(vault, open_app, samples):
    vault("put", samples / "media/camera-canon-40d.jpg")
    tab = open_app(vault)
    tab.go("Photos")
    thumbnail = tab.page.locator(".tile img").evaluate("(picture) => picture.src")
    cookies = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            cookies.append(self.headers["Cookie"])
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        other = tab.page.context.new_page()
        other.goto(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    loads = (
        """(src) => Object.assign(new Image(), { src }).decode().then(() => true, () => false)"""
    )
    assert tab.page.evaluate(loads, thumbnail)
    assert not other.evaluate(loads, thumbnail)
    assert other.evaluate("localStorage.length") == 0
    assert cookies[0].startswith("coffer-")
    assert tab.app.request("POST", "/api/state", b"", {"Cookie": cookies[0]}).status == 403


def test_a_hidden_tab_is_covered_and_its_folders_lock(vault, open_app):
    vault("add", "Private/Diary", input="x")
    vault("add", "Plain", input="x")
    tab = open_app(vault)
    tab.go("Folders")
    tab.press("More for Private", "Lock with a password…")
    tab.submit("Lock the folder", {"Folder password": NEW_PASSWORD, "Type it again": NEW_PASSWORD})
    expect(tab.row("Private")).to_contain_text("Locked")
    tab.row("Private").click()
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    tab.row("Diary").click()
    tab.press("Edit")
    expect(tab.field("Title")).to_have_value("Diary")
    tab.set_hidden(True)
    wait_until(lambda: vault("get", "Private/Diary", code=None).code == 5)
    expect(tab.text("Diary")).to_have_count(0)
    covered = tab.page.screenshot(caret="initial")
    tab.set_hidden(False)

    # A form about something else is kept, out of sight.
    tab.row("Plain").click()
    tab.press("Edit")
    tab.field("User name").fill("half typed")
    tab.set_hidden(True)
    assert tab.page.screenshot(caret="initial") == covered
    tab.set_hidden(False)
    expect(tab.text("Hidden while you are away")).to_be_hidden()
    expect(tab.field("User name")).to_have_value("half typed")


def test_locking_a_folder_clears_the_clipboard(vault, open_app):
    vault("add", "Private/Diary", input="canary-copied")
    vault("folder", "protect", "Private", "--new-password-file", vault.write("new", NEW_PASSWORD))
    with X11() as display:
        vault.env |= display.env
        tab = open_app(vault)
        tab.go("Folders")
        tab.row("Private").click()
        tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
        tab.row("Diary").click()
        tab.press("Copy Password")
        expect(tab.text("The clipboard clears in 30 seconds")).to_be_visible()
        copied = time.monotonic()
        assert display.paste() == "canary-copied"
        tab.go("Folders")
        tab.press("Vault", "More for Private", "Lock now")
        expect(tab.row("Private")).to_contain_text("Locked")
        assert display.paste() == ""
        assert time.monotonic() - copied < 25, "It may have cleared by itself"


def test_every_tab_forgets_on_a_lock_and_back_shows_nothing(vault, open_app):
    vault("add", "Canary", input="x")
    tab = open_app(vault)
    tab.go("Items")
    tab.go("Folders")
    second = tab.page.context.new_page()
    second.goto(f"{tab.app.origin}/#items")
    expect(second.get_by_text("Canary")).to_be_visible()
    vault("lock")
    for page in (tab.page, second):
        expect(page.get_by_text("Coffer is locked")).to_be_visible()
        assert "Canary" not in page.content()
    tab.page.go_back()
    expect(tab.text("Coffer is locked")).to_be_visible()
    tab.unlock()
    expect(second.get_by_text("Canary")).to_be_visible()
    tab.app.end()
    expect(second.get_by_text("Coffer cannot be reached")).to_be_visible()
    assert "Canary" not in second.content()


def visit_everything(tab):
    """Returns one of the thumbnails that it saw."""
    pictures = []
    tab.page.on("response", lambda each: "/thumbnail" in each.url and pictures.append(each.url))
    tab.unlock()
    tab.go("Photos")
    tab.page.get_by_role("option", name="canary-camera-nikon-gps.jpg").click()
    expect(tab.top.locator(".wait")).to_have_count(0)
    tab.press("Close")
    tab.page.get_by_role("option", name="canary-h264.mp4").click()
    wait_until(lambda: tab.top.locator("video").evaluate("(film) => film.currentTime > 0.3"))
    tab.press("Close")
    fetch = "async (url) => [...new Uint8Array(await (await fetch(url)).arrayBuffer())]"
    thumbnail = bytes(tab.page.evaluate(fetch, pictures[0]))
    tab.go("Items")
    tab.press("New", "Login")
    tab.submit(
        "Save", {"Title": "canary-title", "Password": "canary-password", "Notes": "canary-note"}
    )
    tab.press("Reveal Password")
    tab.page.get_by_role("searchbox").fill("canary-ti")
    tab.row("canary-title").click()
    tab.page.keyboard.press("Enter")
    tab.press("Folder canary-folder")
    tab.go("Recent")
    tab.go("Folders")
    tab.row("canary-folder").click()
    tab.row("canary-camera-nikon-gps.jpg").wait_for()
    return thumbnail


def test_a_full_visit_leaves_no_canary_on_the_disk(vault, start_app, playwright, samples):
    media = [samples / "media" / name for name in ("camera-nikon-gps.jpg", "h264.mp4")]
    for path in media:
        vault("put", "-", "--name", f"canary-folder/canary-{path.name}", input=path.read_bytes())
    vault("lock")
    profile = vault.home / "profile"
    options = {"env": vault.env} | CHROMIUM | CONTEXT
    with closing(playwright.chromium.launch_persistent_context(profile, **options)) as context:
        tab = Tab(context, start_app(vault))
        thumbnail = visit_everything(tab)
        during = tree(vault.home)

    assert not tab.faults
    needles = [
        text.encode(form) for text in ("canary-", PASSWORD) for form in ("utf8", "utf-16-le")
    ]
    for content in (thumbnail, *(path.read_bytes() for path in media)):
        needles.append(content[len(content) // 2 :][:48])
    key = f"127.0.0.1:{tab.app.port}".encode()
    assert any(key in content for content in tree(profile).values()), "The profile is not in use"
    for files in (during, tree(vault.home)):
        found = [name for name, content in files.items() if any(n in content for n in needles)]
        assert found == ["password"]
