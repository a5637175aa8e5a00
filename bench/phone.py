"""Sending from a paired phone, over TLS on loopback, beside `put` of the same files.

Run as a program it is the phone: `pair`, or `send FOLDER`. It makes the page's requests, and shares
the processor with the computer that it sends to, as no phone does.
"""

import hashlib
import http.client
import json
import mmap
import socket
import ssl
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from bench.measure import Entrant, Faster, Row
from bench.photos import SHOOT
from bench.report import size
from bench.workshop import GIB, Workshop

PHONE = f"PYTHONPATH={Path(__file__).resolve().parent.parent} {sys.executable} -m bench.phone"
FRESH = "coffer lock; rm -rf store; cp -a store.new store; coffer unlock --for 1h"
END_SIZE = 64 << 10
LANES = 3


def beside_put(title: str, send: str, check: str) -> Row:
    def entrant(name: str, timed: str, times_itself: bool) -> Entrant:
        timed = f"unset COFFER_PASSWORD_FILE; {timed}"
        return Entrant(
            name, timed, check, reset=FRESH, teardown="coffer lock", times_itself=times_itself
        )

    ours = entrant("coffer", f"{PHONE} {send}", times_itself=True)
    return Row(title, Faster("put", 0.8), ours, [entrant("put", "coffer put data", False)])


def rows(shop: Workshop) -> Iterator[Row]:
    shop.run(f"coffer init; coffer unlock; trap 'coffer lock' EXIT; {PHONE} pair")
    shop.run("mv store store.new; cp -a store.new store; mkdir data")

    shop.make_file("data/film", length := shop.scaled(4 * GIB))
    check = "coffer cat data/film | cmp - data/film"
    yield beside_put(f"a phone sends a film of {size(length)}", "send data", check)

    shop.run(f"rm data/film; {SHOOT}")
    photo = (shop.folder / "photo.jpg").read_bytes()
    # All of one size, which is the most work for the search for twins.
    for number in range(count := shop.scaled(1000)):
        (shop.folder / f"data/{number}.jpg").write_bytes(photo + number.to_bytes(4, "big"))
    check = f"(( $(coffer ls data --json | grep -oE 'width.: ?4032' | wc -l) == {count} ))"
    title = f"a phone sends {count:,} camera JPEGs, until all have thumbnails"
    yield beside_put(title, f"send data {count}", check)


class Phone:
    def __init__(self, link: str, authority: str, cookie: str = "") -> None:
        self.address = urlsplit(link)
        self.context = ssl.create_default_context(cafile=authority)
        self.cookie = cookie
        self.own = threading.local()

    def post(self, path: str, body: Sequence[bytes | memoryview]) -> Any:
        if not hasattr(self.own, "connection"):
            self.own.connection = http.client.HTTPSConnection(
                self.address.netloc, context=self.context
            )
        headers = {
            "Coffer-Phone": "1",
            "Origin": f"https://{self.address.netloc}",
            "Cookie": self.cookie,
            "Content-Length": str(sum(map(len, body))),
        }
        self.own.connection.request("POST", self.address.path + path, body, headers)
        response = self.own.connection.getresponse()
        self.cookie = response.getheader("Set-Cookie", self.cookie).split(";")[0]
        reply = response.read()
        if response.status != 200:
            sys.exit(f"{path}: {response.status} {reply!r}")
        return json.loads(reply)

    def call(self, call: str, /, **values: object) -> Any:
        return self.post(f"api/{call}", [urlencode(values, doseq=True).encode()])

    def send(self, files: list[Path]) -> None:
        """They are all new, and either all small and of one size, or all large."""
        terms = self.call("sendTerms")
        piece = terms["pieceSize"]
        step = min(piece // files[0].stat().st_size, terms["countLimit"])
        with ThreadPoolExecutor(LANES) as lanes:
            if step > 0:
                batches = [files[start : start + step] for start in range(0, len(files), step)]
                list(lanes.map(self.send_small, batches))
            else:
                for file in files:
                    self.send_large(file, piece, lanes)

    def send_small(self, files: list[Path]) -> None:
        contents = [mapped(file) for file in files]
        self.look(contents)
        labels = {"name": [file.name for file in files], "date": [0] * len(files)}
        form = urlencode(labels | {"size": list(map(len, contents))}, doseq=True).encode()
        self.post(f"put/files?list={len(form)}", [form, *contents])

    def send_large(self, file: Path, piece: int, lanes: ThreadPoolExecutor) -> None:
        content = mapped(file)
        self.look([content])
        upload = self.call("sendBegin", size=len(content), ends=ends(content))["upload"]

        def send(start: int) -> None:
            path = f"put/piece?upload={upload}&index={start // piece}"
            self.post(path, [content[start : start + piece]])

        list(lanes.map(send, range(0, len(content), piece)))
        self.call("sendFinish", upload=upload, name=file.name, date=0)

    def look(self, contents: list[memoryview]) -> None:
        found = self.call("sendLook", size=list(map(len, contents)), ends=list(map(ends, contents)))
        if set(found) != {"absent"}:
            sys.exit("The vault has some of the files already.")

    def count_pictures(self) -> int:
        days = self.call("timeline", **{"from": 0, "count": 1, "days": 1})["days"]
        return sum(day["count"] for day in days)


def mapped(file: Path) -> memoryview:
    with file.open("rb") as opened:
        return memoryview(mmap.mmap(opened.fileno(), 0, prot=mmap.PROT_READ))


def ends(content: memoryview) -> str:
    return hashlib.sha256(bytes(content[:END_SIZE]) + bytes(content[-END_SIZE:])).hexdigest()


def pair() -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        listen = f"127.0.0.1:{free.getsockname()[1]}"
    options = f"--listen {listen} --name 127.0.0.1 --pictures --folder data --save . --json"
    command = ["coffer", "phone", "pair", *options.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as pairing:
        assert pairing.stdout
        offer = json.loads(pairing.stdout.readline())
        phone = Phone(offer["link"], offer["authority"])
        comparison = phone.call("pair", code=phone.address.fragment, name="Bench")["comparison"]
        pairing.communicate(comparison.encode() + b"\n")
    Path("phone.json").write_text(json.dumps([offer["link"], offer["authority"], phone.cookie]))


def send(folder: str, pictures: str = "0") -> None:
    phone = Phone(*json.loads(Path("phone.json").read_text()))
    # This returns once the phone is served.
    subprocess.run(["coffer", "phone", "list"], check=True)
    start = time.perf_counter()
    phone.send(sorted(Path(folder).iterdir()))
    while phone.count_pictures() < int(pictures):
        time.sleep(0.1)
    Path("seconds").write_text(str(time.perf_counter() - start))


if __name__ == "__main__":
    if sys.argv[1] == "pair":
        pair()
    else:
        send(*sys.argv[2:])
