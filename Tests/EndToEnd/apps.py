"""A running `coffer app`, reached with plain requests or in a browser."""

import http.client
import json
import re
import shutil
import socket
from contextlib import closing
from dataclasses import dataclass
from email.message import Message
from urllib.parse import urlencode, urlsplit

from harness import PASSWORD, finish, wait_until
from terminal import PATIENCE

CHROMIUM = {
    "executable_path": shutil.which("chromium") or "chromium",
    "args": ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"],
}
# Debian's own build, which Playwright drives through WebDriver BiDi.
FIREFOX = {
    "channel": "moz-firefox",
    "executable_path": shutil.which("firefox-esr") or "firefox-esr",
    "firefox_user_prefs": {
        "network.dns.disabled": True,
        "ui.prefersReducedMotion": 1,
        "dom.events.testing.asyncClipboard": True,
        "media.navigator.streams.fake": True,
        "media.navigator.permission.disabled": True,
        "media.autoplay.default": 0,
        # A PDF would else open in a tab of its own, and hide the app's.
        "pdfjs.disabled": True,
    },
}
CONTEXT = {"locale": "en-GB", "timezone_id": "UTC", "reduced_motion": "reduce"}
# Firefox takes these only as preferences.
NOT_IN_FIREFOX = {"reduced_motion", "permissions"}
# The hash of a style that Playwright adds for a screenshot in Firefox, which the policy refuses.
SCREENSHOT_STYLE = "sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA="


@dataclass
class Reply:
    status: int
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def kind(self):
        return self.json["kind"]


