"""Importing from authenticators, and the list of otpauth URIs that Coffer exports."""

import hashlib
import json
import os
import shutil
import struct
from base64 import b64encode
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from nacl import bindings, pwhash

from harness import WITH_PASSWORD, noise
from imports import attached, counts, exported, items
from test_codes import output_of, picture

SECRET = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
PASSWORD = "pässword".encode()
SEVEN = {
    "Deno": "totp Mason 4SJHB4GSD43FZBAI7C2HLRJGPQ SHA1 6 30",
    "SPDX": "totp James 5OM4WOOGPLQEF6UGN3CPEOOLWU SHA256 7 20",
    "Airbnb": "totp Elijah 7ELGJSGXNCCTV3O6LKJWYFV2RA SHA512 8 50",
    "Issuu": "hotp James YOOMIXWS5GN6RTBPUFFWKTW5M4 SHA1 6 1",
    "Air Canada": "hotp Benjamin KUVJJOM753IHTNDSZVCNKL7GII SHA256 7 50",
    "WWE": "hotp Mason 5VAML3X35THCEBVRLV24CGBKOY SHA512 8 10300",
    "Boeing": "steam Sophia JRZCL47CMXVOQMNPZR2F7J4RGI SHA1 5 30",
}


def summary(item):
    uri = urlsplit(item["fields"]["otp"])
    query = dict(parse_qsl(uri.query))
    settings = [query[name] for name in ("secret", "algorithm", "digits")]
    last = query.get("period") or query["counter"]
    return " ".join([uri.netloc, item.get("username") or "-", *settings, last])


def accounts(device):
    return sorted((i["path"], summary(i)) for i in exported(device) if i["type"] == "otp")


def run(device, content, *options, password=None, code=0):
    device.write("in", content if isinstance(content, (bytes, str)) else json.dumps(content))
    if password is not None:
        options += ("--file-password-file", device.write("file-password", password))
    return device.json("import", "in", *options, code=code)


def reasons(rows):
    return " ".join(row["reason"] for row in rows)


def b64(data):
    return b64encode(data).decode()


@pytest.fixture
def vault(new_device, empty_original):
    return new_device().become(empty_original).unlock()


def test_the_same_accounts_come_from_every_app(vault, samples):
    def bring(name, *options):
        return counts(
            run(vault, (samples / "authenticators" / name).read_bytes(), *options, password="test")
        )

    assert bring("otpauth-list.txt") == (7, 0, 0)
    assert accounts(vault) == sorted(SEVEN.items())
    for name, count in {
        "aegis-plain.json": 7,
        "aegis-encrypted.json": 7,
        "andotp-plain.json": 7,
        "andotp-encrypted.bin": 7,
        "andotp-encrypted-old.bin": 6,
        "ente-plain.txt": 7,
        "2fas-schema3-encrypted.2fas": 6,
        "2fas-schema4-plain.2fas": 5,
        "2fas-schema4-encrypted.2fas": 5,
        "proton-authenticator.json": 3,
    }.items():
        assert bring(name) == (0, count, 0), name


