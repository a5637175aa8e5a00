"""A stand-in for a FIDO2 security key: CTAP2 over CTAPHID's reports, on a unix socket.

It has what hmac-secret takes: credentials that it does not store, a PIN, and a touch. Section
numbers are those of CTAP 2.1. python-fido2 lends it CBOR and the two PIN protocols.
"""

import hmac
import os
import select
import socket
import struct
import threading
from contextlib import suppress
from hashlib import sha256

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from fido2 import cbor
from fido2.ctap import CtapError
from fido2.ctap2.pin import PinProtocolV1, PinProtocolV2

from services import Service

ERR = CtapError.ERR
PROTOCOLS = {1: PinProtocolV1(), 2: PinProtocolV2()}
INIT, CBOR, CANCEL, KEEPALIVE = 0x86, 0x90, 0x91, 0xBB
PRESENT, VERIFIED, HAS_CREDENTIAL, HAS_EXTENSIONS = 0x01, 0x04, 0x40, 0x80
TRIES = 8


class Authenticator(Service):
    """`finger` is what happens when it blinks: "touch", "timeout", "wait" or "unplug".

    With `version` 2.0 it has one secret for each credential, and wants its PIN to make one.
    """

    def __init__(self, pin=None, version="2.1", always_uv=False, hmac_secret=True):
        super().__init__()
        self.pin, self.version = pin, version
        self.always_uv, self.hmac_secret = always_uv, hmac_secret
        self.finger = "touch"
        self.touches = self.cancellations = self._wrong_in_a_row = 0
        self.tries_left = TRIES
        self.is_blinking = False
        self.path = self.folder / "key"
        self._seed, self._token = os.urandom(32), os.urandom(32)
        self._agreement = ec.generate_private_key(ec.SECP256R1())

    def start(self):
        self._listener = self.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET))
        self._listener.bind(str(self.path))
        self._listener.listen()
        self.callback(self._listener.shutdown, socket.SHUT_RDWR)
        threading.Thread(target=self._accept, daemon=True).start()

    def replug(self):
        self._wrong_in_a_row = 0

    # CTAPHID (11.2)

    def _accept(self):
        with suppress(OSError):
            while True:
                link = Link(self._listener.accept()[0])
                threading.Thread(target=self._serve, args=[link], daemon=True).start()

    def _serve(self, link):
        with link.socket, suppress(OSError):
            while True:
                command, body = link.receive()
                if command == INIT:
                    # A new channel, the versions, and the flags for CBOR and for no U2F.
                    link.send(INIT, body + os.urandom(4) + bytes([2, 1, 0, 0, 0x0C]))
                elif command == CBOR:
                    link.send(CBOR, self._answer(body, link))

    def _answer(self, body, link):
        steps = {1: self._make_credential, 2: self._get_assertion, 4: self._info, 6: self._pin}
        try:
            if body[0] not in steps:
                raise CtapError(ERR.INVALID_COMMAND)
            return b"\0" + cbor.encode(steps[body[0]](body[1:] and cbor.decode(body[1:]), link))
        except CtapError as error:
            return bytes([error.code])

    # CTAP2 (6)

    def _info(self, *_):
        options = {"rk": False, "up": True, "clientPin": self.pin is not None}
        info = {1: ["FIDO_2_0"], 2: ["hmac-secret"] * self.hmac_secret, 3: bytes(16), 6: [1]}
        if self.version == "2.1":
            options |= {"pinUvAuthToken": True, "alwaysUv": self.always_uv}
            options["makeCredUvNotRqd"] = not self.always_uv
            info |= {1: ["FIDO_2_0", "FIDO_2_1"], 6: [2, 1]}
        return info | {4: options}

    def _make_credential(self, request, link):
        flags = self._verify(request[1], request.get(8), request.get(9))
        if not flags and (self.always_uv or (self.pin and self.version == "2.0")):
            raise CtapError(ERR.PUAT_REQUIRED)
        flags |= self._await_touch(link) | HAS_CREDENTIAL
        party, nonce = sha256(request[2]["id"].encode()).digest(), os.urandom(32)
        credential = nonce + self._derive(b"id", party, nonce)
        key = self._signing_key(credential)
        data = bytes(16) + struct.pack(">H", len(credential)) + credential
        data += cbor.encode(cose(key, algorithm=-7))
        if self.hmac_secret and request.get(6, {}).get("hmac-secret"):
            flags |= HAS_EXTENSIONS
            data += cbor.encode({"hmac-secret": True})
        data = party + bytes([flags]) + bytes(4) + data
        return {1: "packed", 2: data, 3: {"alg": -7, "sig": sign(key, data + request[1])}}

    def _get_assertion(self, request, link):
        wants_touch = request.get(5, {}).get("up", True)
        flags = self._verify(request[2], request.get(6), request.get(7))
        if self.always_uv and wants_touch and not flags:
            raise CtapError(ERR.PUAT_REQUIRED)
        party = sha256(request[1].encode()).digest()
        offered = [each["id"] for each in request.get(3, [])]
        own = [each for each in offered if each[32:] == self._derive(b"id", party, each[:32])]
        if not own:
            raise CtapError(ERR.NO_CREDENTIALS)
        if wants_touch:
            flags |= self._await_touch(link)
        extensions = b""
        if self.hmac_secret and (asked := request.get(4, {}).get("hmac-secret")):
            extensions = cbor.encode({"hmac-secret": self._hmac_secret(asked, own[0], flags)})
            flags |= HAS_EXTENSIONS
        data = party + bytes([flags]) + bytes(4) + extensions
        signature = sign(self._signing_key(own[0]), data + request[2])
        return {1: {"id": own[0], "type": "public-key"}, 2: data, 3: signature}

    def _hmac_secret(self, asked, credential, flags):
        """12.5"""
        if not flags & PRESENT:
            raise CtapError(ERR.UNSUPPORTED_OPTION)
        protocol = PROTOCOLS[asked.get(4, 1)]
        shared = self._shared(protocol, asked[1])
        if protocol.authenticate(shared, asked[2]) != asked[3]:
            raise CtapError(ERR.PIN_AUTH_INVALID)
        is_verified = flags & VERIFIED and self.version == "2.1"
        secret = self._derive(b"with uv" if is_verified else b"without uv", credential)
        salts = protocol.decrypt(shared, asked[2])
        outputs = (
            hmac.digest(secret, salts[i : i + 32], "sha256") for i in range(0, len(salts), 32)
        )
        return protocol.encrypt(shared, b"".join(outputs))

    def _pin(self, request, _):
        """6.5.5"""
        if request[2] == 1:
            return {3: self.tries_left}
        if request[2] == 2:
            return {1: cose(self._agreement, algorithm=-25)}
        if request[2] not in (5, 9):
            raise CtapError(ERR.INVALID_SUBCOMMAND)
        if self.pin is None:
            raise CtapError(ERR.PIN_NOT_SET)
        self._refuse_if_blocked()
        protocol = PROTOCOLS[request[1]]
        shared = self._shared(protocol, request[3])
        if protocol.decrypt(shared, request[6]) != sha256(self.pin.encode()).digest()[:16]:
            self.tries_left -= 1
            self._wrong_in_a_row += 1
            self._refuse_if_blocked()
            raise CtapError(ERR.PIN_INVALID)
        self.tries_left, self._wrong_in_a_row, self._token = TRIES, 0, os.urandom(32)
        return {2: protocol.encrypt(shared, self._token)}

    def _refuse_if_blocked(self):
        if self.tries_left == 0:
            raise CtapError(ERR.PIN_BLOCKED)
        if self._wrong_in_a_row == 3:
            raise CtapError(ERR.PIN_AUTH_BLOCKED)

    def _verify(self, client_data, proof, protocol):
        if proof is None:
            return 0
        if PROTOCOLS[protocol].authenticate(self._token, client_data) != proof:
            raise CtapError(ERR.PIN_AUTH_INVALID)
        return VERIFIED

    def _await_touch(self, link):
        link.send(KEEPALIVE, b"\2")
        if self.finger == "unplug":
            raise OSError
        if self.finger == "timeout":
            raise CtapError(ERR.USER_ACTION_TIMEOUT)
        self.is_blinking = True
        try:
            while self.finger == "wait":
                if select.select([link.socket], [], [], 0.02)[0] and link.receive()[0] == CANCEL:
                    self.cancellations += 1
                    raise CtapError(ERR.KEEPALIVE_CANCEL)
        finally:
            self.is_blinking = False
        self.touches += 1
        return PRESENT

    def _derive(self, *parts):
        return hmac.digest(self._seed, cbor.encode(list(parts)), "sha256")

    def _signing_key(self, credential):
        scalar = int.from_bytes(self._derive(b"signing", credential)[:31], "big")
        return ec.derive_private_key(scalar + 1, ec.SECP256R1())

    def _shared(self, protocol, peer):
        point = ec.EllipticCurvePublicKey.from_encoded_point(
            ec.SECP256R1(), b"\4" + peer[-2] + peer[-3]
        )
        return protocol.kdf(self._agreement.exchange(ec.ECDH(), point))


