"""Whether a search costs more among many pictures than among few."""

import random
import string
from collections.abc import Iterator
from datetime import datetime, timedelta

from bench.agent import REPEATS, repeated
from bench.growth import AGENT
from bench.measure import Entrant, Faster, Row
from bench.workshop import Workshop

# So many pictures fit each search, however many there are.
WANTED = 10
QUERIES = {
    "a name": "holiday",
    "a day": "4 May 2003",
    "a town and a camera": "lisbon canon",
    "a word in the picture": "tenancy4711",
}


def fill(shop: Workshop, store: str, count: int) -> None:
    """Pictures of ten years from all over Europe. One in ten has a hundred words in it."""
    chance = random.Random(1)
    words = [
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 10)))
        for _ in range(30_000)
    ]
    # A word is as rare as its rank says, as in any language.
    said = iter(
        chance.choices(words, [1 / n for n in range(1, len(words) + 1)], k=10 * count + 100)
    )
    lines = []
    for number in range(count):
        path = f"in/{number // 500}/IMG_{number:05}"
        taken = datetime(2015, 1, 1) + timedelta(seconds=chance.randrange(10 * 365 * 86_400))
        position = f"{chance.uniform(45, 53):.4f},{chance.uniform(0, 25):.4f}"
        camera = chance.choice(["Canon EOS 6D", "Apple iPhone 11", "Google Pixel 7"])
        text = " ".join(next(said) for _ in range(100)) if number % 10 == 0 else ""
        if number < WANTED:
            path, taken = f"in/0/holiday{number}", datetime(2003, 5, 4, 12)
            position, camera, text = "38.7139,-9.1394", "Canon EOS 6D", f"{text} tenancy4711"
        shop.make_file(path, 100)
        lines.append("\t".join((path, taken.isoformat(), camera, position, text)) + "\n")
    (shop.folder / "pictures.tsv").write_text("".join(lines))
    shop.run(f"""export COFFER_STORE={store}; coffer init; coffer put in; rm -r in
        cat password pictures.tsv | bench-fill pictures""")


def rows(shop: Workshop) -> Iterator[Row]:
    few, many = WANTED + shop.scaled(490), WANTED + shop.scaled(49_990)
    for count in (few, many):
        fill(shop, f"s{count}", count)

    def entrant(name: str, count: int, query: str) -> Entrant:
        store = f"export COFFER_STORE=s{count}; "
        return Entrant(
            name,
            # The first search after an unlock builds the index.
            setup=f"{store}coffer unlock --for 1h; {AGENT}coffer find {query}",
            timed=store + AGENT + repeated(f"coffer find {query} > answer"),
            check=f"[[ $(grep -c holiday answer) == {WANTED} ]]; rm answer",
            teardown=store + "coffer lock",
        )

    for what, query in QUERIES.items():
        peer = entrant(f"among {few:,}", few, query)
        yield Row(
            f"`find` of {what} among {many:,} pictures, agent open",
            Faster(peer.name, 1 / 2),
            entrant("coffer", many, query),
            [peer],
            REPEATS,
        )