@pytest.mark.parametrize(
    ("name", "count", "title", "start"),
    [
        ("aegis-plain-groups.json", 7, "Deno", SEVEN["Deno"]),
        ("aegis-encrypted-v3.json", 3, "myissuer", "totp mylabeldefault MYSECRET"),
        ("2fas-schema2-plain.2fas", 4, "Airbnb", SEVEN["Airbnb"]),
        ("2fas-ios-plain.2fas", 2, "Code1 2FAS", "totp - JDJDBDBDDBDBBXBXB SHA1"),
        ("ente-encrypted.json", 3, "issuertest", "totp accountest SECRETDATA"),
        (
            "google-migration.txt",
            6,
            "hotp demo",
            "hotp hotp demo 7KSQL2JTUDIS5EF65KLMRQIIGY SHA1 6 5",
        ),
        ("google-migration-plus-signs.txt", 4, "SerenityLabs", "A4RFDYMF4GSLUIBQV4ZP67OJEZ2XUQVM"),
        ("google-migration-qr-photo.png", 3, "Test1", "JBSWY3DPEHPK3PXP"),
        ("google-migration-qr-dense.png", 10, "new2", "NIMIMININININININININININIBBUBUB"),
        ("chronos-transcribed.json", 2, "Apple", "totp Test TOTP FF SHA256 7 30"),
        ("raivo-transcribed.json", 2, "Raivo", "hotp Test HOTP FF SHA1 6 12"),
    ],
)
def test_a_real_export_is_read(vault, samples, name, count, title, start):
    content = (samples / "authenticators" / name).read_bytes()
    password = "password" if name.startswith("ente") else "test"
    imported, duplicates, failed = counts(run(vault, content, password=password))
    assert (imported, duplicates, failed) == ((4, 2, 0) if count == 6 else (count, 0, 0))
    assert any(path == title and start in text for path, text in accounts(vault)), accounts(vault)
    assert counts(run(vault, content, password=password)) == (0, count, 0)


def aegis(content):
    key, salt = os.urandom(32), os.urandom(32)

    def seal(key, message):
        nonce = os.urandom(12)
        sealed = AESGCM(key).encrypt(nonce, message, None)
        return sealed[:-16], {"nonce": nonce.hex(), "tag": sealed[-16:].hex()}

    def slot(password):
        wrapped, params = seal(hashlib.scrypt(password, salt=salt, n=16, r=8, p=1, dklen=32), key)
        cost = {"n": 16, "r": 8, "p": 1, "salt": salt.hex()}
        return {"type": 1, "key": wrapped.hex(), "key_params": params} | cost

    sealed, params = seal(key, json.dumps(content).encode())
    slots = [{"type": 2}, slot(b"another"), slot(PASSWORD)]
    return {"version": 1, "header": {"slots": slots, "params": params}, "db": b64(sealed)}


def two_fas(services):
    def seal(message):
        salt, nonce = os.urandom(256), os.urandom(12)
        key = hashlib.pbkdf2_hmac("sha256", PASSWORD, salt, 10_000)
        return ":".join(map(b64, [AESGCM(key).encrypt(nonce, message, None), salt, nonce]))

    return {
        "schemaVersion": 4,
        "services": [],
        "groups": [{"id": "g", "name": "Work"}],
        "servicesEncrypted": seal(json.dumps(services).encode()),
        "reference": seal(b"reference"),
    }


def box(key, message, associated=None):
    nonce = b"\xf0" + os.urandom(11)
    return nonce + AESGCM(key).encrypt(nonce, json.dumps(message).encode(), associated)


def andotp(entries):
    key = hashlib.pbkdf2_hmac("sha1", PASSWORD, b"twelve bytes", 1000, 32)
    return struct.pack(">I", 1000) + b"twelve bytes" + box(key, entries)


def ente(text):
    salt, state = os.urandom(16), bindings.crypto_secretstream_xchacha20poly1305_state()
    key = pwhash.argon2id.kdf(32, PASSWORD, salt, 2, 1 << 16)
    header = bindings.crypto_secretstream_xchacha20poly1305_init_push(state, key)
    sealed = bindings.crypto_secretstream_xchacha20poly1305_push(state, text.encode(), tag=3)
    return {
        "version": 1,
        "kdfParams": {"memLimit": 1 << 16, "opsLimit": 2, "salt": b64(salt)},
        "encryptedData": b64(sealed),
        "encryptionNonce": b64(header),
    }


def proton(entries):
    salt = os.urandom(16)
    key = pwhash.argon2id.kdf(32, PASSWORD, salt, 2, 19 << 20)
    content = box(key, {"version": 1, "entries": entries}, b"proton.authenticator.export.v1")
    return {"version": 1, "salt": b64(salt), "content": b64(content)}


