"""The app's guards, tried with plain requests."""

import http.client
import re
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from agents import Agent, holds, is_unlocked
from harness import MIB, NEW_PASSWORD, noise, wait_until

FILM = noise(3 * MIB + 17)
CHUNK = 64 << 10


@pytest.fixture
def app(vault, start_app):
    vault("add", "Bank", input="canary-secret")
    vault("put", "-", "--name", "film", input=FILM)
    return start_app(vault).enter()


def test_the_address_is_of_loopback_and_works_once(vault, start_app):
    app = start_app(vault)
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{64}", app.address)
    rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{app.port:04X}")]
    assert listening == [f"0100007F:{app.port:04X}"]

    invitation = app.address.removeprefix(app.origin)
    for path in ["/", "/main.js", "/?token=", "/?token=" + "0" * 64]:
        assert app.request("GET", path).status == 403
    assert app.request("GET", invitation, headers={"Host": "example.org"}).status == 403
    cookie = app.request("GET", invitation).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Strict" in cookie
    assert app.request("GET", invitation).status == 403


def test_a_request_needs_every_credential_and_nothing_foreign(app):
    def attempts(headers):
        yield app.request("POST", app.path("/api/value"), "id=Bank&field=password", headers)
        yield app.upload("new", b"new", headers)
        if "Coffer-Key" not in headers:
            yield app.get("file", id="film", headers=headers)

    for headers in [
        {"Cookie": None},
        {"Cookie": f"coffer-{app.port}={'0' * 64}"},
        {"Coffer-Key": None},
        {"Coffer-Key": app.credentials["Cookie"].split("=")[1]},
        {"Host": f"example.org:{app.port}"},
        {"Host": f"localhost:{app.port}"},
        {"Origin": "https://example.org"},
        {"Origin": f"http://127.0.0.1:{app.port + 1}"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ]:
        assert {reply.status for reply in attempts(headers)} == {403}, headers
    # A server on another port is sent the cookie, and has no way to learn the visit.
    assert app.get("file", id="film", visit="").status == 423
    assert app.device.paths() == ["Bank", "film"]
    assert {reply.status for reply in attempts({"Origin": app.origin})} == {200}


def test_another_user_gets_nothing_even_with_the_address(root, vault, start_app):
    app = start_app(vault)
    fetch = "import sys, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(sys.argv[1])"
    nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    refused = vault.run(*nobody, sys.executable, "-I", "-c", fetch, app.address, code=1)
    assert re.search("RemoteDisconnected|reset by peer|Broken pipe", refused.err)
    assert app.enter().visit


def test_nothing_is_cached_or_run(app):
    app.device("put", "-", "--name", "page.html", input="<script>alert(1)</script>")
    page, stored = app.request("GET", "/"), app.get("file", id="page.html")
    others = [app.request("GET", path) for path in ("/main.js", "/missing.js")]
    for reply in [page, stored, *others, app.request("GET", "/", headers={"Cookie": None})]:
        assert reply.headers["Cache-Control"] == "no-store"
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert stored.headers["Content-Type"] == "application/octet-stream"
    assert stored.headers["Content-Disposition"] == "attachment"
    assert "sandbox" in stored.headers["Content-Security-Policy"]
    for path in ["/../tsconfig.json", "/%2e%2e/app/main.js", "/core/../main.js", "/types.d.ts"]:
        assert app.request("GET", path).status == 404


def test_ranges(app):
    size = len(FILM)
    for asked, (first, last) in {
        "0-1": (0, 1),
        "-500": (size - 500, size - 1),
        f"{CHUNK - 3}-{CHUNK + 3}": (CHUNK - 3, CHUNK + 3),
        f"{MIB - 1}-": (MIB - 1, size - 1),
        f"{size - 1}-{10**30}": (size - 1, size - 1),
        f"-{2 * size}": (0, size - 1),
    }.items():
        reply = app.get("file", id="film", headers={"Range": f"bytes={asked}"})
        assert (reply.status, reply.body) == (206, FILM[first : last + 1])
        assert reply.headers["Content-Range"] == f"bytes {first}-{last}/{size}"
    for asked in [f"{size}-", f"{size + 5}-{size + 9}", f"{10**30}-", "-0"]:
        reply = app.get("file", id="film", headers={"Range": f"bytes={asked}"})
        assert (reply.status, reply.headers["Content-Range"]) == (416, f"bytes */{size}")
    for nonsense in ["5-2", "a-b", "-", "0-1,4-5"]:
        reply = app.get("file", id="film", headers={"Range": f"bytes={nonsense}"})
        assert (reply.status, reply.body) == (200, FILM)


def test_an_upload_of_5_gib_takes_constant_memory(app):
    part, count = noise(MIB), 5 << 10
    with app.begin_upload("large", count * MIB) as connection:
        for _ in range(count):
            connection.sendall(part)
        response = http.client.HTTPResponse(connection)
        response.begin()
        assert response.status == 200
    assert app.get("file", id="large", headers={"Range": f"bytes=-{MIB}"}).body == part
    assert app.call("item", id="large")["size"] == count * MIB
    for pid in (app.process.pid, Agent(app.device).pid):
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
        assert int(peak) << 10 < 200 * MIB


def test_an_upload_that_is_cut_off_leaves_nothing(app):
    before = app.device.blocks()
    with app.begin_upload("half", 400 * MIB) as connection:
        while app.device.blocks() == before:
            connection.sendall(noise(MIB))
    wait_until(lambda: app.device.blocks() == before)
    assert app.device.paths() == ["Bank", "film"]


def test_slow_and_oversized_requests_stall_nothing(app):
    with ExitStack() as stack:
        for _ in range(20):
            silent = stack.enter_context(socket.create_connection(("127.0.0.1", app.port)))
            silent.sendall(b"GET / HTTP/1.1\r\nHos")
        stack.enter_context(app.begin(app.path("/api/codes"), 100))
        stack.enter_context(app.begin_upload("slow", 100)).sendall(b"x")
        oversized = stack.enter_context(app.begin(app.path("/api/add"), 1 << 40))
        assert oversized.recv(100).startswith(b"HTTP/1.1 413")
        with suppress(ConnectionError):
            assert app.request("GET", "/", headers={"Long": "x" * MIB}).status == 431
        assert app.upload("quick", b"quick").status == 200
        assert app.call("value", id="Bank", field="password") == "canary-secret"


def test_nonsense_gets_a_message(app):
    for name, values in [
        ("timeline", {"from": -1, "count": 5}),
        ("timeline", {"from": 2**63 - 1, "count": 5}),
        ("add", {"type": "folder", "title": "x"}),
        ("add", {"type": "note", "title": "x", "fade": 2**53 - 1}),
        ("revert", {"id": "Bank"}),
        ("extract", {"id": "film", "to": "here"}),
    ]:
        assert app.call(name, status=400, **values)["message"]
    assert app.request("POST", "/api/unknown", b"").status == 404
    assert app.request("DELETE", "/").status == 405


def test_a_page_of_one_unlocking_cannot_reach_the_next(app):
    app.device("vault", "new", "--new-password-file", app.device.write("other", NEW_PASSWORD))
    app.call("lock")
    assert not is_unlocked(app.device)
    wait_until(lambda: is_locked(app))
    visit = app.call("unlock", password=NEW_PASSWORD)["visit"]
    assert app.call("add", status=423, type="note", title="astray")["kind"] == "over"
    app.visit = visit
    assert app.call("codes") == []


def test_locking_leaves_no_secret_in_the_server(root, app):
    process = Path(f"/proc/{app.process.pid}")
    app.call("strength", password="canary-typed")
    app.call("edit", id="Bank", set="notes", to="canary-note " * 10_000)
    assert holds(process, b"canary-note")
    app.device("lock")
    wait_until(lambda: is_locked(app) and not holds(process, b"canary-note"))
    assert not holds(process, b"canary-typed")


def is_locked(app):
    """The server closes the connections that reach it while it replaces itself."""
    with suppress(ConnectionError):
        return app.call("state")["stage"] == "locked"
    return False
