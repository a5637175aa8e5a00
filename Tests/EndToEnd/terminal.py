"""A person at a terminal."""

import os
import re
import select
import struct
import subprocess
import termios
import time
from fcntl import ioctl

# Seconds after which a command is taken to hang. No test depends on anything being quick.
PATIENCE = 60

CTRL_C = "\x03"
CTRL_D = "\x04"


class Terminal:
    """Runs a command with a new pseudo-terminal as its controlling one. Use it in a `with`."""

    def __init__(self, command, **options):
        self._master, self._slave = os.openpty()
        ioctl(self._slave, termios.TIOCSWINSZ, struct.pack("4H", 50, 100, 0, 0))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self._slave)
        self.process = subprocess.Popen(
            command,
            start_new_session=True,
            preexec_fn=lambda: ioctl(self._slave, termios.TIOCSCTTY, 0),
            **(streams | options),
        )
        self.raw = b""
        self._seen = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)

    @property
    def text(self):
        """All that has been shown, without colours."""
        plain = re.sub(rb"\x1b\[[0-9;]*m", b"", self.raw)
        return plain.decode(errors="replace").replace("\r\n", "\n")

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self._slave)[3] & termios.ECHO)

    def type(self, keys):
        os.write(self._master, keys.encode())

    def expect(self, pattern):
        """Waits for text that matches, after the last that did."""
        self._wait(lambda: re.search(pattern, self.text[self._seen :]), pattern)
        self._seen += re.search(pattern, self.text[self._seen :]).end()

    def answer(self, prompt, line):
        self.expect(prompt)
        self.type(line + "\n")

    def finish(self, code=0):
        self._wait(lambda: self.process.poll() is not None, "the end")
        while self._read(0):
            pass
        assert self.process.returncode == code, self.text
        return self.text

    def _wait(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            has_ended = self.process.poll() is not None
            is_hopeless = (not self._read(0.02) and has_ended) or time.monotonic() > deadline
            assert condition() or not is_hopeless, f"Waited for {what!r} and got {self.text!r}"

    def _read(self, timeout):
        if not select.select([self._master], [], [], timeout)[0]:
            return False
        self.raw += os.read(self._master, 1 << 16)
        return True
