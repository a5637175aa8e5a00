"""Whether finding a page's logins takes longer in a larger vault.

Run as a program, it is the browser: it pairs, or asks for the logins of one page many times.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from bench import logins
from bench.extension import Extension, text
from bench.measure import Entrant, Row, Same
from bench.workshop import Workshop

REPEATS = 2000
BROWSER = f"PYTHONPATH='{Path(__file__).parent.parent}' '{sys.executable}' -m bench.browser"


def entrant(shop: Workshop, name: str, count: int) -> Entrant:
    wanted = logins.write(shop, count)[count // 2]
    store = f"export COFFER_STORE=store{count};"
    shop.run(f"{store} coffer init; cat password logins.tsv | bench-fill")
    return Entrant(
        name,
        setup=f"""{store} coffer unlock --for 1h
            {BROWSER} > pairing{count} & coffer browser approve --yes; wait $!""",
        timed=f"{store} {BROWSER} $(cat pairing{count}) {wanted.url} > answer",
        check=f'[[ $(cat answer) == "{wanted.password}" ]]; rm answer',
        teardown=f"{store} coffer lock",
    )


def rows(shop: Workshop) -> Iterator[Row]:
    many, few = max(2, shop.scaled(100_000)), shop.scaled(1000)
    yield Row(
        f"A page's logins through the browser's host, among {many:,}",
        Same(0.2),
        entrant(shop, "coffer", many),
        [entrant(shop, f"among {few:,}", few)],
        repeats=REPEATS,
    )


def main(arguments: list[str]) -> None:
    with subprocess.Popen("coffer-browser", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        assert host.stdin is not None
        assert host.stdout is not None
        extension, key = Extension(host.stdin, host.stdout), text(bytes(32))
        extension.exchange_keys()
        if not arguments:
            print(extension.ask("associate", key=extension.key, idKey=key)["id"])
            return
        pairing, url = arguments
        for _ in range(REPEATS):
            reply = extension.ask("get-logins", url=url, keys=[{"id": pairing, "key": key}])
        print(*(entry["password"] for entry in reply["entries"]))


if __name__ == "__main__":
    main(sys.argv[1:])
