"""Unlocking once, and locking for sure."""

import hashlib
import re
import signal
import struct
import time
from pathlib import Path

import pytest

from agents import Agent, holds, is_unlocked, processes
from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD, finish, wait_until
from services import X11, Logind, Wayland
from stock import PATHS, SECRET
from terminal import CTRL_D

GET = ("get", "Work/GitHub")


def test_unlock_status_and_lock(locked):
    assert locked("status").text.startswith("Locked")
    assert "coffer unlock" in locked(*GET, code=5).err
    assert locked.json("unlock", WITH_PASSWORD) == {"unlocked": True, "idleSeconds": 300}
    assert locked("status").text.startswith("Unlocked")
    assert locked(*GET).text == SECRET
    agent = Agent(locked)
    assert locked.json("lock") == {"unlocked": False}
    locked(*GET, code=5)
    agent.wait()
    assert list(agent.socket.parent.iterdir()) == []
    locked("lock")


def test_unlock_checks_the_password_and_replaces_the_agent(unlocked):
    first = Agent(unlocked)
    unlocked("unlock", code=5)
    unlocked("unlock", "--password-file", unlocked.write("wrong", "a slip"), code=6)
    assert Agent(unlocked).pid == first.pid
    assert unlocked.unlock("--for", "1h30m").json("status")["idleSeconds"] == 5400
    first.wait()


def test_many_unlocks_at_once_leave_one_agent_with_both_its_sockets(locked):
    for process in [locked.start("unlock", WITH_PASSWORD) for _ in range(4)]:
        finish(process)
    assert Agent(locked).ssh_socket.is_socket()
    assert locked(*GET).text == SECRET


def test_a_password_file_starts_no_agent(direct):
    direct(*GET)
    assert not is_unlocked(direct)


@pytest.mark.parametrize(("setting", "seconds"), [("15m", 900), ("immediately", 0)])
def test_a_prompt_leaves_an_agent_for_the_auto_lock_time(locked, setting, seconds):
    assert locked.json("auto-lock") == {"idleSeconds": 300}
    assert locked.json("auto-lock", setting) == locked.json("auto-lock") == {"idleSeconds": seconds}
    with locked.at_terminal(*GET) as terminal:
        terminal.answer("password: ", PASSWORD)
        assert SECRET in terminal.finish()
    # The terminal has been closed by now.
    assert locked.json("status").get("idleSeconds", 0) == seconds
    locked(*GET, code=0 if seconds else 5)


def test_the_agent_sees_what_other_processes_change(unlocked):
    assert unlocked.paths("find", "fresh") == []
    unlocked("add", "Fresh", WITH_PASSWORD, input="x")
    unlocked("rm", "Work/GitHub", WITH_PASSWORD)
    unlocked("passwd", WITH_PASSWORD, "--new-password-file", unlocked.write("new", NEW_PASSWORD))
    assert unlocked.paths("find", "fresh") == ["Fresh"]
    unlocked(*GET, code=3)
    unlocked("edit", "Fresh", input="y")
    assert unlocked("get", "Fresh", "--password-file", "new").out == b"y"


def test_it_locks_when_idle_however_often_its_status_is_asked(direct):
    direct.unlock("--for", "1s")
    wait_until(lambda: not is_unlocked(direct))
    direct(*GET, code=5)


@pytest.mark.parametrize("event", ["lock", "kill", "another vault"])
def test_a_note_that_is_typed_while_the_agent_goes_is_not_lost(unlocked, event):
    unlocked("vault", "new", "--new-password-file", unlocked.write("other", NEW_PASSWORD))
    agent = Agent(unlocked)
    with unlocked.at_terminal("add", "Diary", "--type", "note") as terminal:
        terminal.answer("Ctrl-D", "a long day")
        if event == "kill":
            agent.send_signal()
        else:
            unlocked(*(["lock"] if event == "lock" else ["unlock", "--password-file", "other"]))
        agent.wait()
        terminal.type(CTRL_D)
        for password in (NEW_PASSWORD, "a slip", PASSWORD):
            terminal.answer("Vault password: ", password)
        terminal.finish()
    assert unlocked("get", "Diary", WITH_PASSWORD).text == "a long day\n"
    assert unlocked.json("ls", "--password-file", "other") == []


