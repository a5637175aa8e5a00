"""Locked folders, fading items and device-only items."""

import json
import os
import signal
import time

import pytest

from agents import Agent
from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD, injecting, tree, wait_until
from services import Logind
from stock import FILES, PATHS, SECRET
from terminal import CTRL_D

FOLDER_PASSWORD = "mantle orchid quiver basalt ferry"
WITH_FOLDER = "--folder-password-file=folder"
EXPORT = ("export", "--format", "json", "--without-files", WITH_PASSWORD)
OUTSIDE = [path for path in PATHS if not path.startswith("Work/")]


def protect(device, folder="Work"):
    device.write("folder", FOLDER_PASSWORD)
    device("folder", "protect", folder, WITH_FOLDER)
    return device


def test_a_locked_folder_shows_nothing_without_its_password(stocked):
    stocked("add", "Work/Binned", input="x")
    stocked("rm", "Work/Binned")
    protect(stocked)
    assert stocked.paths() == OUTSIDE
    assert stocked.json("find", "code") == stocked.json("trash", "-r") == []
    assert stocked.json("verify")["items"] == len(OUTSIDE)
    assert stocked.json("show", "Work")["locked"] is True
    for line in ["get Work/GitHub", "get Work/Absent", "ls Work", "history Work/GitHub"]:
        assert "'Work' is a locked folder" in stocked(*line.split(), code=5).err
    exported = stocked(*EXPORT)
    assert "GitHub" not in exported.text
    assert "'Work' was left out" in exported.err

    assert stocked("get", "Work/GitHub", WITH_FOLDER).text == SECRET
    assert stocked.paths("trash", WITH_FOLDER) == ["Work/Binned"]
    assert SECRET in stocked(*EXPORT, WITH_FOLDER).text
    assert stocked.paths() == OUTSIDE
    stocked("ls", "--folder-password-file=password", code=6)


def test_a_folder_of_files_is_protected_given_a_new_password_and_freed(stocked):
    before = len(stocked.blocks())
    protect(stocked, "Docs")
    assert len(stocked.blocks()) <= before + 1
    stocked("put", "Docs/film.bin", "--to", "Docs", code=5)
    new = stocked.write("new", NEW_PASSWORD)
    stocked("folder", "passwd", "Docs", WITH_FOLDER, "--new-password-file", new)
    stocked("folder", "unprotect", "Docs", WITH_FOLDER, code=6)
    stocked("folder", "unprotect", "Docs", "--folder-password-file", new)
    stocked("extract", "Docs", "-o", "out")
    assert tree(stocked.home / "out/Docs") == FILES


def test_a_folder_can_be_locked_before_anything_is_in_it(coffer):
    coffer.write("folder", FOLDER_PASSWORD)
    coffer("folder", "protect", "A/B", WITH_FOLDER, code=3)
    coffer("folder", "protect", "A/B/", WITH_FOLDER, "--create")
    coffer("add", "A/B/item", input="x", code=5)
    coffer("add", "A/B/item", WITH_FOLDER, input="x")
    assert coffer.paths() == []
    assert coffer.paths("ls", "-r", WITH_FOLDER) == ["A/B/item"]


def test_nobody_types_a_password_in_vain(unlocked):
    protect(unlocked)
    for line, code in [
        ("protect Work", 4),
        ("protect Absent", 3),
        ("protect Home/Café", 2),
        ("unlock Home", 2),
        ("passwd Home", 2),
        ("unprotect Home", 2),
    ]:
        with unlocked.at_terminal("folder", *line.split()) as terminal:
            assert "assword:" not in terminal.finish(code)


def test_the_agent_keeps_it_open_until_either_lock(unlocked):
    with unlocked.at_terminal("folder", "protect", "Work") as terminal:
        terminal.answer("New password: ", FOLDER_PASSWORD)
        terminal.answer("Again", FOLDER_PASSWORD)
        assert FOLDER_PASSWORD not in terminal.finish()
    for line in ["folder lock Work", "folder lock", f"unlock {WITH_PASSWORD}"]:
        with unlocked.at_terminal("folder", "unlock", "Work") as terminal:
            terminal.answer("Folder password: ", FOLDER_PASSWORD)
            terminal.finish()
        assert unlocked("get", "Work/GitHub").text == SECRET
        unlocked("get", "Work/GitHub", WITH_PASSWORD, code=5)
        unlocked(*line.split())
        assert unlocked.paths() == OUTSIDE


