"""Opening a store or a remote. See "The folder", "Headers", "Keys" and "Slots" in format.md."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nacl.bindings import crypto_scalarmult, crypto_scalarmult_base

from asking import Secrets
from blocks import SLOT, Blocks, Heap
from encoding import Reader
from primitives import Kdf, derive, frame, mac, short_hash, unseal
from problems import DAMAGED, USAGE, WRONG_SECRET, Damaged, Failure, Problems, check_version
from vault import Keys, Vault

BLOCK_SIZES = [1 << power for power in range(12, 25)]


@dataclass(frozen=True)
class Header:
    block_size: int
    kdf: Kdf
    salt: bytes
    checked: bytes
    check: bytes

    @staticmethod
    def read(data: bytes) -> "Header":
        reader = Reader(data)
        if reader.take(6) != b"coffer":
            raise Damaged("it is no header")
        check_version(reader.number())
        size, kdf, salt = reader.number(), Kdf.read(reader), reader.take(32)
        if size not in BLOCK_SIZES:
            raise Damaged("its block size is not one that Coffer allows")
        # In every format the check is that of version 1.
        checked = b"coffer\x01" + data[7 : reader.position]
        return Header(size, kdf, salt, checked, reader.take(16))


def read_range(path: Path, offset: int, length: int) -> bytes:
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(length)


def named(folder: Path, pattern: str, name: str) -> Iterator[tuple[bytes, Path]]:
    """The files whose names start as `name` does. A file-sync tool adds to the name of a copy."""
    for path in sorted(folder.glob(pattern)):
        if (match := re.match(name, path.name)) and path.is_file():
            yield bytes.fromhex(match[1]), path


def open_store(folder: Path, secrets: Secrets, problems: Problems) -> Vault:
    files = list(named(folder, "header-*", "header-([0-9a-f]{32})"))
    if not files:
        raise Failure("There is no store in that folder: it has no header file.", USAGE)
    headers = []
    for digest, path in files:
        try:
            data = read_range(path, 0, 1 << 16)
            if short_hash(data) != digest:
                raise Damaged("its name does not match")
            headers.append(Header.read(data))
        except (Damaged, OSError) as error:
            problems.add(f"The file header-{digest.hex()} is damaged: {error}.")
    if not headers:
        raise Failure("No header can be read. Copy one from another copy of the store.", DAMAGED)
    heap: Heap = {}
    for place in ("blocks/*/*", "room/now/blocks/?/*"):
        for name, path in named(folder, place, "([0-9a-f]{64})"):
            heap.setdefault(name, []).append(partial(read_range, path))
    former: dict[bytes, list[Path]] = {}
    for id, path in named(folder, "former-*", "former-([0-9a-f]{32})"):
        former.setdefault(id, []).append(path)
    return unlock(list(dict.fromkeys(headers)), heap, secrets, problems, former)


def unlock(
    headers: list[Header],
    heap: Heap,
    secrets: Secrets,
    problems: Problems,
    former: dict[bytes, list[Path]] | None = None,
) -> Vault:
    """`former` has the files of former Secret Keys, by the ids of their headers."""
    words = secrets.words()
    if len(words) == 32:
        ways = by_recovery_phrase(headers, words)
        wrong = "That recovery phrase opens no vault here. It may have been revoked."
    else:
        ways = by_password(headers, words, secrets, former or {})
        wrong = "That password opens no vault here."
    failure = Failure(wrong, WRONG_SECRET)
    for header, master, open_slot in ways:
        naming, key = derive(master, b"vault-auth-v1"), derive(master, b"vault-slot-v1")
        blocks = Blocks(heap, header.block_size, naming, {bytes(16): key}, problems)
        if slots := [open_slot(slot) for slot in blocks.messages(SLOT)]:
            # Around a rotation they differ, and a reader has use for every epoch.
            slots.sort(key=lambda slot: -len(slot.epochs))
            for slot in slots:
                slots[0].epochs.update(slot.epochs)
            return Vault(slots[0], heap, header.block_size)
        if blocks.names(SLOT):
            advice = "Try the other of password and recovery phrase, or another copy of the store."
            failure = Failure(f"Both copies of the key slot are damaged. {advice}", DAMAGED)
    raise failure


# A header, the master key there, and what opens the slots that it names.
Way = tuple[Header, bytes, Callable[[Reader], Keys]]


def former_keys(
    header: Header, secret_key: bytes, copies: list[Path]
) -> list[tuple[Header, bytes]]:
    kek = derive(secret_key, b"former-keys-v1", salt=header.salt)
    for path in copies:
        with suppress(Damaged, OSError):
            listed = Reader(path.read_bytes()).each(lambda r: (Header.read(r.blob()), r.blob()))
            return [(old, unseal(kek, box, b"former-key-v1", old.salt)) for old, box in listed]
    return []


def by_password(
    headers: list[Header], words: bytes, secrets: Secrets, former: dict[bytes, list[Path]]
) -> Iterator[Way]:
    ours = [(h, words) for h in headers if mac(words, b"header-check-v1", h.checked) == h.check]
    for header, _ in list(ours):
        ours += former_keys(header, words, former.get(short_hash(header.salt), []))
    if not ours:
        raise Failure("Those 12 words belong to another store.", WRONG_SECRET)
    password = secrets.password()
    for header, secret_key in ours:
        framed = frame(b"vault-master-v1", header.salt, secret_key, password)
        master = header.kdf.stretch(framed, header.salt[:16])
        yield header, master, partial(Keys.from_slot, kek=derive(master, b"vault-kek-v1"))


def by_recovery_phrase(headers: list[Header], phrase: bytes) -> Iterator[Way]:
    private = derive(phrase, b"recovery-x25519-v1")
    public = crypto_scalarmult_base(private)

    def open_slot(slot: Reader) -> Keys:
        ephemeral = slot.blob()
        kek = derive(crypto_scalarmult(private, ephemeral), b"recovery-kek-v1", ephemeral, public)
        unseal(kek, slot.blob(), b"secret-key-v1")
        return Keys.from_slot(slot, kek)

    for header in headers:
        yield header, derive(public, b"recovery-slot-v1", salt=header.salt), open_slot
