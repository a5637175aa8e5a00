"""Password managers' formats, in files that are made here."""

import base64
import gzip
import hashlib
import json
import struct
import zipfile
from xml.sax.saxutils import escape

import pytest

from harness import noise
from imports import attached, base64url, bring, counts, der, items, new_key, with_file_password


def entry(title, more="", **fields):
    strings = "".join(
        f"<String><Key>{key}</Key><Value>{escape(value)}</Value></String>"
        for key, value in ({"Title": title} | fields).items()
    )
    return f"<Entry>{more}{strings}</Entry>"


def database(*entries, meta=""):
    group = f"<Group><Name>Root</Name>{''.join(entries)}</Group>"
    return f"<KeePassFile><Meta>{meta}</Meta><Root>{group}</Root></KeePassFile>"


def test_keepass_references_and_every_way_of_keeping_a_code(empty):
    uuid = f"<UUID>{base64.b64encode(bytes(range(16))).decode()}</UUID>"
    report = bring(
        empty,
        database(
            entry("A", uuid, Password="x{y}"),
            entry("B", Password=f"<{{ref:p@i:{bytes(range(16)).hex()}}}>"),
            entry("C", Password="{REF:P@T:C}{REF:P@T:C}"),
            entry("KeeOtp", otp="key=GEZDGNBV&size=8&step=60&otpHashMode=Sha256"),
            entry("Hex", **{"TimeOtp-Secret-Hex": "31 32 33 34 35", "TimeOtp-Length": "7"}),
            entry("Counter", **{"HmacOtp-Secret": "12345", "HmacOtp-Counter": "9"}),
            entry("Bad", **{"TOTP Seed": "GEZDGNBV", "TOTP Settings": "0;6"}),
        ),
    )
    assert [warning["title"] for warning in report["warnings"]] == ["C", "Bad"]
    found = {path: item["fields"] for path, item in items(empty).items()}
    assert found["B"] == {"password": "<x{y}>"}
    assert found["C"] == {"password": "{REF:P@T:C}{REF:P@T:C}"}
    assert found["KeeOtp"]["otp"].endswith("SHA256&digits=8&period=60")
    assert found["Hex"]["otp"].endswith("GEZDGNBV&issuer=Hex&algorithm=SHA1&digits=7&period=30")
    assert found["Counter"]["otp"].endswith("&counter=9")
    assert found["Bad"] == {"one-time code as written": "GEZDGNBV", "TOTP Settings": "0;6"}


def test_xml_has_no_entities_and_no_great_depth(empty):
    outside = empty.write("outside", "hunter2")
    doctype = f'<!DOCTYPE KeePassFile [<!ENTITY x SYSTEM "file://{outside}">]>'
    for content, code, cause in [
        (doctype + database(entry("A", "<Tags>&x;</Tags>")), 2, "DOCTYPE"),
        (database("<Group>" * 100_000), 2, "nested"),
        (database(entry("A"))[:-9], 7, "cut short"),
    ]:
        assert cause in empty("import", empty.write("in", content), code=code).err
    assert empty.paths() == []


@pytest.fixture
def kdbx(empty):
    """A database that KeePassXC wrote, with the password `open sesame`."""
    packed = base64.b64encode(gzip.compress(b"bytes")).decode()
    file = '<Binary><Key>a.txt</Key><Value Ref="0"/></Binary>'
    meta = f'<Binaries><Binary ID="0" Compressed="True">{packed}</Binary></Binaries>'
    empty.write("in.xml", database(entry("A", file, Password="x"), meta=meta))
    command = ("keepassxc-cli", "import", "-p", "-t", "100", "in.xml", "in.kdbx")
    empty.run(*command, input="open sesame\n" * 2)
    return (empty.home / "in.kdbx").read_bytes()


def test_a_database_tells_a_wrong_password_from_damage(empty, kdbx):
    assert "--file-password-file" in empty("import", "in.kdbx", code=5).err
    assert "--key-file" in empty("import", "in.kdbx", *with_file_password(empty, "no"), code=6).err
    password = with_file_password(empty, "open sesame")
    for damaged in (kdbx[:40], kdbx[:-20], kdbx[:-99] + noise(9) + kdbx[-90:]):
        empty("import", empty.write("damaged", damaged), *password, code=7)
    assert empty.paths() == []
    assert counts(empty.json("import", "in.kdbx", *password)) == (1, 0, 0)
    assert attached(items(empty)["A"]) == {"a.txt": b"bytes"}


def test_costs_without_end_are_refused(empty):
    password = with_file_password(empty, "a long enough password")
    ours = empty("export", "--format=kdbx", "--password-file=password", *password).out
    end = ours.index(b"\r\n\r\n") + 4
    for name in b"MI":
        start = ours.index(bytes([5, 1, 0, 0, 0, name])) + 10
        header = ours[:start] + b"\xff" * 8 + ours[start + 8 : end]
        costly = header + hashlib.sha256(header).digest() + ours[end + 32 :]
        assert "4 GiB" in empty("import", empty.write("in", costly), *password, code=2).err
    sealed = {"encrypted": True, "encKeyValidation_DO_NOT_EDIT": "2.AA|AA|AA", "salt": "salt"}
    for settings, cause in [
        ({}, "account restricted"),
        ({"passwordProtected": True, "kdfIterations": 10**12}, "rounds"),
        ({"passwordProtected": True, "kdfType": 1, "kdfMemory": 2**62}, "4 GiB"),
    ]:
        empty.write("in", json.dumps(sealed | settings))
        assert cause in empty("import", "in", *password, code=2).err


