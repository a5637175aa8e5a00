"""What is measured. To add a row, write a function that yields it and name that in `ROWS`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bench import (
    agent,
    app,
    browser,
    catalog,
    films,
    growth,
    importing,
    large,
    logins,
    mirrors,
    phone,
    photos,
    remotes,
    room,
    scrolling,
    searching,
    sync,
    takeout,
    transfer,
    uploads,
    vaults,
)
from bench.measure import Entrant, Faster, Row, Smaller
from bench.peers import AGE, COPY, CRYPT, RCLONE, RESTIC, SYNC, keepassxc
from bench.report import size
from bench.workshop import GIB, MIB, Workshop

COFFER = Entrant(
    "coffer",
    setup="coffer init; mv store store.new",
    reset="rm -rf store; cp -a store.new store",
    timed="coffer put data",
    check="coffer cat data | cmp - data",
)


def reading(writer: Entrant) -> Entrant:
    """Times the command with which a writer's one file is checked, with the bytes discarded."""
    return Entrant(
        writer.name,
        setup="\n".join([writer.setup, writer.reset, writer.timed]),
        timed=writer.check.removesuffix(" | cmp - data"),
        check=writer.check,
    )


def uncached(reader: Entrant, path: str) -> Entrant:
    """Drops all that is under `path` from the page cache before each run."""
    drop = "dd if={} iflag=nocache count=0 status=none"
    return replace(reader, reset=f"sync; find {path} -type f | xargs -I{{}} {drop}")


def warmed(writer: Entrant) -> Entrant:
    """Reads `data` before each run. rclone drops what it has read from the page cache, and whoever
    came next would otherwise be the only one to wait for the disk."""
    return replace(writer, reset=f"{writer.reset}; find data -type f -exec cat {{}} +")


def unpacking(writer: Entrant, unpack: str) -> Entrant:
    """Checks a writer of many files with a command that puts them in `back/data`."""
    return replace(writer, check=f"mkdir back; {unpack}; diff -r data back/data; rm -r back")


def put(shop: Workshop) -> Iterator[Row]:
    shop.make_file("data", length := shop.scaled(GIB))
    ours = replace(
        COFFER,
        reset=f"coffer lock; {COFFER.reset}; coffer unlock --for 1h",
        timed=f"unset COFFER_PASSWORD_FILE; {COFFER.timed}",
        teardown="coffer lock",
    )
    yield Row(
        f"`put` {size(length)}, agent open",
        Faster("cp", 1 / 1.1),
        warmed(ours),
        [warmed(peer) for peer in (COPY, AGE, RESTIC, CRYPT)],
        extra_runs=4,
    )


def cat(shop: Workshop) -> Iterator[Row]:
    shop.make_file("data", length := shop.scaled(GIB))
    peers = [reading(peer) for peer in (AGE, RESTIC, CRYPT)]
    yield Row(f"`cat` {size(length)}", Faster("age", 2), reading(COFFER), peers)


def cat_from_disk(shop: Workshop) -> Iterator[Row]:
    shop.make_file("data", length := shop.scaled(GIB))
    plain = Entrant("cat", setup="cp data copy", timed="cat copy", check="cmp copy data")
    yield Row(
        f"`cat` {size(length)} from the disk",
        Faster("age", 1.3, otherwise=Faster("cat", 1 / 1.15)),
        uncached(reading(COFFER), "store"),
        [uncached(reading(AGE), "data.age"), uncached(plain, "copy")],
    )


def put_many(shop: Workshop) -> Iterator[Row]:
    count = shop.scaled(10_000)
    for number in range(count):
        shop.make_file(f"data/{number // 100:03}/{number:05}.jpg", 30_000)
    tar = replace(AGE, name="tar + age", timed="tar c data | age -e -i age.key -o data.age" + SYNC)
    peers = [
        COPY,
        unpacking(tar, "age -d -i age.key data.age | tar x -C back"),
        unpacking(RESTIC, "restic restore latest --target back"),
        unpacking(CRYPT, f"{RCLONE} copy crypt:data back/data"),
    ]
    yield Row(
        f"`put` {count:,} files of 30 KB",
        Faster(tar.name, 1),
        warmed(unpacking(COFFER, "coffer extract data -o back")),
        [warmed(peer) for peer in peers],
        extra_runs=4,
    )


def get(shop: Workshop) -> Iterator[Row]:
    count = shop.scaled(10_000)
    wanted = logins.write(shop, count)[count // 2]
    peer = keepassxc(wanted)
    ours = replace(
        peer,
        name="coffer",
        setup="coffer init; cat password logins.tsv | bench-fill",
        timed=f"coffer get {wanted.path} > answer",
    )
    yield Row(f"`get` from a locked vault of {count:,} logins", Faster(peer.name, 4), ours, [peer])


def memory(shop: Workshop) -> Iterator[Row]:
    shop.make_file("data", length := shop.scaled(5 * GIB))
    target = Smaller(128 * MIB)
    yield Row(f"peak memory, `put` {size(length)}", target, COFFER)
    yield Row(f"peak memory, `cat` {size(length)}", target, replace(reading(COFFER), setup=""))


ROWS: dict[str, Callable[[Workshop], Iterator[Row]]] = {
    "put": put,
    "cat": cat,
    "cat-cold": cat_from_disk,
    "put-many": put_many,
    "photos": photos.rows,
    "takeout": takeout.rows,
    "phone": phone.rows,
    "uploads": uploads.rows,
    "gallery": app.gallery,
    "scrolling": scrolling.rows,
    "seek": app.seek,
    "films": films.rows,
    "get": get,
    "get-large": catalog.locked_get,
    "first-search": catalog.first_search,
    "search-in-notes": catalog.search_in_notes,
    "search-pictures": searching.rows,
    "protect": catalog.protect,
    "long-note": growth.long_note,
    "versions": growth.many_versions,
    "small-files": growth.small_files,
    "sending": growth.sending,
    "purge": growth.purge,
    "agent": agent.rows,
    "import": importing.rows,
    "mirror": mirrors.rows,
    "import-memory": transfer.memory,
    "transfer-history": transfer.histories,
    "browser": browser.rows,
    "memory": memory,
    "backup": sync.whole,
    "sync": sync.changes,
    "requests": remotes.requests,
    "remote-space": remotes.space,
    "descriptors": remotes.descriptors,
    "vaults": vaults.unlock,
    "room": room.ordinary,
    "discreet": room.discreet,
    "settling": room.settling,
    "large": large.rows,
}
