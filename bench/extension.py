"""The extension's side of its protocol, for the benchmark and the tests."""

import ctypes
import json
import os
import struct
from base64 import b64decode, b64encode
from typing import IO, Any

SODIUM = ctypes.CDLL("libsodium.so")
TAG_SIZE = 16

Message = dict[str, Any]


def text(data: bytes) -> str:
    return b64encode(data).decode()


def incremented(nonce: str) -> str:
    number = int.from_bytes(b64decode(nonce), "little") + 1
    return text((number % (1 << 192)).to_bytes(24, "little"))


class Extension:
    """Talks to a host through its standard input and output."""

    def __init__(self, to_host: IO[bytes], from_host: IO[bytes]) -> None:
        self.to_host, self.from_host = to_host, from_host
        self.signals: list[str] = []
        """What the host has said unasked."""
        self._public, self._secret, self._shared = (ctypes.create_string_buffer(32) for _ in "abc")

    def exchange_keys(self) -> Message:
        SODIUM.crypto_box_keypair(self._public, self._secret)
        nonce = text(os.urandom(24))
        self.send({"action": "change-public-keys", "publicKey": self.key, "nonce": nonce})
        reply = self.receive()
        assert reply["nonce"] == incremented(nonce)
        peer = b64decode(reply["publicKey"])
        assert SODIUM.crypto_box_beforenm(self._shared, peer, self._secret) == 0
        return reply

    @property
    def key(self) -> str:
        return text(self._public.raw)

    def ask(self, action: str, **body: object) -> Message:
        return self.reply(self.send(self.seal(action, **body)))

    def seal(self, action: str, nonce: bytes | None = None, /, **body: object) -> Message:
        plain, nonce = json.dumps({"action": action} | body).encode(), nonce or os.urandom(24)
        sealed = ctypes.create_string_buffer(len(plain) + TAG_SIZE)
        size = ctypes.c_ulonglong(len(plain))
        SODIUM.crypto_box_easy_afternm(sealed, plain, size, nonce, self._shared)
        return {"action": action, "message": text(sealed.raw), "nonce": text(nonce)}

    def reply(self, request: Message) -> Message:
        """What the host has sealed in answer, or else its error."""
        reply = self.receive()
        assert reply["action"] == request["action"]
        if "message" not in reply:
            return reply
        sealed, nonce = b64decode(reply["message"]), b64decode(reply["nonce"])
        plain = ctypes.create_string_buffer(len(sealed) - TAG_SIZE)
        size = ctypes.c_ulonglong(len(sealed))
        assert SODIUM.crypto_box_open_easy_afternm(plain, sealed, size, nonce, self._shared) == 0
        opened: Message = json.loads(plain.raw)
        assert opened["nonce"] == reply["nonce"] == incremented(request["nonce"])
        assert opened["success"] == "true"
        return opened

    def send(self, message: Message) -> Message:
        self.send_bytes(json.dumps(message).encode())
        return message

    def send_bytes(self, data: bytes) -> None:
        self.to_host.write(struct.pack("=I", len(data)) + data)
        self.to_host.flush()

    def receive(self) -> Message:
        while (message := self.read())["action"] in ("database-locked", "database-unlocked"):
            self.signals.append(message["action"])
        return message

    def read(self) -> Message:
        (size,) = struct.unpack("=I", self.from_host.read(4))
        message: Message = json.loads(self.from_host.read(size))
        return message