def test_export_asks_for_the_password_even_when_unlocked(unlocked):
    assert unlocked("export", "--format", "json", code=5).out == b""
    with unlocked.at_terminal("export", "--format", "json") as terminal:
        terminal.answer("Vault password: ", PASSWORD)
        assert SECRET in terminal.finish()


@pytest.mark.parametrize("event", ["suspend", "screen lock"])
def test_logind_locks_it(root, direct, event):
    assert direct.unlock().json("status")["locksWithScreen"] is False
    with Logind() as logind:
        session = logind.log_in()
        direct.env |= logind.env
        assert direct.unlock().json("status")["locksWithScreen"] is True
        agent = Agent(direct)
        if event == "suspend":
            logind.manage("Suspend", "b", "false")
            wait_until(logind.slept.exists)
            assert not agent.socket.exists()
        else:
            logind.manage("LockSession", "s", session)
        agent.wait()


def test_the_agent_leaves_no_core_and_its_own_user_cannot_trace_it(direct):
    direct.drop_root()
    pid = Agent(direct.unlock()).pid
    assert re.search(r"Max core file size +0 +0 ", Path(f"/proc/{pid}/limits").read_text())
    assert "not permitted" in direct.run("strace", "-p", str(pid), code=1).err
    assert "denied" in direct.run("head", "-c1", f"/proc/{pid}/mem", code=1).err


@pytest.mark.parametrize("desktop", [X11, Wayland])
@pytest.mark.parametrize("how", ["lock", "SIGTERM"])
def test_a_copied_secret_is_marked_and_goes_with_the_agent(unlocked, desktop, how):
    with desktop() as display:
        assert unlocked(*GET, "-c", env=display.env).out == b""
        assert display.paste() == SECRET
        assert display.paste("x-kde-passwordManagerHint") == "secret"
        if how == "lock":
            unlocked("lock")
        else:
            Agent(unlocked).send_signal(signal.SIGTERM)
        assert display.paste() == ""


def test_copying_without_a_desktop_fails_and_prints_nothing(unlocked):
    assert unlocked(*GET, "-c", code=1).out == b""


def test_after_lock_no_process_holds_a_canary(root, unlocked):
    canary = "yellow-canary-5be1c09a77"
    with X11() as display:
        unlocked("add", "Bird", "--username", canary, input=canary)
        unlocked("get", "Bird", "-c", env=display.env)
        assert len(processes(unlocked)) == 2
        assert holds(Path(f"/proc/{Agent(unlocked).pid}"), canary.encode())
        unlocked("lock")
        assert processes(unlocked) == []


def test_three_wrong_passwords_earn_a_delay_which_the_right_one_ends(locked):
    wrong = ("--password-file", locked.write("wrong", "a slip"))
    for line in ("ls", "unlock", "passwd"):
        third_began = time.monotonic()
        assert "Waiting" not in locked(line, *wrong, code=6).err
    locked("ls", WITH_PASSWORD)
    assert time.monotonic() - third_began >= 2
    assert "Waiting" not in locked("ls", *wrong, code=6).err


def test_a_delay_survives_a_kill_and_covers_every_way_to_try_a_password(direct):
    direct("ls", "--password-file", direct.write("new", NEW_PASSWORD), code=6)
    # As if there had been twenty of them, which would take an hour.
    (count,) = direct.state.glob("wrong-passwords/*")
    record = bytes([1, 20]) + struct.pack(">q", int(time.time())) + b"\0"
    count.write_bytes(record + hashlib.sha256(record).digest())
    new = "--new-password-file new"
    for line in ["ls", "ls", "unlock", f"passwd {new}", f"vault new {new}"]:
        process = direct.start(*line.split())
        notice = process.stderr.readline().decode()
        process.kill()
        assert finish(process, code=-signal.SIGKILL).out == b""
        assert 0 < int(re.search(r"Waiting (\d+) s", notice)[1]) <= 300
    count.unlink()
    assert direct.paths() == PATHS
