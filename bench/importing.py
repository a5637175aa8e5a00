"""Importing logins: beside KeePassXC, and beside a tenth as many."""

from collections.abc import Iterator
from dataclasses import replace

from bench import logins
from bench.measure import Entrant, Faster, Row
from bench.workshop import Workshop

SOURCES = {"KDBX": "kdbx", "CSV": "csv"}


def to_kdbx(count: int, target: str) -> str:
    return f"cat password password | keepassxc-cli import -p {count}.xml {target}"


def prepare(shop: Workshop, count: int) -> logins.Login:
    """Writes the logins as `COUNT.xml`, `COUNT.csv` and `COUNT.kdbx`, and returns the last."""
    last = logins.write(shop, count)[-1]
    shop.run(f"mv logins.xml {count}.xml; mv logins.csv {count}.csv")
    shop.run(to_kdbx(count, f"{count}.kdbx"))
    return last


def coffer(count: int, extension: str, last: logins.Login) -> Entrant:
    return Entrant(
        "coffer",
        reset="rm -rf store; cp -a store.new store",
        timed=f"coffer import {count}.{extension} --file-password-file password",
        check=f'[[ $(coffer get {last.path}) == "{last.password}" ]]\n'
        f'[[ $(coffer ls -r --json | grep -o \'"type": "login"\' | wc -l) == {count} ]]',
    )


def rows(shop: Workshop) -> Iterator[Row]:
    few = shop.scaled(10_000)
    many = 10 * few
    last = {count: prepare(shop, count) for count in (few, many)}
    shop.run("coffer init; mv store store.new")
    keepassxc = Entrant(
        "keepassxc-cli",
        reset="rm -f new.kdbx",
        timed=to_kdbx(few, "new.kdbx"),
        check=f"keepassxc-cli show -sa password new.kdbx {last[few].path} < password"
        f" | grep -x {last[few].password}",
    )
    for name, extension in SOURCES.items():
        small = coffer(few, extension, last[few])
        yield Row(
            f"`import` {few:,} logins from {name}", Faster("keepassxc-cli", 1), small, [keepassxc]
        )
        tenth = replace(small, name=f"{few:,} logins")
        yield Row(
            f"`import` {many:,} logins from {name}",
            Faster(tenth.name, 1 / 12),
            coffer(many, extension, last[many]),
            [tenth],
        )
