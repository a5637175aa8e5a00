"""Everyday commands with the agent open, beside `pass` with gpg-agent running."""

from collections.abc import Iterator

from bench import logins
from bench.measure import Entrant, Faster, Row
from bench.workshop import Workshop

# Each command takes milliseconds, so a run is this many of them.
REPEATS = 20
# A path that is free, and a command that notes it.
NEW = "new/$$-$n; echo new/$$-$n > answer"

# A key without a passphrase costs gpg no more than one that its agent has cached. Every entry is
# as much work to show as any other, so one is encrypted and the rest are copies of it.
PASS_SETUP = """
gpg --batch --passphrase '' --quick-generate-key bench@example.org future-default default never
pass init bench@example.org
echo {password} | pass insert -m {path}
"""


def repeated(command: str) -> str:
    return f"for n in {{1..{REPEATS}}}; do {command}; done"


def rows(shop: Workshop) -> Iterator[Row]:
    count = shop.scaled(10_000)
    every = logins.write(shop, count)
    wanted = every[count // 2]
    shop.run("coffer init; cat password logins.tsv | bench-fill")
    shop.run(PASS_SETUP.format(password=wanted.password, path=wanted.path) + "gpgconf --kill all")
    store = shop.folder / ".password-store"
    entry = (store / f"{wanted.path}.gpg").read_bytes()
    for login in every:
        (store / login.path).parent.mkdir(exist_ok=True)
        (store / f"{login.path}.gpg").write_bytes(entry)

    def row(title: str, times: float, ours: str, theirs: str, check: str) -> Row:
        return Row(
            f"{title}, {count:,} logins, agent open",
            Faster("pass", times),
            Entrant(
                "coffer",
                setup="coffer unlock --for 1h",
                timed="unset COFFER_PASSWORD_FILE; " + repeated(ours),
                check=check.format(show="coffer get"),
                teardown="coffer lock",
            ),
            [
                Entrant(
                    "pass",
                    timed=repeated(theirs),
                    check=check.format(show="pass show"),
                    teardown="gpgconf --kill all",
                )
            ],
            repeats=REPEATS,
        )

    title = wanted.path.split("/")[1]
    yield row(
        "`get`",
        5,
        # Emptying a file for each answer would add the disk's time to both.
        f"coffer get {wanted.path} >> answer",
        f"pass show {wanted.path} >> answer",
        f'[[ $(grep -oF "{wanted.password}" answer | wc -l) == {REPEATS} ]]; rm answer',
    )
    yield row(
        "`find`",
        4,
        f"coffer find {title} > answer",
        f"pass find {title} > answer",
        f"grep -q {title}$ answer; rm answer",
    )
    yield row(
        "`add`",
        1,
        f"coffer <<< hunter2 add {NEW}",
        f"pass <<< hunter2 insert -m {NEW}",
        '[[ $({show} "$(cat answer)") == hunter2 ]]; rm answer',
    )
