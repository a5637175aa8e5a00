"""A made-up computer on which the real command is run."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from derivations import keeper
from terminal import PATIENCE, Terminal

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("COFFER_BIN") or REPOSITORY / ".build/release/coffer").resolve()
STAND_INS = REPOSITORY / "Tests/Programs/bin"
PASSWORD = "gravel tundra pixel oboe lantern"
NEW_PASSWORD = "walrus comet ledger plinth saffron"
MIB = 1 << 20
# For commands that need the password even when an agent holds the vault.
WITH_PASSWORD = "--password-file=password"


@dataclass
class Result:
    code: int
    out: bytes
    err: str

    @property
    def text(self):
        return self.out.decode()

    @property
    def json(self):
        return json.loads(self.out)


class Device:
    """A home of its own, which is also where commands run. They have no controlling terminal."""

    def __init__(self, home):
        self.home = home
        self.program = PROGRAM
        self.store = home / "data/coffer"
        self.state = home / "state/coffer"
        self.words = None
        self.identity = {}
        self.env = {
            "PATH": f"{PROGRAM.parent}:{STAND_INS}:/usr/bin:/bin",
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "XDG_CACHE_HOME": str(home / "cache"),
            "XDG_CONFIG_HOME": str(home / "config"),
            "XDG_DATA_HOME": str(home / "data"),
            "XDG_RUNTIME_DIR": str(home / "run"),
            "XDG_STATE_HOME": str(home / "state"),
            "COFFER_KEYSTORE": "file",
            # The machine's own TPM, buses and fingerprint helper are out of reach.
            "COFFER_TCTI": f"swtpm:path={home}/run/no-tpm",
            "COFFER_FINGERPRINT_SOCKET": f"{home}/run/no-helper",
            "COFFER_FIDO_SOCKETS": f"{home}/run/no-key",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home}/run/no-bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={home}/run/no-bus",
            # Nor is the real breach service: this is no address at all.
            "COFFER_BREACH_URL": "unset",
            "LD_PRELOAD": keeper(),
            "LC_ALL": "C.UTF-8",
            "TZ": "UTC",
            "TERM": "xterm",
        }
        for name in ("run", "tmp"):
            (home / name).mkdir(mode=0o700)

    def __call__(self, *arguments, input=b"", code=0, **options):
        """Runs the command, and checks its exit code unless `code` is None."""
        process = self.start(*arguments, **options)
        return finish(process, input=input, code=code)

    def start(self, *arguments, under=(), env=None, **options):
        """Starts the command, through the command `under` if that is given."""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [*under, self.program, *arguments],
            start_new_session=True,
            **(streams | self._surroundings(env) | options),
        )

    def at_terminal(self, *arguments, under=(), env=None, **options):
        return self.terminal([*under, self.program, *arguments], env=env, **options)

    def terminal(self, command, env=None, **options):
        return Terminal(command, **(self._surroundings(env) | options))

    def json(self, *arguments, **options):
        return self(*arguments, "--json", **options).json

    def paths(self, *arguments):
        """The paths that a listing gives; by default, of all items."""
        return sorted(item["path"] for item in self.json(*(arguments or ("ls", "-r"))))

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encoded(content))
        return path

    def use_password(self, password):
        self.env["COFFER_PASSWORD_FILE"] = str(self.write("password", encoded(password) + b"\n"))

    def derive_afresh(self):
        """For a test of what a derivation itself does, or leaves behind."""
        del self.env["LD_PRELOAD"]
        return self

    def forget_password(self):
        self.env.pop("COFFER_PASSWORD_FILE", None)

    def unlock(self, *arguments, **options):
        """Starts an agent, which serves the later commands."""
        self.forget_password()
        self("unlock", WITH_PASSWORD, *arguments, **options)
        return self

    def shut_down(self):
        """Ends the agents and clipboard holders that commands have left behind."""
        if any(self.home.glob("run/coffer/*")):
            self("lock", "--all")
        for courier in self.couriers():
            with suppress(ProcessLookupError):
                os.kill(courier, signal.SIGTERM)
        wait_until(lambda: not self.couriers() and not self.couriers(b"__settle"))

    def couriers(self, job=b"__send"):
        """The processes that work for this device after a lock. Only root can see them."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (folder / "cmdline").read_bytes().endswith(b"\0" + job + b"\0") and (
                    f"HOME={self.home}".encode() in (folder / "environ").read_bytes().split(b"\0")
                ):
                    found.append(int(folder.name))
        return found

    def run(self, *command, input=b"", code=0, env=None):
        """Runs another program on this device."""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options = streams | self._surroundings(env)
        process = subprocess.Popen(command, start_new_session=True, **options)
        return finish(process, input=input, code=code, explains=False)

    def create(self, *options, password=PASSWORD):
        self.use_password(password)
        self.words = self.json("init", *options)["words"]
        return self

    def copy_store(self, other):
        """No file with several names is ever changed, so links will do. `damage` keeps to that."""
        shutil.rmtree(self.store, ignore_errors=True)
        shutil.copytree(other.store, self.store, copy_function=os.link)
        self.words = other.words
        self.use_password(PASSWORD)
        return self

    def become(self, other):
        """Takes a copy of another device's store and keys."""
        shutil.copytree(other.state, self.state, dirs_exist_ok=True)
        return self.copy_store(other)

    def drop_root(self):
        """Runs later commands as an ordinary user, who owns the home as it is now."""
        if os.geteuid() != 0:
            return
        # The build may lie where only root can reach.
        (folder := self.home / "bin").mkdir()
        for program in PROGRAM.parent.glob("coffer*"):
            if program.is_file():
                shutil.copy(program, folder)
        self.program = folder / PROGRAM.name
        subprocess.run(["chown", "-R", "65534:65534", self.home], check=True)
        self.identity = {"user": 65534, "group": 65534, "extra_groups": []}

    def blocks(self):
        return {*self.store.glob("blocks/*/*"), *self.store.glob("room/now/blocks/?/*")}

    def room(self):
        """The room's files: its blocks and its spares."""
        return set(self.store.glob("room/now/blocks/*/*"))

    def count_spares(self):
        return len(list(self.store.glob("room/now/blocks/spare/*")))

    def own_room(self):
        """Gives the room files of its own, in place of the links that `copy_store` makes."""
        for path in self.room():
            content = path.read_bytes()
            path.unlink()
            path.write_bytes(content)
        return self

    def kept(self):
        """The device's state, without the day keys and the store's mark, which commands move on."""
        moving = ("day-keys/", "marks/")
        return {
            name: data for name, data in tree(self.state).items() if not name.startswith(moving)
        }

    def _surroundings(self, env):
        return {"cwd": self.home, "env": self.env | (env or {})} | self.identity


