"""Real exports of password managers, against what their sources say they hold."""

import json
import random
import zipfile
from typing import NamedTuple

from imports import attached, counts, exported, passwords, with_file_password


class Sample(NamedTuple):
    count: int
    title: str
    field: str
    value: str
    password: str | None = None
    key: str | None = None
    trashed: int = 0


def sample(count, title, value, *rest, field="password", **more):
    return Sample(count, title, field, value, *rest, **more)


SECOND = (2, "Sample Entry #2", "12345")
DEMO = sample(4, "my entry", "mypass", "demo", "keyfile-demo-xml-v1.key", trashed=1)
PROTECTED = sample(1, "KeePassXC", "TYsbQUyeD3qrav", "a")
# The notes on a KeePass group count as an item.
SAMPLES = {
    "1password.1pux": sample(9, "UUID 005 Password", "uuid005password"),
    "1password8.csv": sample(4, "Test record 2 with 2FA", "password2fa"),
    "bitwarden-passkeys.json": sample(2, "webauthn.io b64", "KPXC_BITWARDEN", field="username"),
    "bitwarden-plain-sshkey.json": sample(5, "Bitwarden", "asdfasdfasdf"),
    "bitwarden-plain.json": sample(4, "Login Name", "mypassword"),
    "bitwarden-protected-argon2id.json": PROTECTED,
    "bitwarden-protected-pbkdf2.json": PROTECTED,
    "bitwarden-with-attachments.zip": sample(5, "Login with Attachment", "AdminPass456!"),
    "bitwarden.csv": sample(12, "Item for business folder", "4CSp43uhSZri8A"),
    "chrome.csv": sample(3, "facebook.com", "facebookpass"),
    "cxf-1password-account.json": sample(10, "Facebook", "securepassword123"),
    "cxf-example.json": sample(14, "GitHub Login", "securepassword123"),
    "dashlane-credentials.csv": sample(8, 'password with comma , and quote "', 'password,"comma"'),
    "firefox.csv": sample(3, "youtube.com", "youtubepassword"),
    "kdbx30-aes.kdbx": sample(1, "Sample Entry", "Password", "a"),
    "kdbx31-aes-totp-attachment.kdbx": sample(2, "Subgroup Entry", "SecurePassword", "a"),
    "kdbx31-chacha20-inner-stream.kdbx": sample(1, "", "admin", "password"),
    "kdbx31-chacha20-keyfile.kdbx": DEMO,
    "kdbx31-empty-password.kdbx": sample(*SECOND),
    "kdbx31-four-totp-styles.kdbx": sample(
        19, "twitter.com", "SoNEwvU,kJ%-cIKJ9[c#S;]jB", "correct horse battery staple"
    ),
    "kdbx31-keyfile-hex64.kdbx": sample(*SECOND, "test", "keyfile-hex64.key"),
    "kdbx31-keyfile-raw32.kdbx": sample(*SECOND, "test", "keyfile-raw32.key"),
    "kdbx31-keyfile-xml-v2-only.kdbx": sample(*SECOND, key="keyfile-xml-v2.keyx"),
    "kdbx31-non-ascii.kdbx": sample(1, "秘密", "🚗🐎🔋📎", "Δöض"),
    "kdbx31-protected-strings.kdbx": sample(1, "", "ProtectedPassword", "masterpw"),
    "kdbx31-recycle-bin.kdbx": sample(11, "Wi-fi", "123", "123", trashed=6),
    "kdbx40-aes-argon2d-totp-sha512.kdbx": sample(1, "", "sha512 totp", "test", field="title"),
    "kdbx40-aes-argon2id.kdbx": sample(2, "Test", "pass", "demopass"),
    "kdbx40-chacha20-argon2d-hashed-keyfile.kdbx": sample(
        17, "root_entry", "passw0rd", "password", "keyfile-hashed.key"
    ),
    "kdbx40-chacha20-argon2d-keyfile.kdbx": DEMO,
    "kdbx40-chacha20-argon2d.kdbx": sample(1, "Format400", "Format400", "t"),
    "kdbx40-chacha20-argon2id.kdbx": sample(1, "test", "test", "demopass"),
    "kdbx40-twofish-argon2d.kdbx": sample(1, "test", "test", "demopass"),
    "kdbx41-aes-aeskdf.kdbx": sample(3, "Was inside", "Cag5xYSrOp2F5pAGRki4", "test"),
    "keepass-backslash-escapes.csv": sample(
        3, 'Entry with "notes" special chars', "DVfIsb4TGkL7oKCwyiet"
    ),
    "keepass.xml": sample(5, "Sample Entry 2", "Jer60Hz8o9XHvxBGcRqT", trashed=1),
    "keepassxc.csv": sample(3, "Nested Entry", "testpass123"),
    "lastpass.csv": sample(5, "Paymentcard1", "123456781234", field="number"),
    "protonpass.csv": sample(4, "Test proton 1", "pass1"),
    "protonpass.zip": sample(7, "Customfields", "passwordecustom"),
    "safari.csv": sample(4, "My main password", "wazpav-6hecfo-fAqpat"),
}
CODES = {
    ("1password8.csv", "Test record 2 with 2FA"): ["=PLW4SB3PQ7MKVXY2MXF4NEXS6Y&"],
    ("cxf-1password-account.json", "Facebook"): ["=JBSWY3DPEHPK3PXP&"],
    ("cxf-example.json", "GitHub Login"): ["=JBSWY3DPEHPK3PXP&", "SHA256"],
    ("dashlane-credentials.csv", "login with 2fa manually entered"): ["=RL3FRZ5V3EBM7T4ZMGJWGO4"],
    ("kdbx31-aes-totp-attachment.kdbx", "Sample Entry"): ["=HXDMVJECJJWSRB3HWIZR4IFUGFTMXBOZ&"],
    ("kdbx31-four-totp-styles.kdbx", "KeePass 2.47"): ["=JBSWY3DPEHPK3PXP&"],
    ("kdbx31-four-totp-styles.kdbx", "KeeTrayTOTP - Steam"): ["://steam/"],
    ("kdbx31-four-totp-styles.kdbx", "KeeWeb"): ["=VVTVJPFE6HLC"],
    ("kdbx31-four-totp-styles.kdbx", "Tray TOTP"): ["=GIQAVHVNASWL"],
    ("kdbx40-aes-argon2d-totp-sha512.kdbx", "sha512 totp"): ["=GEZDGNBVGY&", "SHA512"],
}


