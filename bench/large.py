"""A vault of ten times the usual size, beside one of 10,000 logins."""

import os
from collections.abc import Iterator
from dataclasses import replace

from bench import agent, logins, peers
from bench.measure import Entrant, Faster, Row, Same, Smaller
from bench.report import size
from bench.workshop import GIB, MIB, Workshop

FILE_SIZE = 30_000
AGENT_PEAK = """
coffer find site1 && coffer ls files/000 && coffer verify
pid=$(coffer status --json | sed -n 's/.*"pid": *\\([0-9]*\\).*/\\1/p')
echo $(($(awk '/^VmHWM/ { print $2 }' /proc/$pid/status) * 1024)) > peak
"""


def fill(shop: Workshop, store: str, count: int) -> logins.Login:
    wanted = logins.write(shop, count)[count // 2]
    shop.run(f"export COFFER_STORE={store}; coffer init; cat password logins.tsv | bench-fill")
    return wanted


def add_files(shop: Workshop, count: int, total: int) -> None:
    """The files are holes, which take no room until they are stored."""
    sizes = {f"files/{n // 100:03}/{n:05}.bin": FILE_SIZE for n in range(count)}
    for name, length in (sizes | {"files/rest": total - count * FILE_SIZE}).items():
        (path := shop.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.truncate(path, length)
    shop.run("coffer put files --store large; rm -r files")


def rows(shop: Workshop) -> Iterator[Row]:
    few, many, total = shop.scaled(10_000), shop.scaled(100_000), shop.scaled(20 * GIB)
    wanted = {"large": fill(shop, "large", many), "usual": fill(shop, "usual", few)}
    add_files(shop, many, total)
    large = f"{many:,} logins and as many files, {size(total)}"

    def opened(name: str, store: str, timed: str, check: str) -> Entrant:
        def with_agent(command: str) -> str:
            return f"export COFFER_STORE={store}; unset COFFER_PASSWORD_FILE; " + command.format(
                path=wanted[store].path, password=wanted[store].password
            )

        return Entrant(
            name,
            setup=f"coffer unlock --for 1h --store {store}",
            timed=with_agent(timed),
            check=with_agent(check),
            teardown=f"coffer lock --store {store}",
        )

    get = ("coffer get {path} > answer", "[[ $(cat answer) == {password} ]]; rm answer")
    add = (f"coffer <<< hunter2 add {agent.NEW}", '[[ $(coffer get "$(cat answer)") == hunter2 ]]')
    for title, (timed, check) in {"`get`": get, "`add`": add}.items():
        timed = f"for n in $(seq {agent.REPEATS}); do {timed}; done"
        yield Row(
            f"{title} with {few:,} logins, and with {large}",
            Same(0.5),
            opened("coffer", "usual", timed, check),
            [opened("the large vault", "large", timed, check)],
            repeats=agent.REPEATS,
        )

    ours = opened("coffer", "large", *get)
    unlocking = replace(ours, setup="", reset=ours.teardown, timed=f"{ours.setup}; {ours.timed}")
    yield Row(
        f"`unlock` and `get` with {large}; the peer has {few:,} logins",
        Faster("keepassxc-cli", 1),
        unlocking,
        [peers.keepassxc(wanted["usual"])],
    )
    used = "export COFFER_STORE=large; unset COFFER_PASSWORD_FILE" + AGENT_PEAK
    yield Row(
        f"peak memory of the agent after `find` and `verify`, {large}",
        Smaller(300 * MIB, noted_in="peak"),
        replace(ours, timed=used, check=""),
    )
