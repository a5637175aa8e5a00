"""Serving secrets to other programs: a child, git and ssh."""

import signal

import pytest

from stock import NOTE, PATHS, SECRET


def test_run_gives_secrets_to_the_child_alone(stocked):
    stocked("add", r"a\:b", input="colon")
    wanted = ["A=Work/GitHub", "B=Work/GitHub:username", "C=Home/Café", r"D=a\:b"]
    script = 'printf "%s|" "$A" "$B" "$C" "$D"; cat; echo failed >&2; exit 42'
    options = [f"--env={pair}" for pair in wanted]
    ran = stocked("run", *options, "--", "sh", "-c", script, input="in", env={"A": "old"}, code=42)
    assert ran.text == f"{SECRET}|ann|{NOTE}|colon|in"


def test_the_child_has_its_own_signals_and_none_of_the_vault_s_files(stocked):
    run = ("run", "-e", "A=Work/GitHub", "--")
    stocked(*run, "sh", "-c", "kill -PIPE $$", code=-signal.SIGPIPE)
    assert stocked(*run, "ls", "/proc/self/fd").text.split() == ["0", "1", "2", "3"]


def test_the_child_is_not_told_where_the_password_is(direct):
    lines = direct("run", "-e", "A=Work/GitHub", "--", "env").text.splitlines()
    names = {line.split("=")[0] for line in lines}
    assert names ^ set(direct.env) == {"A", "COFFER_PASSWORD_FILE"}


def test_run_starts_nothing_unless_it_has_every_secret(stocked):
    stocked("add", "Zero", input=b"a\0b")
    for pair, code in [("A=Nope", 3), ("A=Work/GitHub:nope", 3), ("A=Zero", 2), ("A", 2)]:
        assert stocked("run", "-e", pair, "--", "echo", "ran", code=code).out == b""
    assert "absent" in stocked("run", "-e", "A=Work/GitHub", "--", "absent", code=1).err


def git(device, action, code=0, **login):
    """Has real git ask its helper, and returns the password that it ends up with."""
    request = "".join(f"{key}={value}\n" for key, value in login.items())
    command = ["git", "-c", "credential.helper=!coffer git-credential", "credential", action]
    env = {"GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_NOSYSTEM": "1"}
    lines = device.run(*command, input=request, env=env, code=code).text.splitlines()
    return dict(line.split("=", 1) for line in lines).get("password")


def test_git_gets_a_login_for_its_own_host_only(stocked):
    assert git(stocked, "fill", url="https://github.com/ann/repo.git") == SECRET
    for url in ["http://github.com", "https://github.com.example", "https://bo@github.com"]:
        assert git(stocked, "fill", url=url, code=128) is None


def test_git_saves_and_removes_its_own_logins_and_no_others(stocked):
    login = {"url": "https://github.com", "username": "ann"}
    git(stocked, "approve", **login, password=SECRET)
    git(stocked, "reject", **login, password=SECRET)
    assert stocked.paths() == PATHS
    git(stocked, "approve", **login, password="token")
    assert stocked("get", "Git/github.com/ann").text == git(stocked, "fill", **login) == "token"
    git(stocked, "reject", **login, password="token")
    assert stocked.paths() == PATHS
    assert git(stocked, "fill", **login, code=128) is None


def test_a_line_break_cannot_smuggle_a_field_to_git(coffer):
    coffer("add", "Bad", "--url", "example.org", "--username", "ann", input="x\nhost=other")
    assert coffer("git-credential", "get", input="protocol=https\nhost=example.org\n", code=2).err
    assert git(coffer, "fill", url="https://example.org", code=128) is None


@pytest.mark.parametrize("kind", ["ed25519", "ecdsa", "rsa"])
def test_ssh_lists_and_signs_with_a_stored_key_until_the_lock(unlocked, kind):
    unlocked.run("ssh-keygen", "-q", "-t", kind, "-N", "", "-C", "ann@laptop", "-f", "key")
    public = (unlocked.home / "key.pub").read_text()
    unlocked("add", "Keys/laptop", "--type", "ssh", input=(unlocked.home / "key").read_bytes())
    (unlocked.home / "key").unlink()
    listing = 'eval "$(coffer ssh-agent)"; ssh-add -L'
    assert unlocked.run("sh", "-c", listing).text == public

    unlocked.env["SSH_AUTH_SOCK"] = unlocked.json("ssh-agent")["sshSocket"]
    sign = ["ssh-keygen", "-Y", "sign", "-n", "file", "-f", "key.pub"]
    unlocked.write("signature", unlocked.run(*sign, input="message").out)
    unlocked.write("signers", f"ann {public}")
    verify = "ssh-keygen -Y verify -n file -f signers -I ann -s signature"
    unlocked.run(*verify.split(), input="message")
    unlocked.run(*verify.split(), input="forgery", code=255)

    unlocked("rm", "Keys/laptop")
    unlocked.run("ssh-add", "-L", code=1)
    unlocked("lock")
    unlocked.run("ssh-add", "-L", code=2)
