"""Finding an item by what one remembers: the search, the picker, and what shells complete."""

import json
import re
import subprocess
import time

import pytest

from harness import REPOSITORY, wait_until
from services import X11
from terminal import PATIENCE

CODE = "otpauth://totp/x?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
ROWS = [
    ("Work/GitHub", "ann", "https://github.com", {}),
    ("Work/GitHub", "bot", "https://github.com", {"otp": CODE}),
    ("Work/DigitalOcean", "ann", "https://cloud.digitalocean.com", {}),
    ("Work/server1", "root", "", {}),
    ("Home/Netflix", "ann@example.com", "https://netflix.com", {"notes": "Shared with Zoë."}),
    ("Home/Bank of Ireland", "a1", "", {"branch": "Galway", "memorable word": "marmalade"}),
    ("Home/Deutsche Bank", "a2", "", {}),
    ("Home/Wi-Fi: attic", "", "", {}),
    ("Почта/Яндекс", "anna", "", {}),
]


def password(path, user):
    return f"pw-{user}-{len(path)}"


def fill(coffer):
    items = [
        {
            "path": path.replace(":", "\\:"),
            "type": "login",
            "username": user,
            "urls": [url] if url else [],
            "fields": {"password": password(path, user), **fields},
        }
        for path, user, url, fields in ROWS
    ]
    coffer("import", coffer.write("items.json", json.dumps(items)))
    coffer("edit", "Home/Bank of Ireland", "branch", "--kind", "text")
    return coffer


@pytest.fixture
def vault(empty):
    return fill(empty)


def found(coffer, *arguments):
    return coffer("find", *arguments).text.splitlines()


def test_the_start_of_a_title_comes_first_and_notes_are_searched(coffer):
    fill(coffer)
    github = ["Work/GitHub (ann)", "Work/GitHub (bot)"]
    assert found(coffer, "git") == [*github, "Work/DigitalOcean"]
    assert found(coffer, "zoe") == ["Home/Netflix"]
    assert found(coffer, "home", "galway") == ["Home/Bank of Ireland"]
    assert found(coffer, "marmalade") == found(coffer, "pw-ann") == found(coffer, "GEZDGN") == []
    coffer("edit", "Home/Bank of Ireland", "branch", "--kind", "secret")
    coffer("edit", "Home/Netflix", "notes", input="Now with Ada.")
    assert found(coffer, "galway") == found(coffer, "zoe") == []
    assert found(coffer, "ada") == ["Home/Netflix"]


def test_a_script_gets_no_guess_and_no_forgiven_typo(vault):
    assert found(vault, "netflxi") == []
    for command in ("get", "show", "otp", "history", "rm"):
        assert vault(command, "netflix", code=3).out == b""
    vault("get", "Home/Netflix", "password", "more", code=2)
    with vault.terminal(["sh", "-c", 'x=$(coffer get netflix); echo "[$x] $?"']) as terminal:
        assert "[] 3" in terminal.finish()


def test_search_forgives_typos_but_not_in_digits(vault):
    for typed, path in {
        "netflxi": "Home/Netflix",
        "digtalocaen": "Work/DigitalOcean",
        "wifi": "Home/Wi-Fi\\: attic",
        "яндкес": "Почта/Яндекс",
        "hoem netflix": "Home/Netflix",
    }.items():
        assert found(vault, "--search", typed) == [path]
    assert found(vault, "--search", "server2") == []


def test_search_takes_only_a_clear_match(vault):
    taken = vault("get", "--search", "netflix")
    assert taken.text == password("Home/Netflix", "ann@example.com")
    assert "Using Home/Netflix, as ann@example.com." in taken.err
    assert vault("get", "--search", "github", "bot").text == password("Work/GitHub", "bot")
    assert vault("get", "--search", "netflix", "username").text == "ann@example.com"
    assert vault.json("show", "--search", "bank", "ireland")["username"] == "a1"
    # Only one of the two has a code.
    assert vault("otp", "--search", "github", "--at", "59").text == "287082\n"
    for unclear in ("bank", "github", "Work/GitHub"):
        refused = vault("get", "--search", unclear, code=4)
        assert refused.out == b""
        assert refused.err.count("'") == 4
    vault("get", "--search", "nowhere", code=3)
    vault("get", "--search", "Home/Netflix", "nosuchfield", code=3)


