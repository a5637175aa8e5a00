"""Debian's KeePassXC-Browser in a real Firefox, against the installed host."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest

from dialogs import Desktop
from firefox import firefox
from harness import PASSWORD, wait_until

EXTENSION = "/usr/share/webext/keepassxc-browser"
UUID = "c0ffe400-0000-4000-8000-000000000000"
# What the extension adds to a page is in closed shadow trees under these.
ADDED = "body > div"
LOCKED, UNLOCKED = ".kpxc-username-icon.lock-moz", ".kpxc-username-icon.unlock-moz"
FORM = b"""<!doctype html><title>Sign in</title><body style="margin: 200px"><form method=post>
<input name=username size=30><input name=password type=password size=30><button>Sign in</button>
</form>"""


class Pages(BaseHTTPRequestHandler):
    def do_GET(self, page=FORM):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page)

    def do_POST(self):
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.sign_ins.append(dict(parse_qsl(form)))
        self.do_GET(b"<!doctype html><title>Welcome</title><p>Welcome")


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        server.sign_ins, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_the_extension_pairs_fills_saves_and_unlocks(device, empty_original, site):
    desktop = Desktop(device)
    device.become(empty_original).unlock()
    device("add", "Site", "--username", "ann", "--url", site.url, input="filled pässword")
    device("browser", "install")
    # Firefox follows no links in an extension.
    copy = shutil.copytree(EXTENSION, device.home / "extension")
    uuids = json.dumps({"keepassxc-browser@keepassxc.org": UUID})
    with firefox(device, {"extensions.webextensions.uuids": uuids}) as browser:
        browser.command("Addon:Install", path=str(copy), temporary=True)
        page = browser.command("WebDriver:GetWindowHandle")
        popup = browser.command("WebDriver:NewWindow", type="tab")["handle"]
        browser.command("WebDriver:SwitchToWindow", handle=popup)
        browser.visit(f"moz-extension://{UUID}/popups/popup.html")
        browser.click("#connect-button")
        assert device.json("browser", "approve", "--yes", "--wait=60s")["browser"] == "Firefox"
        wait_until(
            lambda: browser.run("return browser.storage.local.get('keyRing')").get("keyRing")
        )

        browser.command("WebDriver:SwitchToWindow", handle=page)
        browser.visit(site.url)
        browser.click(UNLOCKED, inside=ADDED)
        wait_until(lambda: browser.run("return document.forms[0].password.value"))
        browser.click("button")
        wait_until(lambda: site.sign_ins)
        assert site.sign_ins == [{"username": "ann", "password": "filled pässword"}]

        browser.visit(site.url)
        browser.find(UNLOCKED, inside=ADDED)
        browser.type("[name=username]", "bob")
        browser.type("[name=password]", "typed password")
        browser.click("button")
        wait_until(lambda: browser.run("return document.title") == "Welcome")
        browser.click("#kpxc-banner-btn-new", inside=ADDED)
        wait_until(lambda: device.paths() == ["Browser/127.0.0.1", "Site"])

        device("lock")
        browser.visit(site.url)
        browser.find(LOCKED, inside=ADDED)
        assert desktop.shown == []
        browser.click(LOCKED, inside=ADDED)
        assert "Firefox" in str(desktop.wait())
        desktop.will_type(PASSWORD)
        browser.find(UNLOCKED, inside=ADDED)
        assert len(desktop.shown) == 1
    assert device("get", "Browser/127.0.0.1").text == "typed password"
    assert device("get", "Browser/127.0.0.1", "username").text == "bob"
