"""What a remote costs as a vault grows: requests, space and file descriptors."""

import base64
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.measure import Entrant, Row, Smaller
from bench.relay import counting
from bench.report import size
from bench.workshop import GIB, MIB, PASSWORD, BenchError, Workshop

MINIO = Path(__file__).resolve().parent.parent / ".build/tools/conda-forge/bin/minio"
SERVERS = {
    "WebDAV": ("rclone serve webdav served --addr", "type = webdav\nurl = {url}"),
    "S3": (
        f"{MINIO} server served --address",
        "type = s3\nprovider = Minio\nendpoint = {url}\n"
        f"access_key_id = bench\nsecret_access_key = {PASSWORD}",
    ),
}


@contextmanager
def serving(shop: Workshop, kind: str) -> Iterator[None]:
    """Makes `far:` a server on loopback, with a line in the file `requests` for each request."""
    command, settings = SERVERS[kind]
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    shop.run("rm -rf served; mkdir -p served .config/rclone")
    minio = {"ROOT_USER": "bench", "ROOT_PASSWORD": PASSWORD, "UPDATE": "off", "BROWSER": "off"}
    server = subprocess.Popen(
        ["bash", "-c", f"exec {command} 127.0.0.1:{port}"],
        cwd=shop.folder,
        env=shop.environment | {f"MINIO_{name}": value for name, value in minio.items()},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        while not is_listening(port):
            if server.poll() is not None:
                raise BenchError(f"`{command}` ended with {server.returncode}.")
            time.sleep(0.1)
        with counting(port, shop.folder / "requests") as relay:
            (shop.folder / ".config/rclone/rclone.conf").write_text(
                f"[far]\n{settings.format(url=f'http://127.0.0.1:{relay}')}\n"
            )
            yield
    finally:
        server.terminate()
        server.wait()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def requests(shop: Workshop) -> Iterator[Row]:
    blocks = shop.scaled(2000)
    shop.run("coffer init > words; echo old | coffer add mail")
    shop.run(f"head -c {blocks * MIB} /dev/zero | coffer put - --name big")
    for kind in SERVERS:
        with serving(shop, kind):
            shop.run("coffer remote add rclone:far:vault/coffer; coffer sync; rm -rf other")
            shop.run("coffer join rclone:far:vault/coffer --words-file words --store other")
            shop.run("coffer sync")
            sent = "coffer remote list | grep 'all sent'"
            arrived = f"coffer get mail --store other | grep {kind}"
            for what, limit, change, store, check in (
                ("has nothing to do", 12, "", "store", sent),
                ("sends one edit", 24, f"echo {kind} | coffer edit mail", "store", sent),
                ("receives one edit", 24, "", "other", arrived),
            ):
                yield Row(
                    f"a `sync` that {what}, {kind}, {blocks:,} blocks",
                    Smaller(limit, noted_in="count", unit="requests"),
                    Entrant(
                        "coffer",
                        setup=change,
                        reset=": > requests",
                        timed=f"coffer sync --store {store}; wc -l < requests > count",
                        check=f"test -s requests; {check}",
                    ),
                )
            shop.run("coffer remote remove rclone:far:vault/coffer")


def space(shop: Workshop) -> Iterator[Row]:
    length = shop.scaled(9 * GIB)
    shop.run(f"coffer init; head -c {length} /dev/zero | coffer put - --name big")
    shop.run("echo kept | coffer add mail; coffer remote add remote; coffer sync")
    yield Row(
        f"a remote, 30 days after {size(length)} were purged",
        Smaller(8 * MIB, noted_in="bytes"),
        Entrant(
            "coffer",
            setup="coffer rm --purge big --yes; coffer sync; faketime -f +29d coffer sync\n"
            f"test $(du -sb remote | cut -f1) -gt {length}",
            timed="faketime -f +30d coffer sync; cat remote/blocks/*/* | wc -c > bytes",
            check="coffer sync --check",
        ),
    )


def descriptors(shop: Workshop) -> Iterator[Row]:
    # The catalog is stored twice, so each of these notes takes about ten blocks.
    notes = shop.scaled(100)
    (shop.folder / "note").write_bytes(base64.b64encode(shop.random.randbytes(15 * MIB // 4)))
    shop.run("coffer init > words; coffer remote add remote --manual")
    add = "echo x | coffer add item$n --field-file text=note"
    unlocked = f"coffer unlock; unset COFFER_PASSWORD_FILE; for n in $(seq {notes}); do {add}; done"
    shop.run(f"trap 'coffer lock' EXIT; {unlocked}")
    archive = "archive --file-password-file password"
    whole = "coffer verify --store other; coffer get item1 text --store other | cmp - note"
    for title, command, check in (
        ("`sync`", "coffer sync", f"test $(find remote -type f | wc -l) -gt {10 * notes}"),
        ("`join`", "coffer join remote --words-file words --store other", whole),
        ("`backup`", f"coffer backup {archive}", "test -s archive"),
        ("`restore`", f"coffer restore {archive} --store other", whole),
    ):
        yield Row(
            f"failures of {title} under a limit of 256 files, catalog of {10 * notes:,} blocks",
            Smaller(0, noted_in="count", unit="failures"),
            Entrant(
                "coffer",
                reset="rm -rf other",
                timed=f"ulimit -n 256; if {command} >&2; then echo 0; else echo 1; fi > count",
                check=check,
            ),
        )
