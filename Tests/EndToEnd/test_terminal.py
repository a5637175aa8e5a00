"""What a person sees and types."""

import re
import signal
import subprocess

import pytest

from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD
from stock import PATHS, SECRET
from terminal import CTRL_C, CTRL_D


def test_init_asks_twice_and_shows_words_that_can_be_typed_back(device, new_device):
    with device.at_terminal("init") as terminal:
        for again in ("a slip", PASSWORD):
            terminal.answer("New password: ", PASSWORD)
            terminal.answer("Again.*: ", again)
        terminal.answer(r"Room \(.*: ", "0")
        shown = terminal.finish()
    assert PASSWORD not in shown
    words = re.findall(r"\d+\. ([a-z]+)", shown)
    assert len(words) == 12

    other = new_device().copy_store(device)
    with other.at_terminal("secret-key", "restore") as terminal:
        terminal.answer("12 words: ", " ".join([*words[:11], "elephnat"]))
        terminal.expect("elephant")
        terminal.answer("12 words: ", " ".join(words).upper())
        terminal.finish()
    assert other.paths() == []


def test_the_password_is_asked_again_and_never_shown(locked):
    with locked.at_terminal("get", "Work/GitHub") as terminal:
        terminal.answer("password: ", "a slip")
        terminal.answer("password: ", PASSWORD)
        shown = terminal.finish()
        assert terminal.echoes
    asked = "Vault password: \nWrong password.\nVault password: \n"
    assert re.fullmatch(f"{asked}Unlocked until .*\n{SECRET}\n", shown)


def test_three_wrong_passwords_are_6(locked):
    with locked.at_terminal("ls") as terminal:
        for _ in range(3):
            terminal.answer("password: ", "a slip")
        terminal.finish(code=6)


def test_the_terminal_is_asked_while_data_flows_through_pipes(locked):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with locked.at_terminal("add", "New", "--json", **pipes) as terminal:
        terminal.answer("password: ", PASSWORD)
        out, _ = terminal.process.communicate(b"piped")
        terminal.finish()
    assert out.startswith(b"{")
    assert locked("get", "New", "--password-file", "password").out == b"piped"


@pytest.mark.parametrize(("keys", "code"), [("half" + CTRL_C, -signal.SIGINT), (CTRL_D, 1)])
def test_leaving_a_prompt_restores_the_echo_and_saves_nothing(stocked, keys, code):
    with stocked.at_terminal("add", "New") as terminal:
        terminal.expect("Password for New: ")
        assert not terminal.echoes
        terminal.type(keys)
        assert "half" not in terminal.finish(code)
        assert terminal.echoes
    assert stocked.paths() == PATHS


def test_passwd_asks_for_the_old_and_twice_for_the_new(locked):
    with locked.at_terminal("passwd") as terminal:
        terminal.answer("Current password: ", PASSWORD)
        terminal.answer("New password: ", NEW_PASSWORD)
        terminal.answer("Again.*: ", NEW_PASSWORD)
        terminal.finish()
    locked.use_password(NEW_PASSWORD)
    assert locked.paths() == PATHS


def test_a_note_is_typed_until_ctrl_d(coffer):
    with coffer.at_terminal("add", "Note", "--type", "note") as terminal:
        terminal.expect("Ctrl-D")
        terminal.type("one\n  two\n" + CTRL_D)
        terminal.finish()
    assert coffer("get", "Note").out == b"one\n  two\n"


@pytest.mark.parametrize(("answer", "code"), [("", 1), ("y", 0)])
def test_erasing_needs_a_yes(stocked, answer, code):
    with stocked.at_terminal("rm", "--purge", "Work/GitHub") as terminal:
        terminal.answer(r"\[y/N\] ", answer)
        terminal.finish(code)
    assert ("Work/GitHub" in stocked.paths()) == (code != 0)


@pytest.mark.parametrize(("path", "code"), [("Nope", 3), ("Work", 2)])
def test_erasing_what_cannot_be_erased_asks_nothing(stocked, path, code):
    with stocked.at_terminal("rm", "--purge", path) as terminal:
        assert "y/N" not in terminal.finish(code)


def test_cat_keeps_characters_whole_across_chunks(coffer):
    text = "€" * 50_000
    coffer("put", "-", "--name", "prices", input=text.encode() + b"\xe2\x82")
    with coffer.at_terminal("cat", "prices") as terminal:
        shown = terminal.finish()
    assert (shown.count("€"), shown.strip("€")) == (len(text), r"\xe2\x82")


def test_stored_control_codes_never_reach_the_terminal(coffer):
    evil = "\x1b]0;owned\x07\x9b2J\r\u202e"
    options = [f"--{name}={evil}" for name in ("username", "url", "tag")]
    coffer("add", f"a{evil}", *options, "--attach", coffer.write(evil, evil), input=evil + "x")
    coffer("edit", f"a{evil}", evil, input=evil + "x")
    for *line, code in [
        ("ls", 0),
        ("find", "owned", "--json", 0),
        ("show", f"a{evil}", "--reveal", 0),
        ("history", f"a{evil}", "--reveal", 0),
        ("get", f"a{evil}", 0),
        ("cat", f"a{evil}", "--attachment", evil, 0),
        ("export", WITH_PASSWORD, "--format", "json", 0),
        ("get", f"b{evil}", 3),
        ("put", f"absent{evil}", 3),
        (f"--{evil}", 2),
    ]:
        with coffer.at_terminal(*line) as terminal:
            shown = terminal.finish(code)
        assert "owned" in shown
        assert not set(shown) & set("\x1b\x07\x9b\r\u202e"), line


@pytest.mark.parametrize(("env", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_can_be_turned_off(stocked, env, is_coloured):
    with stocked.at_terminal("ls", env=env) as terminal:
        assert "Docs/" in terminal.finish()
    assert (b"\x1b[" in terminal.raw) == is_coloured


def test_long_work_shows_progress_and_stops_on_ctrl_c(stocked):
    # It takes up no room, and lasts far longer than the bar takes to appear.
    with open(stocked.home / "huge", "wb") as file:
        file.truncate(16 << 30)
    before = stocked.blocks()
    with stocked.at_terminal("put", "huge") as terminal:
        terminal.expect(r"Storing +\[[# ]+\] +\d+% .*B/s .* left")
        terminal.type(CTRL_C)
        assert terminal.finish(code=-signal.SIGINT).endswith("\r\x1b[Kcoffer: Stopped.\n")
    assert stocked.blocks() == before


@pytest.mark.parametrize("name", ["ABRT", "BUS", "FPE", "ILL", "QUIT", "SEGV", "TRAP"])
def test_a_crash_starts_no_program_and_shows_no_memory(device, name):
    device.write("swift-backtrace", "#!/bin/sh\ntouch ran\n").chmod(0o755)
    crash = signal.Signals[f"SIG{name}"]
    with device.at_terminal("init") as terminal:
        terminal.expect("New password: ")
        terminal.process.send_signal(crash)
        assert terminal.finish(code=-crash).endswith("New password: ")
    assert not (device.home / "ran").exists()