def zipped(device, name, content, *options):
    device.write(name, json.dumps(content))
    device.write("codes.html", "<html>")
    archive = device.home / "export.zip"
    archive.unlink(missing_ok=True)
    program = shutil.which("7zz") or "7z"  # Its name from Debian 13 on is the second.
    output_of(
        program, "a", "-tzip", *options, archive, device.home / name, device.home / "codes.html"
    )
    return archive.read_bytes()


URI = f"otpauth://totp/Acme:ann?secret={SECRET}&issuer=Acme&algorithm=SHA256&digits=8&period=60"
INFO = {"secret": SECRET, "algo": "SHA256", "digits": 8, "period": 60}
AEGIS = {"type": "totp", "issuer": "Acme", "name": "ann", "info": INFO}
TOKEN = {"secret": SECRET, "issuer": "Acme", "algorithm": "SHA256", "digits": 8, "period": 60}
SERVICE = {"name": "Acme", "secret": SECRET, "otp": TOKEN | {"account": "ann"}}
ANDOTP = TOKEN | {"type": "TOTP", "label": "ann"}
CHRONOS = TOKEN | {"type": "TOTP", "account": "ann"}
RAIVO = {k: str(v) for k, v in TOKEN.items() if k != "period"} | {
    "kind": "TOTP",
    "account": "ann",
    "timer": "60",
}


def test_encrypted_exports_open_with_their_password_alone(vault):
    aes = ["-mem=AES256", "-psecret"]
    for content, password in [
        (aegis({"version": 3, "entries": [AEGIS]}), PASSWORD),
        (two_fas([SERVICE]), PASSWORD),
        (andotp([ANDOTP]), PASSWORD),
        (ente(URI + "\n"), PASSWORD),
        (proton([{"content": {"uri": URI}}]), PASSWORD),
        (zipped(vault, "Chronos_01.json", {"tokens": [CHRONOS]}, *aes), "secret"),
        (zipped(vault, "raivo-otp-export.json", [RAIVO], *aes), "secret"),
    ]:
        assert "--file-password-file" in reasons(run(vault, content, code=5)["failed"])
        run(vault, content, password="wrong", code=6)
        report = run(vault, content, password=password)
        assert (sum(counts(report)), report["warnings"]) == (1, [])
    old = box(hashlib.sha256(PASSWORD).digest(), [ANDOTP])
    assert "andOTP" in reasons(run(vault, old, code=2)["failed"])
    run(vault, old, password="wrong", code=6)
    assert counts(run(vault, old, password=PASSWORD)) == (0, 1, 0)
    plain = zipped(vault, "Chronos_01.json", {"tokens": [CHRONOS]})
    assert counts(run(vault, plain)) == counts(run(vault, plain, "--format=chronos")) == (0, 1, 0)
    assert accounts(vault) == [("Acme", f"totp ann {SECRET} SHA256 8 60")]


@pytest.mark.parametrize("options", [["-mem=AES128", "-mx0"], ["-mem=AES256", "-mx5"]])
def test_an_aes_archive_without_a_checksum_is_held_to_its_mac(vault, options):
    content = {"tokens": [CHRONOS], "filler": noise(600_000).hex()}
    archive = zipped(vault, "z.json", content, "-psecret", *options)
    # The last entry's MAC ends where the central directory begins.
    (end,) = struct.unpack("<I", archive[-6:-2])
    altered = archive[: end - 1] + bytes([archive[end - 1] ^ 1]) + archive[end:]
    run(vault, altered, password="secret", code=7)
    assert counts(run(vault, archive, password="secret")) == (1, 0, 0)


