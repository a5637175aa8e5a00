"""Passkeys through the host, judged by an independent relying party."""

import json
import re
import shutil
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from fido2.cose import CoseKey
from fido2.utils import websafe_decode, websafe_encode
from fido2.webauthn import AttestationObject, AttestedCredentialData

from browsers import connected
from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD
from imports import bring, items, new_key, with_file_password
from keepass import database, entry
from services import TPM
from sites import ORIGIN, Site

PRESENT, VERIFIED, ELIGIBLE, BACKED_UP = 0x01, 0x04, 0x08, 0x10
NO_PASSKEY, EXCLUDED, CANCELLED = 15, 21, 22


def add_passkey(vault, path, party, key, identifier, extra=""):
    der = key.private_bytes(
        serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    uri = f"passkey://{party}?id={websafe_encode(identifier)}&handle=YQ&key={websafe_encode(der)}"
    vault("add", path, input="x")
    vault("edit", path, "passkey", input=uri + extra)


def credential_of(key, identifier):
    """As its relying party has it."""
    cose = CoseKey.for_alg(-7).from_cryptography_key(key.public_key())
    return AttestedCredentialData.create(bytes(16), identifier, cose)


@pytest.fixture
def vault(device, empty_original):
    return device.become(empty_original).unlock()


@pytest.fixture
def client(vault):
    with connected(vault) as client:
        yield client.pair()


@pytest.fixture
def site(client):
    return Site(client)


@pytest.mark.parametrize(
    ("offered", "chosen"), [([-8, -257, -7], -7), ([-257, -8], -8), ([-35, -257], -257)]
)
def test_a_passkey_is_made_and_signs_in(site, offered, chosen):
    parameters = [{"type": "public-key", "alg": algorithm} for algorithm in offered]
    options = site.creation() | {"pubKeyCredParams": parameters, "extensions": {"credProps": True}}
    made = site.approved(options)
    credential = site.server.register_complete(site.state, made).credential_data
    public = serialization.load_der_public_key(websafe_decode(made["response"]["publicKey"]))
    assert credential.public_key == CoseKey.for_alg(chosen).from_cryptography_key(public)
    assert made["response"]["clientExtensionResults"] == {"credProps": {"rk": True}}
    assert site.sign_in(credential).flags == PRESENT | ELIGIBLE | BACKED_UP
    assert site.sign_in(credential, options=site.request()).counter == 0
    assert site.response["userHandle"] == b"ann"


def test_the_user_is_verified_only_by_this_vaults_password(vault, site):
    made = site.register(WITH_PASSWORD)
    assert made.flags & VERIFIED
    credential = made.credential_data
    assert not site.sign_in(credential).flags & VERIFIED
    request = site.begin(site.request(user_verification="required"))
    vault("browser", "approve", "--yes", code=5)
    vault("browser", "approve", "--yes", "--password-file", vault.write("wrong", "no"), code=6)
    with vault.at_terminal("browser", "approve") as terminal:
        terminal.answer(rf"(?s){ORIGIN} asks to sign in .* ann .*Allow", "y")
        terminal.answer("password", PASSWORD)
        terminal.finish()
    site.server.authenticate_complete(
        site.state, [credential], site.client.reply(request)["response"]
    )


def test_a_device_only_passkey_is_not_called_backed_up(vault, site):
    made = site.register("--device-only")
    assert made.flags & (ELIGIBLE | BACKED_UP) == ELIGIBLE
    assert site.sign_in(made.credential_data).flags == PRESENT | ELIGIBLE
    vault("edit", "Browser/localhost", "--keep")
    assert site.sign_in(made.credential_data).flags == PRESENT | ELIGIBLE | BACKED_UP


def test_lists_and_the_person_choose_among_passkeys(vault, site):
    vault("add", "Mine", "--username", "ann", "--url", ORIGIN, input="kept")
    former, ann = (site.register().credential_data for _ in range(2))
    bob = site.register(options=site.creation("bob\x1b[2J", exclude=[former])).credential_data
    assert vault.paths() == ["Browser/localhost", "Mine"]
    assert vault("get", "Mine").text == "kept"
    assert site.refused(site.creation(exclude=[ann])) == EXCLUDED
    assert site.refused(site.request([former])) == NO_PASSKEY
    assert site.refused(site.request() | {"allowCredentials": [{"id": "?"}]}) == NO_PASSKEY
    site.sign_in(bob)
    site.sign_in(ann, "--account=2", options=site.request())

    request = site.begin(site.request())
    assert "\x1b" not in vault("browser", "approve", "--yes", code=4).err
    vault("browser", "approve", "--yes", "--account=3", code=2)
    vault("browser", "deny")
    assert site.client.reply(request)["response"] == {"errorCode": CANCELLED}

    vault("edit", "Mine", "--fade", "1h")
    site.sign_in(ann)
    vault("folder", "protect", "Browser", "--folder-password-file=password")
    vault("folder", "unlock", "Browser", "--folder-password-file=password")
    assert site.refused(site.request([bob])) == NO_PASSKEY


def test_a_wrong_relying_party_or_request_gets_the_protocols_error(vault, client, site):
    credential = site.register().credential_data
    for party, origin, code in [
        ("localhost", "https://evil.test", 28),
        ("github.io", "https://x.github.io", 28),
        ("example.org", "http://example.org", 25),
        ("127.0.0.1", "https://127.0.0.1", 27),
    ]:
        other = Site(client, party, origin)
        assert other.refused(other.creation()) == code
        assert other.refused(other.request([credential])) == code
    other = Site(client, "evil.test", "https://evil.test")
    assert other.refused(other.request([credential])) == NO_PASSKEY
    only_es384 = {"pubKeyCredParams": [{"type": "public-key", "alg": -35}]}
    assert site.refused(site.creation() | only_es384) == 29
    assert site.refused(site.request() | {"challenge": ""}) == 32
    assert site.refused(site.creation("x" * 65)) == 33
    assert vault.json("browser", "requests") == []


def test_a_count_goes_on_across_devices_and_exports(vault, site, new_device):
    key = ec.generate_private_key(ec.SECP256R1())
    add_passkey(vault, "Old", "localhost", key, b"id", "&counter=41&discoverable=false")
    credential = credential_of(key, b"id")
    assert site.refused(site.request()) == NO_PASSKEY
    vault("remote", "add", vault.home / "remote", "--manual", WITH_PASSWORD)
    vault("sync")
    other = new_device()
    other.use_password(PASSWORD)
    other(
        "join", vault.home / "remote", "--manual", "--words-file", other.write("words", vault.words)
    )
    with connected(other.unlock()) as client:
        there = Site(client.pair())
        assert [at.sign_in(credential).counter for at in (site, there, there)] == [42, 42, 43]
    other("sync")
    vault("sync")
    assert vault.json("conflicts") == []
    assert site.sign_in(credential).counter == 44
    assert "&counter=44&" in items(vault)["Old"]["fields"]["passkey"]


def test_a_passkey_survives_each_export_and_an_archive(vault, site):
    credential = site.register().credential_data
    secret = with_file_password(vault, NEW_PASSWORD)
    vault("backup", "archive", WITH_PASSWORD, *secret)
    formats = {"json": (), "bitwarden": (), "cxf": (), "kdbx": secret}
    for name, options in formats.items():
        vault("export", "--format", name, "-o", name, WITH_PASSWORD, *options)
    for name, options in formats.items():
        vault("rm", "--purge", "--yes", *vault.paths())
        vault("import", name, *options)
        site.sign_in(credential, options=site.request())
    vault("lock")
    shutil.rmtree(vault.store)
    vault("restore", "archive", WITH_PASSWORD, *secret)
    with connected(vault.unlock()) as client:
        Site(client.pair()).sign_in(credential)


def bring_from_keepass(vault, generator="KeePassXC", of_entry="", of_group="", **more):
    """Imports an entry with a passkey. Returns that as its site has it, and the warnings."""
    pem = new_key(vault)
    strings = {
        "Title": "Site",
        "KPEX_PASSKEY_RELYING_PARTY": "localhost",
        "KPEX_PASSKEY_CREDENTIAL_ID": "-_8",
        "KPEX_PASSKEY_USER_HANDLE": "YW5u",
        "KPEX_PASSKEY_PRIVATE_KEY_PEM": pem,
    } | {f"KPEX_PASSKEY_{name}": value for name, value in more.items()}
    report = bring(vault, database(of_group, entry(strings, more=of_entry), generator=generator))
    key = serialization.load_pem_private_key(pem.encode(), None)
    return credential_of(key, b"\xfb\xff"), report["warnings"]


def test_a_passkey_from_keepass_signs_with_the_flags_that_it_was_registered_with(vault, site):
    both = ELIGIBLE | BACKED_UP
    for generator, more, flags in [
        ("KeePassXC", {}, 0),
        ("KeePassXC", {"FLAG_BE": "1", "FLAG_BS": "1"}, both),
        ("KeePassXC", {"FLAG_BE": "0", "FLAG_BS": "0"}, 0),
        ("KeePassDX", {"FLAG_BE": "true", "FLAG_BS": "false"}, ELIGIBLE),
        ("KeePassDX", {"FLAG_BE": "0", "FLAG_BS": "1"}, 0),
        ("KeePassXC", {"CREDENTIAL_ID": "", "GENERATED_USER_ID": "-_8"}, both),
        ("Coffer", {}, both),
        ("KeePassium", {}, 0),
    ]:
        credential, warnings = bring_from_keepass(vault, generator, **more)
        assert (generator, more, site.sign_in(credential).flags) == (
            generator,
            more,
            PRESENT | flags,
        )
        assert site.response["userHandle"] == b"ann"
        assert vault.json("show", "Site")["fields"].keys() == {"passkey"}
        assert bool(warnings) == (generator == "KeePassium")
        vault("rm", "--purge", "--yes", "Site")


def setting(key):
    return f"<CustomData><Item><Key>{key}</Key><Value>true</Value></Item></CustomData>"


@pytest.mark.parametrize("place", ["of_entry", "of_group"])
def test_a_passkey_that_keepassxc_hides_is_not_offered(vault, site, place):
    credential, _ = bring_from_keepass(vault, **{place: setting("BrowserOnlyHttpAuth")})
    site.sign_in(credential)
    vault("rm", "--purge", "--yes", "Site")
    credential, _ = bring_from_keepass(vault, **{place: setting("BrowserHideEntry")})
    assert site.refused(site.request([credential])) == NO_PASSKEY
    vault("edit", "Site", "Hidden from browsers", "--remove")
    site.sign_in(credential)


def test_a_login_stays_hidden_from_browsers_through_exports(vault, client, site):
    credential = site.register().credential_data
    path, secret = "Browser/localhost", with_file_password(vault, NEW_PASSWORD)
    vault("edit", path, "password", input="x")
    assert client.logins(ORIGIN)["entries"]
    vault("edit", path, "Hidden from browsers", input="yes")
    for name in ["json", "bitwarden", "cxf", "kdbx"]:
        options = secret if name == "kdbx" else ()
        told = vault("export", "--format", name, "-o", name, WITH_PASSWORD, *options).err
        assert ("hidden from browsers" in told) == (name in ["bitwarden", "cxf"])
        vault("rm", "--purge", "--yes", path)
        vault("import", name, *options)
        assert (name, site.refused(site.request([credential]))) == (name, NO_PASSKEY)
        assert not client.logins(ORIGIN).get("entries")
    xml = vault.run("keepassxc-cli", "export", "-q", "kdbx", input=NEW_PASSWORD + "\n").text
    assert re.search(r"BrowserHideEntry</Key>\s*<Value>true", xml)


def test_flags_can_be_corrected(vault, site):
    credential, _ = bring_from_keepass(vault)
    assert "cannot be backed up" in vault("passkey", "Site").text
    for answer, flags in [("yes", ELIGIBLE | BACKED_UP), ("no", 0)]:
        shown = vault.json("passkey", "Site", "--backed-up", answer)
        assert shown == {"path": "Site", "site": "localhost", "username": ""} | dict.fromkeys(
            ["backupEligible", "backedUp"], answer == "yes"
        )
        assert site.sign_in(credential).flags == PRESENT | flags
    vault("passkey", "Site", "--backed-up=no")
    assert len(items(vault)["Site"]["history"]) == 2
    vault("passkey", "Site", "--backed-up=maybe", code=2)
    vault("add", "Plain", input="x")
    assert "no passkey" in vault("passkey", "Plain", "--backed-up=no", code=3).err


def test_keepassxcs_fields_on_a_login_count_until_the_flags_are_set_anew(vault, site):
    path, flag = "Browser/localhost", "KPEX_PASSKEY_FLAG_BE"
    credential = site.register().credential_data
    vault("edit", path, flag, input="0")
    assert site.sign_in(credential).flags == PRESENT
    vault("passkey", path, "--backed-up=yes")
    assert site.sign_in(credential).flags == PRESENT | ELIGIBLE | BACKED_UP
    vault("edit", path, flag, input="0")
    credential = site.register().credential_data
    assert site.sign_in(credential).flags == PRESENT | ELIGIBLE | BACKED_UP


def test_flags_go_through_exports_and_keepassxc_can_correct_them(vault, site):
    credential = site.register().credential_data
    path, secret = "Browser/localhost", with_file_password(vault, NEW_PASSWORD)
    vault("passkey", path, "--backed-up=no")
    for name in ["json", "bitwarden", "cxf", "kdbx"]:
        options = secret if name == "kdbx" else ()
        vault("export", "--format", name, "-o", name, WITH_PASSWORD, *options)
        vault("rm", "--purge", "--yes", path)
        vault("import", name, *options)
        assert (name, site.sign_in(credential).flags) == (name, PRESENT)
    xml = vault.run("keepassxc-cli", "export", "-q", "kdbx", input=NEW_PASSWORD + "\n").text
    corrected, count = re.subn(r"(FLAG_B[ES]</Key>\s*<Value>)0", r"\g<1>1", xml)
    assert count >= 2
    vault("rm", "--purge", "--yes", path)
    bring(vault, corrected)
    assert site.sign_in(credential).flags == PRESENT | ELIGIBLE | BACKED_UP


def test_a_related_origin_makes_and_uses_the_relying_partys_passkeys(vault, client):
    related = ["https://other.org", "https://SHOP.example.de:443/"]
    shop = Site(client, "example.com", "https://shop.example.de", related)
    credential = shop.register().credential_data
    shop.sign_in(credential)
    Site(client, "example.com", "https://example.com").sign_in(credential)
    brands = [f"https://brand{number}.com" for number in range(5)]
    for origin, listed in [
        ("https://brand0.de", [*brands, "https://brand0.de"]),
        ("https://fifth.com", ["nonsense", "https://co.uk", *brands[:4], "https://fifth.com"]),
        ("https://xn--mnchen-3ya.de", ["https://münchen.de"]),
    ]:
        Site(client, "example.com", origin, listed).sign_in(credential)


def test_an_origin_that_the_relying_party_has_not_listed_gets_nothing(vault, client):
    page = "https://shop.example.de"
    brands = [f"https://brand{number}.com" for number in range(5)]
    for party, listed in [
        ("example.com", []),
        ("example.com", ["https://example.de", "http://shop.example.de", "shop.example.de"]),
        ("example.com", [page + ":8443", "https://*.example.de"]),
        ("example.com", [*brands, page]),
        ("example.com@shop.example.de", [page]),
        ("shop.example.de/.example.com", [page]),
        ("co.uk", [page]),
        ("192.0.2.1", [page]),
    ]:
        site = Site(client, party, page, listed)
        assert (party, listed, site.refused(site.creation())) == (party, listed, 28)
        assert site.refused(site.request()) == 28
    # The extension has then fetched the page's own list.
    site = Site(client, "example.com", page, [page])
    assert site.refused(site.request()) == NO_PASSKEY
    assert site.refused(site.request() | {"rp": {"id": "shop.example.de"}}) == 28


@pytest.mark.parametrize(
    ("name", "identifier"),
    [
        ("bitwarden-passkeys.json", bytes.fromhex("a3e15f8b27c142ae90cfa615ad87854f")),
        ("cxf-example.json", b"credentialIdExample"),
    ],
    ids=["bitwarden", "cxf"],
)
def test_a_passkey_from_a_real_export_signs_in(vault, client, samples, name, identifier):
    export = samples / "passwords" / name
    vault("import", export)
    encoded = re.search(r'"key(?:Value)?": "(MIG[^"]+)"', export.read_text())[1]
    key = serialization.load_der_private_key(websafe_decode(encoded), None)
    site = Site(client, "webauthn.io", "https://webauthn.io")
    site.sign_in(credential_of(key, identifier), "--account=1")


@pytest.mark.parametrize("name", ["none-es256", "packed-eddsa", "packed-rs256"])
def test_the_standards_keys_make_signatures_that_verify_as_its_own_do(vault, client, samples, name):
    vectors = json.loads((samples / "standards/webauthn-vectors.json").read_text())["vectors"]
    (vector,) = (vector for vector in vectors if vector["id"] == name)
    made, used = (
        {field: bytes.fromhex(digits) for field, digits in vector[part].items()}
        for part in ("registration", "authentication")
    )
    credential = AttestationObject(made["attestationObject"]).auth_data.credential_data
    add_passkey(vault, name, "example.org", private_key(made), made["credential_id"])
    site = Site(client, "example.org", "https://example.org")
    options = site.request([credential], challenge=used["challenge"])
    ours = site.sign_in(credential, options=options)
    signed = used["authenticatorData"] + sha256(used["clientDataJSON"]).digest()
    credential.public_key.verify(signed, used["signature"])
    assert site.response["clientDataJSON"] == used["clientDataJSON"]
    # The EdDSA vector's flags deny a backup, and ECDSA's signatures are random.
    assert name == "packed-eddsa" or ours == used["authenticatorData"]
    assert name != "packed-rs256" or site.response["signature"] == used["signature"]


def private_key(vector):
    if "private_key" in vector:
        return ed25519.Ed25519PrivateKey.from_private_bytes(vector["private_key"])
    if "credential_private_key" in vector:
        scalar = int.from_bytes(vector["credential_private_key"], "big")
        return ec.derive_private_key(scalar, ec.SECP256R1())
    p, q = (int.from_bytes(vector[f"private_key_{prime}"], "big") for prime in "pq")
    d = pow(65537, -1, (p - 1) * (q - 1))
    public = rsa.RSAPublicNumbers(65537, p * q)
    numbers = rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public)
    return numbers.private_key(unsafe_skip_rsa_key_validation=True)


def test_the_user_is_verified_by_the_pin(vault, site):
    with TPM() as tpm:
        tpm.set_lockout_password()
        vault.env |= tpm.env
        del vault.env["COFFER_KEYSTORE"]
        vault("keystore", "move", "tpm")
        vault("pin", WITH_PASSWORD, "--pin-file", vault.write("pin", "2468"))
        assert site.register("--pin-file=pin").flags & VERIFIED


def test_the_user_is_verified_by_a_finger(vault, site, reader):
    vault.env |= reader.env
    reader.touching(vault, "fingerprint", WITH_PASSWORD)
    request = site.begin(site.creation())
    reader.touching(vault, "browser", "approve", "--yes", "--fingerprint")
    made = site.server.register_complete(site.state, site.client.reply(request)["response"])
    assert made.flags & VERIFIED
