"""Whether a film that has to be converted starts and seeks as soon when it is long."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Entrant, Faster, Row
from bench.workshop import Workshop

WATCHER = shlex.join([sys.executable, str(Path(__file__).with_name("watcher.py"))])
SHORT = 10


def rows(shop: Workshop) -> Iterator[Row]:
    long = max(4, shop.scaled(600) // SHORT) * SHORT
    # As a phone records it, with a key frame in every second. Chromium cannot decode it.
    source = f"-f lavfi -i testsrc2=size=1280x720:rate=30 -f lavfi -i sine -t {SHORT}"
    codec = "-c:v libx265 -preset ultrafast -g 30 -tag:v hvc1 -pix_fmt yuv420p"
    shop.run(f"ffmpeg {source} {codec} {SHORT}.mov")
    shop.run(f"ffmpeg -stream_loop {long // SHORT - 1} -i {SHORT}.mov -c copy {long}.mov")
    for task, title in (("start", "the first frame"), ("seek", "a seek to the middle")):
        ours, peer = (
            Entrant(
                name,
                setup=f"export COFFER_STORE={task}{seconds}; coffer init; coffer put {seconds}.mov",
                timed=f"COFFER_STORE={task}{seconds} {WATCHER} {task} > seconds",
                check="[[ -s seconds ]]",
                teardown=f"coffer lock --store {task}{seconds}",
                times_itself=True,
            )
            for name, seconds in (("coffer", long), (f"{SHORT} s", SHORT))
        )
        title = f"{title} of an HEVC film of {long} s, and of {SHORT} s"
        yield Row(title, Faster(peer.name, 1 / 1.5), ours, [peer])
