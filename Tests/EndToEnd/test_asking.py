"""A locked vault asks in a dialog: for launchers, git, ssh and browsers."""

import base64
import os
import shutil
import signal
from pathlib import Path

import pytest

from agents import Agent, holds, is_unlocked, processes
from authenticator import Authenticator, plug
from browsers import connected, refusal
from dialogs import CANCEL, Desktop, begin
from harness import PASSWORD, WITH_PASSWORD, finish, wait_until
from services import TPM, X11
from stock import SECRET

ASK = ("get", "Work/GitHub", "--ask")
LIST = ("ssh-add", "-L")
SIGN = ("ssh-keygen", "-Y", "sign", "-n", "file", "-f", "key.pub")
KEY = "Keys/yellow-canary"


@pytest.fixture
def desktop(locked):
    return Desktop(locked)


@pytest.fixture
def keyed(locked, desktop):
    """A locked vault with an SSH key, as after logging in to a desktop."""
    add_key(locked, KEY, "key")
    locked.env["SSH_AUTH_SOCK"] = locked.json("ssh-agent")["sshSocket"]
    return locked


@pytest.fixture
def careful(keyed):
    """The same unlocked, and its key asks before each signature."""
    keyed.unlock()("edit", KEY, "confirm", input="yes")
    return keyed


def add_key(device, path, file):
    device.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "canary-comment", "-f", file)
    device("add", path, "--type=ssh", WITH_PASSWORD, input=(device.home / file).read_bytes())
    (device.home / file).unlink()


def end(process, code=0):
    return finish(process, code=code, explains=False)


def begin_signing(device):
    return begin(device, "sh", "-c", 'echo text | "$@"', "sh", *SIGN)


def is_waiting(process):
    """Whether a command has got as far as waiting for its turn to ask."""
    return "nanosleep" in Path(f"/proc/{process.pid}/wchan").read_text()


def test_only_a_command_that_asks_gets_a_dialog_and_only_on_a_desktop(locked, desktop):
    locked(*ASK[:-1], code=5)
    locked("unlock", code=5)
    locked(*ASK, env={"DISPLAY": ""}, code=5)
    assert locked(*ASK, WITH_PASSWORD).text == SECRET
    with locked.at_terminal(*ASK) as terminal:
        terminal.answer("password", PASSWORD)
        terminal.finish()
    locked("unlock", "--ask")
    locked("lock")
    assert desktop.shown == []

    desktop.will_type(PASSWORD)
    assert locked(*ASK, env={"DISPLAY": "", "WAYLAND_DISPLAY": "none"}).text == SECRET
    assert is_unlocked(locked)


def test_any_password_gets_through_the_dialog(locked, desktop):
    locked("passwd", WITH_PASSWORD, "--new-password-file", locked.write("new", " 1%41 é <b> "))
    desktop.will_answer("S PROGRESS\n# A remark\nD  1%2541 \nD %C3%a9 <b> \nOK")
    assert locked.json("unlock", "--ask", "--for=7m") == {"unlocked": True, "idleSeconds": 420}


def test_wrong_passwords_get_three_tries_and_earn_their_delay(locked, desktop):
    desktop.will_type("wrong", "", "wrong")
    locked(*ASK, code=6)
    assert [dialog.get("error") for dialog in desktop.shown] == [None, *["Wrong password."] * 2]
    waiting = locked.start(*ASK)
    while desktop.wait()["command"] == "GETPIN":
        desktop.will_type("wrong")
    assert "too many wrong passwords" in desktop.wait()["desc"]
    waiting.terminate()
    finish(waiting, code=-signal.SIGTERM)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "not installed"),
        ("exit 1", "ended without an answer"),
        ("echo Hello; read line", "makes no sense"),
        ('exec /usr/bin/pinentry-gtk-2 --display ""', "cannot draw|ended"),
    ],
)
def test_a_pinentry_that_cannot_ask_is_named(locked, script, cause):
    if script:
        locked.write("bin/pinentry", f"#!/bin/sh\n{script}\n").chmod(0o700)
    said = locked(*ASK, env={"PATH": f"{locked.home}/bin", "DISPLAY": ":none"}, code=5).err
    assert any(words in said for words in cause.split("|"))


