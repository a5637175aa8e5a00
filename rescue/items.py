"""Describes a record in JSON, and writes out its files."""

import base64
import hmac
import os
import re
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import parse_qs, urlsplit

from encoding import NANOSECONDS, Reader
from output import Output
from primitives import CHUNK
from problems import Damaged, Problems
from records import CHANGE, CLEARED, COUNTER, FILE, SEALED, Record, Value
from tree import Tree, printable
from vault import Keys

PLAIN = (b"title", b"parent", b"username", b"urls", b"created", b"date", b"content")
GROUPS = {b"field": "fields", b"attachment": "attachments"}


def text(data: bytes) -> str | dict[str, str]:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(data).decode()}


def label(name: bytes) -> str:
    """A name where JSON needs a string. A byte that is not UTF-8 becomes U+DC80 to U+DCFF."""
    return name.decode(errors="surrogateescape")


def date(time: int) -> str:
    try:
        return (datetime(1970, 1, 1) + timedelta(seconds=time // NANOSECONDS)).isoformat() + "Z"
    except OverflowError:
        return f"@{time // NANOSECONDS}"


def with_counter(uri: str, present: dict[bytes, Value]) -> str:
    """An HOTP URI with the next counter in it, so that another program can take it as it is."""
    try:
        query = {name: values[0] for name, values in parse_qs(urlsplit(uri).query).items()}
        secret = base64.b32decode(query["secret"] + "=" * (-len(query["secret"]) % 8), True)
        tag = hmac.digest(secret, b"counter-v1", "sha256")[:4].hex()
        counter = Reader(present[b"counter/" + tag.encode()].data).word()
        counter = max(counter, int(query["counter"]))
    except (KeyError, ValueError, Damaged):
        return uri
    return re.sub(r"(?<=[?&]counter=)\d+", str(counter), uri)


class Items:
    def __init__(
        self, keys: Keys, tree: Tree, output: Output, problems: Problems, own_trash: bool = False
    ) -> None:
        self.keys, self.tree, self.output, self.problems = keys, tree, output, problems
        self.own_trash = own_trash
        # A content that an item goes back to is written once.
        self.written: dict[tuple[bytes, bytes], dict[str, Any]] = {}

    def recover(self, record: Record) -> dict[str, Any]:
        live = record.id in self.tree.live and not self.own_trash
        changes = [edit for edit in sorted(record.edits.values()) if edit.kind == CHANGE]
        versions = [edit for edit in changes if any(map(Value.makes_version, edit.values))]
        times = [edit.time for edit in changes[:1] + versions] or [0]
        item: dict[str, Any] = {
            "id": record.id.hex(),
            "path": self.tree.path(record.id),
            "type": label(record.type),
            "trashed": not live,
            "created": date(times[0]),
            "modified": date(times[-1]),
        }
        item |= {"urls": [], "tags": [], "favorite": False, "fields": {}, "attachments": {}}
        present = record.present()
        for field, value in sorted(present.items()):
            if field == b"lock":
                item["locked"] = True
                continue
            shown = self._show(record, value, [] if live or self.own_trash else [b"trash"])
            group, _, name = field.partition(b"/")
            if group in GROUPS:
                item[GROUPS[group]][label(name)] = shown
            elif group == b"tag":
                item["tags"].append(text(name))
            elif field == b"favorite":
                item["favorite"] = True
            elif field in PLAIN:
                item[label(field)] = shown
            else:
                item.setdefault("other", {})[label(field)] = shown
        if isinstance(uri := item["fields"].get("otp"), str):
            item["fields"]["otp"] = with_counter(uri, present)
        if live and record.type == b"folder" and b"date" in present:
            self._make_folder(record)
        return item | self._other_values(record, present)

    def _other_values(self, record: Record, present: dict[bytes, Value]) -> dict[str, Any]:
        heads = record.heads()
        found: dict[str, Any] = {"conflicts": [], "history": []}
        for value in record.values():
            if value.form == CLEARED or value.field == b"lock" or value == present.get(value.field):
                continue
            is_rival = value in heads.get(value.field, []) and value.form != COUNTER
            shown = self._show(record, value, [b"history"])
            entry = {"field": label(value.field), "set": date(value.time), "value": shown}
            found["conflicts" if is_rival else "history"].append(entry)
        return found

    def _show(self, record: Record, value: Value, area: list[bytes]) -> Any:
        """A value as JSON. A file is written under `area`. What is lost is null."""
        reader = Reader(value.data)
        try:
            if value.form == FILE:
                return self._write(record, value, area)
            if value.form == SEALED:
                return text(self._open(record, value, reader.sealed(), b"field-v1"))
            if value.form == COUNTER:
                return reader.word()
            if value.field == b"urls":
                return [text(url) for url in reader.each(Reader.blob)]
            if value.field in (b"created", b"date"):
                return date(reader.time())
            return value.data.hex() if value.field in (b"parent", b"origin") else text(value.data)
        except Damaged as error:
            self._name(record, value, f"is lost: {error}")
        except OSError as error:
            self._name(record, value, f"cannot be written: {error.strerror}")
        return None

    def _open(self, record: Record, value: Value, sealed: tuple[bytes, bytes], use: bytes) -> bytes:
        key = b"type-%s-item-%s-v1" % (record.type, record.id.hex().encode())
        return self.keys.open(sealed, key, use, record.id, value.field)

    def _write(self, record: Record, value: Value, area: list[bytes]) -> dict[str, Any]:
        reader = Reader(value.data)
        id, time = reader.id(), reader.time()
        if (record.id, id) in self.written:
            return self.written[record.id, id]
        if id not in record.streams:
            raise Damaged("its record does not say where it lies")
        stream, titles = record.streams[id], self.tree.titles(record.id)
        key = self._open(record, value, reader.sealed(), b"file-key-v1")
        if value.field == b"content":
            titles = [*area, b"files", *titles]
        else:
            titles = [*area, b"attachments", *titles, value.field.removeprefix(b"attachment/")]
        if self.own_trash:
            titles = [b"own-trash", *titles]

        whole = True
        with self.output.drafting() as file:
            for chunk in stream.blocks.chunks(stream, key):
                whole &= chunk is not None
                file.write(bytes(min(CHUNK, stream.size - file.tell())) if chunk is None else chunk)
            path = self.output.keep(file, titles if whole else [b"damaged", *titles])
        try:
            os.utime(path, ns=(time, time))
        except (OverflowError, OSError):
            self.problems.note("Some files could not be given their dates. Those are in the JSON.")
        if not whole:
            self._name(record, value, "is damaged. It is under damaged/, with zeros in the gaps")
        place = str(path.relative_to(self.output.top))
        self.written[record.id, id] = {"file": place, "size": stream.size, "date": date(time)}
        return self.written[record.id, id]

    def _make_folder(self, record: Record) -> None:
        """One that came from a disk goes back there, even if it is empty."""
        try:
            self.output.folder([b"files", *self.tree.titles(record.id)])
        except OSError as error:
            self.problems.add(f"{self.tree.path(record.id)} cannot be made: {error.strerror}.")

    def _name(self, record: Record, value: Value, what: str) -> None:
        field = " ".join(map(printable, value.field.split(b"/", 1)))
        self.problems.add(f"{self.tree.path(record.id)}: the {field} of {date(value.time)} {what}.")
