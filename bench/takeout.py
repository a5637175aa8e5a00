"""Importing a Takeout's archive, beside unpacking it and storing the pictures alone."""

import json
import zipfile
from collections.abc import Iterator

from bench.measure import Entrant, Faster, Row
from bench.photos import SHOOT
from bench.workshop import Workshop


def rows(shop: Workshop) -> Iterator[Row]:
    count = shop.scaled(500)
    shop.run(SHOOT)
    photo = (shop.folder / "photo.jpg").read_bytes()
    with zipfile.ZipFile(shop.folder / "takeout.zip", "w") as archive:
        archive.writestr("Takeout/Google Photos/Trip/metadata.json", '{"title": "Trip"}')
        for number in range(count):
            sidecar = {"title": f"{number}.jpg", "photoTakenTime": {"timestamp": str(number + 1)}}
            for folder in ["Photos from 1970"] + ["Trip"] * (number % 4 == 0):
                path = f"Takeout/Google Photos/{folder}/{number}.jpg"
                archive.writestr(path, photo)
                archive.writestr(f"{path}.supplemental-metadata.json", json.dumps(sidecar))
    listing = "coffer ls -r --json"
    yield Row(
        f"`import` a Takeout of {count} camera JPEGs, a quarter of them in an album",
        Faster("unzip, then put", 1),
        Entrant(
            "coffer",
            setup="coffer init; mv store store.new",
            reset="rm -rf store; cp -a store.new store",
            timed="coffer import takeout.zip",
            check=f"(( $({listing} | grep -oE 'takenFrom.: ?.sidecar' | wc -l) == {count} ))",
        ),
        [
            Entrant(
                "unzip, then put",
                reset="rm -rf store flat; cp -a store.new store",
                timed="python3 -m zipfile -e takeout.zip flat; coffer put flat/*/*/Photos*/*.jpg",
                check=f"(( $({listing} | grep -oE 'width.: ?4032' | wc -l) == {count} ))",
            )
        ],
    )
