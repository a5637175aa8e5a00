"""Ways to try the phones' server as no page would."""

import select
import ssl
from contextlib import closing, suppress

from agents import processes
from harness import MIB
from phones import Phone

PAGE = {"from": 0, "count": 100}
SERVER = "coffer-phone"


def id_of(device, path):
    return device.json("show", path)["id"]


def stranger(phone, key=None):
    """A client that knows the address and the door."""
    other = Phone(phone.url, phone.authority)
    other.key = key
    return other


def head(phone, method, path, **headers):
    lines = (f"{name}: {value}\r\n" for name, value in (phone.headers | headers).items())
    return f"{method} {phone.door}{path} HTTP/1.1\r\n{''.join(lines)}\r\n".encode()


def rest_of(connection):
    """All that comes until the server ends the connection."""
    received = b""
    with closing(connection), suppress(ConnectionError, ssl.SSLError):
        while part := connection.recv(MIB):
            received += part
    return received


def is_cut(connection):
    poll = select.poll()
    poll.register(connection, select.POLLRDHUP)
    return bool(poll.poll(0))


def listens(phone):
    with suppress(ConnectionError), phone.dial():
        return True
    return False


def server_of(device):
    (found,) = (each for each in processes(device) if (each / "exe").readlink().name == SERVER)
    return found


def every_way_to(phone, id):
    """The replies to all that takes an item's id."""
    with closing(phone.connect()) as over:
        calls = {name: phone.post(name, over, id=id, reveal=1) for name in ("item", "code")}
        gets = {name: phone.get(name, over, id=id) for name in ("file", "thumbnail", "preview")}
        part = {"track": "pictures", "from": 0, "to": 200, "turn": 0, "player": 0}
        gets |= {name: phone.get(name, over, id=id, **part) for name in ("playback", "segment")}
        gets["copy"] = phone.get("copy", over, id=id)
        attachment = phone.get("file", over, id=id, attachment="password")
        return (
            calls | gets | {"asked": phone.post("preview", over, id=id), "attachment": attachment}
        )


def lists(phone):
    return {name: phone.post(name, **PAGE) for name in ("timeline", "items")}
