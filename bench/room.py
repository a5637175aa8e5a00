"""What the room costs someone who hides nothing, what it costs a discreet vault, and its settling.

COFFER_EARLIER names the folder with the optimised programs of a build from before the room.
"""

import os
import shlex
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import logins
from bench.agent import NEW, REPEATS, repeated
from bench.measure import Entrant, Faster, Row, Smaller
from bench.report import size
from bench.workshop import GIB, MIB, PASSWORD, Workshop

IN_IMAGE = Path(__file__).resolve().parent.parent / "scripts" / "in-image"
AGENT = "unset COFFER_PASSWORD_FILE; "
# Waits for the settling that a command has left running in the background, and settles once more.
SETTLE = "coffer room --settle"

ADD = Entrant(
    "",
    setup="coffer unlock --for 1h",
    timed=AGENT + repeated(f"coffer <<< hunter2 add {NEW}"),
    check='[[ $(coffer get "$(cat answer)") == hunter2 ]]',
    teardown="coffer lock; settle",
)
PUT = Entrant(
    "",
    setup="coffer put password --name data --force",
    reset="coffer lock; coffer rm data --purge; settle; coffer unlock --for 1h; cat data",
    timed=AGENT + "coffer put data",
    check="coffer cat data | cmp - data",
    teardown=ADD.teardown,
)


def within(name: str, setting: str, work: Entrant) -> Entrant:
    """The same work, with `setting` before each of its commands."""
    timed, check, setup, reset, teardown = (
        f"{setting}\n{part}"
        for part in (work.timed, work.check, work.setup, work.reset, work.teardown)
    )
    return Entrant(name, timed, check, setup, reset, teardown)


def vault(store: str, password: str = "password", settle: str = SETTLE) -> str:
    return f"export COFFER_STORE={store} COFFER_PASSWORD_FILE={password}; settle() {{ {settle}; }}"


def ordinary(shop: Workshop) -> Iterator[Row]:
    count, length, room = shop.scaled(10_000), shop.scaled(GIB), shop.scaled(4 * GIB)
    wanted = logins.write(shop, count)[count // 2]
    shop.make_file("data", length)
    stores = {"the default room": vault("small"), f"{size(room)} of room": vault("large")}
    for setting in stores.values():
        shop.run(f"{setting}; coffer init; cat password logins.tsv | bench-fill")
    shop.run(f"{vault('large')}; coffer cover {room}")
    earlier = []
    if programs := os.environ.get("COFFER_EARLIER"):
        path = shlex.quote(str(Path(programs).resolve()))
        earlier = [f"PATH={path}:$PATH; {vault('earlier', settle=':')}"]
        shop.run(f"{earlier[0]}; coffer init; coffer import logins.csv")

    answer = f"grep -qF {wanted.password} answer; rm answer"
    get = Entrant("", f"coffer get {wanted.path} > answer", answer, reset="settle")
    works = {
        "`get`, agent open": replace(
            ADD, timed=AGENT + repeated(f"coffer get {wanted.path} >> answer"), check=answer
        ),
        "`get`, locked": get,
        "`add`, agent open": ADD,
        f"`put` {size(length)}, agent open": PUT,
        "`lock`": Entrant(
            "",
            reset="settle; coffer unlock",
            timed="coffer lock",
            check=f"! env -u COFFER_PASSWORD_FILE coffer get {wanted.path}",
            teardown=ADD.teardown,
        ),
    }
    for title, work in works.items():
        for what, setting in stores.items():
            yield Row(
                f"{title}, {count:,} logins, with {what}",
                Faster("without room", 1 / 1.1),
                within("coffer", setting, work),
                [within("without room", each, work) for each in earlier],
                repeats=REPEATS if "for n in" in work.timed else 1,
                extra_runs=4,
            )


def discreet(shop: Workshop) -> Iterator[Row]:
    shop.make_file("data", length := shop.scaled(256 * MIB))
    (shop.folder / "second").write_text(f"{PASSWORD} 2\n")
    for store in ("one", "two"):
        shop.run(f"{vault(store)}; coffer init --cover {16 * length}")
    shop.run(f"{vault('two')}; coffer vault new --new-password-file second")
    for title, work, repeats in (("`add`", ADD, REPEATS), (f"`put` {size(length)}", PUT, 1)):
        yield Row(
            f"{title} in a discreet vault, agent open",
            Faster("an ordinary one", 1 / 1.5),
            within("coffer", vault("two", "second"), work),
            [within("an ordinary one", vault("one"), work)],
            repeats=repeats,
        )


# The first settling is counted alone. During the next ones an agent is kept busy, and as a
# control between them too. The first second after the unlock counts for neither.
SETTLING = """
export COFFER_STORE=$TMPDIR/store
counters=/sys/dev/block/$(mountpoint --devno "$(findmnt -no SOURCE "$TMPDIR")")/stat
written() {{ sync -f "$TMPDIR"; awk '{{ print $7 * 512 }}' OFMT=%.0f "$counters"; }}
coffer init --cover {room}; echo secret | coffer add login; {settle}
# The image is a file, which the disk under it has yet to be given.
sync
before=$(written); {settle}; echo $(($(written) - before)) > bytes

coffer unlock; trap 'coffer lock; {settle}' EXIT
unset COFFER_PASSWORD_FILE
n=0
beside() {{
    local -n longest=$1
    "${{@:2}}" & other=$!
    while kill -0 $other 2> /dev/null; do
        for command in 'get login' "add new/$((++n))"; do
            start=${{EPOCHREALTIME/./}}
            coffer $command <<< hunter2
            taken=$((${{EPOCHREALTIME/./}} - start))
            longest=$((taken > longest ? taken : longest))
        done
    done
    wait $other
}}
first=0 resting=0 settling=0
beside first sleep 1
for _ in 1 2 3 4 5; do
    beside settling {settle}
    beside resting sleep 1
done
echo $((settling / 1000)) > settling.ms
echo $((resting / 1000)) > resting.ms
"""


def settling(shop: Workshop) -> Iterator[Row]:
    if os.geteuid() != 0:
        print("Settling is left out: only root can mount an image.", file=sys.stderr)
        return
    room = shop.scaled(16 * GIB)
    (shop.folder / "settling").write_text(SETTLING.format(room=room, settle=SETTLE))
    for system in ("ext4", "btrfs"):
        run = f"IMAGES=. {shlex.quote(str(IN_IMAGE))} {system} {room * 9 // 8 + 2 * GIB}"
        yield Row(
            f"bytes that settling {size(room)} of room writes to the device, on {system}",
            Smaller(16 * MIB, noted_in="bytes"),
            Entrant("coffer", f"{run} bash -eo pipefail settling", "(($(cat bytes) > 0))"),
        )
        for when, name in (("meanwhile", "settling"), ("with the room at rest", "resting")):
            yield Row(
                f"the longest `get` or `add` {when}, agent open",
                Smaller(100, noted_in=f"{name}.ms", unit="ms"),
                Entrant("coffer", "true", f"(($(cat {name}.ms) > 0))"),
            )