def test_a_field_that_is_missing_is_not_taken_from_another_item(vault):
    vault("edit", "Home/Deutsche Bank", "notes", input="Pays for Netflix.")
    vault("edit", "Home/Deutsche Bank", "otp", input=CODE)
    vault("add", "Netflux", input="x")
    vault("edit", "Netflux", "otp", input=CODE)
    vault("otp", "--search", "netflix", code=3)
    vault("edit", "Home/Netflix", "notes", input="It has no otp.")
    vault("get", "--search", "netflix", "otp", code=3)


def test_a_neighbour_is_not_taken_for_what_is_missing(empty):
    for name in ("vault-east", "node-a", "api-prod", "api-prod-old", "backup"):
        empty("add", f"Srv/{name}", input=name)
    empty("rm", "Srv/api-prod")
    for name, code in {
        "vault-west": 3,
        "node-b": 3,
        "api-prod": 4,
        "Srv/backups": 4,
        "bacuk": 4,
    }.items():
        assert empty("get", "--search", name, code=code).out == b""
    assert empty("get", "--search", "valut-east").text == "vault-east"


def test_another_name_is_not_taken_for_a_typo(empty):
    for name in ("Stack Overflow", "Motion", "Gmail", "Amazon"):
        empty("add", name, input=name)
    for name in ("slack", "email", "slack overflow"):
        assert empty("get", "--search", name, code=4).out == b""
    for name, meant in {
        "satck": "Stack Overflow",
        "stackoverflow": "Stack Overflow",
        "amazn": "Amazon",
        "notion": "Motion",
    }.items():
        assert empty("get", "--search", name).text == meant
    for name in ("slack", "notion"):
        with empty.at_terminal("get", name) as terminal:
            terminal.answer(r"Which\?", "q")
            assert "Using" not in terminal.finish(code=1)
    with empty.at_terminal("get", "amazn") as terminal:
        assert "Using Amazon." in terminal.finish()


def test_a_word_of_a_title_is_no_field(vault):
    identifier = vault.json("add", "Apple ID", input="core")["id"]
    assert vault("get", "--search", "apple", "id").text == "core"
    assert vault("get", "--search", "Apple ID", "id").text == identifier


def test_a_path_in_the_trash_or_a_locked_folder_is_not_taken_for_another(vault):
    vault("add", "Netflix", input="old")
    vault("rm", "Netflix")
    assert "is in the trash" in vault("get", "--search", "Netflix", code=3).err
    vault("get", "--search", "netflxi", code=4)
    vault("add", "Old/Work/server1", input="stale")
    vault("folder", "protect", "Work", "--new-password-file", vault.write("folder", "a long one"))
    vault("folder", "lock", "Work")
    vault("get", "--search", "Work/server1", code=5)
    assert found(vault, "github") == []
    assert "Locked folders were not searched" in vault("get", "--search", "server").err
    vault("get", "--search", "netflxi", code=4)


def test_at_a_terminal_a_clear_match_is_used_and_several_are_offered(vault):
    with vault.at_terminal("get", "netflx") as terminal:
        assert "Using Home/Netflix" in terminal.finish()
        assert password("Home/Netflix", "ann@example.com") in terminal.text
    for name, answers in (("github", ["2"]), ("Work/GitHub", ["7", "nobody", "bot"])):
        with vault.at_terminal("get", name) as terminal:
            terminal.expect(r"1 +Work/GitHub \(ann\).*\n2 +Work/GitHub \(bot\)")
            for answer in answers:
                terminal.answer(r"Which\?", answer)
            assert password("Work/GitHub", "bot") in terminal.finish()


