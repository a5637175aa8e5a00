"""Opens the vault's one film in Chromium, and prints the seconds until it starts or has sought."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

# The seek comes with the first frame, when not even a short film has been converted to its middle.
WATCH = """async (task) => {
    const next = (name) => new Promise((done) => addEventListener(name, done, true));
    let start = performance.now();
    document.querySelector(".tile").click();
    const film = (await next("loadeddata")).target;
    if (!film.src.startsWith("blob:")) throw new Error("It is not being converted");
    if (task === "seek") {
        start = performance.now();
        film.currentTime = Math.round(film.duration / 2);
        await next("seeked");
    }
    return performance.now() - start;
}"""


def watch(address: str, task: str) -> float:
    sys.path.append(str(Path(__file__).resolve().parents[1] / ".build/tools/pypi"))
    with importlib.import_module("playwright.sync_api").sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_init_script("if (!location.search) location.hash = 'photos'")
        page.goto(address, wait_until="commit")
        page.wait_for_selector(".tile img")
        return float(page.evaluate(WATCH, task)) / 1000


if __name__ == "__main__":
    with subprocess.Popen(["coffer", "app", "--no-open"], stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout
            print(watch(app.stdout.readline().strip(), sys.argv[1]))
        finally:
            app.terminate()