class App:
    def __init__(self, device, *options):
        self.device = device
        self.process = device.start("app", "--no-open", *options)
        self.address = self.process.stdout.readline().decode().strip()
        assert self.address, finish(self.process, code=None).err
        self.port = urlsplit(self.address).port
        self.origin = f"http://127.0.0.1:{self.port}"
        self.credentials = {}
        self.visit = ""

    def end(self):
        if self.process.returncode is None:
            self.process.terminate()
            finish(self.process)

    def enter(self):
        """Spends the address, as a browser would."""
        reply = self.request("GET", self.address.removeprefix(self.origin))
        self.credentials = {
            "Cookie": reply.headers["Set-Cookie"].split(";")[0],
            "Coffer-Key": re.search('content="(.+?)"', reply.body.decode())[1],
        }
        self.visit = self.call("state").get("visit", "")
        return self

    def request(self, method, path, body=None, headers=None):
        """A header that is None is left out."""
        headers = {k: v for k, v in (self.credentials | (headers or {})).items() if v is not None}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def path(self, start, **values):
        return f"{start}?{urlencode({'visit': self.visit} | values, doseq=True)}"

    def call(self, name, status=200, **values):
        reply = self.request("POST", self.path(f"/api/{name}"), urlencode(values, doseq=True))
        assert reply.status == status, reply.body
        return reply.json

    def get(self, name, headers=None, **values):
        return self.request("GET", self.path(f"/get/{name}", **values), headers=headers)

    def upload_head(self, title, size):
        """The address of an upload of one file, and what its body has before the file."""
        listed = urlencode({"path": title, "date": 0, "size": size}).encode()
        return self.path("/put/files", list=len(listed)), listed

    def upload(self, title, content, headers=None):
        path, listed = self.upload_head(title, len(content))
        return self.request("POST", path, listed + content, headers)

    def begin_upload(self, title, size):
        """Returns the socket for the file's bytes."""
        path, listed = self.upload_head(title, size)
        connection = self.begin(path, len(listed) + size)
        connection.sendall(listed)
        return connection

    def begin(self, path, size):
        """Sends the head of a request, and returns the socket for its body."""
        headers = self.credentials | {"Host": f"127.0.0.1:{self.port}", "Content-Length": size}
        lines = [f"POST {path} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items()), "", ""]
        connection = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        connection.sendall("\r\n".join(lines).encode())
        return connection


class Tab:
    """A page, which has to end with no error of a script and no breach of its policy."""

    def __init__(self, context, app):
        self.app = app
        self.page = context.new_page()
        self.page.set_default_timeout(30_000)
        self.faults = []
        self.page.on("pageerror", self._note)
        self.page.on("console", self._hear)
        self.page.on("request", self._see)
        self.page.goto(app.address, wait_until="commit")
        self.page.get_by_role("heading", level=1).wait_for()

    def _note(self, error):
        if SCREENSHOT_STYLE not in error.stack:
            self.faults.append(error.stack)

    def _hear(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def _see(self, request):
        if not request.url.startswith((self.app.origin, "data:")):
            self.faults.append(f"It asked for {request.url}")

    @property
    def top(self):
        """The foremost dialog, or else the page."""
        return self.page.locator("body, dialog[open]").last

    def button(self, name):
        return self.top.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            entry = self.top.get_by_role("menuitem", name=name, exact=True)
            self.button(name).or_(entry).click()

    def field(self, label):
        return self.top.get_by_label(label, exact=True)

    def submit(self, action, fields=None):
        """Fills in a dialog, and waits until it has done its work."""
        self.button(action).wait_for()
        dialog = self.top.element_handle()
        for label, text in (fields or {}).items():
            self.field(label).fill(text)
        self.press(action)
        dialog.wait_for_element_state("hidden")

    def go(self, screen):
        screens = self.page.get_by_role("navigation", name="Screens")
        screens.get_by_role("link", name=screen, exact=True).click()
        self.page.get_by_role("heading", name=screen, exact=True, level=1).wait_for()

    def row(self, title):
        return self.page.locator("main .row").filter(has=self.page.get_by_text(title, exact=True))

    def text(self, text):
        return self.page.get_by_text(text)

    def unlock(self, password=PASSWORD):
        self.page.get_by_role("heading", name="Coffer is locked").wait_for()
        self.field("Password").fill(password)
        self.press("Unlock")
        self.page.get_by_role("navigation", name="Screens").wait_for()

    def check_access(self):
        """What is shown passes axe, and fits a narrow window."""
        from axe_playwright_python.sync_playwright import Axe

        wait_until(lambda: self.page.locator("[aria-busy]").count() == 0)
        results = Axe().run(self.page)
        assert results.violations_count == 0, results.generate_report()
        size = self.page.viewport_size
        self.page.set_viewport_size({"width": 340, "height": 700})
        overflowing = """[...document.querySelectorAll("html, .page, .scroll, dialog, .content")]
            .filter((each) => each.scrollWidth > each.clientWidth + 1).map(String)"""
        assert self.page.evaluate(overflowing) == []
        self.page.set_viewport_size(size)

    def hold(self, call):
        """Keeps back the replies to a call. The result lets them through, the last one first."""
        held = self.page.evaluate_handle(
            """(path) => {
                const held = { waiting: [], isOver: false };
                const plain = window.fetch;
                window.fetch = async (address, options) => {
                    const response = await plain(address, options);
                    if (address === path && !held.isOver) {
                        await new Promise((go) => held.waiting.push(go));
                    }
                    return response;
                };
                return held;
            }""",
            f"/api/{call}",
        )

        def release(count=1):
            wait_until(lambda: held.evaluate("(held) => held.waiting.length") >= count)
            held.evaluate(
                """async (held) => {
                    held.isOver = true;
                    while (held.waiting.length > 0) {
                        held.waiting.pop()();
                        await new Promise((done) => setTimeout(done, 100));
                    }
                }"""
            )

        return release

    @property
    def clipboard(self):
        """The browser's, which the app uses where there is no display. Firefox refuses a read that
        a write overtakes."""
        return self.page.evaluate("navigator.clipboard.readText().catch(() => null)")

    def set_hidden(self, is_hidden):
        """Playwright keeps every tab visible, so the page is told what a browser would tell it."""
        self.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            is_hidden,
        )