def test_every_sample_comes_in_whole_and_only_once(empty, samples):
    folder = samples / "passwords"
    assert {path.name for path in folder.iterdir() if "keyfile-" not in path.name[:8]} == {*SAMPLES}
    for name, expected in SAMPLES.items():
        command = ["import", folder / name, "--to", name]
        if expected.password:
            command += with_file_password(empty, expected.password)
        if expected.key:
            command += ["--key-file", folder / expected.key]
        report = empty.json(*command)
        assert (name, *counts(report)) == (name, expected.count, 0, 0)
        assert (name, report["trashed"]) == (name, expected.trashed)
        assert (name, *counts(empty.json(*command))) == (name, 0, expected.count, 0)

    everything = [item for item in exported(empty) if item["type"] != "folder"]

    def titled(name, title):
        inside = [item for item in everything if item["path"].startswith(name + "/")]
        return [item | item["fields"] for item in inside if title in ("", item["title"])]

    for name, expected in SAMPLES.items():
        values = [item.get(expected.field) for item in titled(name, expected.title)]
        assert expected.value in values, name
    for place, parts in CODES.items():
        assert all(part in titled(*place)[0]["otp"] for part in parts), place

    [login] = titled("bitwarden-with-attachments.zip", "Example Login")
    assert passwords(login) == ["oldPassword123", "SecurePassword123!"]
    assert login["API Key"] == "sk_test_123456789"
    [login] = titled("bitwarden-with-attachments.zip", "Login with Attachment")
    assert len(attached(login)["test-document.txt"]) == 31
    for login in titled("bitwarden-passkeys.json", ""):
        assert login["passkey"].startswith("passkey://webauthn.io?id=o-FfiyfBQq6Qz6YVrYeFTw&")
    assert len(titled("bitwarden.csv", "TutaNota3")[0]["urls"]) == 3
    assert titled("bitwarden.csv", "TutaNota5")[0]["one-time code as written"] == "incorrectstring"
    [document] = titled("1password.1pux", "KeePassXC Logo")
    assert len(attached(document)["keepassxc.png"]) == 18422
    [card] = titled("1password.1pux", "Credit Card")
    assert (card["number"], card["code"], card["expiry"]) == ("1234567890", "123", "06/2022")
    assert titled("1password.1pux", "Login Archived")[0]["tags"] == ["archived"]
    assert titled("cxf-example.json", "SSH Key")[0]["public-key"].startswith("ssh-ed25519 ")
    [entry] = titled("keepass.xml", "Sample Entry 1")
    assert attached(entry) == {"myattach.txt": b"abcdefghijk"}
    assert attached(entry["history"][0]) == {"myattach.txt": b"0123456789"}
    assert entry["created"] == "2010-08-25T16:13:54Z"
    clones = titled("kdbx40-chacha20-argon2d-hashed-keyfile.kdbx", "")
    assert "AfoobarBC" in [clone.get("password") for clone in clones]


def test_mangled_samples_are_refused_or_read_and_never_trap(empty, samples):
    dice = random.Random(6)
    odd = [None, "", -1, 2**63 - 1, -(2**63), 1e300, [], {}, [None], {"": {}}, ",", "otpauth://"]

    def mangled(value):
        if dice.random() < 0.04:
            return dice.choice(odd)
        if isinstance(value, dict):
            return {key: mangled(member) for key, member in value.items()}
        return [*map(mangled, value)] if isinstance(value, list) else value

    files = []
    for name, expected in SAMPLES.items():
        path = samples / "passwords" / name
        content = path.read_bytes()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                content = archive.read(next(n for n in archive.namelist() if "data" in n))
        for _ in range(0 if expected.password else 12):
            if content.startswith(b"{"):
                changed = json.dumps(mangled(json.loads(content)))
            else:
                start = dice.randrange(len(content))
                middle = dice.choice([b"", b'"', b",", b"\n", b"\\", b"<", b"\xff"])
                changed = content[:start] + middle + content[start + dice.randrange(9) :]
            files.append(empty.write(f"in/{len(files)}", changed))
    assert empty.json("import", "--dry-run", *files, code=8)["imported"] > 100
