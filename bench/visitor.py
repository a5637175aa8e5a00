"""Starts the app, does one task in Chromium, and prints how many seconds the task took."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

# From the start of the page's loading until every tile in sight has its picture.
FIRST_SCREEN = """([count]) => new Promise(function look(resolve) {
    const tiles = [...document.querySelectorAll(".tile")];
    const isFull = (tile) => tile.ariaSetSize === count && tile.querySelector("img").naturalWidth;
    if (tiles.length > 20 && tiles.every(isFull)) resolve(performance.now());
    else setTimeout(look, 4, resolve);
})"""

# What a player asks for when it seeks: a mebibyte from somewhere else.
SEEKS = """async ([id, count]) => {
    const { address, call } = await import("/core/server.js");
    const [{ size }, part] = [await call("item", { id }), 1 << 20];
    const start = performance.now();
    for (let seek = 0; seek < count; seek++) {
        const from = Math.floor(((seek * 0.618) % 1) * (size - part));
        const headers = { Range: `bytes=${from}-${from + part - 1}` };
        const response = await fetch(address("preview", { id }), { headers });
        if ((await response.arrayBuffer()).byteLength !== part) throw new Error("A wrong part");
    }
    return performance.now() - start;
}"""


def visit(address: str, task: str, arguments: list[str]) -> float:
    sys.path.append(str(Path(__file__).resolve().parents[1] / ".build/tools/pypi"))
    with importlib.import_module("playwright.sync_api").sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        # The screen of the generator asks nothing of the vault, and warms the browser up.
        page.add_init_script(
            "if (!sessionStorage.warm && !location.search) location.hash = 'generator'"
        )
        page.goto(address, wait_until="commit")
        page.wait_for_selector(".generated span")
        if task == "gallery":
            page.evaluate("sessionStorage.warm = true")
            # To change only the hash would not load the page anew.
            page.goto("about:blank")
            page.goto(address.split("?")[0] + "#photos", wait_until="commit")
        return float(page.evaluate(FIRST_SCREEN if task == "gallery" else SEEKS, arguments)) / 1000


if __name__ == "__main__":
    with subprocess.Popen(["coffer", "app", "--no-open"], stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout
            print(visit(app.stdout.readline().strip(), sys.argv[1], sys.argv[2:]))
        finally:
            app.terminate()
