"""Real services for a made-up computer. Each has its own sockets, and ends with its test."""

import base64
import os
import subprocess
import tempfile
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

from harness import REPOSITORY, finish, wait_until

PROGRAMS = REPOSITORY / "Tests/Programs"
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}


class Service(ExitStack):
    """Use it in a `with`. Add `env` to a device's for its commands to reach the service."""

    def __init__(self):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="coffer-")))
        self.env = {}

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def run(self, *command, input="", check=True):
        options = {"env": self._environment(), "capture_output": True, "text": True}
        done = subprocess.run(command, input=input, timeout=60, **options)
        assert not check or done.returncode == 0, f"{command}: {done.stderr}"
        return done.stdout

    def daemon(self, *command, until, input=b"", env=None, **options):
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        env = self._environment() | (env or {})
        process = subprocess.Popen(command, stdin=subprocess.PIPE, env=env, **(quiet | options))
        self.callback(end, process)
        with process.stdin:
            process.stdin.write(input)
        wait_until(lambda: until() or process.poll() is not None)
        assert process.poll() is None, f"{command} ended"
        return process

    def _environment(self):
        home = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(self.folder))
        return {"PATH": "/usr/bin:/bin:/usr/sbin"} | home | self.env


def end(process):
    process.terminate()
    process.wait()


class TPM(Service):
    """It locks out after three wrong guesses."""

    def start(self):
        socket = self.folder / "socket"
        self.env = dict.fromkeys(("COFFER_TCTI", "TPM2TOOLS_TCTI"), f"swtpm:path={socket}")
        self.process = self.daemon(
            *f"swtpm socket --tpm2 --tpmstate dir={self.folder}".split(),
            *f"--server type=unixio,path={socket} --ctrl type=unixio,path={socket}.ctrl".split(),
            "--flags=not-need-init,startup-clear",
            until=lambda: self.run("tpm2_getrandom", "--hex", "1", check=False),
        )

    def stop(self):
        end(self.process)

    def set_lockout_password(self):
        self.run("tpm2_changeauth", "-c", "lockout", "file:-", input="a long lockout password")


class Bus(Service):
    def start_bus(self, kind):
        self.address = f"unix:path={self.folder}/bus"
        self.env[f"DBUS_{kind.upper()}_BUS_ADDRESS"] = self.address
        # It names no service folders, so the bus starts nothing by itself.
        (configuration := self.folder / "bus.conf").write_text(
            f"<busconfig><type>{kind}</type><listen>{self.address}</listen>"
            '<policy context="default"><allow user="*"/><allow own="*"/>'
            '<allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>'
        )
        self.daemon("dbus-daemon", "--nofork", f"--config-file={configuration}", until=self.names)

    def start_system_bus(self):
        self.folder.chmod(0o755)
        self.start_bus("system")
        self.serve("org.freedesktop.PolicyKit1", "/usr/lib/polkit-1/polkitd", "-n")

    def serve(self, name, *command, **options):
        return self.daemon(*command, until=lambda: f'"{name}"' in self.names(), **options)

    def call(self, *words, **options):
        return self.run("busctl", f"--address={self.address}", "call", "--", *words, **options)

    def names(self):
        driver = "org.freedesktop.DBus"
        return self.call(driver, "/", driver, "ListNames", check=False)


class Keyring(Bus):
    def start(self):
        self.start_bus("session")
        command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        self.process = self.serve("org.freedesktop.secrets", *command, input=b"login password")

    def stop(self):
        end(self.process)


class Logind(Bus):
    """It sees none of the machine's devices, state or power controls. It needs root."""

    NAME = "org.freedesktop.login1"

    def start(self):
        self.start_system_bus()
        self.slept = self.folder / "slept"
        systemd = ["/usr/bin/python3", PROGRAMS / "service_manager.py", self.slept]
        self.serve("org.freedesktop.systemd1", *systemd)
        (run := self.folder / "run").mkdir()
        self.serve(self.NAME, "unshare", "--mount", "--ipc", "sh", "-c", self.STEPS, run)

    STEPS = """
        mount --bind "$0" /run && mount -t tmpfs none /dev && mount -t tmpfs none /sys &&
        mkdir -p /sys/power /sys/fs/cgroup /run/systemd && mount -t tmpfs none /sys/fs/cgroup &&
        echo mem > /sys/power/state && exec /lib/systemd/systemd-logind
    """

    def manage(self, *words):
        return self.call(self.NAME, "/org/freedesktop/login1", f"{self.NAME}.Manager", *words)

    def log_in(self):
        """Opens a session, and returns its id."""
        leader = self.daemon("sleep", "infinity", until=lambda: True)
        details = ["test", "wayland", "user", "", "", "0", "", "", "false", "", "", "0"]
        reply = self.manage("CreateSession", "uusssssussbssa(sv)", "0", str(leader.pid), *details)
        return reply.split('"')[1]


