"""One tour of every feature under strace, with secrets that can be searched for."""

import os
import re
import subprocess
from contextlib import contextmanager

import pytest

from apps import App
from browsers import PAGE, connected
from harness import WITH_PASSWORD, tree, wait_until
from remotes import WebDAV, free_port
from services import TPM, X11, Keyring
from sites import Site

CODE = "CANARYCANARYCODE"
PHRASE = "legal winner thank year wave sausage worth useful legal winner thank yellow"
PIN = "98899889"
SECRETS = f"canary-secret|{CODE}|sausage worth|{PIN}|BEGIN OPENSSH PRIVATE"
# Titles and user names are arguments, but must reach no file.
PRIVATE = f"{SECRETS}|canary-title"
WRITES = "write,writev,pwrite64,pwritev,pwritev2"
REACHES = "connect,sendto,sendmsg,sendmmsg"


@contextmanager
def traced(log):
    """Follows this process and all that it starts. It keeps only the lines that may matter."""
    keep = f"|grep -aE '{PRIVATE}|sa_family=AF_INET' > {log}"
    calls = f"trace=execve,execveat,{WRITES},{REACHES}"
    options = ["-f", "-qq", "-y", "-Y", "-s", "2000000", "-e", calls, "-o", keep]
    with subprocess.Popen(["strace", *options, "-p", str(os.getpid())]) as tracer:
        with open(f"/proc/{os.getpid()}/status") as status:
            wait_until(lambda: status.seek(0) or f"TracerPid:\t{tracer.pid}\n" in status.read())
        try:
            yield
        finally:
            tracer.terminate()


def tour(coffer, target, breach_port, reader):
    def secret(name):
        return coffer.write(f"given/{name}", f"canary-secret of the {name}")

    coffer.derive_afresh().create(password="canary-secret of the vault").unlock()
    coffer("add", "canary-title", "--username=canary-title", f"--url={PAGE}", input="canary-secret")
    coffer("edit", "canary-title", "notes", "--attach", secret("scan"), input="canary-secret")
    for type, value in {"otp": CODE, "wallet": PHRASE, "card": "canary-secret"}.items():
        coffer("add", type, "--type", type, input=value)
    coffer("add", "fading", "--fade=1h", input="canary-secret")
    coffer("put", "-", "--name=local", "--device-only", input="canary-secret")
    coffer("put", coffer.home / "given/shots", "--to=Private")
    coffer("folder", "protect", "Private", "--new-password-file", secret("folder"))
    coffer("folder", "unlock", "Private", "--folder-password-file", secret("folder"))
    coffer("import", coffer.write("given/csv", "name,url,password\nx,x.test,canary-secret\n"))
    for words in ("otp otp", "otp otp --qr", "find canary", "history canary-title --reveal"):
        coffer(*words.split())
    coffer("get", "wallet", WITH_PASSWORD)
    coffer("cat", "Private/shots/picture.png")
    coffer("run", "--env=SECRET=card", "--", "true")
    coffer(
        "git-credential", "store", input="url=https://g.test\nusername=a\npassword=canary-secret\n"
    )
    coffer("audit", "--breaches", f"--breach-url=http://127.0.0.1:{breach_port}", code=8)
    coffer("get", "canary-title", "-c")
    coffer("add", "ssh", "--type=ssh", input=(coffer.home / "given/key").read_bytes())
    agent = {"SSH_AUTH_SOCK": coffer.json("ssh-agent")["sshSocket"]}
    coffer.run("ssh-keygen", "-Y", "sign", "-n", "file", "-f", "key.pub", env=agent)

    with connected(coffer) as browser:
        assert browser.pair().logins()["count"] == 1
        site = Site(browser)
        site.sign_in(site.register().credential_data)
    app = App(coffer).enter()
    try:
        assert app.call("value", id="canary-title", field="password") == "canary-secret"
        assert app.upload("up", b"canary-secret").status == 200
        assert app.get("file", id="Private/shots/film.mp4").status == 200
    finally:
        app.end()

    coffer("remote", "add", target, WITH_PASSWORD)
    archive = ("archive", "--file-password-file", secret("archive"))
    for words in (("sync",), ("backup", *archive, WITH_PASSWORD), ("rm", "--purge", "card")):
        coffer(*words)
    for words in (("restore", *archive), ("compact",), ("verify", "--repair"), ("doctor",)):
        coffer(*words)
    coffer("export", "--format=json", "-o", "asked", WITH_PASSWORD)
    coffer("recovery", WITH_PASSWORD)
    for keystore in ("file", "secret-service", "tpm"):
        coffer("keystore", "move", keystore)
    coffer("pin", WITH_PASSWORD, "--pin-file", coffer.write("given/pin", PIN))
    reader.touching(coffer, "fingerprint", WITH_PASSWORD)
    coffer("lock")
    reader.touching(coffer, "unlock", "--fingerprint")
    coffer("lock")
    coffer("unlock", "--pin-file=given/pin")
    coffer("vault", "new", "--new-password-file", secret("other vault"))
    coffer("passwd", "--rotate", "--new-password-file", secret("new"), WITH_PASSWORD)
    coffer("lock")


@pytest.mark.usefixtures("root")  # Nobody else may look into a process that forbids tracing.
def test_no_secret_reaches_a_file_an_argument_or_the_network(device, reader, tmp_path):
    device.write("given/shots/text", "canary-secret")
    device.run("vips", "black", "given/shots/picture.png", "30", "20")
    film = ["-f", "lavfi", "-i", "color=s=64x48:d=0.2", "-metadata", "title=canary-secret"]
    device.run("ffmpeg", *film, "given/shots/film.mp4")
    device.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "given/key")
    (device.home / "given/key.pub").rename(device.home / "key.pub")
    breach_port = free_port()
    with WebDAV() as server, TPM() as tpm, Keyring() as keyring, X11() as display:
        tpm.set_lockout_password()
        for service in (server, tpm, keyring, display, reader):
            device.env |= service.env
        del device.env["COFFER_KEYSTORE"]
        with traced(tmp_path / "log"):
            tour(device, server.new_target()[0], breach_port, reader)
        assert not any(re.search(PRIVATE.encode(), data) for data in tree(server.folder).values())

    written, reached = [], set()
    for line in (tmp_path / "log").read_text(errors="replace").splitlines():
        program, call, rest = re.match(r"\d+<(.*?)> +(?:<\.\.\. )?(\w+)(.*)", line).groups()
        if call.startswith("execve"):
            assert not re.search(SECRETS, rest)
        elif re.match(r"python|\[?pytest", program):
            continue
        elif port := re.search(r"sin6?_port=htons\((\d+)", rest):
            reached.add(int(port[1]))
        elif re.match(r"\(\d+</(?!dev/|memfd:)", rest):
            written.append(rest)

    # The export shows that a leak would be seen, and the two connections that another would.
    assert [bool(re.match(r'\(\d+<[^>]*>[^,]*, "\[', rest)) for rest in written] == [True]
    sync_port = int(server.env["RCLONE_CONFIG_FAR_URL"].rsplit(":")[-1])
    assert reached == {sync_port, breach_port}
    left = {name for name, data in tree(device.home).items() if re.search(PRIVATE.encode(), data)}
    assert {name for name in left if not name.startswith("given/")} == {"password", "asked"}