def test_a_wallet_takes_its_proof_in_a_dialog(locked, desktop):
    locked.unlock()("add", "Coins", "--type=wallet", "--unchecked", input="words")
    locked("get", "Coins", code=5)
    desktop.will_answer(CANCEL)
    locked("get", "Coins", "--ask", code=5)
    desktop.will_type(PASSWORD)
    assert locked("get", "Coins", "--ask").text == "words"
    assert len(desktop.shown) == 2


def test_an_askers_name_stays_text(locked, desktop):
    launcher = locked.write("<b>&%0A\nOK)\x1b", '#!/bin/sh\ncoffer "$@"\nexit $?\n')
    launcher.chmod(0o700)
    desktop.will_answer(CANCEL)
    assert "cancelled" in locked.run(launcher, *ASK, code=5).err
    (dialog,) = desktop.shown
    assert dialog["desc"].startswith("\u2039b\u203a+%0A\\x0aOK)\\x1b (process ")
    assert str(locked.store) in dialog["desc"]


@pytest.mark.parametrize(("answer", "code"), [(f"D {PASSWORD}\nOK", 0), (CANCEL, 5)])
def test_several_askers_get_one_dialog(locked, desktop, answer, code):
    first = locked.start(*ASK)
    desktop.wait()
    others = [locked.start(*ASK), locked.start("unlock", "--ask")]
    wait_until(lambda: all(map(is_waiting, others)))
    desktop.will_answer(answer)
    for process in [first, *others]:
        finish(process, code=code)
    assert len(desktop.shown) == 1


def test_a_dialog_closes_when_its_asker_leaves_or_the_vault_is_unlocked(keyed, desktop):
    for process in (lambda: keyed.start(*ASK), lambda: begin(keyed, *LIST)):
        leaving = process()
        desktop.wait()
        leaving.terminate()
        end(leaving, -signal.SIGTERM)
        desktop.sees_it_close()
    waiting = [keyed.start(*ASK), begin(keyed, *LIST)]
    desktop.wait()
    keyed.unlock()
    desktop.sees_it_close()
    assert [end(each).text for each in waiting] == [SECRET, (keyed.home / "key.pub").read_text()]


def test_the_pin_is_asked_for_as_at_a_terminal(locked, desktop):
    with TPM() as tpm:
        tpm.set_lockout_password()
        locked.env |= tpm.env
        locked("pin", WITH_PASSWORD, "--pin-file", locked.write("pin", "2468"))
        desktop.will_type("0000", "2468")
        assert "Wrong PIN" in locked(*ASK, "--pin", code=6).err
        assert locked(*ASK, "--pin").text == SECRET
        locked("lock", "--hard")
        assert "suspended" in locked(*ASK, "--pin", code=5).err
    assert [dialog["prompt"] for dialog in desktop.shown] == ["PIN:"] * 2


def test_a_dialog_asks_for_the_finger(locked, desktop, reader):
    locked.env |= reader.env
    reader.touching(locked, "fingerprint", WITH_PASSWORD)
    getting = locked.start(*ASK, "--fingerprint")
    assert "Touch the fingerprint reader" in desktop.wait()["desc"]
    reader.touch("ann")
    assert finish(getting).text == SECRET
    desktop.sees_it_close()


def test_a_security_key_is_asked_for_its_pin_and_a_touch(keyed, desktop):
    with Authenticator(pin="s3same") as key:
        words, pin = keyed.write("words", keyed.words), keyed.write("pin", "s3same")
        plug(keyed, key)
        keyed(
            "security-key",
            "add",
            "Blue",
            WITH_PASSWORD,
            "--words-file",
            words,
            "--key-pin-file",
            pin,
        )
        keyed("ssh-agent")
        desktop.will_answer(CANCEL)
        assert "cancelled" in keyed(*ASK, code=5).err
        key.finger = "wait"
        desktop.will_type("s3same")
        listing = begin(keyed, *LIST)
        assert "Touch the security key 'Blue'" in desktop.wait()["desc"]
        key.finger = "touch"
        desktop.sees_it_close()
        desktop.will_type(PASSWORD)
        end(listing)
    assert [dialog.get("prompt") for dialog in desktop.shown] == ["PIN:", "PIN:", None, "Password:"]


