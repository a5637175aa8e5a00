"""Whether the app's page grows or stutters while it is scrolled through a large library."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from bench.app import make_photos
from bench.measure import Entrant, Row, Same, Smaller
from bench.workshop import MIB, Workshop

SCROLLER = shlex.join([sys.executable, str(Path(__file__).with_name("scroller.py"))])


def scrolling(name: str, count: int, task: str) -> Entrant:
    store = f"store{count}"
    return Entrant(
        name,
        setup=f"export COFFER_STORE={store}; [[ -d {store} ]] || "
        f"{{ coffer init; coffer put photos{count}; }}",
        timed=f"COFFER_STORE={store} {SCROLLER} {task} > seconds",
        check="[[ -s seconds ]]",
        teardown=f"coffer lock --store {store}",
        times_itself=True,
    )


def rows(shop: Workshop) -> Iterator[Row]:
    few, many = 500, max(1000, shop.scaled(50_000))
    make_photos(shop, few, many)
    yield Row(
        f"what the page's process gains in the last four fifths of scrolling past {many:,} photos",
        Smaller(32 * MIB, noted_in="seconds"),
        scrolling("coffer", many, "memory"),
    )
    yield Row(
        f"a frame of scrolling among {few} photos, and among {many:,}",
        Same(0.5),
        scrolling("coffer", few, "frames"),
        [scrolling(f"{many:,} photos", many, "frames")],
    )
