"""The browser's host, as the extension meets it, and the commands around it."""

import json
import os
import random
import struct
from base64 import b64decode
from pathlib import Path

import pytest

from agents import holds, is_unlocked
from bench.extension import incremented, text
from browsers import PAGE, connected, refusal
from harness import MIB, NEW_PASSWORD, PASSWORD, WITH_PASSWORD, wait_until

SECRET = "canary-in-the-host"
MANIFEST = "org.keepassxc.keepassxc_browser.json"
LOCKED, NO_KEY, UNREADABLE, DENIED, UNPAIRED, UNKNOWN, MALFORMED = 1, 3, 4, 6, 8, 12, 13
NO_LOGINS, NOT_SERVED = 15, 18
GUARDED = {
    "get-logins": {"url": PAGE},
    "set-login": {"url": PAGE, "login": "eve", "password": "x"},
    "get-totp": {"uuid": "0" * 32},
    "generate-password": {},
    "get-database-groups": {},
    "create-new-group": {"groupName": "a"},
    "lock-database": {},
    "passkeys-register": {"origin": "https://example.org", "publicKey": {}},
    "passkeys-get": {"origin": "https://example.org", "publicKey": {}},
}


@pytest.fixture
def vault(device, empty_original):
    device.become(empty_original).unlock()
    device("add", "Work/Example", "--username", "ann", "--url", "example.org", input=SECRET)
    return device


@pytest.fixture
def client(vault):
    with connected(vault) as client:
        yield client


def test_a_paired_browser_fills_saves_and_updates(vault, client):
    client.pair()
    vault("edit", "Work/Example", "otp", input="JBSWY3DPEHPK3PXP")
    (entry,) = client.logins()["entries"]
    assert (entry["name"], entry["login"], entry["password"]) == ("Example", "ann", SECRET)
    assert entry["totp"].isdigit()
    assert len(client.ask("get-totp", uuid=entry["uuid"])["totp"]) == 6
    assert refusal(client.logins("https://example.org.evil.test")) == NO_LOGINS
    assert refusal(client.logins("file:///example.org")) == NO_LOGINS

    password = client.ask("generate-password")["password"]
    assert len(password) >= 20
    typed = {"url": PAGE, "login": 'b"ö/b', "password": password}
    assert client.ask("set-login", **typed)["error"] == "success"
    assert vault("get", "Browser/example.org", "username").text == typed["login"]
    assert client.ask("set-login", uuid=entry["uuid"], **typed)["error"] == "success"
    assert vault("get", "Work/Example").text == password
    assert refusal(client.ask("set-login", uuid="0" * 32, **typed)) == NOT_SERVED


def test_a_browser_names_folders_and_learns_of_none(vault, client):
    (top,) = client.pair().ask("get-database-groups")["groups"]["groups"]
    assert [child["name"] for child in top["children"]] == ["Browser"]
    for group in (top, client.ask("create-new-group", groupName="Web/New")):
        client.ask("set-login", url=PAGE, login="", password=group["name"], groupUuid=group["uuid"])
    assert vault.paths() == ["Web/New/example.org", "Work/Example", "example.org"]


@pytest.mark.parametrize("cause", ["unpaired", "denied", "revoked", "rekeyed", "locked"])
def test_nothing_is_served(vault, client, cause):
    if cause == "denied":
        request = client.begin_pairing()
        vault("browser", "deny")
        assert refusal(client.reply(request)) == DENIED
    elif cause != "unpaired":
        client.pair()
    if cause == "revoked":
        vault("browser", "revoke", *(pairing["id"] for pairing in vault.json("browser", "list")))
    elif cause == "rekeyed":
        client.exchange_keys()
    elif cause == "locked":
        vault("lock")
    expected = LOCKED if cause == "locked" else UNPAIRED
    for action, body in GUARDED.items():
        assert refusal(client.ask(action, **body)) == expected, action
    assert cause == "rekeyed" or refusal(client.identify()) == expected
    assert vault.paths("ls", "-r", WITH_PASSWORD) == ["Work/Example"]


def test_a_nonce_works_once_even_across_a_lock(vault, client):
    request = client.pair().seal("get-logins", url=PAGE, keys=[client.credential])
    assert client.reply(client.send(request))["count"] == 1
    same_as_reply = client.seal("get-databasehash", b64decode(incremented(request["nonce"])))
    for _ in range(2):
        assert refusal(client.reply(client.send(request))) == UNREADABLE
        assert refusal(client.reply(client.send(same_as_reply))) == UNREADABLE
        vault.unlock()
        client.hears("database-locked")
        client.hears("database-unlocked")
    assert "hash" in client.reply(client.send(client.seal("get-databasehash", b"\xff" * 24)))


def test_bad_messages_are_refused_and_the_host_goes_on(client):
    client.pair()
    good = client.seal("get-databasehash")
    for message, code in [
        (b"", MALFORMED),
        (b"[1]", MALFORMED),
        (b"\xff{", MALFORMED),
        (b"[" * 100_000, MALFORMED),
        (b" " * (MIB + 1), MALFORMED),
        ({"action": "get-database-entries"}, UNKNOWN),
        (good | {"action": "change-public-keys", "publicKey": text(bytes(32))}, NO_KEY),
        (good | {"nonce": "AAAA"}, UNREADABLE),
        (good | {"message": text(os.urandom(60))}, UNREADABLE),
        (good | {"action": "lock-database"}, UNKNOWN),
    ]:
        (client.send if isinstance(message, dict) else client.send_bytes)(message)
        assert refusal(client.receive()) == code, message[:20] if code == MALFORMED else message
    client.send({"action": "generate-password", "requestID": "a1"})
    assert client.receive()["requestID"] == "a1"
    assert client.logins()["count"] == 1
    client.to_host.write(struct.pack("=I", 2**32 - 1))
    client.to_host.flush()
    assert refusal(client.receive()) == MALFORMED


