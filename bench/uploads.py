"""Uploading through the app in Chromium, beside `put` of the same files.

Run as a program it is the person: it picks the files of a folder, and waits until they are added.
"""

import importlib
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Entrant, Faster, Row
from bench.photos import SHOOT
from bench.report import size
from bench.workshop import GIB, Workshop

ROOT = Path(__file__).resolve().parent.parent
PERSON = f"PYTHONPATH='{ROOT}' '{sys.executable}' -m bench.uploads"
FRESH = "coffer lock; rm -rf store; cp -a store.new store; coffer unlock --for 1h"


def beside_put(title: str, check: str) -> Row:
    def entrant(name: str, timed: str, times_itself: bool) -> Entrant:
        timed = f"unset COFFER_PASSWORD_FILE; {timed}"
        return Entrant(
            name, timed, check, reset=FRESH, teardown="coffer lock", times_itself=times_itself
        )

    ours = entrant("coffer", f"{PERSON} data > seconds", times_itself=True)
    return Row(title, Faster("put", 0.8), ours, [entrant("put", "coffer put data/*", False)])


def rows(shop: Workshop) -> Iterator[Row]:
    shop.run(f"coffer init; cp -a store store.new; mkdir data; {SHOOT}")
    count = shop.scaled(500)
    shop.run(f"for n in $(seq {count}); do cp photo.jpg data/$n.jpg; done")
    check = f"(( $(coffer ls --json | grep -oE 'width.: ?4032' | wc -l) == {count} ))"
    yield beside_put(f"the app takes {count} camera JPEGs, until all have thumbnails", check)

    shop.run("rm data/*")
    shop.make_file("data/film", length := shop.scaled(4 * GIB))
    yield beside_put(f"the app takes a file of {size(length)}", "coffer cat film | cmp - data/film")


def upload(address: str, files: list[Path]) -> float:
    sys.path.append(str(ROOT / ".build/tools/pypi"))
    with importlib.import_module("playwright.sync_api").sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address, wait_until="commit")
        page.get_by_role("link", name="Folders", exact=True).click()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose files").click()
        start = time.perf_counter()
        chooser.value.set_files(files)
        # Playwright's own waiting looks only every half second.
        page.evaluate(
            """() => new Promise(function look(resolve) {
                if (/Added|could not/.test(document.querySelector(".toasts").textContent +
                    document.querySelector(".tray").textContent)) resolve();
                else setTimeout(look, 20, resolve);
            })"""
        )
        return time.perf_counter() - start


if __name__ == "__main__":
    with subprocess.Popen(["coffer", "app", "--no-open"], stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout
            print(upload(app.stdout.readline().strip(), sorted(Path(sys.argv[1]).iterdir())))
        finally:
            app.terminate()
