"""Whether what an item has been through, or how files came, makes later work dearer."""

import json
from collections.abc import Iterator

from bench.agent import REPEATS, repeated
from bench.measure import Entrant, Faster, Row, Smaller
from bench.report import size
from bench.workshop import GIB, MIB, Workshop

AGENT = "unset COFFER_PASSWORD_FILE; "
HOTP = "otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQ&counter=0"
# Leaves in `bytes` how much a command has written.
WRITING = "command time -f %O -o sectors {}; echo $(($(cat sectors) * 512)) > bytes"
BLOCKS = "$(find {}/blocks -type f | wc -l)"


def with_agent(steps: str) -> str:
    return f"coffer unlock; ({AGENT}{steps}) || {{ coffer lock; false; }}; coffer lock"


def long_note(shop: Workshop) -> Iterator[Row]:
    count = shop.scaled(100)
    edit = "echo $n >> note; coffer edit N notes < note"
    shop.run("coffer init; head -c 750000 /dev/urandom | base64 -w0 > note")
    shop.run("coffer add N --type note < note; echo 1 >> note")
    shop.run(WRITING.format("coffer edit N notes < note"))
    first = int((shop.folder / "bytes").read_text())
    shop.run(with_agent(f"for n in $(seq 2 {count - 1}); do {edit}; done"))
    yield Row(
        f"bytes that edit {count:,} of a 1 MB note writes; the target is the first's",
        # The file system adds a few pages of its own, which differ from run to run.
        Smaller(first + MIB // 4, noted_in="bytes"),
        Entrant(
            "coffer",
            reset="echo last >> note",
            timed=WRITING.format("coffer edit N notes < note"),
            check="coffer get N | cmp - note",
        ),
    )
    yield Row(
        "bytes that a tag on it writes",
        Smaller(3 * MIB, noted_in="bytes"),
        Entrant(
            "coffer", WRITING.format("coffer edit N --tag x"), "[[ $(coffer get N tags) == x ]]"
        ),
    )


def write_history(shop: Workshop, name: str, count: int) -> None:
    """An export of the login `T`, with so many versions."""
    time = "2026-01-01T00:00:00Z"
    item = {"path": "T", "title": "T", "type": "login", "created": time, "modified": time}
    versions = [
        item | {"fields": {"password": f"token{number}"}, "revision": number + 1}
        for number in range(count)
    ]
    (shop.folder / name).write_text(json.dumps([versions[-1] | {"history": versions[:-1]}]))


def many_versions(shop: Workshop) -> Iterator[Row]:
    few, many = shop.scaled(300), shop.scaled(3000)
    for count in (few, many):
        write_history(shop, "history.json", count)
        shop.run(f"export COFFER_STORE=s{count}; coffer init; coffer import history.json")
        shop.run(f"coffer add H --type otp --store s{count} <<< '{HOTP}'")
        codes = f"for n in $(seq {count}); do coffer otp H; done"
        shop.run(f"export COFFER_STORE=s{count}; " + with_agent(codes))

    def row(title: str, times: float, timed: str, check: str, repeats: int = 1) -> Row:
        def entrant(name: str, count: int) -> Entrant:
            store = f"export COFFER_STORE=s{count}; "
            return Entrant(
                name,
                setup=store + "coffer unlock --for 1h",
                timed=store + AGENT + timed,
                check=store + AGENT + check.format(count=count),
                teardown=store + "coffer lock",
            )

        peer = f"after {few:,}"
        return Row(
            title, Faster(peer, times), entrant("coffer", many), [entrant(peer, few)], repeats
        )

    yield row(
        f"`history` of {many:,} versions",
        1 / 12,
        "coffer history T --reveal > answer",
        "[[ $(grep -c token answer) == {count} ]]",
    )
    yield row(
        f"an edit after {many:,}",
        1 / 1.2,
        repeated("coffer edit T <<< $$-$n"),
        f"[[ $(coffer get T) == *-{REPEATS} ]]",
        REPEATS,
    )
    yield row(
        f"an HOTP code after {many:,}",
        1 / 1.2,
        repeated("coffer otp H"),
        "[[ $(coffer history H | wc -l) == 1 ]]",
        REPEATS,
    )


def small_files(shop: Workshop) -> Iterator[Row]:
    shop.run("coffer init; coffer remote add remote; coffer sync")
    for count, length, what in (
        (shop.scaled(500), 2000, "files of 2 KB"),
        (shop.scaled(26), 0, "small pictures"),
    ):
        shop.run("rm -rf in; mkdir in")
        for number in range(count):
            if length:
                shop.make_file(f"in/{number}.bin", length)
            else:
                shop.run(f"vips gaussnoise in/{number}.jpg 400 300 --seed {number}")
        limit = (
            sum(path.stat().st_size for path in (shop.folder / "in").iterdir()) * 6 // 5 + 8 * MIB
        )
        shop.run("; ".join(f"echo {BLOCKS.format(p)} > {p}.before" for p in ("store", "remote")))
        shop.run(
            with_agent("for f in in/*; do coffer put - --name ${f#in/} < $f; coffer sync; done")
        )
        for place in ("store", "remote"):
            blocks = BLOCKS.format(place)
            yield Row(
                f"growth of the {place} by {count:,} {what}, each put and synced by itself",
                Smaller(limit, noted_in="bytes"),
                Entrant(
                    "coffer",
                    timed=f"echo $((({blocks} - $(cat {place}.before)) << 20)) > bytes",
                    check="f=$(ls in | sed -n 1p); coffer cat $f | cmp - in/$f",
                ),
            )


def sending(shop: Workshop) -> Iterator[Row]:
    def entrant(name: str, count: int) -> Entrant:
        store = f"export COFFER_STORE=s{count}; "
        for number in range(count):
            shop.make_file(f"data/{number // 100}/{number}", 2000)
        shop.run(store + "coffer init; coffer put data; rm -r data; echo x | coffer add mail")
        shop.run(store + f"coffer remote add r{count} --manual; coffer sync")
        return Entrant(
            name,
            setup=store + "coffer unlock --for 1h",
            reset=store + AGENT + "coffer edit mail <<< $$",
            timed=store + AGENT + "coffer sync",
            check=store + AGENT + "coffer remote list | grep 'all sent'",
            teardown=store + "coffer lock",
        )

    few, many = shop.scaled(10_000), shop.scaled(100_000)
    peer = entrant(f"{few:,} files", few)
    yield Row(
        f"a `sync` that sends one edit among {many:,} small files, agent open",
        Faster(peer.name, 1 / 2),
        entrant("coffer", many),
        [peer],
    )


def purge(shop: Workshop) -> Iterator[Row]:
    count = shop.scaled(10_000)
    for number in range(count):
        shop.make_file(f"data/{number:06}", 30_000)
    shop.run(f"coffer init; echo {BLOCKS.format('store')} > before; coffer put data")
    shop.run(f"head -c {shop.scaled(GIB)} /dev/zero | coffer put - --name film")
    # The agent takes a few steps every three seconds, and stops when none is worth taking.
    blocks = BLOCKS.format("store")
    steps = f"""
        coffer rm --purge film $(cd data; ls | sed -n '1~2s,^,data/,p')
        until [[ ${{last-}} == {blocks} ]]; do last={blocks}; sleep 5; done
    """
    left = count // 2 * 30_000
    yield Row(
        f"the store after a film of {size(shop.scaled(GIB))} and every other of {count:,} small"
        f" files are purged, leaving {size(left)}",
        Smaller(left * 6 // 5 + 8 * MIB, noted_in="bytes"),
        Entrant(
            "coffer",
            setup=with_agent(steps),
            timed=f"echo $((({blocks} - $(cat before)) << 20)) > bytes",
            check="coffer verify",
        ),
    )
