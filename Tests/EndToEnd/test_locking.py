"""Locked means locked: what stops, what is still sent, and what takes a proof."""

import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from agents import LOCK, Agent, begin_stream, holds, is_unlocked, processes
from browsers import connected
from harness import MIB, PASSWORD, WITH_PASSWORD, finish, noise, wait_until
from pairs import FOLDER_PASSWORD
from remotes import WebDAV, rclone_settings
from services import PROGRAMS
from terminal import PATIENCE


@contextmanager
def stopped(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    with suppress(OSError):
        return [int(child) for each in lists for child in each.read_text().split()]
    return []


def is_running(pid):
    """Whether it has any memory left."""
    with suppress(OSError):
        return "VmRSS" in Path(f"/proc/{pid}/status").read_text()
    return False


# What stops


def test_a_lock_stops_a_slow_reader_and_a_silent_writer(vault):
    vault("put", "-", "--name", "film", input=noise(12 * MIB))
    agent, before = Agent(vault), vault.blocks()
    put, _ = begin_stream(vault, "half")
    cat = vault.start("cat", "film", bufsize=0)
    cat.stdout.read(1)
    with stopped(cat.pid), stopped(agent.pid):
        assert vault("lock").err == "Locked.\n"
        assert not any(map(is_running, [agent.pid, put.pid, cat.pid]))
    assert finish(cat, code=5).out == b""
    assert "locked before" in finish(put, code=5).err
    assert vault.blocks() == before


def test_a_lock_cuts_off_any_output_that_waits_for_its_reader(vault):
    vault("add", "Long", "--type", "note", input="x" * 500_000)
    get = vault.start("get", "Long", bufsize=0)
    get.stdout.read(1)
    vault("lock")
    get.wait(PATIENCE)
    assert len(finish(get, code=5).out) <= 64 << 10


def test_idleness_waits_for_a_trickle_and_not_for_a_stall(vault):
    agent = Agent(vault.unlock("--for", "2s"))
    put = vault.start("put", "-", "--name", "slow", bufsize=0)
    for _ in range(15):
        put.stdin.write(b"drop")
        time.sleep(0.2)
    assert is_unlocked(vault)
    agent.wait()
    assert "locked before" in finish(put, code=5).err


def test_stuck_work_is_ended_before_anything_says_locked(direct):
    direct.run("cc", "-shared", "-fPIC", "-o", "stuck.so", PROGRAMS / "stuck_sync.c")
    stuck = direct.home / "stuck"
    env = {"LD_PRELOAD": str(direct.home / "stuck.so"), "STUCK": str(stuck)}
    agent = Agent(direct.unlock(env=env))
    stuck.touch()
    add = direct.start("add", "Stuck", "--generate")
    wait_until(lambda: not stuck.exists())
    with agent.connect() as screen:
        screen.sendall(LOCK)
        screen.recv(100)

    def has_keys_after(line):
        assert not direct.json(*line.split())["unlocked"]
        return is_running(agent.pid)

    with ThreadPoolExecutor() as pool:
        assert not any(pool.map(has_keys_after, ["status", "lock", "lock --hard"]))
    assert "agent ended" in finish(add, code=1).err
    assert direct.json("verify", WITH_PASSWORD)["ok"]


def test_a_command_with_its_own_password_goes_on_and_is_named(direct):
    put, content = begin_stream(direct, "long")
    for line in ("lock", "status"):
        assert f"process {put.pid}" in direct(line).err
    finish(put)
    assert direct("status").err == ""
    assert direct("cat", "long").out == content


def test_the_app_and_a_host_have_let_go_when_lock_returns(root, vault, start_app):
    vault("add", "Bird", "--url", "https://example.org", input="canary-secret " * 999)
    vault("put", "-", "--name", "film", input=noise(24 * MIB))
    app = start_app(vault).enter()
    app.call("edit", id="Bird", set="notes", to="canary-secret " * 10_000)
    with connected(vault) as client, socket.socket() as reader:
        client.pair().logins()
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 << 10)
        reader.connect(("127.0.0.1", app.port))
        head = f"Host: 127.0.0.1:{app.port}\r\nCookie: {app.credentials['Cookie']}\r\n\r\n"
        reader.sendall(f"GET {app.path('/get/file', id='film')} HTTP/1.1\r\n{head}".encode())
        reader.recv(200_000, socket.MSG_WAITALL)
        others = [Path(f"/proc/{each.process.pid}") for each in (app, client)]
        assert all(holds(each, b"canary-secret") for each in others)
        with stopped(app.process.pid), stopped(client.process.pid):
            vault("lock")
            assert not any(holds(each, b"canary-secret") for each in others)
        late = 0
        with suppress(ConnectionError):
            while part := reader.recv(MIB):
                late += len(part)
        assert late <= 256 << 10
        client.hears("database-locked")
    assert app.call("state")["stage"] == "locked"