def test_damage_and_excess_are_not_taken_for_a_wrong_password(vault):
    sound, backup = aegis({"entries": [AEGIS]}), two_fas([SERVICE])
    costly = [sound["header"]["slots"][1] | {"n": 1 << 40}]
    greedy = {"memLimit": 1 << 40, "opsLimit": 1, "salt": b64(bytes(16))}
    for content, code, cause in [
        (sound | {"db": "AAAA" + sound["db"]}, 7, "damaged"),
        (backup | {"servicesEncrypted": "AAAA" + backup["servicesEncrypted"]}, 7, "damaged"),
        (sound | {"header": {"slots": costly}}, 2, "scrypt"),
        (sound | {"header": {"slots": [{"type": 2}]}}, 2, "password slots"),
        (ente(URI) | {"kdfParams": greedy}, 2, "4 GiB"),
        (ente(URI) | {"encryptionNonce": "AAAA"}, 7, "damaged"),
        (backup | {"schemaVersion": 5}, 2, "version 5"),
    ]:
        assert cause in reasons(run(vault, content, password=PASSWORD, code=code)["failed"])
    assert accounts(vault) == []


def test_what_stands_beside_a_code_comes_along(vault):
    icon = b"\x89PNG\r\n\x1a\n" + noise(20)
    entry = AEGIS | {"note": "a\nb", "favorite": True, "groups": ["g"], "icon": b64(icon), "x": 1}
    run(vault, {"db": {"entries": [entry], "groups": [{"uuid": "g", "name": "Bank"}]}})
    service = SERVICE | {"name": "Mine", "groupId": "g", "updatedAt": 1_700_000_000_000}
    run(vault, two_fas([service]), password=PASSWORD)
    display = {"pinned": True, "trashed": True, "tags": ["a b"], "note": "1+1"}
    run(vault, f"{URI.replace('Acme', 'Old')}&codeDisplay={quote(json.dumps(display))}")
    steam = {"content": {"uri": f"steam://{SECRET}", "name": "gamer"}, "note": "main"}
    run(vault, {"version": 1, "entries": [steam]})
    found = items(vault)
    for title, notes, tags in [("Acme", "a\nb", ["Bank"]), ("Old", "1+1", ["a b"])]:
        item = found[title]
        assert (item["fields"]["notes"], item["tags"], item["favorite"]) == (notes, tags, True)
    assert (attached(found["Acme"]), found["Acme"]["fields"]["x"]) == ({"icon.png": icon}, "1")
    assert "trashed" in found["Old"]
    assert found["Work/Mine"]["modified"] == "2023-11-14T22:13:20Z"
    assert summary(found["Steam"]) == f"steam gamer {SECRET} SHA1 5 30"


def test_chronos_counts_with_sha1_whatever_it_says(vault):
    token = CHRONOS | {"type": "HOTP", "counter": 3, "digits": 6, "tags": ["t"], "pinned": True}
    assert "SHA-1" in reasons(run(vault, {"tokens": [token]})["warnings"])
    assert vault("otp", "Acme").out == output_of("oathtool", "-b", "-c3", SECRET)
    assert counts(run(vault, {"tokens": [token]})) == (0, 1, 0)


def test_a_bad_account_is_named_and_the_rest_go_on(vault):
    flaws = [{"period": 0}, {"digits": 11}, {"algo": "MD5"}, {"secret": "1"}, {"period": [30]}]
    entries = [AEGIS | {"info": INFO | flaw} for flaw in flaws] + [AEGIS | {"type": "yandex"}, 7]
    report = run(vault, {"db": {"entries": [*entries, AEGIS]}}, code=8)
    assert [row["place"] for row in report["failed"]] == [f"item {n}" for n in range(1, 8)]
    assert (report["imported"], report["failed"][0]["title"]) == (1, "Acme: ann")
    lines = [
        URI.replace("=60", "=0"),
        "# note",
        "totp://junk",
        "",
        "words",
        URI.replace("?", "&"),
        URI,
    ]
    report = run(vault, "\n".join(lines), code=8)
    assert [row["place"] for row in report["failed"]] == ["line 1", "line 3", "line 5", "line 6"]
    assert (report["duplicates"], SECRET in json.dumps(report)) == (1, False)