def test_git_signs_a_commit_after_login_after_a_lock_and_after_auto_lock(keyed, desktop):
    keyed.write(
        ".gitconfig",
        f"[user]\nname=Ann\nemail=ann@example.org\nsigningkey={keyed.home}/key.pub\n"
        f'[gpg]\nformat=ssh\n[gpg "ssh"]\nallowedSignersFile={keyed.home}/signers\n',
    )
    keyed.write("signers", f"ann@example.org {(keyed.home / 'key.pub').read_text()}")
    keyed.run("git", "init", "-q", "work")

    def commit():
        desktop.will_type(PASSWORD)
        keyed.run("git", "-C", "work", "commit", "-S", "--allow-empty", "-m", "Signed")
        keyed.run("git", "-C", "work", "verify-commit", "HEAD")

    commit()
    keyed("lock")
    commit()
    keyed.unlock("--for=1s")
    wait_until(lambda: not is_unlocked(keyed))
    commit()
    Agent(keyed).send_signal()
    keyed("auto-lock", "immediately")
    commit()
    assert keyed.json("status")["idleSeconds"] == 15
    assert len(desktop.shown) == 4
    assert desktop.shown[0]["desc"].startswith("ssh-keygen (process ")
    assert "started by git) wants to use your SSH keys." in desktop.shown[0]["desc"]


def test_a_cancel_holds_for_the_job_and_a_second_for_all_programs(keyed, desktop):
    desktop.will_answer(*[CANCEL] * 9)
    keyed.run("sh", "-c", "ssh-add -L || ssh-add -L || ssh-add -L", code=1)
    assert len(desktop.shown) == 1
    for _ in range(3):
        keyed.run(*LIST, code=1)
    assert len(desktop.shown) == 2
    keyed(*ASK, code=5)
    assert len(desktop.shown) == 3


def test_ssh_gets_no_dialog_without_a_display_or_a_need_for_keys(keyed, desktop):
    keyed.run(*LIST, env={"DISPLAY": ""}, code=1)
    keyed.run("ssh-add", "-D", code=1)
    assert desktop.shown == []


def test_a_failure_that_ssh_cannot_tell_is_shown(keyed, desktop):
    shutil.rmtree(keyed.state / "keys")
    keyed.run(*LIST, code=1)
    assert "does not have the store's Secret Key" in desktop.wait()["desc"]
    desktop.will_answer("OK")


def test_ssh_that_has_used_the_agent_gets_a_dialog_after_the_lock(locked, desktop):
    add_key(locked, KEY, "key")
    socket = {"SSH_AUTH_SOCK": locked.unlock().json("status")["sshSocket"]}
    listed = locked.run(*LIST, env=socket).text
    locked("lock")
    desktop.will_type(PASSWORD)
    assert locked.run(*LIST, env=socket).text == listed
    assert len(desktop.shown) == 1


def test_what_outlasts_a_lock_knows_nothing_and_ends_with_the_store(root, keyed, desktop):
    keyed("ssh-agent")
    desktop.will_type(PASSWORD)
    end(begin_signing(keyed))
    keyed("lock")
    wait_until(lambda: len(processes(keyed)) == 1)
    (relay,) = processes(keyed)
    public = (keyed.home / "key.pub").read_text().split()[1]
    for trace in (
        PASSWORD.encode(),
        b"yellow-canary",
        b"canary-comment",
        base64.b64decode(public)[-32:],
    ):
        assert not holds(relay, trace)
    assert holds(relay, bytes(keyed.store))
    run = keyed.home / "run/coffer"
    assert sorted(path.name.split("-")[0] for path in run.rglob("*")) == ["dialog", "ssh"]

    shutil.rmtree(keyed.store)
    wait_until(lambda: not processes(keyed))
    assert list(run.iterdir()) == []