class Link:
    """Messages, in reports of 64 bytes. An answer goes on the channel of the last request."""

    def __init__(self, socket):
        self.socket = socket

    def receive(self):
        self.channel, command, size, body = struct.unpack(">4sBH57s", self._report())
        while len(body) < size:
            body += self._report()[5:]
        return command, body[:size]

    def send(self, command, body):
        parts = [struct.pack(">BH", command, len(body)) + body[:57]]
        parts += [bytes([n]) + body[at : at + 59] for n, at in enumerate(range(57, len(body), 59))]
        for part in parts:
            self.socket.send((self.channel + part).ljust(64, b"\0"))

    def _report(self):
        if len(report := self.socket.recv(65)) != 64:
            raise OSError
        return report


def cose(key, algorithm):
    point = key.public_key().public_numbers()
    return {
        1: 2,
        3: algorithm,
        -1: 1,
        -2: point.x.to_bytes(32, "big"),
        -3: point.y.to_bytes(32, "big"),
    }


def sign(key, message):
    return key.sign(message, ec.ECDSA(hashes.SHA256()))


def plug(device, *keys):
    """Leaves a device with these keys plugged in, and no other."""
    paths = [key.path for key in keys] or [device.home / "run/no-key"]
    device.env["COFFER_FIDO_SOCKETS"] = ":".join(map(str, paths))
    return device