def test_a_list_is_read_as_people_save_it(vault):
    first = "otpauth://totp/Acme%3A%20EU:ann?secret=gezd%20gnbv%20gy%3D%3D"
    second = "otpauth://hotp/Café?secret=GEZDGNBVGY3&counter=2"
    run(vault, f"{first}\n{second}\n")
    assert accounts(vault) == [
        ("Acme\\: EU", "totp ann GEZDGNBVGY SHA1 6 30"),
        ("Café", "hotp Café GEZDGNBVGY3 SHA1 6 2"),
    ]
    for content in [
        f"\ufeff{first}\r\n\r\n  {second} ".encode(),
        f"{first}\r{second}".encode("utf-16"),
        f"My codes\n\n{first}\n{second}",
        f'"{first}",\n,\n"{second}",\n',
        f"{first},{second}",
        f"{first}&digits=6.0\n{second}.0",
        f"{first.replace('otpauth', 'OTPAUTH')}\n{second}",
    ]:
        assert counts(run(vault, content)) == (0, 2, 0), content
    western = f"{first}\n{second}".encode("cp1252")
    assert counts(run(vault, western, "--encoding=windows-1252")) == (0, 2, 0)


def field(number, value):
    def varint(n):
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    if isinstance(value, int):
        return varint(number << 3) + varint(value % 2**64)
    return varint(number << 3 | 2) + varint(len(value)) + value


def migration(part, *more):
    account = field(1, noise(20, part)) + field(2, b"Site %d:ann" % part) + b"".join(more)
    payload = (
        field(1, account) + field(3, 3) + field(4, part - 1) + field(5, -77) + field(9, b"new")
    )
    return "otpauth-migration://offline?data=" + quote(b64(payload))


def test_googles_parts_come_in_any_order_and_a_missing_one_is_named(vault):
    names = [vault.write(f"{n}.png", picture(migration(n))) for n in (3, 1, 1)]
    result = vault("import", *names, "--json")
    assert counts(result.json) == (2, 1, 0)
    assert "part 2 is missing" in result.err
    report = run(vault, "\n".join(migration(n) for n in (2, 3, 1)))
    assert (counts(report), report["warnings"]) == ((1, 2, 0), [])
    assert "parts 1 and 3 are missing" in reasons(run(vault, migration(2))["warnings"])
    for wrong in [
        migration(1)[:60],
        migration(1, field(4, 4)),
        migration(1, field(6, 1), field(7, -1)),
    ]:
        assert counts(run(vault, wrong, code=8)) == (0, 0, 1)
    run(vault, migration(9, field(4, 3), field(5, 2), field(6, 1), field(7, 300)))
    # The code for 300 is the one that the app showed last.
    assert dict(accounts(vault))["Site 9"].endswith("SHA512 8 301")
    assert "coffer put" in reasons(run(vault, picture("https://example.org"), code=2)["failed"])


def test_the_exported_list_gives_the_same_codes_and_says_what_it_lacks(direct, vault):
    direct("add", "Token", "--type=otp", input=f"otpauth://hotp/A%3AB:c%20d?secret={SECRET}")
    direct("otp", "Token")
    direct("add", "Work/Mail", "--username=ann", input="hunter2")
    direct("edit", "Work/Mail", "otp", input=SECRET)
    direct("add", "Gone", "--type=otp", input=URI)
    direct("rm", "Gone")
    result = direct("export", "--format=otpauth", WITH_PASSWORD)
    assert (len(result.text.splitlines()), "hunter2" in result.text) == (2, False)
    assert "trash" in result.err
    assert counts(run(vault, result.out)) == (2, 0, 0)
    assert vault("otp", "A\\:B").out == direct("otp", "Token").out
    assert vault("otp", "Mail", "--at=59").text == "287082\n"
