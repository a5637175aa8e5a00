"""Opening locked folders. See "Envelopes" in format.md."""

from collections import defaultdict
from collections.abc import Iterable

from asking import Secrets
from encoding import Reader
from primitives import Kdf, frame, unseal
from problems import Damaged, Problems
from records import LATEST, Record
from tree import Tree


def open_envelopes(
    records: dict[bytes, Record], vault_id: bytes, secrets: Secrets, problems: Problems
) -> dict[bytes, Record]:
    """The records that are not purged, with each envelope replaced by what it holds."""
    opened = {}
    by_key = defaultdict(list)
    for id, record in records.items():
        if record.is_purged():
            continue
        if record.type != b"envelope":
            opened[id] = record
        elif b"fade" in (present := record.present()):
            problems.add(f"The fading item {id.hex()} is left out: only Coffer opens it.")
        elif b"folder-key" in present:
            by_key[present[b"folder-key"].data].append(record)
        else:
            problems.add(f"Record {id.hex()} is lost: its envelope names no key.")

    # A folder that once had a lock may itself be in an envelope by now.
    while found := [each for each in find_locks(opened).items() if each[0] in by_key]:
        tree = Tree(opened)
        for key_id, (folder, locks) in found:
            envelopes, path = by_key.pop(key_id), tree.path(folder)
            key = folder_key(locks, vault_id, secrets.folder_passwords(path))
            if key is None:
                problems.add(f"The locked folder {path} is left out: it needs its password.")
                continue
            for envelope in envelopes:
                try:
                    opened[envelope.id] = inner_record(envelope, key, vault_id)
                except Damaged as error:
                    problems.add(f"Record {envelope.id.hex()} in {path} is lost: {error}.")
    if by_key:
        problems.add("Some items are left out: the locked folder with their key cannot be read.")
    return opened


def find_locks(records: dict[bytes, Record]) -> dict[bytes, tuple[bytes, list[bytes]]]:
    """For the id of each folder key, its folder and every wrap of it."""
    found: dict[bytes, tuple[bytes, list[bytes]]] = {}
    for id, record in records.items():
        for field, heads in record.heads().items():
            if field == b"lock" or field.startswith(b"former-lock/"):
                for lock in (head.data for head in heads if head.form == LATEST):
                    found.setdefault(lock[:16], (id, []))[1].append(lock)
    return found


def folder_key(locks: list[bytes], vault_id: bytes, passwords: Iterable[bytes]) -> bytes | None:
    for password in passwords:
        for lock in map(Reader, locks):
            try:
                key_id, kdf, salt = lock.id(), Kdf.read(lock), lock.take(16)
                kek = kdf.stretch(frame(b"folder-kek-v1", password), salt)
                return unseal(kek, lock.blob(), b"folder-key-v1", vault_id, key_id)
            except Damaged:
                continue
    return None


def inner_record(envelope: Record, key: bytes, vault_id: bytes) -> Record:
    inner = Record(envelope.id, b"", {}, envelope.streams, envelope.blocks)
    for body in envelope.heads().get(b"body", []):
        data = unseal(key, body.data, b"envelope-v1", vault_id, envelope.id)
        copy = Record.read(data, envelope.blocks)
        inner.type = copy.type
        inner.merge(copy)
    return inner
