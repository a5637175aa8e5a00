"""The functions of "Primitives" in format.md, and the KDFs. Libraries do all the cryptography."""

import hashlib
import hmac
import unicodedata
from dataclasses import dataclass

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from nacl.bindings import crypto_aead_xchacha20poly1305_ietf_decrypt
from nacl.exceptions import CryptoError
from nacl.pwhash import argon2id

from encoding import Reader
from problems import Damaged

CIPHERS = {1: AESGCM, 2: ChaCha20Poly1305}
CHUNK = 65_536
TAG = 16
ARGON2ID, SCRYPT, PBKDF2 = 1, 2, 3
CEILINGS = {ARGON2ID: (2_097_152, 32), SCRYPT: (21, 8, 8), PBKDF2: (100_000_000,)}


def frame(*parts: bytes) -> bytes:
    return b"".join(len(part).to_bytes(8, "big") + part for part in parts)


def derive(key: bytes, *parts: bytes, salt: bytes = b"") -> bytes:
    return bytes(HKDF(SHA256(), 32, salt or None, frame(*parts)).derive(key))


def mac(key: bytes, *parts: bytes) -> bytes:
    return hmac.digest(key, frame(*parts), "sha256")[:16]


def short_hash(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


def derived(label: bytes, data: bytes) -> bytes:
    return short_hash(label + b"\0" + data)


def unseal(key: bytes, sealed: bytes, *parts: bytes) -> bytes:
    nonce, box = sealed[:24], sealed[24:]
    try:
        return bytes(crypto_aead_xchacha20poly1305_ietf_decrypt(box, frame(*parts), nonce, key))
    except (CryptoError, ValueError):
        raise Damaged("a seal does not open") from None


def open_chunk(cipher: int, key: bytes, index: int, last: bool, sealed: bytes) -> bytes:
    nonce = index.to_bytes(11, "big") + bytes([last])
    try:
        return bytes(CIPHERS[cipher](key).decrypt(nonce, sealed, None))
    except (InvalidTag, KeyError):
        raise Damaged("it is altered or cut short") from None


def normalised(password: bytes) -> bytes:
    try:
        return unicodedata.normalize("NFKD", password.decode()).encode()
    except UnicodeDecodeError:
        return password


@dataclass(frozen=True)
class Kdf:
    kind: int
    costs: tuple[int, ...]

    @staticmethod
    def read(reader: Reader) -> "Kdf":
        kind = reader.byte()
        ceilings = CEILINGS.get(kind, ())
        costs = tuple(reader.number() for _ in ceilings)
        if not costs or not all(0 < a <= b for a, b in zip(costs, ceilings, strict=True)):
            raise Damaged("its key derivation is not one that Coffer allows")
        return Kdf(kind, costs)

    def stretch(self, password: bytes, salt: bytes) -> bytes:
        try:
            if self.kind == ARGON2ID:
                kib, passes = self.costs
                return bytes(argon2id.kdf(32, password, salt, passes, kib * 1024))
            if self.kind == SCRYPT:
                log_n, r, p = self.costs
                return bytes(Scrypt(salt, 32, 1 << log_n, r, p).derive(password))
        except CryptoError:
            raise MemoryError from None
        return hashlib.pbkdf2_hmac("sha256", password, salt, self.costs[0])
