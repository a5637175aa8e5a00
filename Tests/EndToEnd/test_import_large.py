"""Importing attachments that are not held in memory."""

import base64
import gzip
import io
import json
import re
import zipfile
from pathlib import Path

from agents import Agent
from harness import MIB, WITH_PASSWORD, noise
from imports import attached, bring, counts, items, with_file_password

# More than stays in memory of a pipe, or of a database's attachments.
SPILLING = 33 * MIB


def bitwarden(target, files, method=zipfile.ZIP_STORED):
    """An export with one login for each of the files, which are lists of parts."""
    logins = [{"id": name, "type": 1, "name": name} for name in files]
    with zipfile.ZipFile(target, "w", method, compresslevel=1) as archive:
        archive.writestr("data.json", json.dumps({"encrypted": False, "items": logins}))
        for name, parts in files.items():
            with archive.open(f"attachments/{name}/a.bin", "w") as entry:
                entry.writelines(parts)
    return target


def attachment(device, path):
    return device("cat", path, "--attachment", "a.bin").out


def peak(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) << 10


def test_no_process_holds_the_attachments(empty, start_app):
    limit, parts = 150 * MIB, [bytes(MIB)] * 160
    archive = bitwarden(empty.home / "in.zip", {"A": parts}, zipfile.ZIP_DEFLATED)
    empty("import", "in.zip", under=["time", "--format=%M", "--output=kibibytes"])
    assert int((empty.home / "kibibytes").read_text()) << 10 < limit
    app = start_app(empty).enter()
    path = app.path("/put/import", name="in.zip", passwordSize=0, keySize=0)
    assert counts(app.request("POST", path, archive.read_bytes()).json) == (0, 1, 0)
    assert max(peak(Agent(empty).pid), peak(app.process.pid)) < limit
    assert attachment(empty, "A") == b"".join(parts)


def test_each_item_gets_its_own_file_among_those_that_are_left_out(coffer):
    files = {name: [noise(MIB + n, n)] for n, name in enumerate("ABCDE")}
    bitwarden(coffer.home / "some.zip", {name: files[name] for name in "ACE"})
    archive = bitwarden(io.BytesIO(), files | {"F": [b"spoilt"], "G": [b""]}).getvalue()
    assert counts(coffer.json("import", "some.zip")) == (3, 0, 0)
    blocks, archive = coffer.blocks(), archive.replace(b"spoilt", b"SPOILT")
    assert counts(bring(coffer, archive, "--dry-run", code=8)) == (3, 3, 1)
    assert coffer.blocks() == blocks
    assert counts(bring(coffer, archive, code=8)) == (3, 3, 1)
    found = {path: attached(item)["a.bin"] for path, item in items(coffer).items()}
    assert found == {name: parts[0] for name, parts in files.items()} | {"G": b""}


def test_a_pipe_waits_in_a_temporary_file_and_a_file_needs_none(empty):
    content = noise(SPILLING)
    archive = bitwarden(empty.home / "in.zip", {"A": [content]}).read_bytes()
    nowhere = {"TMPDIR": str(empty.home / "nowhere")}
    assert "TMPDIR" in empty("import", "-", input=archive, env=nowhere, code=1).err
    assert counts(empty.json("import", "-", input=archive)) == (1, 0, 0)
    assert attachment(empty, "A") == content
    assert counts(empty.json("import", "in.zip", env=nowhere)) == (0, 1, 0)
    assert list((empty.home / "tmp").iterdir()) == []


def test_a_database_with_a_large_attachment(empty):
    content, password = noise(SPILLING), with_file_password(empty, "a long enough password")
    empty("add", "A", "--attach", empty.write("a.bin", content), input="x")
    empty("export", "--format=kdbx", "-o", "in.kdbx", WITH_PASSWORD, *password)
    database = (empty.home / "in.kdbx").read_bytes()
    # Only its last, empty block is missing.
    assert counts(bring(empty, database[:-36], "--to=Cut", *password, code=7)) == (0, 0, 1)
    assert counts(bring(empty, database, "--to=Whole", *password)) == (1, 0, 0)
    assert empty.paths() == ["A", "Whole/A"]
    assert attachment(empty, "Whole/A") == content


def test_attachments_wherever_keepass_xml_has_them(empty):
    def text(content):
        return base64.encodebytes(content).decode()

    def entry(title, value):
        name = f"<String><Key>Title</Key><Value>{title}</Value></String>"
        return f"<Entry>{name}<Binary><Key>a.bin</Key>{value}</Binary></Entry>"

    shared, own = noise(300_000), noise(200_000, 1)
    packed = text(gzip.compress(shared))
    meta = f'<Binaries><Binary ID="7" Compressed="True">{packed}</Binary></Binaries>'
    entries = [
        entry("Shared", '<Value Ref="7"/>'),
        entry("Own", f"<Value>{text(own)}</Value>"),
        entry("Empty", "<Value/>"),
        entry("Damaged", "<Value>*</Value>"),
    ]
    root = f"<Root><Group>{''.join(entries)}</Group></Root>"
    report = bring(empty, f"<KeePassFile><Meta>{meta}</Meta>{root}</KeePassFile>", code=8)
    assert [failure["title"] for failure in report["failed"]] == ["Damaged"]
    found = {path: attached(item)["a.bin"] for path, item in items(empty).items()}
    assert found == {"Shared": shared, "Own": own, "Empty": b""}


def test_own_json_as_other_programs_save_it(empty):
    content = b"\xff" * 3000
    file = {"path": "f", "type": "file", "fields": {}, "size": len(content)}
    text = json.dumps([{"content": base64.b64encode(content).decode()} | file], indent=2)
    for number, saved in enumerate(
        [text.replace("/", "\\/"), text.encode("utf-8-sig"), text.encode("utf-16")]
    ):
        assert counts(bring(empty, saved, f"--to={number}")) == (1, 0, 0)
        assert empty("cat", f"{number}/f").out == content


def test_a_lost_version_does_not_get_the_bytes_of_a_later_one(empty):
    file = {"path": "f", "type": "file", "fields": {}, "size": 3}
    history = [file, file | {"content": None, "tags": ["t"]}]
    report = bring(empty, json.dumps([file | {"content": "AAAA", "history": history}]))
    assert "an old version" in report["warnings"][0]["reason"]
    assert ["size" in version for version in items(empty)["f"]["history"]] == [False, False]


def test_an_archive_that_claims_too_much_is_refused(empty):
    archive = bitwarden(io.BytesIO(), {"A": [b"x"]}).getvalue()
    size = archive.rindex(b"PK\x01\x02") + 24
    claiming = archive[:size] + (3 << 30).to_bytes(4, "little") + archive[size + 4 :]
    assert "1,100 times" in empty("import", empty.write("in", claiming), code=2).err
