"""Scrolls the app's photos in Chromium, and prints the bytes gained or the seconds of a frame."""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

OPEN = """async () => {
    const link = document.querySelector("a[href='#photos']:not([aria-current])");
    link?.click();
    return Boolean(document.querySelector(".tile img"));
}"""

# A screenful at a time, each once all of its thumbnails have come, up to a share of the whole.
BROWSE = """async (share) => {
    const timeline = document.querySelector(".timeline");
    const frame = () => new Promise(requestAnimationFrame);
    const isFull = (tile) => tile.querySelector("img")?.naturalWidth;
    const end = Math.floor(share * (timeline.scrollHeight - timeline.clientHeight));
    while (timeline.scrollTop < end) {
        timeline.scrollTop += timeline.clientHeight;
        do await frame();
        while (![...timeline.querySelectorAll(".tile")].every(isFull));
    }
}"""

# The milliseconds of a frame, at the pace of a wheel that is spun.
FRAMES = """async () => {
    const [timeline, count] = [document.querySelector(".timeline"), 200];
    timeline.scrollTop = timeline.scrollHeight / 4;
    const start = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < count; frame++) {
        timeline.scrollTop += 50;
        await new Promise(requestAnimationFrame);
    }
    return (performance.now() - start) / count;
}"""


class Browser:
    """Chromium, by its own protocol. Under Playwright the page's process keeps every response."""

    def __init__(self, profile: str) -> None:
        flags = f"--headless --no-sandbox --window-size=1280,860 --user-data-dir={profile}"
        self.process = subprocess.Popen(
            f"exec chromium {flags} --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1",
            shell=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def ask(self, method: str, page: str = "", **values: object) -> Any:
        orders, answers = self.process.stdin, self.process.stdout
        assert orders
        assert answers
        order = {"id": 1, "method": method, "params": values} | (
            {"sessionId": page} if page else {}
        )
        orders.write(json.dumps(order).encode() + b"\0")
        orders.flush()
        while True:
            answer = json.loads(b"".join(iter(lambda: answers.read(1) or b"\0", b"\0")))
            if "id" in answer:
                return answer.get("result")

    def open(self, address: str) -> str:
        target = self.ask("Target.createTarget", url=address)["targetId"]
        return str(self.ask("Target.attachToTarget", targetId=target, flatten=True)["sessionId"])

    def run(self, page: str, function: str, *values: float) -> Any:
        """It gives None if the page is loaded anew meanwhile."""
        call = f"({function})(...{list(values)})"
        done = self.ask("Runtime.evaluate", page, expression=call, awaitPromise=True)
        if done and "exceptionDetails" in done:
            sys.exit(f"The page failed: {done}")
        return done and done["result"].get("value")

    def held(self, page: str) -> int:
        """The bytes that its renderers have to themselves, once garbage is collected."""
        self.ask("HeapProfiler.collectGarbage", page)
        found = self.ask("SystemInfo.getProcessInfo")["processInfo"]
        ids = [each["id"] for each in found if each["type"] == "renderer"]
        status = "".join(Path(f"/proc/{each}/status").read_text() for each in ids)
        return 1024 * sum(map(int, re.findall(r"RssAnon:\s+(\d+)", status)))


def scroll(browser: Browser, address: str, task: str) -> float:
    page, deadline = browser.open(address), time.monotonic() + 120
    while not browser.run(page, OPEN):
        if time.monotonic() > deadline:
            sys.exit("The app showed no photo.")
        time.sleep(0.1)
    if task == "frames":
        return float(browser.run(page, FRAMES)) / 1000
    # The browser's caches fill at first.
    browser.run(page, BROWSE, 0.2)
    before = browser.held(page)
    browser.run(page, BROWSE, 1)
    return max(0, browser.held(page) - before)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(["coffer", "app", "--no-open"], stdout=subprocess.PIPE, text=True) as app,
    ):
        chromium = Browser(profile)
        try:
            assert app.stdout
            print(scroll(chromium, app.stdout.readline().strip(), sys.argv[1]))
        finally:
            app.terminate()
            chromium.process.terminate()
            chromium.process.wait()
