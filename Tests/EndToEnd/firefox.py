"""Headless Firefox on a made-up computer, driven through its own Marionette protocol."""

import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager

from harness import wait_until
from terminal import PATIENCE

PREFERENCES = {
    "marionette.port": 0,
    # It reaches the addresses that a test gives it, and looks up no name.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "signon.rememberSignons": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._read()
        self.command("WebDriver:NewSession")

    def command(self, name, **parameters):
        message = json.dumps([0, 1, name, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert error is None, f"{name}: {error['message']}"
        return result.get("value", result) if isinstance(result, dict) else result

    def visit(self, url):
        self.command("WebDriver:Navigate", url=url)

    def run(self, script, *arguments):
        return self.command("WebDriver:ExecuteScript", script=script, args=arguments)

    def find(self, selector, inside=None):
        """Waits for an element to show. `inside` selects the hosts of shadow trees to look in."""

        def shown():
            if inside is None:
                found = self._ids("FindElements", selector)
            else:
                hosts = self._ids("FindElements", inside)
                roots = (self.command("WebDriver:GetShadowRoot", id=host) for host in hosts)
                found = [
                    id
                    for (root,) in map(dict.values, roots)
                    for id in self._ids("FindElementsFromShadowRoot", selector, shadowRoot=root)
                ]
            return [id for id in found if self.command("WebDriver:GetElementRect", id=id)["width"]]

        wait_until(shown)
        return shown()[0]

    def click(self, selector, inside=None):
        self.command("WebDriver:ElementClick", id=self.find(selector, inside))

    def type(self, selector, text):
        self.command("WebDriver:ElementSendKeys", id=self.find(selector), text=text)

    def _ids(self, search, selector, **scope):
        found = self.command(f"WebDriver:{search}", using="css selector", value=selector, **scope)
        return [id for element in found for id in element.values()]

    def _read(self):
        size = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox has ended"
            size += byte
        return json.loads(self._stream.read(int(size)))


@contextmanager
def firefox(device, preferences):
    lines = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in (PREFERENCES | preferences).items()
    )
    profile = device.write("profile/user.js", "".join(lines)).parent
    command = ["firefox-esr", "--headless", "--marionette", "--remote-allow-system-access"]
    process = subprocess.Popen(
        [*command, "--no-remote", "--profile", profile], env=device.env, start_new_session=True
    )
    try:
        port = profile / "MarionetteActivePort"
        wait_until(lambda: port.exists() and port.read_text())
        address = ("127.0.0.1", int(port.read_text()))
        with socket.create_connection(address, 2 * PATIENCE) as connection:
            yield Firefox(connection)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
