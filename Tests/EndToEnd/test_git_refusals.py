"""Real git, and a server on this machine that takes tokens and refuses the site's passwords."""

import base64
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dialogs import CANCEL, Desktop
from harness import PASSWORD

GIT = ("git", "-c", "credential.helper=!coffer git-credential")
TYPIST = """#!/bin/sh
echo "$1" >> "$HOME/prompts"
case $1 in Username*) echo ann ;; *) echo "$TOKEN" ;; esac
"""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        given = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        if given:
            self.server.tried.append(given.decode())
        if given.decode() in self.server.accepted:
            return super().do_GET()
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="git"')
        self.send_header("Content-Length", "0")
        return self.end_headers()

    def log_message(self, *_):
        pass


class Forge:
    def __init__(self, device, server):
        self.device, self.server = device, server
        self.url = f"http://127.0.0.1:{server.server_port}"
        server.accepted, server.tried = {"ann:token"}, []
        device.run("git", "init", "-q", "--bare", "served/repo.git")
        device.run("git", "-C", "served/repo.git", "update-server-info")
        device.write("typist", TYPIST).chmod(0o700)
        device.env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_ASKPASS": str(device.home / "typist")}

    def add(self, path, password, *options):
        self.device("add", path, f"--url={self.url}/login", *options, input=password)

    def fetch(self, *options, token="token", code=0):
        """Returns the logins that the server saw, and whether git asked the person."""
        self.server.tried.clear()
        prompts = self.device.write("prompts", "")
        command = (*GIT, *options, "ls-remote", f"{self.url}/repo.git")
        self.said = self.device.run(*command, env={"TOKEN": token}, code=code).err
        return set(self.server.tried), bool(prompts.read_text())


@pytest.fixture
def forge(empty):
    handler = partial(Handler, directory=empty.home / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield Forge(empty, server)
        finally:
            server.shutdown()


@pytest.mark.parametrize("user", [["--username=ann"], []], ids=["named", "nameless"])
def test_after_a_refusal_git_asks_for_a_token_and_the_login_is_untouched(empty, forge, user):
    forge.add("Forge", "web", *user)
    before = empty.json("show", "Forge", "--reveal"), empty.json("history", "Forge")
    forge.fetch(code=128)
    empty("lock")
    empty.unlock()
    assert forge.fetch() == ({"ann:token"}, True)
    assert "refused the password of 'Forge'" in forge.said
    assert forge.fetch() == ({"ann:token"}, False)
    assert not forge.said

    forge.server.accepted = {"ann:next"}
    assert forge.fetch(code=128) == ({"ann:token"}, False)
    assert forge.fetch(token="next") == ({"ann:next"}, True)
    assert (empty.json("show", "Forge", "--reveal"), empty.json("history", "Forge")) == before


def test_a_refusal_ends_with_a_new_password_or_when_the_old_one_works(empty, forge):
    forge.add("Forge", "web", "--username=ann")
    forge.fetch(code=128)
    empty("edit", "Forge", "notes", input="Another change ends nothing.")
    assert forge.fetch(token="slip", code=128) == ({"ann:slip"}, True)
    empty("edit", "Forge", "password", input="token")
    assert forge.fetch() == ({"ann:token"}, False)

    forge.server.accepted = set()
    forge.fetch(code=128)
    forge.server.accepted = {"ann:token"}
    assert forge.fetch() == ({"ann:token"}, True)
    assert forge.fetch() == ({"ann:token"}, False)
    assert empty.paths() == ["Forge"]


def test_among_accounts_the_person_chooses(empty, forge):
    forge.add("Ann", "web", "--username=ann")
    forge.add("Bo", "bos", "--username=bo")
    forge.server.accepted.add("bo:bos")
    assert forge.fetch(token="slip", code=128) == ({"ann:slip"}, True)
    assert "'Ann' (user ann)" in forge.said
    assert "'Bo' (user bo)" in forge.said
    assert forge.fetch("-c", "credential.username=bo") == ({"bo:bos"}, False)

    forge.server.tried.clear()
    with empty.terminal([*GIT, "ls-remote", f"{forge.url}/repo.git"]) as terminal:
        terminal.answer("Which one?", "1")
        terminal.finish()
    assert set(forge.server.tried) == {"bo:bos"}

    # A refusal of one does not lead to the other, and a token that was saved is named.
    forge.fetch("-c", "credential.username=ann", code=128)
    assert forge.fetch() == ({"ann:token"}, True)
    assert forge.fetch() == ({"ann:token"}, False)
    assert "(user ann), one of 2 accounts" in forge.said


def test_a_locked_vault_asks_once_for_one_git_command(empty, forge):
    forge.add("Forge", "token", "--username=ann")
    empty("lock")
    desktop = Desktop(empty)
    desktop.will_answer(CANCEL)
    assert forge.fetch() == ({"ann:token"}, True)
    desktop.will_type(PASSWORD)
    assert forge.fetch() == ({"ann:token"}, False)
    _, dialog = desktop.shown
    assert dialog["desc"].startswith("git (process ")
    assert f"your login for {forge.url}." in dialog["desc"]