def test_no_shape_of_request_ends_the_host_or_gets_another_sites_login(client):
    client.pair()
    generator = random.Random(1)
    names = "url uuid login password groupUuid groupName origin publicKey rp rpId id user challenge"
    leaves = [None, True, -1, 1e300, "", "2f00", "AAAA", "\0/\\", "https://a.test", "é" * 150]

    def value(depth):
        if depth and (depth == 3 or generator.random() < 0.7):
            return generator.choice([*leaves, leaves])
        return {name: value(depth + 1) for name in generator.sample(names.split(), 9)}

    for action in sorted(GUARDED.keys() - {"lock-database", "passkeys-register"}) * 12:
        assert SECRET not in json.dumps(client.ask(action, **value(0)))


def test_a_reply_that_no_browser_would_take_is_an_error(vault, client):
    vault("edit", "Work/Example", input="x" * MIB)
    assert refusal(client.pair().logins()) == MALFORMED


@pytest.mark.usefixtures("root")
def test_the_host_keeps_its_pipes_and_keys_over_a_lock_and_nothing_else(vault, client):
    process = Path(f"/proc/{client.process.pid}")
    client.pair().logins()
    assert holds(process, SECRET.encode())
    request = client.begin_pairing()
    assert client.ask("lock-database")["success"] == "true"
    assert refusal(client.reply(request)) == LOCKED
    client.hears("database-locked")
    assert not is_unlocked(vault)
    assert not holds(process, SECRET.encode())
    vault.unlock()
    client.hears("database-unlocked")
    assert client.logins()["count"] == 1


def test_one_hash_and_pairing_serve_whichever_vault_is_open(vault, client):
    served = client.pair().logins()
    before = vault.kept()
    vault("vault", "new", "--new-password-file", vault.write("other", NEW_PASSWORD))
    vault("unlock", "--password-file=other")
    client.hears("database-locked")
    assert client.identify()["hash"] == served["hash"]
    assert refusal(client.logins()) == NO_LOGINS
    assert refusal(client.ask("get-totp", uuid=served["entries"][0]["uuid"])) == NOT_SERVED
    assert vault.kept() == before


def test_a_browser_asks_to_unlock(vault):
    vault("lock")
    vault.write("bin/notify-send", '#!/bin/sh\necho "$@" >> "$HOME/notices"').chmod(0o700)
    vault.env["PATH"] = f"{vault.home}/bin:{vault.env['PATH']}"
    vault("browser", "approve", WITH_PASSWORD, code=5)
    with connected(vault) as client:
        request = client.send(client.seal("get-databasehash") | {"triggerUnlock": "true"})
        assert refusal(client.reply(request)) == LOCKED
        assert vault.json("browser", "requests") == [{"kind": "unlock"}]
        wait_until(lambda: any("unlock" in p.read_text() for p in vault.home.glob("notices")))
        with vault.at_terminal("browser", "approve") as terminal:
            terminal.answer("password", PASSWORD)
            terminal.finish()
        client.hears("database-unlocked")


def test_approving_asks_and_never_guesses(vault, client):
    vault("browser", "approve", "--yes", "--wait=0s", code=3)
    first = client.begin_pairing()
    vault("browser", "approve", code=2)
    second = client.begin_pairing()
    vault("browser", "approve", "--yes", code=4)
    ids = [request["id"] for request in vault.json("browser", "requests")]
    with vault.at_terminal("browser", "approve", ids[0]) as terminal:
        terminal.answer(r"(?s)Firefox asks to be paired.*Allow", "n")
        terminal.finish(1)
    assert refusal(client.reply(first)) == DENIED
    vault("browser", "approve", "--yes", ids[0], code=3)
    vault("browser", "approve", "--yes")
    assert [client.reply(second)["id"]] == [p["id"] for p in vault.json("browser", "list")]
    vault("browser", "revoke", "nobody", code=3)
    vault("browser", "revoke", "--all")
    assert vault.json("browser", "list") == []


def test_installing_asks_before_it_replaces_keepassxc_and_gives_the_place_back(vault):
    theirs = json.dumps({"path": "/usr/bin/keepassxc-proxy"})
    firefox = vault.write(f".mozilla/native-messaging-hosts/{MANIFEST}", theirs)
    (vault.home / "config/vivaldi").mkdir(parents=True)
    vault("browser", "install", code=4)
    with vault.at_terminal("browser", "install") as terminal:
        terminal.answer("Take its place", "")
        terminal.finish(1)
    assert vault.json("browser", "uninstall") == []
    assert list(vault.home.rglob(f"{MANIFEST}*")) == [firefox]

    vault("browser", "install", "--force")
    done = vault.json("browser", "install", "--extension", "a" * 32)
    assert [entry["browser"] for entry in done] == ["firefox", "chromium", "vivaldi"]
    chromium = json.loads(Path(done[1]["manifest"]).read_text())
    assert chromium["allowed_origins"][-1] == f"chrome-extension://{'a' * 32}/"
    assert os.access(chromium["path"], os.X_OK)
    vault("browser", "install", "--extension", "*", code=2)
    vault("browser", "install", "lynx", code=2)

    vault("browser", "uninstall")
    assert list(vault.home.rglob(f"{MANIFEST}*")) == [firefox]
    assert firefox.read_text() == theirs


def test_the_host_serves_the_store_that_was_installed(vault):
    vault("lock")
    vault.store.rename(vault.home / "moved")
    vault.unlock("--store=moved")
    vault("browser", "install", "--store=moved")
    with connected(vault) as client:
        assert "hash" in client.ask("get-databasehash")