def test_nothing_outlasts_a_lock_where_ssh_is_not_used(root, keyed, desktop):
    os.remove(keyed.env.pop("SSH_AUTH_SOCK"))
    keyed.unlock()("lock")
    wait_until(lambda: not processes(keyed))


def test_a_browser_asks_on_a_click_and_not_for_a_page(locked, desktop):
    def click(client):
        return client.reply(
            client.send(client.seal("get-databasehash") | {"triggerUnlock": "true"})
        )

    with connected(locked) as client:
        assert refusal(client.ask("get-databasehash")) == refusal(client.logins()) == 1
        assert locked.json("browser", "requests") == desktop.shown == []
        for _ in range(3):
            assert refusal(click(client)) == 1
        assert desktop.wait()["desc"].startswith("Firefox wants to use your logins.")
        desktop.will_answer(CANCEL)
        wait_until(lambda: locked.json("browser", "requests") == [])
        desktop.will_type(PASSWORD)
        click(client)
        client.hears("database-unlocked")
        locked("lock")
        client.hears("database-locked")
        click(client)
        desktop.wait()
    desktop.sees_it_close()
    assert len(desktop.shown) == 3


def test_a_key_asks_before_each_signature(careful, desktop):
    careful.run(*LIST)
    assert desktop.shown == []
    for answer, code in [("OK", 0), (CANCEL, 255), ("ERR 83886194 Not confirmed", 255), ("OK", 0)]:
        desktop.will_answer(answer)
        assert bool(end(begin_signing(careful), code).out) == (code == 0)
    assert [dialog["command"] for dialog in desktop.shown] == ["CONFIRM"] * 4
    assert desktop.shown[0]["desc"].startswith("ssh-keygen (process ")
    assert f"the SSH key '{KEY}'" in desktop.shown[0]["desc"]
    careful("edit", KEY, "confirm", input="no")
    end(begin_signing(careful))


def test_with_no_way_to_ask_a_key_does_not_sign(careful, desktop):
    careful("add", "A copy", "--type=ssh", input=careful("get", KEY).out)
    careful.unlock(env={"DISPLAY": ""})
    end(begin_signing(careful), 255)
    assert "no dialog could ask" in careful("ls").err
    assert desktop.shown == []


def test_a_question_holds_up_nothing_and_a_lock_ends_it(careful, desktop):
    add_key(careful, "Keys/other", "other")
    signing = begin_signing(careful)
    desktop.wait()
    careful.run(*SIGN[:-1], "other.pub", input="text")
    careful("rm", KEY)
    desktop.will_answer("OK")
    end(signing, 255)

    careful("trash", "restore", KEY)
    signing = begin_signing(careful)
    desktop.wait()
    careful("lock")
    desktop.sees_it_close()
    assert not end(signing, 255).out


def test_a_real_pinentry_unlocks_and_confirms(locked):
    def in_dialog(key, typing=""):
        search = ("xdotool", "search", "--onlyvisible", "--name", "^Coffer$")
        wait_until(lambda: display.run(*search, check=False))
        process = Path("/proc", display.run(*search, "getwindowpid").strip())
        display.run(*search, "windowfocus", "--sync")
        display.run("xdotool", "type", typing)
        display.run("xdotool", "key", key)
        wait_until(lambda: not process.exists())

    add_key(locked, KEY, "key")
    locked("edit", KEY, "confirm", WITH_PASSWORD, input="yes")
    (locked.home / "bin").mkdir()
    (locked.home / "bin/pinentry").symlink_to("/usr/bin/pinentry-gtk-2")
    with X11() as display:
        locked.env |= display.env | {"PATH": f"{locked.home}/bin:{locked.env['PATH']}"}
        locked.env["SSH_AUTH_SOCK"] = locked.json("ssh-agent")["sshSocket"]
        signing = begin_signing(locked)
        in_dialog("Return", typing=PASSWORD)
        in_dialog("Return")  # One press too many signs nothing.
        end(signing, 255)
        signing = begin_signing(locked)
        in_dialog("alt+s")
        assert "SSH SIGNATURE" in end(signing).text