def test_bitwardens_archive_loses_no_file_and_no_record(empty):
    broken = {"credentialId": "b64.AQ", "rpId": "example.org", "keyValue": "AAAA"}
    records = [
        {"id": "1", "type": 1, "name": "A", "login": {"fido2Credentials": [broken]}},
        "junk",
        {
            "id": "2",
            "type": 9,
            "name": "B",
            "newKind": {"iban": "NO93"},
            "deletedDate": "2024-01-01",
        },
    ]
    with zipfile.ZipFile(empty.home / "in.zip", "w") as archive:
        archive.writestr("data.json", json.dumps({"encrypted": False, "items": records}))
        for folder in ("1", "B", "lost"):
            archive.writestr(f"attachments/{folder}/f", folder)
    assert counts(empty.json("import", "in.zip", code=8)) == (3, 0, 1)
    found = items(empty)
    assert json.loads(found["A"]["fields"]["passkey as written"]) == broken
    assert (attached(found["A"]), attached(found["B"])) == ({"f": b"1"}, {"f": b"B"})
    assert found["B"]["fields"] == {"iban": "NO93"}
    assert "trashed" in found["B"]
    assert empty("cat", "attachments/lost/f").text == "lost"


def pack(value):
    """MessagePack, with bytes as a list of numbers."""
    if isinstance(value, int):
        return struct.pack(">b", value) if value < 128 else bytes([0xCC, value])
    if isinstance(value, str):
        return bytes([0xA0 + len(value)]) + value.encode()
    if isinstance(value, dict):
        return bytes([0x80 + len(value)]) + b"".join(pack(k) + pack(v) for k, v in value.items())
    return struct.pack(">BH", 0xDC, len(value)) + b"".join(map(pack, value))


@pytest.fixture
def gpg(empty):
    def run(*arguments, passphrase="open sesame", **options):
        fixed = ("--batch", "--pinentry-mode=loopback", "--s2k-count=1024")
        return empty.run("gpg", *fixed, f"--passphrase={passphrase}", *arguments, **options)

    empty.write(".gnupg/gpg-agent.conf", "s2k-count 65536\n").parent.chmod(0o700)
    yield run
    empty.run("gpgconf", "--kill", "gpg-agent")


def test_protons_encrypted_archive_with_passkeys(empty, gpg):
    key = der(new_key(empty))
    parts = {-4: key[36:68], -2: key[-64:-32], -3: key[-32:]}
    parameters = [[{"t": "int", "c": n}, {"t": "bytes", "c": part}] for n, part in parts.items()]

    def passkey(number):
        inner = {"key": {"par": parameters}, "cid": [number], "rid": "example.org", "uhd": [200]}
        return {"content": base64.b64encode(pack({"c": pack(inner), "v": 1})).decode()}

    content = {"itemUsername": "ann", "itemEmail": "a@b", "passkeys": [passkey(1), passkey(2)]}
    data = {"type": "login", "metadata": {"name": "A"}, "content": content}
    export = {"vaults": {"id": {"name": "V", "items": [{"data": data, "files": ["f.txt"]}]}}}
    with zipfile.ZipFile(empty.home / "in.zip", "w") as archive:
        archive.writestr("Proton Pass/data.pgp", gpg("-ac", input=json.dumps(export)).out)
        archive.writestr("Proton Pass/files/f.txt", "bytes")
    empty("import", "in.zip", code=5)
    empty("import", "in.zip", *with_file_password(empty, "no"), code=6)
    report = empty.json("import", "in.zip", *with_file_password(empty, "open sesame"))
    assert counts(report) == (2, 0, 0)
    assert {
        empty("get", item["id"], "passkey", "--password-file=password").text
        for item in empty.json("ls", "V")
    } == {
        f"passkey://example.org?id={name}&handle=yA&key={base64url(key)}" for name in ("AQ", "Ag")
    }


def test_a_pass_store(empty, gpg):
    gpg("--quick-generate-key", "ann@example.org", "future-default", "default", "never")
    empty.run("pass", "init", "ann@example.org")
    text = " pad \nlogin: ann\nurl: example.org\nPIN: 12\n"
    text += "otpauth://totp/x?secret=GEZDGNBV\nsee below\n"
    for path, content in [("Web/site", text), ("scan", noise(300_000))]:
        empty.run("pass", "insert", "--multiline", path, input=content)
    empty.write(".password-store/broken.gpg", "not a message")
    empty.run("gpgconf", "--reload", "gpg-agent")
    empty("import", ".password-store", code=5)
    empty("import", ".password-store", *with_file_password(empty, "no"), code=6)
    report = empty.json(
        "import", ".password-store", *with_file_password(empty, "open sesame"), code=8
    )
    assert counts(report) == (2, 0, 1)
    assert report["failed"][0]["place"] == "broken.gpg"
    site = items(empty)["Web/site"]
    assert (site["username"], site["urls"]) == ("ann", ["example.org"])
    assert "=GEZDGNBV&" in site["fields"].pop("otp")
    assert site["fields"] == {"password": " pad ", "PIN": "12", "notes": "see below"}
    assert empty("cat", "scan").out == noise(300_000)


def test_an_export_that_gpg_has_encrypted_is_read_as_what_it_is(empty, gpg):
    sealed = gpg("--armor", "--symmetric", input="name,password\nMail,pw\n").out
    assert counts(bring(empty, sealed, *with_file_password(empty, "open sesame"))) == (1, 0, 0)
    assert items(empty)["Mail"]["fields"] == {"password": "pw"}
