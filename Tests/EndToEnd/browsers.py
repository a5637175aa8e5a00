"""A browser's host on a made-up computer, and a client that speaks for the extension."""

import os
import signal
import subprocess
import threading
from contextlib import contextmanager

from bench.extension import Extension, text
from terminal import PATIENCE

PAGE = "https://example.org/login"


class Client(Extension):
    def __init__(self, device, process):
        super().__init__(process.stdin, process.stdout)
        self.device, self.process = device, process
        self.credential = {"id": "none", "key": text(os.urandom(32))}
        self.version = self.exchange_keys()["version"]

    def begin(self, action, **body):
        """Makes a request that waits for the person."""
        request = self.send(self.seal(action, **body))
        self.ask("get-databasehash")  # Requests are taken in order, so it has been passed on.
        return request

    def begin_pairing(self):
        return self.begin("associate", key=self.key, idKey=self.credential["key"])

    def pair(self):
        request = self.begin_pairing()
        self.device("browser", "approve", "--yes")
        self.credential["id"] = self.reply(request)["id"]
        return self

    def identify(self):
        return self.ask("test-associate", **self.credential)

    def logins(self, url=PAGE):
        return self.ask("get-logins", url=url, keys=[self.credential])

    def hears(self, action):
        assert (self.signals.pop(0) if self.signals else self.read()["action"]) == action


@contextmanager
def connected(device):
    """Starts the host as Firefox does. If it hangs it is ended, which fails the read."""
    program = device.program.with_name("coffer-browser")
    command = [program, "manifest.json", "keepassxc-browser@keepassxc.org"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=device.env, cwd="/", **pipes) as process:
        watchdog = threading.Timer(2 * PATIENCE, process.send_signal, [signal.SIGKILL])
        watchdog.start()
        try:
            yield Client(device, process)
            process.stdin.close()
            assert process.wait() == 0
        finally:
            watchdog.cancel()
            process.kill()


def refusal(reply):
    """The number of an error, which must come with nothing but its text."""
    assert set(reply) == {"action", "errorCode", "error"}, reply
    return int(reply["errorCode"])
