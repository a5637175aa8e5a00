"""Storing photos with their thumbnails, beside making the thumbnails alone."""

from collections.abc import Iterator

from bench.measure import Entrant, Faster, Row
from bench.workshop import Workshop

# Smooth shapes under a sensor's grain: 12 megapixels in about 3 MB, as phones write them.
SHOOT = """
for band in 1 2 3; do vips perlin $band.v 4032 3024 --uchar --cell-size $((band * 90)); done
vips bandjoin '1.v 2.v 3.v' shapes.v
vips gaussnoise grain.v 4032 3024 --mean 0 --sigma 5
vips add shapes.v grain.v scene.v
vips copy scene.v colour.v --interpretation srgb
vips jpegsave colour.v photo.jpg --Q 92 --subsample-mode on
rm ./*.v
"""


def rows(shop: Workshop) -> Iterator[Row]:
    count = shop.scaled(500)
    shop.run(SHOOT)
    # Copies will do, since neither program gains anything from files being alike.
    shop.run(f"mkdir data; for n in $(seq {count}); do cp photo.jpg data/$n.jpg; done")
    yield Row(
        f"`put` {count} camera JPEGs, with thumbnails",
        Faster("vipsthumbnail", 1.5),
        Entrant(
            "coffer",
            setup="coffer init; mv store store.new",
            reset="rm -rf store; cp -a store.new store",
            timed="coffer put data",
            check=f"(( $(coffer ls data --json | grep -oE 'width.: ?4032' | wc -l) == {count} ))",
        ),
        [
            Entrant(
                "vipsthumbnail",
                reset="rm -rf small; mkdir small",
                timed='vipsthumbnail data/* --size 480 -o "$PWD/small/%s.jpg"',
                check=f"(( $(ls small | wc -l) == {count} ))",
            )
        ],
    )