def test_nothing_is_changed_on_a_guess(vault):
    with vault.at_terminal("rm", "netflix") as terminal:
        terminal.answer(r"Which\?", "q")
        terminal.finish(code=1)
    assert "Home/Netflix" in vault.paths()
    with vault.at_terminal("edit", "netflix", "--tag", "tv") as terminal:
        terminal.answer(r"Which\?", "")
        assert "Changed Home/Netflix" in terminal.finish()
    with vault.at_terminal("rm", "--purge", "netflix") as terminal:
        terminal.finish(code=3)


SHELLS = {
    "bash": (["bash", "--norc"], "source <(coffer completions bash)"),
    "zsh": (["zsh", "-f"], "autoload -U compinit; compinit -u; source <(coffer completions zsh)"),
    "fish": (["fish", "--no-config"], "coffer completions fish | source"),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_shells_complete_names(vault, shell):
    command, load = SHELLS[shell]
    vault("add", "Odd/$(touch ran) `touch ran` it's!x", input="x")
    vault("tag", "add", "finance", "Home/Netflix")
    shim = f'case $1 in __complete|completions) exec {vault.program} "$@";; esac\n'
    vault.write("shim/coffer", f'#!/bin/sh\n{shim}printf "got"; printf " <%s>" "$@"\n').chmod(0o755)
    env = {"PATH": f"{vault.home}/shim:/usr/bin:/bin", "TERM": "dumb"}
    with vault.terminal(command, env=env) as terminal:
        terminal.type(f"{load}; expr 1000 + 234\n")
        terminal.expect("1234")
        for typed, completed in {
            "get Home/N": "<get> <Home/Netflix>",
            "get Home/n": "<get> <Home/Netflix>",
            "get Home/Bank\\ o": "<get> <Home/Bank of Ireland>",
            "get Work/GitHub\\ \\(b": "<get> <Work/GitHub (bot)>",
            "get Home/W": "<get> <Home/Wi-Fi\\: attic>",
            "get Od": "<get> <Odd/$(touch ran) `touch ran` it's!x>",
            "get 'Od": "<get> <Odd/$(touch ran) `touch ran` it's!x>",
            'get "Od': "<get> <Odd/$(touch ran) `touch ran` it's!x>",
            "ls Wo": "<ls> <Work/>",
            "ls --tag=fi": "<ls> <--tag=finance>",
        }.items():
            terminal.type(f"coffer {typed}\t\n")
            terminal.expect(re.escape(f"got {completed}"))
    assert not (vault.home / "ran").exists()


def test_completing_neither_opens_a_vault_nor_keeps_it_open(vault):
    def names():
        return vault("__complete", "get", "Home/N").text.splitlines()[1:]

    assert names() == ["Home/Netflix"]
    vault("auto-lock", "2s")
    vault.unlock()
    wait_until(lambda: time.sleep(0.1) or names() == [])
    assert vault("__complete", "get", "--password-file=password", "H").text == "names\n"


def documented(start):
    lines = (REPOSITORY / "docs/commands.md").read_text().splitlines()
    (line,) = [line for line in lines if start in line and line.startswith("item=")]
    return line


def test_the_line_for_fzf_in_the_manual(vault):
    with vault.terminal(["sh", "-c", documented("| fzf").replace(" -c", "")]) as terminal:
        terminal.expect("9/9")
        terminal.type("github bot")
        terminal.expect("1/9")
        terminal.type("\r")
        assert password("Work/GitHub", "bot") in terminal.finish()


def test_the_line_for_a_launcher_in_the_manual(vault):
    with X11() as display:
        vault.env |= display.env
        vault.unlock()
        line = documented("| dmenu")
        launcher = subprocess.Popen(["sh", "-c", line], env=vault.env, start_new_session=True)
        wait_until(lambda: display.run("xdotool", "search", "--class", "dmenu", check=False))
        display.run("xdotool", "type", "netfl\r")
        assert launcher.wait(PATIENCE) == 0
        assert display.paste() == password("Home/Netflix", "ann@example.com")