class Reader(Bus):
    """fprintd with a virtual reader, and `coffer-fingerprint` before it. It needs root."""

    def __init__(self, helper):
        super().__init__()
        self.helper = helper

    def start(self):
        self.start_system_bus()
        prints, socket = self.folder / "prints", self.folder / "helper"
        # Without the list of drivers, fprintd would take the machine's own reader as well.
        env = dict.fromkeys(("FP_DRIVERS_WHITELIST", "FP_DRIVERS_ALLOWLIST"), "virtual_device")
        env |= {"STATE_DIRECTORY": prints, "FP_VIRTUAL_DEVICE": self.folder / "reader"}
        self.serve("net.reactivated.Fprint", "/usr/libexec/fprintd", "-t", env=env)
        places = [f"--secrets={self.folder}/secrets", f"--prints={prints}", f"--socket={socket}"]
        self.daemon(self.helper, "serve", *places, until=socket.exists)
        self.env["COFFER_FINGERPRINT_SOCKET"] = str(socket)

    def enroll(self, finger, skin):
        self._work("enroll", "root", finger, skin)

    def touch(self, skin):
        self._work("send", f"SCAN {skin}")

    def touching(self, device, *line):
        """Runs a command that asks for a finger, and gives it Ann's."""
        process = device.start(*line)
        assert b"coffer:" not in process.stderr.readline()
        self.touch("ann")
        return finish(process)

    def _work(self, *words):
        self.run("/usr/bin/python3", PROGRAMS / "virtual_reader.py", self.folder / "reader", *words)


class X11(Service):
    def start(self):
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
        with self.daemon(*command, until=lambda: True, stdout=subprocess.PIPE).stdout as display:
            self.env["DISPLAY"] = f":{int(display.readline())}"

    def paste(self, kind="UTF8_STRING"):
        return self.run("xclip", "-o", "-selection", "clipboard", "-t", kind, check=False)


class Wayland(Service):
    def start(self):
        (configuration := self.folder / "config").write_text("xwayland disable\n")
        user = NOBODY if os.geteuid() == 0 else {}  # sway refuses to run as root.
        if user:
            os.chown(self.folder, user["user"], user["group"])
        socket = self.folder / "wayland-1"
        env = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        self.daemon("sway", "-c", configuration, until=socket.exists, env=env, **user)
        self.env["WAYLAND_DISPLAY"] = str(socket)

    def paste(self, kind="UTF8_STRING"):
        return self.run("wl-paste", "-n", "-t", kind, check=False)


class KeePassXC(Bus):
    """As the Secret Service. It asks before a client reads, as by default, or deletes."""

    ACCESS = "Access Request"
    PASSWORD = "database password"

    def start(self):
        self.start_bus("session")
        self.env |= self.enter_context(X11()).env
        self.open("Passwords")

    def open(self, folder):
        """Starts on the database in that folder, which is made if need be. All have one name."""
        database = self.folder / folder / "Passwords.kdbx"
        if not database.exists():
            self._create(database)
        (settings := self.folder / "settings.ini").write_text(
            "[General]\nSingleInstance=false\nUpdateCheckMessageShown=true\n"
            "OpenPreviousDatabasesOnStartup=false\n[GUI]\nCheckForUpdates=false\n"
            "[Security]\nNoConfirmMoveEntryToRecycleBin=false\n"
            "[FdoSecrets]\nEnabled=true\nShowNotification=false\n"
        )
        command = ["keepassxc", "--config", settings, "--pw-stdin", database]
        self.process = self.daemon(
            *command, input=f"{self.PASSWORD}\n".encode(), until=self._is_open
        )
        self.callback(self.stop)

    def stop(self):
        # Asked to end, it may wait for an answer of its own.
        self.process.kill()
        self.process.wait()

    def lock(self):
        self.call(
            "org.keepassxc.KeePassXC.MainWindow",
            "/keepassxc",
            "org.keepassxc.KeePassXC.MainWindow",
            "lockAllDatabases",
        )
        wait_until(lambda: not self._is_open())

    def answering(self, process, allow=True, delete=True, code=0):
        """Answers every question until a command ends. Returns its result, and their titles."""
        asked = []

        def has_ended():
            for window in self._questions():
                asked.append(self.run("xdotool", "getwindowname", window).split(" - ")[-1].strip())
                if asked[-1] == self.ACCESS:
                    self._press(window, ["Return"] if allow else ["Escape"])
                else:
                    self._press(window, ["Tab", "space"] if delete else ["Escape"])
            return process.poll() is not None

        wait_until(has_ended)
        return finish(process, code=code), asked

    def _press(self, window, keys):
        def is_gone():
            if window in self._questions():
                self.run("xdotool", "windowfocus", "--sync", window, "key", *keys, check=False)
                time.sleep(0.1)
            return window not in self._questions()

        wait_until(is_gone)

    def _questions(self):
        titles = "Access Request|recycle bin"
        return self.run("xdotool", "search", "--onlyvisible", "--name", titles, check=False).split()

    def _is_open(self):
        collection = "org.freedesktop.secrets", "/org/freedesktop/secrets/aliases/default"
        ask = "org.freedesktop.DBus.Properties", "Get", "ss", "org.freedesktop.Secret.Collection"
        return "false" in self.call(*collection, *ask, "Locked", check=False)

    def _create(self, database):
        group = uuid.uuid4()
        database.parent.mkdir()
        (xml := database.with_suffix(".xml")).write_text(
            "<KeePassFile><Meta><CustomData><Item><Key>FDO_SECRETS_EXPOSED_GROUP</Key>"
            f"<Value>{{{group}}}</Value></Item></CustomData></Meta><Root><Group>"
            f"<UUID>{base64.b64encode(group.bytes).decode()}</UUID><Name>Root</Name>"
            "</Group></Root></KeePassFile>"
        )
        command = ["keepassxc-cli", "import", "-q", "-p", "-t", "100", xml, database]
        self.run(*command, input=f"{self.PASSWORD}\n" * 2)