# What is still sent


def test_a_hung_sync_holds_nothing_up_and_the_last_change_follows(root, vault, new_device):
    with WebDAV() as place:
        target, other = place.new_target()[0], new_device()
        for device in (vault, other):
            device.env |= place.env
        vault("remote", "add", target, WITH_PASSWORD)
        agent = Agent(vault.unlock())
        vault("remote", "auto", target, "on")
        vault("sync")
        with stopped(place.server.pid):
            vault("add", "Late", input="canary-late")
            sync = vault.start("sync")
            wait_until(lambda: children(agent.pid))
            rclones = children(agent.pid)
            vault("lock")
            assert not any(map(is_running, [agent.pid, *rclones]))
            assert "locked before" in finish(sync, code=5).err
            (courier,) = processes(vault)
            assert not holds(courier, b"canary-late")
        wait_until(lambda: not vault.couriers())
        assert list((vault.home / "run/coffer").iterdir()) == []
        other.use_password(PASSWORD)
        other("join", target, "--words-file", other.write("words", vault.words))
        assert other("get", "Late").text == "canary-late"
        assert "warning" not in vault("sync", WITH_PASSWORD).err


def test_the_next_unlock_says_what_was_not_sent_and_only_that(root, vault, open_app):
    remote, away = vault.home / "remote", vault.home / "away"
    vault("remote", "add", remote, WITH_PASSWORD)
    vault("sync")
    vault("remote", "auto", remote, "on")

    def change_and_lock(name):
        vault("add", name, input="x")
        vault("lock")
        wait_until(lambda: not vault.couriers())

    change_and_lock("Sent")
    assert "sent" not in vault("unlock", WITH_PASSWORD).err
    vault("sync")
    remote.rename(away)
    change_and_lock("Unsent")
    assert not remote.exists()
    assert f"not sent to {remote}" in vault("unlock", WITH_PASSWORD).err
    vault("lock")
    tab = open_app(vault)
    tab.unlock()
    expect(tab.text(f"not sent to {remote}")).to_be_visible()


def test_rclone_gives_up_on_a_server_that_never_answers(direct):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        direct.env |= rclone_settings(type="webdav", url=url)
        adding = direct.start("remote", "add", "rclone:far:vault")
        with silent.accept()[0]:
            (rclone,) = children(adding.pid)
            assert b"\0--timeout=20s\0" in Path(f"/proc/{rclone}/cmdline").read_bytes()
            adding.terminate()
            finish(adding, code=-signal.SIGTERM)
        quick = {"RCLONE_TIMEOUT": "100ms"}
        assert "timeout" in direct("remote", "add", "rclone:far:vault", env=quick, code=1).err


# What takes a proof


@pytest.fixture
def guarded(vault):
    """A vault with a locked folder in its trash."""
    password = ("--new-password-file", vault.write("folder", FOLDER_PASSWORD))
    vault("folder", "protect", "Safe", "--create", *password)
    vault("rm", "-r", "Safe")
    return vault


def test_the_command_asks_for_a_proof(guarded):
    for line in ("secret-key", "secret-key --sheet s.pdf", "rm -r --purge Safe", "trash empty"):
        assert guarded(*line.split(), "--yes", code=5).out == b""
    assert not (guarded.home / "s.pdf").exists()
    with guarded.at_terminal("secret-key") as terminal:
        terminal.answer("password, to reveal", PASSWORD)
        shown = terminal.finish()
        assert all(word in shown for word in guarded.words.split())
    with guarded.at_terminal("trash", "empty") as terminal:
        terminal.answer("1 locked folder for good", "y")
        terminal.answer("password, to erase", PASSWORD)
        terminal.finish()
    assert guarded.json("trash") == []