def test_without_an_agent_nothing_stays_open(direct):
    assert "coffer unlock" in protect(direct)("folder", "unlock", "Work", WITH_FOLDER, code=5).err
    assert direct.json("folder", "lock") == {"locked": True}


def test_the_screen_lock_drops_its_key(root, direct):
    with Logind() as logind:
        session = logind.log_in()
        direct.env |= logind.env
        protect(direct.unlock())("folder", "unlock", "Work", WITH_FOLDER)
        agent = Agent(direct)
        logind.manage("LockSession", "s", session)
        agent.wait()
        assert direct.unlock().paths() == OUTSIDE


@pytest.mark.parametrize("line", ["lock", "folder lock"])
def test_a_note_that_is_typed_while_its_folder_locks_is_not_lost(unlocked, line):
    protect(unlocked)("folder", "unlock", "Work", WITH_FOLDER)
    with unlocked.at_terminal("add", "Work/Note", "--type", "note") as terminal:
        terminal.expect("Ctrl-D")
        unlocked(*line.split())
        terminal.type("long thoughts\n" + CTRL_D)
        terminal.answer("Vault password: ", PASSWORD)
        terminal.answer("Folder password: ", "typo")
        terminal.answer("Folder password: ", FOLDER_PASSWORD)
        terminal.finish()
    assert unlocked("get", "Work/Note", WITH_PASSWORD, WITH_FOLDER).text == "long thoughts\n"


def test_a_note_is_not_lost_if_the_agent_ends_with_the_request_unread(unlocked):
    agent = Agent(unlocked)
    with unlocked.at_terminal("add", "Note", "--type", "note") as terminal:
        terminal.expect("Ctrl-D")
        os.kill(agent.pid, signal.SIGSTOP)
        terminal.type("long thoughts\n" + CTRL_D)
        # Time to send it. Should that be too short, the test passes by the other way.
        time.sleep(0.5)
        agent.send_signal()
        terminal.answer("Vault password: ", PASSWORD)
        terminal.finish()
    assert unlocked("get", "Note", WITH_PASSWORD).text == "long thoughts\n"


def test_a_locked_folder_is_never_erased_as_an_empty_one(stocked):
    protect(stocked)("rm", "Work", code=2)
    assert "with all that it holds" in stocked("rm", "-r", "Work").err
    assert "1 locked folder" in stocked("trash", "empty", code=2).err
    stocked("trash", "restore", "Work")
    assert stocked("get", "Work/GitHub", WITH_FOLDER).text == SECRET
    with stocked.at_terminal("rm", "-r", "--purge", "Work") as terminal:
        if "COFFER_PASSWORD_FILE" not in stocked.env:
            terminal.answer("password, to erase", PASSWORD)
        terminal.answer(r"(?s)is a locked folder.*\[y/N\] ", "y")
        terminal.finish()
    assert stocked.paths("ls", "-r", WITH_FOLDER) == OUTSIDE


def test_a_killed_protect_is_run_again(direct):
    direct.write("folder", FOLDER_PASSWORD)
    killed = injecting("linkat", "signal=KILL", when=2)
    direct("folder", "protect", "Docs", WITH_FOLDER, under=killed, code=-signal.SIGKILL)
    assert direct.paths() == PATHS
    assert protect(direct, "Docs")("cat", "Docs/film.bin", WITH_FOLDER).out == FILES["film.bin"]


