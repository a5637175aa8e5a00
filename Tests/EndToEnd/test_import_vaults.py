"""Importing from VivoPay and Obscura. The files are made here, from their makers' descriptions."""

import functools
import hashlib
import json
import os
import struct
import uuid
from base64 import b64encode

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from harness import WITH_PASSWORD, noise
from imports import counts, items

PASSWORD = "pässword".encode()
PHRASE = "abandon " * 11 + "about"
MASTER, SALT, PREFIX, LAST = bytes(range(32)), bytes(range(32, 64)), b"\xaa\xbb\xcc\xdd", 1 << 63
# Obscura's published vector, for that master key and salt.
LAYER = bytes.fromhex("d676bf9cc865de745fe168ae88fc29317550a8226bc3ccffcf6129972991f27b")
PHOTO, FILM = b"\xff\xd8\xff" + noise(5000), b"\0\0\0\x14ftypqt  " + noise(9000)


def run(device, content, *options, password=PASSWORD, code=0):
    device.write("in", content)
    device.write("file-password", password)
    return device.json("import", "in", "--file-password-file=file-password", *options, code=code)


def vivopay(phrase):
    key, nonce = hashlib.sha256(PASSWORD).hexdigest()[:32].encode(), os.urandom(12)
    return nonce + ChaCha20Poly1305(key).encrypt(nonce, phrase.encode(), None)


def test_a_vivopay_backup_becomes_a_wallet(unlocked):
    backup = vivopay(PHRASE)
    assert "--format vivopay" in run(unlocked, backup, code=6)["failed"][0]["reason"]
    run(unlocked, backup, "--format=vivopay", password="wrong", code=6)
    run(unlocked, backup[:20], "--format=vivopay", code=7)
    assert counts(run(unlocked, backup, "--format=vivopay")) == (1, 0, 0)
    for text in (backup.hex() + "\n", b64encode(backup)):
        assert counts(run(unlocked, text, "--format=vivopay")) == (0, 1, 0)
    assert unlocked("get", "VivoPay", WITH_PASSWORD).text == PHRASE
    report = run(unlocked, vivopay(" Other  words"), "--format=vivopay", "--to=More")
    assert "BIP39" in report["warnings"][0]["reason"]
    assert unlocked("get", "More/VivoPay", WITH_PASSWORD).text == " Other  words"


@functools.cache
def derive(rounds):
    return hashlib.pbkdf2_hmac("sha256", PASSWORD, SALT, rounds)


def seal(key, message, counter=None, associated=None):
    nonce = os.urandom(12) if counter is None else PREFIX + struct.pack(">Q", counter)
    return nonce + AESGCM(key).encrypt(nonce, message, associated)


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


def marked(parts):
    return [(part, n | (LAST if n == len(parts) - 1 else 0)) for n, part in enumerate(parts)]


def chunked(content, version, flags=0):
    header = b"OBCM" + struct.pack(">B4sQII", version, PREFIX, len(content), 4000, flags)
    parts = pieces(content, 4000)
    if version == 1:
        return header + b"".join(seal(MASTER, part, n) for n, part in enumerate(parts))
    return header + SALT + b"".join(seal(LAYER, part, n) for part, n in marked(parts or [b""]))


def media_id(number):
    return str(uuid.UUID(int=number)).upper()


def obscura(version, stored):
    """The header and the records of an export."""
    manifest = {
        "exportVersion": 1,
        "vaultSalt": b64encode(SALT).decode(),
        "encryptedMEK": b64encode(seal(derive(600_000), MASTER)).decode(),
        "databaseSize": 5000,
        "mediaFiles": [
            {"mediaId": media_id(n), "dataSize": len(data), "thumbSize": 40 * (n % 2)}
            for n, data in enumerate(stored)
        ],
        "photos": [{"mediaId": media_id(0), "caption": "Beach"}],
    }
    start, key = json.dumps(manifest).encode(), derive(1000)
    files = [noise(5000)] + [
        f for n, data in enumerate(stored) for f in (data, noise(40 * (n % 2)))
    ]
    if version == 1:
        check = seal(key, b"OBSCURA_EXPORT_V1", 2**64 - 1)[-16:]
        header = b"OBSV" + struct.pack(">HH32sI16s4s", 1, 0, SALT, 1000, check, PREFIX)
        parts = [start] + [part for file in files for part in pieces(file, 4096)]
        boxes = [seal(key, part, n) for n, part in enumerate(parts)]
        return [header] + [struct.pack(">I", len(box)) + box for box in boxes]
    records, commitment = (
        HKDF(SHA256(), 32, bytes(32), b"OBSV v2 " + info).derive(key)
        for info in (b"records", b"key commitment")
    )
    fields = (2, 2, 0x100, 1, 4096, SALT, 1000, PREFIX, commitment)
    header = b"OBSV" + struct.pack(">HHHHI32sI4s32s8xx", *fields)
    stream = struct.pack(">I", len(start)) + start + b"".join(files)
    parts = pieces(stream + bytes(4096 + -len(stream) % 4096), 4096)
    return [header] + [seal(records, part, n, header) for part, n in marked(parts)]


@pytest.mark.parametrize("version", [1, 2])
def test_an_obscura_export_gives_its_photos_and_films(unlocked, version):
    stored = [seal(MASTER, PHOTO), chunked(FILM, 1), chunked(FILM, 2), chunked(b"", 2)]
    shut = [seal(SALT, stored[0]), chunked(FILM, 2, flags=1)]
    export = b"".join(obscura(version, [*stored, *shut, stored[2][:-1]]))
    run(unlocked, export, password="wrong", code=6)
    report = run(unlocked, export, code=8)
    assert counts(report) == (4, 0, 3)
    assert ["password of its own" in row["reason"] for row in report["failed"]] == [
        True,
        True,
        False,
    ]
    wanted = [("jpg", PHOTO), ("mov", FILM), ("mov", FILM), ("bin", b"")]
    for number, (extension, content) in enumerate(wanted):
        assert unlocked("cat", f"Obscura/{media_id(number)}.{extension}").out == content
    assert items(unlocked)[f"Obscura/{media_id(0)}.jpg"]["fields"]["caption"] == "Beach"
    assert counts(run(unlocked, export, code=8)) == (0, 4, 3)


@pytest.mark.parametrize("version", [1, 2])
def test_an_altered_obscura_export_imports_nothing(unlocked, version):
    parts = obscura(version, [seal(MASTER, PHOTO)])
    swapped = [*parts[:2], parts[3], parts[2], *parts[4:]]
    for altered in (parts[:-1], [*parts, parts[-1]], swapped, [*parts[:-1], parts[-1][:-1]]):
        assert counts(run(unlocked, b"".join(altered), code=7)) == (0, 0, 1)
    newer = b"OBSV\0\3" + b"".join(parts)[6:]
    assert "newer" in run(unlocked, newer, code=2)["failed"][0]["reason"]
