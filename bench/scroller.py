"""Scrolls the app's photos in Chromium, and prints the bytes gained or the seconds of a frame."""

import importlib
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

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


def held(page: Any) -> int:
    """The bytes that the browser's renderers have to themselves, once garbage is collected."""
    page.context.new_cdp_session(page).send("HeapProfiler.collectGarbage")
    found = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    ids = [each["id"] for each in found["processInfo"] if each["type"] == "renderer"]
    status = "".join(Path(f"/proc/{each}/status").read_text() for each in ids)
    return 1024 * sum(map(int, re.findall(r"RssAnon:\s+(\d+)", status)))


def scroll(address: str, task: str) -> float:
    sys.path.append(str(Path(__file__).resolve().parents[1] / ".build/tools/pypi"))
    with importlib.import_module("playwright.sync_api").sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address, wait_until="commit")
        page.get_by_role("link", name="Photos", exact=True).click()
        page.wait_for_selector(".tile img")
        if task == "frames":
            return float(page.evaluate(FRAMES)) / 1000
        # The browser's caches fill at first.
        page.evaluate(BROWSE, 0.2)
        before = held(page)
        page.evaluate(BROWSE, 1)
        return max(0, held(page) - before)


if __name__ == "__main__":
    with subprocess.Popen(["coffer", "app", "--no-open"], stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout
            print(scroll(app.stdout.readline().strip(), sys.argv[1]))
        finally:
            app.terminate()
