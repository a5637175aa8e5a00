"""Archives and sync, beside restic backing the same file up to the same disk."""

from collections.abc import Iterator
from dataclasses import replace

from bench import logins
from bench.measure import Entrant, Faster, Row, Smaller
from bench.peers import RESTIC
from bench.report import size
from bench.workshop import GIB, MIB, Workshop

ARCHIVE = "archive --file-password-file password"
MOVED = 'python3 -c \'import json; r, = json.load(open(0)); print(r["sent"] + r["received"])\''


def whole(shop: Workshop) -> Iterator[Row]:
    shop.make_file("data", length := shop.scaled(2 * GIB))
    shop.run("coffer init > words; coffer put data")
    same = "coffer cat data --store other | cmp - data; rm -r other"
    backup = Entrant(
        "coffer",
        reset="rm -f archive",
        timed="coffer backup archive",
        check=f"coffer restore archive --words-file words --store other; {same}",
        teardown="rm -f archive",
    )
    portable = replace(
        backup,
        timed=f"coffer backup {ARCHIVE}",
        check=f"coffer restore {ARCHIVE} --store other; {same}",
    )
    first_sync = Entrant(
        "coffer",
        reset="rm -rf remote; coffer remote add remote",
        timed="coffer sync",
        check=f"coffer join remote --words-file words --store other; {same}",
    )
    peer = replace(RESTIC, teardown="rm -rf restic restic.new")
    for title, ours, times in (
        ("`backup`", backup, 2.5),
        ("`backup` with its own password", portable, 2.5),
        ("first `sync`", first_sync, 2),
    ):
        yield Row(f"{title}, {size(length)}", Faster("restic", times), ours, [peer])
        yield Row(f"peak memory, {title}", Smaller(400 * MIB), replace(ours, check=""))


def changes(shop: Workshop) -> Iterator[Row]:
    wanted = logins.write(shop, count := shop.scaled(100_000))[count // 2]
    shop.run("coffer init; cat password logins.tsv | bench-fill")
    shop.run("coffer remote add remote; coffer sync")
    sync = Entrant(
        "coffer",
        timed=f"coffer sync --json | {MOVED} > moved",
        check="coffer remote list | grep 'all sent'",
    )
    yield Row(
        f"bytes that one edit moves, {count:,} logins",
        Smaller(3 * MIB, noted_in="moved"),
        replace(sync, setup=f"echo new | coffer edit {wanted.path}"),
    )
    yield Row("bytes that a `sync` with nothing to do moves", Smaller(0, noted_in="moved"), sync)
