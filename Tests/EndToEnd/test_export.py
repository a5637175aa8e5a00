"""Exports for other programs: they come back, and say what they leave out."""

import base64
import csv
import io
import json

import pytest

from harness import WITH_PASSWORD, noise
from imports import base64url, bring, counts, der, items, new_key, passwords, with_file_password

SECRET = ' =a""b,\\\r\n<&\x01é '
CODE = "otpauth://{}/Acme:ann?secret=JBSWY3DPEHPK3PXP&issuer=Acme&algorithm=SHA1&digits={}"
PHRASE = "abandon " * 11 + "about"
FILE = {"size": 3000, "content": base64.b64encode(noise(3000)).decode()}


def item(path, kind, fields, **more):
    dates = {"created": "2020-01-02T03:04:05Z", "modified": "2021-01-02T03:04:05Z"}
    return {"path": path, "type": kind, "fields": fields} | dates | more


@pytest.fixture
def full(empty):
    key = new_key(empty)
    passkey = f"passkey://example.org?id=AQ&handle=Ag&user=ann&key={base64url(der(key))}"
    own = {"password": SECRET, "notes": "a\r\nb", "PIN": "007", "passkey": passkey}
    records = [
        item(
            "Work/Web/Site",
            "login",
            own | {"otp": CODE.format("totp", "6&period=30")},
            username="ann",
            urls=["https://example.org", "https://example.com"],
            tags=["one", "two"],
            favorite=True,
            attachments=[{"name": "a.bin"} | FILE],
            history=[item("Work/Web/Site", "login", {"password": "old"})],
        ),
        item("Card", "card", {"number": "42", "expiry": "01/2031", "code": "123", "pin": "1"}),
        item("Me", "identity", {"name": "Ann B Lee", "address": "1 Way", "number": "7"}),
        item("Note", "note", {"notes": "=1+1"}),
        item("Counter", "otp", {"otp": CODE.format("hotp", "6&counter=5")}),
        item("Key", "ssh", {"private-key": key, "public-key": "ssh-ed25519 AAAA"}),
        item("Wallet", "wallet", {"phrase": PHRASE}),
        item("photo", "file", {}, **FILE),
        item("Work/Gone", "login", {"password": "x"}, trashed="2024-01-01"),
    ]
    assert counts(bring(empty, json.dumps(records))) == (9, 0, 0)
    return empty


def export(device, name, *options):
    report = device.json("export", "--format", name, "-o", "out", WITH_PASSWORD, *options)
    return {omission["what"]: omission["items"] for omission in report["omitted"]}


PLAIN = {"files", "attachments", "what is in the trash"}
OMITTED = {
    "kdbx": set(),
    "bitwarden": PLAIN | {"history, but for old passwords"},
    "cxf": PLAIN | {"history"},
    "csv": PLAIN | {"history"},
    "spreadsheet": PLAIN | {"history"},
}


@pytest.mark.parametrize("name", OMITTED)
def test_all_that_is_not_said_to_be_left_out_comes_back(full, name):
    before = items(full)
    password = with_file_password(full, "seven plain words guard this file well")
    omitted = export(full, name, *(password if name == "kdbx" else ()))
    assert {*omitted} == OMITTED[name]
    full("import", "out", "--to", "Back", *password)
    after = {path[5:]: item for path, item in items(full).items() if path.startswith("Back/")}
    gone = omitted.get("files", []) + omitted.get("what is in the trash", [])
    assert {*after} == {*before} - {*gone}
    if name == "cxf":
        assert after["Card"]["fields"]["expiry"] == "2031-01"
        after["Card"]["fields"]["expiry"] = "01/2031"
    kept = {"type", "fields", "username", "urls", "favorite", "created", "modified", "content"}
    for key in kept | ({"tags", "attachments"} - {*omitted}):
        for path, new in after.items():
            assert (path, key, new.get(key)) == (path, key, before[path].get(key))
    if "history" not in omitted:
        assert passwords(after["Work/Web/Site"]) == ["old", SECRET]


@pytest.mark.parametrize("name", OMITTED)
def test_a_value_that_is_not_text_comes_back(empty, name):
    value = b"\xff\xfe" + noise(5000).replace(b"\n", b"") + b"."
    empty("add", "Raw", input=value)
    empty("add", "Latin", input="x")
    empty("edit", "Latin", "username", input=b"Ren\xe9")
    password = with_file_password(empty, "seven plain words guard this file well")
    options = (WITH_PASSWORD, *(password if name == "kdbx" else ()))
    said = empty("export", "--format", name, "-o", "out", *options).err
    assert "in base64: 'Raw'" in said
    assert "not text in names, URLs and tags: 'Latin'" in said
    empty("import", "out", "--to", "Back", *password)
    assert empty("get", "Back/Raw").out == value


def test_a_database_keeps_all_of_a_passkey(empty):
    details = "user=ann&name=Ann&site=Acme&counter=7&discoverable=false&extensions=%7B%7D"
    uri = f"passkey://example.org?id=AQ&handle=Ag&{details}&key={base64url(der(new_key(empty)))}"
    bring(empty, json.dumps([item("Site", "login", {"passkey": uri})]))
    password = with_file_password(empty, "seven plain words guard this file well")
    assert export(empty, "kdbx", *password) == {}
    empty("import", "out", "--to", "Back", *password)
    assert items(empty)["Back/Site"]["fields"] == {"passkey": uri}


def test_keepassxc_opens_the_database(full):
    password = "seven plain words guard this file well"
    export(full, "kdbx", *with_file_password(full, password))
    assert (full.home / "out").stat().st_mode & 0o777 == 0o600

    def keepassxc(command, *arguments):
        return full.run("keepassxc-cli", command, "-q", "out", *arguments, input=password + "\n")

    site = "Work/Web/Site"
    assert "Recycle Bin/Gone" in keepassxc("ls", "-Rf").text.splitlines()
    shown = keepassxc("show", site, "-s", "-a", "Password", "-a", "PIN", "-t").text
    assert shown.startswith(f"{SECRET}\n007\n")
    assert shown.split()[-1].isdigit()
    keepassxc("attachment-export", site, "a.bin", "a.bin")
    assert (full.home / "a.bin").read_bytes() == noise(3000)


def test_only_kdbx_takes_a_password_and_it_needs_one(empty):
    empty("export", "--format=kdbx", "-o", "out", WITH_PASSWORD, code=5)
    for name, password in [("kdbx", ""), ("csv", "secret")]:
        options = (WITH_PASSWORD, *with_file_password(empty, password))
        empty("export", "--format", name, "-o", "out", *options, code=2)
    assert not (empty.home / "out").exists()


def test_a_spreadsheet_gets_no_formula_and_csv_stays_exact(full):
    def cells(name):
        result = full("export", "--format", name, WITH_PASSWORD)
        assert "Left out attachments: 'Work/Web/Site'" in result.err
        text = io.StringIO(result.out.decode("utf-8-sig"), newline="")
        return {cell for row in csv.reader(text) for cell in row}

    assert {"=1+1", SECRET} <= cells("csv")
    safe = cells("spreadsheet")
    assert {"'=1+1", "'" + SECRET} <= safe
    assert not [cell for cell in safe if cell.lstrip().startswith(tuple("=+-@"))]
