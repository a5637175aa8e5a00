"""Work on the whole catalog, beside the same in a vault of a tenth the size."""

from collections.abc import Iterator

from bench import large, logins
from bench.growth import AGENT, WRITING
from bench.measure import Entrant, Faster, Row, Smaller
from bench.workshop import Workshop

PROTECT = "coffer folder protect F --new-password-file password"
# Asks again and again while the folder is being protected, and notes the longest wait.
WATCHED = f"""{AGENT}
    {PROTECT} & work=$!
    longest=0
    while kill -0 $work 2> /dev/null; do
        start=${{EPOCHREALTIME/.}}; coffer get outside; taken=$((${{EPOCHREALTIME/.}} - start))
        longest=$((taken > longest ? taken : longest))
    done
    wait $work; echo $((longest / 1000)) > milliseconds
"""
IS_LOCKED = "coffer ls --json | grep -q '\"locked\": *true'"


def locked_get(shop: Workshop) -> Iterator[Row]:
    def entrant(name: str, count: int) -> Entrant:
        wanted = large.fill(shop, f"s{count}", count)
        return Entrant(
            name,
            timed=f"coffer get {wanted.path} --store s{count} > answer",
            check=f"[[ $(cat answer) == {wanted.password} ]]; rm answer",
        )

    few, many = shop.scaled(10_000), shop.scaled(100_000)
    peer = entrant(f"{few:,} logins", few)
    yield Row(
        f"`get` from a locked vault of {many:,} logins",
        Faster(peer.name, 1 / 1.5),
        entrant("coffer", many),
        [peer],
    )


def first_search(shop: Workshop) -> Iterator[Row]:
    wanted = large.fill(shop, "store", count := shop.scaled(200_000))
    title = wanted.path.split("/")[1]
    yield Row(
        f"the first `find` after an unlock, {count:,} logins",
        Smaller(shop.scaled(200), noted_in="milliseconds", unit="ms"),
        Entrant(
            "coffer",
            timed=f"""for n in 1 2 3 4 5; do
                coffer lock; coffer unlock; start=${{EPOCHREALTIME/.}}
                ({AGENT}coffer find {title} > answer)
                echo $(((${{EPOCHREALTIME/.}} - start) / 1000))
            done | sort -n | sed -n 3p > milliseconds""",
            check=f"grep -q {title} answer",
            teardown="coffer lock",
        ),
    )


def search_in_notes(shop: Workshop) -> Iterator[Row]:
    title = large.fill(shop, "bare", count := shop.scaled(100_000)).path.split("/")[1]
    shop.run("""export COFFER_STORE=noted; coffer init
        sed 's/$/\\tCustomer since 2019. Ask for the branch in Galway, and quote this number./' \\
            logins.tsv | cat password - | bench-fill""")

    def entrant(name: str, store: str, is_first: bool) -> Entrant:
        lock, unlock = f"coffer lock --store {store}", f"coffer unlock --store {store}"
        return Entrant(
            name,
            setup=unlock,
            reset=f"{lock}; {unlock}" if is_first else "",
            timed=f"{AGENT}coffer find {title} --store {store} > answer",
            check=f"grep -q {title} answer; rm answer",
            teardown=lock,
        )

    for what, is_first in (("`find`", False), ("the first `find` after an unlock", True)):
        peer = entrant("with no notes", "bare", is_first)
        ours = entrant("coffer", "noted", is_first)
        yield Row(f"{what}, {count:,} logins with notes", Faster(peer.name, 1 / 2), ours, [peer])


def protect(shop: Workshop) -> Iterator[Row]:
    def fresh(count: int) -> str:
        return f"coffer lock; rm -rf store; cp -a s{count} store"

    def entrant(name: str, count: int) -> Entrant:
        logins.write(shop, count)
        shop.run(f"""export COFFER_STORE=s{count}; coffer init; coffer add outside <<< x
            sed 's,^[^/]*,F,' logins.tsv | cat password - | bench-fill""")
        return Entrant(name, reset=fresh(count), timed=PROTECT, check=IS_LOCKED)

    few, many = shop.scaled(10_000), shop.scaled(100_000)
    ours, peer = entrant("coffer", many), entrant(f"{few:,} items", few)
    title = f"`folder protect` of {many:,} items"
    yield Row(title, Faster(peer.name, 1 / 12), ours, [peer])
    shop.run(f"{fresh(few)}; " + WRITING.format(PROTECT))
    yield Row(
        f"bytes that it writes; the target is 12 times those for {few:,}",
        Smaller(12 * int((shop.folder / "bytes").read_text()), noted_in="bytes"),
        Entrant("coffer", reset=fresh(many), timed=WRITING.format(PROTECT), check=IS_LOCKED),
    )

    def watched(what: str, reset: str) -> Row:
        return Row(
            f"the longest `get` during `folder protect` of {what}",
            Smaller(500, noted_in="milliseconds", unit="ms"),
            Entrant(
                "coffer",
                reset=f"{reset}; coffer unlock",
                timed=WATCHED,
                check=IS_LOCKED,
                teardown="coffer lock",
            ),
        )

    yield watched(f"{many:,} items", fresh(many))
    for number in range(few):
        shop.make_file(f"F/{number:06}", 100_000)
    files = "rm -rf store; coffer init; coffer add outside <<< x; coffer put F"
    yield watched(f"{few:,} files of 100 KB", files)