def test_an_item_fades(coffer):
    assert "destroys itself" in coffer("add", "long", "--fade", "12h30m", input="x").err
    assert "fades in 12 h" in coffer("show", "long").text
    with coffer.at_terminal("ls") as terminal:
        assert "fades in 12 h" in terminal.finish()
    coffer("put", "-", "--name", "dated", "--fade", f"{time.gmtime().tm_year + 2}-05-17", input="x")
    assert coffer.json("show", "dated")["fades"].endswith("-05-17T00:00:00Z")
    coffer("edit", "dated", "--keep")
    assert "fades" not in coffer.json("show", "dated")

    # A busy machine may take longer than the first of these to open the vault.
    assert any(coffer("edit", "long", "--fade", f"{n}s", code=None).code != 2 for n in (2, 8, 40))
    wait_until(lambda: coffer.paths() == ["dated"])
    assert coffer.json("trash") == []


def test_items_whose_day_keys_are_away_are_hidden_with_one_warning(direct):
    direct("add", "brief", "--fade", "1h", input="x")
    away = (direct.state / "day-keys").rename(direct.home / "away")
    assert direct("add", "other", input="x").err.count("fading items cannot be opened") == 1
    direct("get", "brief", code=3)
    away.rename(direct.state / "day-keys")
    assert direct("get", "brief").text == "x"


@pytest.mark.parametrize("when", ["24", "0", "soon", "2001-01-01", "2031-02-30", "9999-01-01"])
def test_what_is_no_time_to_fade_saves_nothing(unlocked, when):
    before = unlocked.blocks()
    unlocked("add", "a", "--fade", when, input="x", code=2)
    assert unlocked.blocks() == before


def test_a_device_only_item_says_what_it_risks_and_stays_behind(stocked, new_device):
    assert "so is the item" in stocked("add", "Bound", "--device-only", input="x").err
    stocked("edit", "Work/GitHub", "--tag", "old")
    before = stocked.json("history", "Work/GitHub", "--reveal")
    edited = stocked("edit", "Work/GitHub", "--device-only")
    assert "so is the item" in edited.err
    after = stocked.json("history", "Work/GitHub", "--reveal")
    assert (after, len(after)) == (before, 2)
    assert stocked("get", "Work/GitHub").text == SECRET
    exported = json.loads(stocked(*EXPORT).out)
    assert sum("deviceOnly" in item for item in exported) == 2

    other = new_device().copy_store(stocked)
    other("secret-key", "restore", "--words-file", other.write("words", stocked.words))
    listed = other("ls", "-r")
    assert sorted(listed.text.splitlines()) == OUTSIDE
    assert "key of the device that made them" in listed.err
    assert "key of the device that made them" in other("unlock").err
    other("compact")
    assert other.json("vault", "forget-devices") == {"forgotten": 1}
    assert other("ls").err == ""


def test_an_export_and_its_import_both_tell_of_a_folder_s_lock(direct, empty):
    protect(direct)
    assert "locks on folders: 'Work'" in direct("export", "--format=csv", WITH_FOLDER).err
    exported = direct("export", "--format=json", WITH_FOLDER).out
    assert "Lock it again" in empty("import", empty.write("export.json", exported)).err
    assert empty("get", "Work/GitHub").text == SECRET


@pytest.mark.parametrize("typed", [FOLDER_PASSWORD, ""])
def test_an_export_at_a_terminal_offers_to_open_a_folder(direct, typed):
    with protect(direct).at_terminal(*EXPORT, "-o", "out") as terminal:
        for line in ("a slip", typed):
            terminal.answer("Password of Work", line)
        terminal.finish()
    assert ("Work/GitHub" in (direct.home / "out").read_text()) == bool(typed)


def test_an_import_into_a_locked_folder_is_refused_once(direct):
    table = direct.write("table.csv", "name,url,password\na,a.test,1\nb,b.test,2\n")
    assert protect(direct)("import", table, "--to=Work", code=5).err.count("locked") == 1


def test_a_restore_counts_what_came_back_in_a_locked_folder_and_leaves_it_there(direct):
    protect(direct)("backup", "--device", "archive")
    direct("rm", "--purge", "Work/GitHub", WITH_FOLDER)
    assert direct("restore", "archive").err.endswith(" back inside locked folders: 'Work'.\n")
    assert direct.paths() == OUTSIDE
    assert direct("get", "Work/GitHub", WITH_FOLDER).text == SECRET