def test_the_app_asks_for_a_proof(guarded, open_app):
    tab = open_app(guarded)
    with tab.page.expect_request("**/api/trash") as asked:
        tab.go("Trash")
    headers = asked.value.all_headers()
    app = tab.app
    app.credentials = {"Cookie": headers["cookie"], "Coffer-Key": headers["coffer-key"]}
    app.visit = headers["coffer-visit"]
    assert app.call("words", status=423)["kind"] == "proofNeeded"
    assert app.get("sheet").status == 423
    tab.press("Empty the trash", "Erase everything")
    tab.submit("Confirm", {"Password": PASSWORD})
    expect(tab.text("The trash is empty")).to_be_visible()
    assert app.get("sheet").status == 423
    assert app.call("words", password=PASSWORD) == guarded.words.split()
    assert app.get("sheet").status == 200


# A tab that outlives its server


@pytest.mark.chromium_only("it reads the body of a request")
@pytest.mark.parametrize("is_open", [False, True])
def test_a_tab_sends_nothing_to_whoever_takes_the_port(vault, open_app, is_open):
    vault("lock")
    tab, heard = open_app(vault), set()
    if is_open:
        with tab.page.expect_request("**/api/unlock") as asked:
            tab.unlock()
        assert b"gravel" not in asked.value.post_data_buffer
        # Only the start of an upload is sealed, and the rest follows it.
        tab.page.evaluate(
            """async () => {
                const size = (24 << 20) + 999;
                const list = `path=long&date=0&size=${size}`;
                const start = "a".repeat((24 << 20) - list.length - 1);
                const body = new Blob([list, (start + "seam").padEnd(size, "z")]);
                await (await import("/core/server.js")).send("files", { list: list.length }, body);
            }"""
        )
        start = b"a" * (24 * MIB - len("path=long&date=0&size=25166823") - 1)
        assert vault("cat", "long").out == (start + b"seam").ljust(24 * MIB + 999, b"z")
    else:
        tab.field("Password").fill(PASSWORD)

    # The port itself stays taken for a minute, so the browser is given the successor's answers.
    def answer(route, request):
        heard.add((request.url.removeprefix(tab.app.origin), request.post_data_buffer))
        route.fulfill(status=423, json={"kind": "over", "message": "Locked."})

    tab.page.route("**/*", answer)
    tab.page.evaluate("document.querySelector('.entrance form')?.requestSubmit()")
    tab.app.end()
    warning = tab.text("another program has taken its address")
    expect(warning).to_be_visible()
    tab.press("Try again")
    expect(warning).to_be_visible()
    # An open page may have had a harmless call under way.
    assert not any(PASSWORD.split()[0].encode() in (body or b"") for _, body in heard)
    assert "/" not in dict(heard)
    assert is_open or set(dict(heard)) <= {"/hello", "/icon.svg", "/api/watch"}


# Fading


def test_fading_starts_the_timer(vault):
    systemctl = vault.write("stand-ins/systemctl", '#!/bin/sh\necho "$*" >> "$HOME/asked"\n')
    systemctl.chmod(0o755)
    vault.env |= {"CRONTAB": "", "PATH": f"{systemctl.parent}:{vault.env['PATH']}"}
    vault("add", "Door", "--fade", "1h", input="x")
    start, *rest = (vault.home / "asked").read_text().splitlines()
    assert start == "--user start coffer-fade.timer"
    # An installed Coffer has enabled it already.
    wanted = Path("/usr").glob("**/share/systemd/user/timers.target.wants/coffer-fade.timer")
    assert rest == ["--user enable coffer-fade.timer"] or (not rest and any(wanted))


def test_fading_asks_if_nothing_would_carry_it_out(vault, open_app):
    vault.env["CRONTAB"] = "# 0 * * * * coffer fade"
    assert "--yes" in vault("add", "Door", "--fade", "1h", input="x", code=2).err
    with vault.at_terminal("add", "Door", "--fade", "1h", "--generate") as terminal:
        terminal.answer("No timer", "n")
        terminal.finish(code=1)
    assert vault.paths() == []
    assert "No timer" in vault("add", "Door", "--fade", "1h", "--yes", input="x").err
    tab = open_app(vault)
    tab.go("Items")
    tab.press("New", "Note")
    tab.field("Title").fill("Brief")
    tab.field("How to keep it").select_option("Destroy it after a day")
    tab.press("Save")
    expect(tab.text("No timer could be started")).to_be_visible()
    assert vault.paths() == ["Door"]
    tab.submit("Have it fade")
    wait_until(lambda: vault.paths() == ["Brief", "Door"])
    assert "fades" in vault.json("show", "Brief")
