"""The audit, with a breach service of its own on loopback."""

import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

LOGINS = {
    "Mail": "password1",
    "Shop/a": "vT8#qLw2zRk9mXp4",
    "Shop/b": "vT8#qLw2zRk9mXp4",
    "Bank": "Jx7!pQ3nVb6&sKd1é",
}


def sha1(password):
    return hashlib.sha1(password.encode()).hexdigest().upper()


SEEN = {sha1(LOGINS["Mail"]): 2_413_945, sha1(LOGINS["Shop/a"]): 2, sha1(LOGINS["Bank"]): 0}


def range_of(prefix):
    lines = [f"{digest[5:]}:{count}" for digest, count in SEEN.items() if digest[:5] == prefix]
    return "\r\n".join(["0" * 35 + ":7", *lines, "F" * 35 + ":0"])


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.requests.append((self.path, self.headers, time.monotonic()))
        answer = self.server.script.pop(0) if self.server.script else None
        status, headers, body = answer or (200, {}, range_of(self.path[-5:]))
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    """It gives the answers in `script` first, where None stands for a right one."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.script = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


def fill(device, service):
    for path, password in LOGINS.items():
        device("add", path, input=password)
    device.env["COFFER_BREACH_URL"] = service.url
    return device


@pytest.fixture
def vault(new_device, empty_original, service):
    return fill(new_device().become(empty_original).unlock(), service)


def paths(rows):
    return [row["path"] for row in rows]


def counts(report):
    return {row["path"]: row["count"] for row in report["breached"]}


BREACHED = {"Mail": 2_413_945, "Shop/a": 2, "Shop/b": 2}


def test_the_audit_asks_nobody_unless_told_to_and_shows_no_password(coffer, service):
    fill(coffer, service)
    coffer("add", "Note", "--type=note", input="password1")
    coffer("add", "Empty")
    coffer("add", "Gone", input="password1")
    coffer("rm", "Gone")
    report = coffer.json("audit")
    assert (report["checked"], paths(report["weak"]), report["old"]) == (4, ["Mail"], [])
    assert [paths(group) for group in report["reused"]] == [["Shop/a", "Shop/b"]]
    assert (report["breached"], service.requests) == (None, [])
    shown = coffer("audit", "--breaches", "--older-than=0").text
    assert "4 passwords: 1 weak, 2 reused, 4 old, 3 breached." in shown
    assert not any(password in shown or sha1(password) in shown for password in LOGINS.values())


def test_only_five_digits_are_sent_and_padding_is_not_a_breach(vault, service):
    report = vault.json("audit", "--breaches", f"--breach-url={service.url}/mirror/range/")
    assert (counts(report), report["unchecked"]) == (BREACHED, [])
    assert [path for path, _, _ in service.requests] == [
        f"/mirror/range/{digest[:5]}" for digest in sorted(SEEN)
    ]
    for _, headers, _ in service.requests:
        assert sorted(headers) == ["Accept", "Add-Padding", "Host", "User-Agent"]
        assert (headers["Add-Padding"], headers["User-Agent"]) == ("true", "Coffer")


def test_a_busy_service_is_given_the_time_that_it_asks_for(vault, service):
    service.script = [(429, {"Retry-After": 2}, "")]
    assert counts(vault.json("audit", "--breaches")) == BREACHED
    assert service.requests[1][2] - service.requests[0][2] >= 2


def test_a_failed_check_never_reads_as_safe(vault, service):
    for script, cause in [
        ([(403, {}, "")], "403"),
        ([(404, {}, "")], "404"),
        ([(302, {"Location": f"{service.url}/range/00000"}, "")], "302"),
        ([(429, {"Retry-After": 3600}, "")], "3600 seconds"),
        ([(503, {}, "")] * 3, "503"),
        ([(200, {}, "")], "not a list"),
        ([(200, {}, "<html>Sign in</html>")], "not a list"),
        ([(200, {"Content-Length": 999, "Connection": "close"}, range_of(""))], "no answer"),
    ]:
        service.script = script
        result = vault("audit", "--breaches", "--json", code=8)
        assert (result.json["breached"], paths(result.json["unchecked"])) == (None, sorted(LOGINS))
        assert cause in result.err
        assert service.script == []
    service.script = [(403, {}, "")]
    assert "0 breached" not in vault("audit", "--breaches", code=8).text
    vault("audit", "--breaches", "--breach-url=localhost", code=2)


def test_what_was_found_before_a_failure_is_reported(vault, service):
    service.script = [None, None, (403, {}, "")]
    report = vault.json("audit", "--breaches", code=8)
    last = [path for path in sorted(LOGINS) if sha1(LOGINS[path]) == max(SEEN)]
    assert paths(report["unchecked"]) == last
    assert counts(report) == {path: count for path, count in BREACHED.items() if path not in last}


def test_a_downloaded_list_works_offline(vault, service):
    vault.write("list.txt", "".join(f"{digest}:{count}\r\n" for digest, count in SEEN.items()))
    files = [vault.write(f"ranges/{digest[:5]}.txt", range_of(digest[:5])) for digest in SEEN]
    for name in ("list.txt", "ranges"):
        assert counts(vault.json("audit", "--breaches", "--hash-list", name)) == BREACHED
    files[0].unlink()
    assert paths(vault.json("audit", "--hash-list=ranges", code=8)["unchecked"]) == ["Mail"]
    assert vault.json("audit", "--hash-list=nowhere", code=8)["breached"] is None
    assert service.requests == []


def test_the_audit_does_not_see_into_a_locked_folder(coffer, service):
    fill(coffer, service)
    coffer("add", "Private/Diary", input="letmein")
    coffer("add", "Private/Twin", input=LOGINS["Bank"])
    coffer.write("folder", "plinth saffron walrus comet")
    coffer("folder", "protect", "Private", "--folder-password-file=folder")
    result = coffer("audit", "--breaches", "--json")
    assert (result.json["checked"], result.json["locked"]) == (4, ["Private"])
    assert len(result.json["reused"]) == 1
    assert "Diary" not in result.text
    assert "'Private' was left out" in result.err
    assert len(service.requests) == len(SEEN)
    opened = coffer.json("audit", "--folder-password-file=folder")
    assert (paths(opened["weak"]), opened["locked"]) == (["Mail", "Private/Diary"], [])


def test_the_app_asks_about_breaches_only_when_told_to(vault, service, open_app):
    tab = open_app(vault)
    tab.go("Password health")
    tab.text("Looked at 4 passwords").wait_for()
    assert service.requests == []
    tab.press("Check for breaches")
    tab.submit("Check")
    tab.text("Seen 2,413,945 times in breaches").wait_for()
    assert {path[-5:] for path, *_ in service.requests} == {digest[:5] for digest in SEEN}
