"""What every command has in common: help, wrong usage, where the store is, and the streams."""

import os
import re
import signal

import pytest

from harness import WITH_PASSWORD
from stock import PATHS, SECRET


def test_help_and_version_need_no_store(device):
    assert re.fullmatch(r"coffer \d+\.\d+\.\d+\n", device("--version").text)
    assert device("help").text == device("--help").text
    for command in (["put"], ["trash", "restore"]):
        shown = device("help", *command).text
        assert f"coffer {' '.join(command)}" in shown
        assert device(*command, "--help").text == shown
    assert not device.store.exists()


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("extarct a", "extract"),
        ("trash emtpy", "empty"),
        ("add a --usrname ann", "--username"),
        ("add a --type lgoin", "login"),
        ("add a --username", "--username"),
        ("add a --length 20", "--generate"),
        ("add a --generate --length 0", "--length"),
        ("get", "PATH"),
        ("get a b c", "coffer get"),
        ("init --kdf md5", "argon2id"),
        ("init --cover lots", "--cover"),
        ("cat a --offset -1", "--offset"),
        ("cat a --length 99999999999999999999", "--length"),
        ("put -", "--name"),
        ("put a b --name c", "--name"),
        ("export", "--format"),
        ("verify --force", "--repair"),
        ("completions tcsh", "bash"),
    ],
)
def test_wrong_usage_is_2_with_a_hint(device, line, hint):
    refused = device(*line.split(), code=2)
    assert hint in refused.err
    assert refused.out == b""


def test_a_missing_store_is_3_and_is_not_made(device):
    assert "coffer init" in device("ls", code=3).err
    assert not device.store.exists()


def test_options_go_anywhere_until_two_dashes(stocked):
    assert stocked("--json", "ls", "-r").out == stocked("ls", "/", "-r", "--json").out
    stocked("add", "--username=bo", "--", "--json", input="x")
    assert stocked("get", "--", "--json", "username").out == b"bo"


def test_the_store_is_named_by_option_then_variable_then_default(direct):
    direct.store.rename(direct.home / "moved")
    assert direct.json("ls", env={"COFFER_STORE": "moved"})
    assert direct.json("ls", "--store", "moved", env={"COFFER_STORE": "nowhere"})
    direct("ls", "--store", "", code=2)

    (direct.home / ".local/share").mkdir(parents=True)
    (direct.home / "moved").rename(direct.home / ".local/share/coffer")
    (direct.home / "state").rename(direct.home / ".local/state")
    del direct.env["XDG_DATA_HOME"], direct.env["XDG_STATE_HOME"]
    assert direct.paths() == PATHS


def test_data_goes_to_stdout_and_messages_to_stderr_without_colour(stocked):
    added = stocked("add", "New", input="x")
    assert (added.out, added.err) == (b"", "Added New.\n")
    got = stocked("get", "Work/GitHub")
    assert (got.text, got.err) == (SECRET, "")
    assert "\x1b" not in stocked("show", "New").text + stocked("show", "Old", code=3).err


PRINTERS = [
    "get Work/GitHub",
    "cat Docs/film.bin",
    "ls --json",
    f"export {WITH_PASSWORD} --format json",
    "help",
]


@pytest.mark.parametrize("line", PRINTERS)
def test_output_that_cannot_be_written_is_a_failure(stocked, line):
    with open("/dev/full", "wb") as full:
        assert "no space" in stocked(*line.split(), stdout=full, code=1).err


@pytest.mark.parametrize("line", PRINTERS)
def test_a_closed_pipe_ends_the_command_quietly(stocked, line):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert stocked(*line.split(), stdout=pipe, code=-signal.SIGPIPE).err == ""


def test_closed_streams_do_not_send_output_into_the_store(stocked):
    stocked("add", "New", "--generate", under=["sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh"])
    assert stocked.json("verify")["ok"]
    assert stocked.paths() == sorted([*PATHS, "New"])
