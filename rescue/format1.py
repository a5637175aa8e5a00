"""Puts records of format 1 in the form of format 2. See "Format 1" in format.md."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from records import (
    CHANGE,
    ENVELOPE,
    FOLDER,
    FOLDER_KEY,
    LATEST,
    OPEN,
    TRASH,
    Edit,
    Envelope,
    Record,
    Value,
)


def migrate(records: list[Record]) -> list[Record]:
    """`records` are those of one root. Any that are in format 2 stay as they are."""
    found, folders = [], []
    sealed: dict[bytes | None, set[bytes]] = defaultdict(set)
    for record in records:
        if record.type == ENVELOPE and record.changes():
            found.append(with_envelopes(record))
            for envelope in found[-1].envelopes:
                sealed[envelope.lock] |= envelope.edits
        elif record.type == FOLDER and any(value.form == LATEST for value in record.values()):
            folders.append(record)
        else:
            found.append(record)
    for folder in folders:
        found += [without_wraps(folder, sealed), *key_records(folder)]
    return found


def with_envelopes(old: Record) -> Record:
    present = old.present()
    lock = present[b"folder-key"].data if b"folder-key" in present else None
    record = old.without(kinds=(CHANGE, TRASH))
    record.envelopes = []
    for body in old.heads().get(b"body", []):
        edits = frozenset({body.id, *ancestors(body, {b"body"}, old)})
        record.envelopes.append(Envelope(old.id, lock, b"fade" in present, 0, edits, body.data))
    return record


def without_wraps(old: Record, sealed: dict[bytes | None, set[bytes]]) -> Record:
    folder = replace(old, edits={})
    for id, edit in old.edits.items():
        values = [
            value._replace(form=OPEN, data=value.data[:16]) if value.form == LATEST else value
            for value in edit.values
            if not value.field.startswith(b"former-lock/")
        ]
        folder.edits[id] = edit._replace(values=values)
    if folder.is_trashed():
        last = max(edit for edit in folder.edits.values() if edit.kind == TRASH)
        saw = last.saw.union(*(sealed[key] for key in folder.locks()))
        folder.edits[last.id] = last._replace(saw=saw)
    return folder


def key_records(folder: Record) -> Iterator[Record]:
    locks = [each for each in folder.values() if each.field.startswith((b"lock", b"former-lock/"))]
    fields = {lock.field for lock in locks}
    for lock in locks:
        if lock.form == LATEST and lock.data:
            beside = (each for each in locks if each.id == lock.id)
            earlier = {id for each in beside for id in ancestors(each, fields, folder)}
            wrap = lock._replace(field=b"wrap", replaces=sorted(earlier))
            home = lock._replace(field=b"folder", replaces=[], form=OPEN, data=folder.id)
            edit = Edit(lock.number, lock.time, lock.id, CHANGE, [wrap, home])
            yield Record(lock.data[:16], FOLDER_KEY, {edit.id: edit})


def ancestors(value: Value, fields: set[bytes], record: Record) -> set[bytes]:
    """The edits that a value replaces, and those that their values of `fields` replace in turn."""
    found = set(value.replaces)
    for each in reversed(record.values()):
        if each.id in found and each.field in fields:
            found.update(each.replaces)
    return found
