"""One-time codes, their QR codes, and the generator."""

import base64
import re
import string
import struct
import subprocess
import time
import zlib

import pytest

from harness import finish, noise

SECRET = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
URI = f"otpauth://totp/Caf%C3%A9:ann?secret={SECRET}&issuer=Caf%C3%A9&algorithm=SHA1&digits=8&period=30"


def output_of(*command, input=None):
    return subprocess.run(command, input=input, check=True, capture_output=True).stdout


def picture(text, *options):
    return output_of("qrencode", "-o", "-", *options, text)


def png(rows, size=None):
    """A grey picture from rows of bytes."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">II5B", *(size or (len(rows[0]), len(rows))), 8, 0, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    parts = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + parts


def photograph(lines):
    """How block characters look, light on dark."""
    rows = [
        b"".join((b"\xff" if mark in lit else b"\0") * 4 for mark in line)
        for line in lines
        for lit in ("█▀", "█▄")
    ]
    return png([row for row in rows for _ in range(4)])


def test_a_code_stands_alone_or_on_a_login(coffer):
    coffer("add", "alone", "--type", "otp", input=URI + "\n")
    assert coffer("otp", "alone", "--at", "59").text == "94287082\n"
    assert coffer.json("otp", "alone", "--at=1111111109") == {
        "code": "07081804",
        "seconds_left": 1,
        "counter": None,
    }
    coffer("add", "login", input="hunter2")
    assert "coffer edit" in coffer("otp", "login", code=3).err
    coffer("edit", "login", "otp", input="gezd gnbv gy3t qojq gezd gnbv gy3t qojq\n")
    before, code, after = int(time.time()), coffer("otp", "login").out, int(time.time())
    assert code in [
        output_of("oathtool", "--totp", "-b", f"-N@{t}", SECRET) for t in (before, after)
    ]
    assert SECRET not in coffer("show", "login").text
    assert coffer("get", "login").text == "hunter2"


def test_codes_agree_with_oathtool(unlocked):
    for number, algorithm in enumerate(["SHA1", "SHA256", "SHA512"] * 3):
        key, digits, period = noise(1 + 17 * number, number), 6 + number // 3, 1 + 7**number
        secret, at = base64.b32encode(key).decode().replace("=", "%3D"), 13**number + 2**31
        uri = f"otpauth://totp/a?secret={secret}&algorithm={algorithm}&digits={digits}&period={period}"
        unlocked("add", "code", "--type=otp", "--force", input=uri)
        assert unlocked("otp", "code", f"--at={at}").out == output_of(
            "oathtool", f"--totp={algorithm}", f"-d{digits}", f"-s{period}", f"-N@{at}", key.hex()
        )


def test_no_counter_is_used_twice(coffer):
    coffer("add", "token", "--type=otp", input=f"otpauth://hotp/a?secret={SECRET}&counter=4")
    codes = [finish(process).out for process in [coffer.start("otp", "token") for _ in range(5)]]
    expected = output_of("oathtool", "-b", "-c4", "-w5", SECRET).splitlines(keepends=True)
    assert sorted(codes) == sorted(expected[:5])
    assert coffer.json("otp", "token", "--qr")["uri"].endswith("&counter=9")
    assert coffer("otp", "token").out == expected[5]
    assert coffer("otp", "token", "--counter=4").out == expected[0]


def test_a_counter_that_cannot_be_saved_gives_no_code(direct):
    direct("add", "token", "--type=otp", input=f"otpauth://hotp/a?secret={SECRET}")
    assert direct("otp", "token", under=["prlimit", "--fsize=1"], code=1).out == b""
    assert direct("otp", "token").text == "755224\n"


def test_what_would_give_a_wrong_code_is_refused(unlocked):
    for text, cause in [
        (URI.replace("period=30", "period=0"), "period"),
        ("totp://junk", "otpauth"),
        (SECRET + "0", "2 to 7"),
        ("", "missing"),
    ]:
        refusal = unlocked("add", "bad", "--type=otp", input=text, code=2).err
        assert cause in refusal
        assert SECRET not in refusal
        unlocked("edit", "Work/GitHub", "otp", input=text, code=2)
    unlocked("get", "bad", code=3)


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["-s1"],
        ["--foreground=ffffff", "--background=000000"],
        ["-tpng32", "--background=00000000"],
    ],
    ids=["plain", "tiny", "inverted", "transparent"],
)
def test_a_code_is_read_from_a_picture(unlocked, options):
    unlocked.write("qr.png", picture(URI.replace("%C3%A9", "é"), *options))
    unlocked("edit", "Work/GitHub", "--field-file", "otp=qr.png")
    assert unlocked("get", "Work/GitHub", "otp").text == URI


def test_a_picture_without_a_code_is_explained(unlocked):
    for content, cause in [
        (png([b"\xff" * 50] * 50), "No QR code"),
        (picture(URI)[:30], "cannot be read"),
        (picture("https://example.org"), "not that of a one-time code"),
        (picture("otpauth-migration://offline?data=AA"), "coffer import"),
        (png([b"\0"], size=(30_000, 30_000)), "too large"),
    ]:
        assert cause in unlocked("add", "new", "--type=otp", input=content, code=2).err
    assert not list((unlocked.home / "tmp").iterdir())


def test_the_qr_code_scans_and_names_the_account(coffer):
    coffer("add", "Work/Acme: EU", "--username=ann", input="pw")
    coffer("edit", "Work/Acme: EU", "otp", input=SECRET)
    shown = coffer.write(
        "shown.png", photograph(coffer("otp", "Work/Acme: EU", "--qr").text.splitlines())
    )
    scanned = output_of("zbarimg", "--nodbus", "--raw", "-q", shown).decode()
    assert scanned.startswith(f"otpauth://totp/Acme%3A%20EU:ann?secret={SECRET}&")


def test_generate_follows_its_recipe_and_needs_no_store(device):
    passwords = device("generate", "--count=200", "--length=8").text.splitlines()
    assert len(set(passwords)) == 200
    for password in passwords:
        assert len(password) == 8
        assert all(re.search(kind, password) for kind in ("[a-z]", "[A-Z]", r"\d", r"[\W_]"))
    plain = device(
        "generate", "--length=1024", "--no-symbols", "--no-lookalikes", "--exclude=z"
    ).text
    assert set(plain) <= set(string.ascii_letters + string.digits + "\n") - set("0Oo1Ilz")
    pin = device("generate", "--length=4", "--no-symbols", "--no-lowercase", "--no-uppercase")
    assert re.fullmatch(r"\d{4}\n", pin.text)
    assert "13 bits" in pin.err
    phrase = device.json("generate", "--words=7", "--separator=.")
    assert (len(phrase["password"].split(".")), phrase["bits"]) == (7, 90)
    for wrong in (
        ["--phrase", "--length=9"],
        ["--separator=-"],
        ["--exclude=0123456789"],
        ["--words=0"],
    ):
        assert device("generate", *wrong, code=2).out == b""
    assert not device.store.exists()


def test_add_takes_a_recipe(unlocked):
    unlocked("add", "new", "--generate", "--phrase")
    assert len(unlocked("get", "new").text.split()) == 6
    assert "--generate" in unlocked("edit", "new", "--no-symbols", code=2).err