def finish(process, input=b"", code=0, explains=True):
    try:
        out, err = process.communicate(encoded(input), timeout=PATIENCE)
    finally:
        process.kill()
    result = Result(process.returncode, out or b"", (err or b"").decode())
    assert code in (None, result.code), f"{process.args} ended with {result.code}: {result.err}"
    if explains:
        assert result.code <= 0 or result.err, f"{process.args} failed and did not say why"
    return result


def tool(name):
    """One of the programs that scripts/tools/conda-forge lists. Under CI it has to be there."""
    path = REPOSITORY / ".build/tools/conda-forge/bin" / name
    advice = f"There is no {name}. Install micromamba, and run scripts/test-tools."
    if not path.exists() and "CI" not in os.environ:
        pytest.skip(advice)
    assert path.exists(), advice
    return path


def wait_until(holds):
    """Waits for something that another process brings about."""
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.02)


def injecting(call, fault, when="1"):
    """What to run a command under, so that a system call meets a fault at an exact point.

    For example `signal=KILL` or `error=ENOSPC`. Each thread counts its calls for itself.
    """
    inject = f"inject={call}:{fault}:when={when}"
    return ["strace", "-f", "-qq", "-o", "/dev/null", "-e", f"trace={call}", "-e", inject]


def encoded(content):
    return content.encode() if isinstance(content, str) else content


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def tree(folder):
    """The content of each file under a folder, by its relative path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def damage(path, how="flip"):
    """Spoils a file of a store, and leaves other links to it as they are."""
    content = bytearray(path.read_bytes())
    path.unlink()
    if how == "flip":
        content[min(100, len(content) // 2)] ^= 1
        path.write_bytes(content)
    elif how == "cut":
        path.write_bytes(content[:10])
    else:
        assert how == "remove"
