"""Exports stay within what Bitwarden's server takes, and come back whole."""

import base64
import json
import os

import pytest
from cryptography.hazmat.primitives.padding import PKCS7

from harness import WITH_PASSWORD
from imports import base64url, bring, counts, der, items, new_key, passwords

# The lengths that the server's request models allow. Any other text of an item may have 1,000.
LIMITS = {"notes": 10_000, "uri": 10_000}
LIMITS |= dict.fromkeys(("password", "value", "privateKey", "publicKey"), 5000)
EXPORT = ("export", "--format=bitwarden", WITH_PASSWORD)


def encrypted(text):
    """An EncString of AES-256-CBC with HMAC-SHA256. Only its length matters."""
    padder = PKCS7(128).padder()
    padded = padder.update(text.encode()) + padder.finalize()
    return "2." + "|".join(
        base64.b64encode(part).decode() for part in (bytes(16), padded, bytes(32))
    )


def as_sent(value, key=None):
    if isinstance(value, dict):
        return {key: as_sent(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [as_sent(each, key) for each in value]
    if not isinstance(value, str):
        return value
    sent = encrypted(value)
    assert len(sent) <= LIMITS.get(key, 1000), key
    return sent


def accepted(path):
    """The content of a file, which has to be within all of Bitwarden's limits."""
    export = json.loads(path.read_text())
    assert len(export["items"]) <= 7000
    assert len(export["folders"]) <= 2000
    request = as_sent(export)
    assert len(json.dumps(request)) <= 30_000_000
    assert all(len(json.dumps(item)) <= 500_000 for item in request["items"])
    folders = {None} | {folder["id"] for folder in export["folders"]}
    for item in export["items"]:
        assert item["folderId"] in folders
        assert len(item.get("passwordHistory", [])) <= 5
    return export


def text(size):
    """So many bytes, in which a character or a line is likely to lie across any cut."""
    lines = "".join(f"{n}é€😀{' x' * (n % 7)}{chr(10) * (n % 90 == 0)}" for n in range(size // 9))
    cut = lines.encode()[: size - 1].decode(errors="ignore")
    return cut + "." * (size - len(cut.encode()))


def record(path, kind="login", fields=None, **more):
    return {"path": path, "type": kind, "fields": fields or {}} | more


def fill(device, *records):
    assert counts(bring(device, json.dumps(records))) == (len(records), 0, 0)


def contents(device, prefix=""):
    kept = ("type", "fields", "username", "urls", "tags")
    return {
        path.removeprefix(prefix): [item.get(key) for key in kept]
        for path, item in items(device).items()
        if path.startswith(prefix)
    }


def comes_back(device, *files):
    before = contents(device)
    report = device.json("import", *files, "--to", "Back")
    return counts(report) == (len(before), 0, 0) and contents(device, "Back/") == before


def test_values_at_the_limits_stay_in_their_places(empty):
    fields = {"password": text(3695), "notes": text(7439), "own": text(3695)}
    url = "https://example.org/".ljust(7439, "a")
    fill(empty, record("t" * 687, "login", fields, username="u" * 687, urls=[url]))
    assert empty.json(*EXPORT, "-o", "out")["moved"] == []
    (item,) = accepted(empty.home / "out")["items"]
    assert (item["name"], item["notes"]) == ("t" * 687, fields["notes"])
    assert (item["login"]["username"], item["login"]["password"]) == ("u" * 687, fields["password"])
    assert item["login"]["uris"][0]["uri"] == url
    assert [field["name"] for field in item["fields"]] == ["own"]


def test_each_value_that_is_too_long_is_split_and_comes_back(empty):
    code = f"otpauth://totp/Acme:ann?secret={'A' * 800}&issuer=Acme&algorithm=SHA1&digits=6"
    long, deep = "n" * 688, "/".join(["f" * 200] * 4)
    fill(
        empty,
        record("Note", "note", {"notes": text(7440)}),
        record("t" * 1000, "note", {"notes": text(30_000)}),
        record("Password", "login", {"password": text(3696)}),
        record("Field", "login", {"n" * 255: text(3696), "huge": text(900_000)}),
        record("User", username=long),
        record("Code", "otp", {"otp": code + "&period=30"}),
        record("URL", urls=["https://example.org/".ljust(7440, "a")]),
        record("URLs", urls=[f"https://example.org/{n:03}".ljust(5000, "a") for n in range(99)]),
        record("Card", "card", dict.fromkeys(("holder", "brand", "number", "code"), long)),
        record("Me", "identity", dict.fromkeys(("name", "address", "email", "ssn"), long)),
        record("Key", "ssh", {"private-key": text(6400), "public-key": "ssh-rsa AAAA"}),
        record(f"{deep}/one/Deep"),
        record(f"{deep}/two/Deep"),
    )
    result = empty(*EXPORT, "-o", "out", "--json")
    assert "too long for Bitwarden" in result.err
    (moved,) = result.json["moved"]
    assert (result.json["omitted"], moved["items"]) == ([], sorted(items(empty)))
    export = accepted(empty.home / "out")
    named = {item["name"]: item for item in export["items"]}
    start, end = named["Note"]["notes"], named["Note (part 2 of 2)"]["notes"]
    assert start.removesuffix("…") + end.removeprefix("…") == text(7440)
    assert named["Password"]["login"]["password"] is None
    assert [(field["name"], field["type"]) for field in named["Password"]["fields"]] == [
        ("password (part 1 of 2)", 1),
        ("password (part 2 of 2)", 1),
    ]
    assert len({folder["name"] for folder in export["folders"]}) == len(export["folders"])
    assert comes_back(empty, "out")
    assert not [path for path in empty.paths() if "…" in path]


def test_parts_are_joined_in_any_order_but_only_if_all_are_there(empty):
    short = {"key (part 1 of 2)": "a", "key (part 2 of 2)": "b"}
    fill(empty, record("Note", "note", {"notes": text(16_000)} | short))
    export = empty(*EXPORT).json
    export["items"].reverse()
    assert comes_back(empty, empty.write("reversed", json.dumps(export)))
    del export["items"][1]
    assert counts(bring(empty, json.dumps(export), "--to", "Rest")) == (2, 0, 0)
    rest = contents(empty, "Rest/")
    assert {item["name"]: item["notes"] for item in export["items"]} == {
        path: fields["notes"] for path, (_, fields, *_) in rest.items()
    }


def test_a_cut_in_the_notes_outlasts_bitwarden_s_trimming(empty):
    notes = "list:\n" + "    an indented line…\n" * 900 + " " * 16_000 + "end"
    fill(empty, record("Note", "note", {"notes": notes}))
    export = empty(*EXPORT).json
    for item in export["items"]:
        item["notes"] = item["notes"].strip()
    assert comes_back(empty, empty.write("trimmed", json.dumps(export)))


def test_old_passwords_that_bitwarden_would_drop_come_back(empty):
    olds = {"Many": [*"abcdefg"], "Long": ["a", text(3696), "b"]}
    for path, old in olds.items():
        history = [record(path, "login", {"password": each}) for each in old]
        fill(empty, record(path, "login", {"password": "now"}, history=history))
    assert empty.json(*EXPORT, "-o", "out")["omitted"] == []
    assert {
        item["name"]: [each["password"] for each in item["passwordHistory"]]
        for item in accepted(empty.home / "out")["items"]
    } == {"Many": [*"gfedc"], "Long": ["b"]}
    assert comes_back(empty, "out")
    for path, old in olds.items():
        assert passwords(items(empty)[f"Back/{path}"]) == [*old, "now"]


def test_passkeys_that_bitwarden_cannot_hold_whole_come_back(empty):
    key = base64url(der(new_key(empty)))
    other = base64url(der(empty.run("openssl", "genpkey", "-algorithm", "ed25519").text))

    def login(path, id="AQ", user="ann", key=key):
        uri = f"passkey://example.org?id={id}&handle=Ag&user={user}&key={key}"
        return record(path, "login", {"passkey": uri})

    long_id = base64url(os.urandom(600))
    fill(empty, login("EdDSA", key=other), login("Id", id=long_id), login("Name", user="a" * 700))
    report = empty.json(*EXPORT, "-o", "out")
    assert (report["omitted"], report["moved"][0]["items"]) == ([], ["EdDSA", "Id"])
    assert {
        item["name"]: [each["keyValue"] for each in item["login"]["fido2Credentials"]]
        for item in accepted(empty.home / "out")["items"]
    } == {"EdDSA": [], "Id": [], "Name": [key]}
    assert comes_back(empty, "out")


MANY = {
    "items": lambda: [record(f"Top/{n % 9}/{n}", username="ann") for n in range(7001)],
    "folders": lambda: [record(f"Top/{n}/Site") for n in range(2000)],
    "bytes": lambda: [record(f"{n}", "note", {"notes": "n" * 2_000_000}) for n in range(12)],
}


@pytest.mark.parametrize("what", MANY)
def test_more_than_one_import_takes_goes_to_several_files(empty, what):
    fill(empty, *MANY[what]())
    result = empty(*EXPORT, "-o", "vault.json", "--json")
    assert result.json["furtherFiles"] == ["vault-2.json"]
    assert "vault-2.json" in result.err
    files = sorted(empty.home.glob("vault*.json"))
    assert [file.stat().st_mode & 0o777 for file in files] == [0o600, 0o600]
    assert all(accepted(file)["items"] for file in files)
    assert comes_back(empty, *files)


def test_several_files_are_written_whole_or_not_at_all(empty):
    fill(empty, *MANY["folders"]())
    result = empty(*EXPORT, code=2)
    assert result.out == b""
    assert "-o" in result.err
    second = empty.write("vault-2.json", "mine")
    assert "vault-2.json" in empty(*EXPORT, "-o", "vault.json", code=4).err
    assert second.read_text() == "mine"
    assert not (empty.home / "vault.json").exists()
    empty(*EXPORT, "-o", "vault.json", "--force")
    assert accepted(second)["items"]
