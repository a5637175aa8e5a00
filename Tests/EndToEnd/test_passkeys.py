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


def test_a_passkey_from_keepassxc_signs_in(vault, site):
    pem = new_key(vault)
    strings = {
        "Title": "Site",
        "KPEX_PASSKEY_RELYING_PARTY": "localhost",
        "KPEX_PASSKEY_CREDENTIAL_ID": "-_8",
        "KPEX_PASSKEY_USER_HANDLE": "YW5u",
        "KPEX_PASSKEY_PRIVATE_KEY_PEM": pem,
    }
    entry = "".join(
        f"<String><Key>{k}</Key><Value>{v}</Value></String>" for k, v in strings.items()
    )
    bring(vault, f"<KeePassFile><Root><Group><Entry>{entry}</Entry></Group></Root></KeePassFile>")
    site.sign_in(credential_of(serialization.load_pem_private_key(pem.encode(), None), b"\xfb\xff"))
    assert site.response["userHandle"] == b"ann"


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
