"""Looking at a device's agent from outside."""

import os
import select
import signal
import socket
import struct
from contextlib import suppress
from pathlib import Path

from harness import MIB, noise
from terminal import PATIENCE

STATUS = b"\0\0\0\2\2\0"
# An agent of any version takes this, so that a newer command can replace it.
LOCK = b"\0\0\0\2\1\1"


class Agent:
    """The process that holds a device's vault now."""

    def __init__(self, device):
        status = device.json("status")
        self.pid = status["pid"]
        self.ssh_socket = Path(status["sshSocket"])
        self.socket = self.ssh_socket.with_name(self.ssh_socket.name.replace("ssh", "agent"))
        self._handle = os.fdopen(os.pidfd_open(self.pid))

    def has_ended(self, patience=0):
        return bool(select.select([self._handle], [], [], patience)[0])

    def wait(self):
        assert self.has_ended(PATIENCE)

    def send_signal(self, number=signal.SIGKILL):
        signal.pidfd_send_signal(self._handle.fileno(), number)
        self.wait()

    def connect(self, path=None):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(path or self.socket))
        connection.settimeout(PATIENCE)
        return connection


def framed(message):
    return struct.pack(">I", len(message)) + message


def answer(connection):
    """What comes next, which is nothing if the agent has hung up."""
    with suppress(ConnectionResetError):
        return connection.recv(4096)
    return b""


def is_unlocked(device, *options):
    return device.json("status", *options)["unlocked"]


def begin_stream(device, name):
    """Starts to store a stream, and returns the command and what it has been given so far."""
    process, content = device.start("put", "-", "--name", name), noise(8 * MIB)
    process.stdin.write(content)  # Far more than a pipe holds, so the work has begun.
    process.stdin.flush()
    return process, content


def processes(device):
    """The folders in /proc of the device's Coffer programs. It needs root."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (folder / "exe").readlink().parent != device.program.parent:
                continue
            if f"HOME={device.home}".encode() in (folder / "environ").read_bytes().split(b"\0"):
                found.append(folder)
    return found


def holds(process, needle):
    with open(process / "mem", "rb", buffering=0) as memory:
        for line in (process / "maps").read_text().splitlines():
            span, rights = line.split()[:2]
            start, end = (int(address, 16) for address in span.split("-"))
            with suppress(OSError):
                if "w" in rights and needle in os.pread(memory.fileno(), end - start, start):
                    return True
    return False
