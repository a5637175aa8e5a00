"""The memory that importing attachments takes, and the time for items with a long history."""

import base64
import json
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from bench.measure import Entrant, Faster, Row, Smaller
from bench.report import size
from bench.workshop import GIB, MIB, Workshop

LIMIT = 300 * MIB
FRESH = "rm -rf store; cp -a store.new store"
AGENT = "coffer status --json | grep -oP '\"pid\": \\K\\d+'"


def bitwarden(shop: Workshop, count: int, length: int) -> None:
    """Writes `in.zip`, with that many logins. Each has an attachment, and the last has `data`."""
    logins = [{"id": f"id{n}", "type": 1, "name": f"{n}"} for n in range(count)]
    with zipfile.ZipFile(shop.folder / "in.zip", "w") as archive:
        archive.writestr("data.json", json.dumps({"encrypted": False, "items": logins}))
        for number in range(count):
            shop.make_file("data", length)
            archive.write(shop.folder / "data", f"attachments/id{number}/data")


def importing(command: str, path: str) -> Entrant:
    check = f"coffer cat {path} --attachment data | cmp - data"
    return Entrant("coffer", reset=FRESH, timed=command, check=check)


def memory(shop: Workshop) -> Iterator[Row]:
    shop.run("coffer init; mv store store.new")
    bitwarden(shop, count := shop.scaled(300), MIB)
    yield Row(
        f"peak memory, `import` {count:,} attachments of 1 MiB",
        Smaller(LIMIT),
        importing("coffer import in.zip", f"{count - 1}"),
    )
    bitwarden(shop, 1, length := shop.scaled(GIB))
    title = f"peak memory, `import` an attachment of {size(length)}"
    ours = importing("coffer import in.zip", "0")
    yield Row(title, Smaller(LIMIT), ours)
    note = f"awk '/VmHWM/ {{ print $2 * 1024 }}' /proc/$({AGENT})/status > agent-bytes"
    yield Row(
        f"{title}: the agent",
        Smaller(LIMIT, noted_in="agent-bytes"),
        replace(
            ours,
            reset=f"{FRESH}; coffer unlock",
            timed=f"env -u COFFER_PASSWORD_FILE coffer import in.zip; {note}",
            teardown="coffer lock",
        ),
    )
    yield Row(
        f"{title}: Coffer's JSON from a pipe",
        Smaller(LIMIT),
        replace(
            importing("cat in.json | coffer import -", "0"),
            setup="rm in.zip; coffer export --format json -o in.json",
        ),
    )


def password(number: int) -> dict[str, object]:
    return {"path": "item", "type": "login", "fields": {"password": f"token {number}"}}


def file(number: int) -> dict[str, object]:
    content = base64.b64encode(f"{number:2000}".encode()).decode()
    return {"path": "item", "type": "file", "fields": {}, "size": 2000, "content": content}


def with_history(
    shop: Workshop, name: str, versions: list[dict[str, object]]
) -> dict[str, Entrant]:
    """Exporting and importing one item with those versions."""
    item = versions[-1] | {"history": versions[:-1]}
    (shop.folder / f"{name}.json").write_text(json.dumps([item]))
    store, count = f"--store {name}.store", len(versions)
    export = f"coffer export --format json {store} > out.json"
    check = f"[[ $(grep -o '\"revision\"' out.json | wc -l) == {count} ]]"
    fresh = f"rm -rf {name}.store; cp -a store.new {name}.store"
    bring = f"coffer import {name}.json {store}"
    return {
        "export": Entrant(f"{count:,}", setup=f"{fresh}; {bring}", timed=export, check=check),
        "import": Entrant(f"{count:,}", reset=fresh, timed=bring, check=f"{export}; {check}"),
    }


def histories(shop: Workshop) -> Iterator[Row]:
    shop.run("coffer init; mv store store.new")
    for what, make, usual in [("a login", password, 300), ("a file", file, 100)]:
        few = shop.scaled(usual)
        short, long = (
            with_history(shop, name, [make(number) for number in range(count)])
            for name, count in [("short", few), ("long", 10 * few)]
        )
        for verb in ("export", "import"):
            tenth = replace(short[verb], name=f"{few:,} versions")
            yield Row(
                f"`{verb}` {what} with {10 * few:,} versions",
                Faster(tenth.name, 1 / 12),
                replace(long[verb], name="coffer"),
                [tenth],
            )
