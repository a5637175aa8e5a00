"""Whether the app slows down as the gallery or a film grows."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Entrant, Row, Same
from bench.report import size
from bench.workshop import GIB, MIB, Workshop

VISITOR = shlex.join([sys.executable, str(Path(__file__).with_name("visitor.py"))])
SEEKS = 200


def visiting(name: str, store: str, source: str, task: str) -> Entrant:
    """Each run starts a new agent, so nothing is cached in it."""
    return Entrant(
        name,
        setup=f"export COFFER_STORE={store}; coffer init; coffer put {source}",
        timed=f"COFFER_STORE={store} {VISITOR} {task} > seconds",
        check="[[ -s seconds ]]",
        teardown=f"coffer lock --store {store}",
        times_itself=True,
    )


def make_photos(shop: Workshop, *counts: int) -> None:
    """For each count a folder of so many small pictures, two hours apart."""
    shop.run("ffmpeg -f lavfi -i testsrc2=size=320x240 -frames:v 1 one.jpg")
    for count in counts:
        (folder := shop.folder / f"photos{count}").mkdir()
        for number in range(count):
            path = shutil.copy(shop.folder / "one.jpg", folder / f"{number}.jpg")
            os.utime(path, (1_700_000_000 - number * 7200,) * 2)


def gallery(shop: Workshop) -> Iterator[Row]:
    few, many = 500, max(501, shop.scaled(50_000))
    make_photos(shop, few, many)
    entrants = [
        visiting(name, f"store{count}", f"photos{count}", f"gallery {count}")
        for name, count in (("coffer", few), (f"{many:,} photos", many))
    ]
    title = f"the app's first screen with {few} photos, and with {many:,}"
    yield Row(title, Same(0.5), entrants[0], entrants[1:])


def seek(shop: Workshop) -> Iterator[Row]:
    short, long = 40 * MIB, max(41 * MIB, shop.scaled(4 * GIB))
    shop.run("ffmpeg -f lavfi -i testsrc2=duration=1 -pix_fmt yuv420p start.mp4")
    entrants = []
    for name, length in (("coffer", short), (size(long), long)):
        # A box of length zero reaches to the end of the file.
        padding = rf"printf '\0\0\0\0free' >> {length}.mp4; truncate -s {length} {length}.mp4"
        shop.run(f"cp start.mp4 {length}.mp4; {padding}")
        task = f"seek {length}.mp4 {SEEKS}"
        entrants.append(visiting(name, f"store{length}", f"{length}.mp4", task))
    title = f"a seek in a film of {size(short)}, and of {size(long)}"
    yield Row(title, Same(0.1), entrants[0], entrants[1:], repeats=SEEKS)
