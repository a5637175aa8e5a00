"""The second implementation, in rescue/, against what the command writes and exports."""

import hashlib
import os
import shutil

import pytest

from conftest import temporary_device
from harness import MIB, NEW_PASSWORD, PASSWORD, damage, injecting, noise, tree
from rescuing import (
    ARCHIVE,
    DEVICE_KEY,
    FOLDER,
    RESCUE,
    SECRETS,
    exported,
    listed,
    pour,
    protect,
    rescue,
    rescued,
)
from stock import FILES

CHUNK = 1 << 16


@pytest.fixture(scope="module")
def full_original(stocked_original):
    with temporary_device() as device:
        device.become(stocked_original)
        scan = device.write("scan.pdf", noise(CHUNK))
        for type, secret in {
            "card": "4111111111111111",
            "identity": "C01X00T47",
            "otp": "otpauth://hotp/ann?secret=JBSWY3DPEHPK3PXP&counter=3",
            "wallet": "abandon " * 11 + "about",
        }.items():
            device("add", f"Kinds/{type}", "--type", type, input=secret)
        device("otp", "Kinds/otp")
        device.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key")
        device("add", "Kinds/ssh", "--type", "ssh", input=(device.home / "key").read_bytes())
        extras = ["--favorite", "--attach", scan, "--field-file", "Spare=key.pub"]
        device("edit", "Work/GitHub", "password", *extras, input=b"not \xff UTF-8")
        device("edit", "Work/GitHub", "--remove", "Spare")
        device("put", "--force", device.write("list.txt", "flour\n"), "--to", "Docs/notes")
        device("put", scan, "--to", "Old")
        device("rm", "-r", "Old")
        device("add", "purged", input="gone")
        device("rm", "--purge", "purged")
        protect(device, "Private")
        device("add", "Private/Deep/Bank", "--attach", scan, FOLDER, input="first")
        device("edit", "Private/Deep/Bank", FOLDER, input="second")
        device("add", "Private/Binned", FOLDER, input="binned")
        device("rm", "Private/Binned", FOLDER)
        device.expected = exported(device, FOLDER)
        yield device


@pytest.fixture
def full(new_device, full_original):
    """Every type of item, with history, the trash and a locked folder."""
    device = new_device().become(full_original)
    shutil.copy(full_original.home / "folder-password", device.home)
    device.expected = full_original.expected
    return device


def test_everything_comes_out_and_only_its_owner_can_read_it(full):
    blocks = full.blocks()
    rescue(full, *SECRETS, "--folder-password-file=password", FOLDER)
    assert rescued(full) == full.expected
    types = {"file", "login", "note", "card", "identity", "otp", "wallet", "ssh"}
    assert {item["type"] for item in listed(full)} == types
    out = full.home / "out"
    assert set(tree(out)) == {
        "items.json",
        *(f"files/Docs/{name}" for name in FILES),
        "attachments/Work/GitHub/scan.pdf",
        "attachments/Private/Deep/Bank/scan.pdf",
        "history/files/Docs/notes/list.txt",
        "trash/files/Old/scan.pdf",
    }
    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in [out, *out.rglob("*")]}
    assert modes == {(True, 0o700), (False, 0o600)}
    assert full.blocks() == blocks


def test_a_locked_folder_without_its_password_is_named_and_left_out(full):
    assert "locked folder Private is left out" in rescue(full, *SECRETS, code=8)
    assert rescued(full) == exported(full)


def test_a_locked_folder_takes_its_items_to_the_trash(full):
    full("rm", "-r", "Private")
    rescue(full, *SECRETS, FOLDER)
    inside = {item["path"]: item["trashed"] for item in listed(full) if "Private" in item["path"]}
    assert inside == {"Private/Binned": True, "Private/Deep/Bank": True}


def test_secrets_are_typed_and_not_shown(full):
    with full.terminal([*RESCUE, full.store, "out"]) as terminal:
        numbered = " ".join(f"{n}. {word.upper()}" for n, word in enumerate(full.words.split(), 1))
        terminal.answer("24: ", numbered)
        terminal.answer("password: ", PASSWORD)
        terminal.answer(r"folder Private.*: ", "a slip")
        terminal.answer(r"folder Private.*: ", f"café {NEW_PASSWORD}")
        terminal.finish()
    assert not any(secret in terminal.text for secret in (numbered, PASSWORD, NEW_PASSWORD))
    assert rescued(full) == full.expected


def test_a_compacted_store_with_a_new_key_opens_by_password_and_by_phrase(full):
    full.write("phrase", full.json("recovery")["words"])
    old = {path: path.read_bytes() for path in full.blocks()}
    full("passwd", "--new-password-file", full.write("new", NEW_PASSWORD))
    rescue(full, *SECRETS, code=6)
    full.use_password(NEW_PASSWORD)
    full("put", full.write("later", noise(MIB, 2)))
    full("rm", "--purge", "Docs/film.bin")
    before = full.blocks()
    full("compact")
    assert len(full.blocks()) < len(before)
    expected = exported(full, FOLDER)
    for secrets in (SECRETS, ["--words-file=phrase"]):
        rescue(full, *secrets, FOLDER)
        assert rescued(full) == expected

    # As when an old copy and a new one have been poured into one folder.
    for path in old.keys() - full.blocks():
        path.write_bytes(old[path])
    full.use_password(PASSWORD)
    assert "another key too" in rescue(full, *SECRETS, FOLDER, code=8)


@pytest.mark.parametrize("kdf", ["scrypt", "pbkdf2"])
def test_the_other_derivations(device, kdf):
    device.create("--kdf", kdf, password=f"\N{LATIN SMALL LIGATURE FI}né {PASSWORD}")
    device("add", "mail", input="secret")
    rescue(device, *SECRETS)
    assert rescued(device) == exported(device)


def test_a_catalog_with_segments_of_which_one_copy_is_enough(direct):
    for number in range(2500):
        direct.write(f"Many/{number:0200}", str(number))
    before = direct.blocks()
    direct("put", "Many")
    written = direct.blocks() - before
    direct("mv", f"Many/{7:0200}", "seven")
    direct("rm", f"Many/{8:0200}")
    expected = exported(direct)
    rescue(direct, *SECRETS)
    assert rescued(direct) == expected

    # The roots have been replaced since. What is left is one block of content, and segments.
    kept = written & direct.blocks()
    assert len(kept) >= 3
    damage(min(kept), "remove")
    assert "are lost" not in rescue(direct, *SECRETS, code=None)
    assert len(listed(direct)) == len(expected)
    for path in kept - {min(kept)}:
        damage(path)
    assert "so some items are lost" in rescue(direct, *SECRETS, code=8)
    assert "seven" in [item["title"] for item in listed(direct)]


def test_a_remote_on_which_two_devices_disagreed(direct, device):
    remote = direct.home / "remote"
    protect(direct, "Private")
    direct("remote", "add", remote)
    direct("sync")
    device.use_password(PASSWORD)
    device("join", remote, "--words-file", device.write("words", direct.words))
    shutil.copy(direct.home / "folder-password", device.home)
    for each, name, move in [
        (direct, "one", ("Home", "Work/")),
        (device, "two", ("Work", "Home/")),
    ]:
        each("edit", "Work/GitHub", input=name)
        each("mv", *move)
        each("put", each.write(name, name), "--to", "Taxes")
    direct("folder", "unprotect", "Private", FOLDER)
    device("add", "Private/Late", FOLDER, input="under the former lock")

    pour(direct, device, remote)
    rescue(direct, *SECRETS, FOLDER, source=remote)
    found = rescued(direct)
    (login,) = (item for item in listed(direct) if item["title"] == "GitHub")
    assert {login["fields"]["password"], login["conflicts"][0]["value"]} == {"one", "two"}
    assert tree(direct.home / "out/files/Taxes") == {"one": b"one", "two": b"two"}

    direct("sync")
    expected = exported(direct, FOLDER)
    (late,) = (item for item in found.values() if item["title"] == "Late")
    assert (late["path"], late["fields"]) == ("Private/Late", {"password": "under the former lock"})
    assert found == expected
    # This root lists the remote.
    rescue(direct, *SECRETS, FOLDER)
    assert rescued(direct) == expected


def test_device_only_items_come_from_an_archive_or_with_the_devices_key(full):
    full.run("vips", "black", "picture.png", "30", "20")
    for name in ("one", "two"):
        full("put", "picture.png", "--to", name, "--device-only")
    full("add", "Private/Bound", "--device-only", FOLDER, input="bound")
    expected = exported(full, FOLDER)
    password = full.write("archive-password", ARCHIVE)
    full("backup", "portable", "--include-device-only", "--file-password-file", password)
    full("backup", "nightly", "--device")
    for source, secrets in {
        "portable": ["--password-file", password],
        "nightly": [*SECRETS, DEVICE_KEY],
        full.store: [*SECRETS, DEVICE_KEY],
    }.items():
        rescue(full, *secrets, FOLDER, source=source)
        assert rescued(full) == expected

    assert "Device-only items are left out" in rescue(full, *SECRETS, FOLDER, code=8)
    assert rescued(full) == full.expected
    assert "--device-key-file" in rescue(full, *SECRETS, source="nightly", code=2)
    rescue(full, *SECRETS, source="portable", code=6)
    full("add", "Door", "--fade", "24h", input="1234")
    assert "fading item" in rescue(full, *SECRETS, FOLDER, DEVICE_KEY, code=8)
    assert rescued(full) == expected


def test_an_archive_that_lacks_either_end_gives_everything(direct):
    password = direct.write("archive-password", ARCHIVE)
    whole = direct("backup", "-", "--file-password-file", password).out
    expected = exported(direct)
    for spoilt in (bytes(CHUNK) + whole[CHUNK:], whole[: -2 * CHUNK]):
        source = direct.write("archive", spoilt)
        assert "One end" in rescue(direct, "--password-file", password, source=source, code=8)
        assert rescued(direct) == expected


@pytest.mark.parametrize("how", ["flip", "cut", "remove"])
def test_a_damaged_file_is_named_and_the_rest_comes_out(direct, how):
    expected, before = exported(direct), direct.blocks()
    direct("put", direct.write("clip", clip := noise(3 * MIB, 3)))
    written = direct.blocks() - before
    direct("mv", "clip", "Clip")
    damage(min(written & direct.blocks()), how)
    said = rescue(direct, *SECRETS, code=8)
    assert "Clip: the content" in said
    assert expected.items() < rescued(direct).items()
    assert not (direct.home / "out/files/Clip").exists()
    left = (direct.home / "out/damaged/files/Clip").read_bytes()
    chunks = [(left[at : at + CHUNK], clip[at : at + CHUNK]) for at in range(0, len(clip), CHUNK)]
    assert len(left) == len(clip)
    assert all(got in (original, bytes(CHUNK)) for got, original in chunks)
    assert sum(got == original for got, original in chunks) >= 30


@pytest.mark.parametrize("how", ["flip", "remove"])
def test_one_header_and_one_root_are_enough_and_no_root_is_not_an_empty_vault(direct, how):
    before = direct.blocks()
    direct("add", "last", input="x")
    expected = exported(direct)
    one, other = direct.blocks() - before
    damage(one, how)
    damage(header := min(direct.store.glob("header-*")))
    said = rescue(direct, *SECRETS, code=8)
    assert one.name in said
    assert header.name in said
    assert rescued(direct) == expected
    damage(other, "remove")
    assert "No root" in rescue(direct, *SECRETS, code=7)


def test_it_goes_on_where_a_share_refuses_dates_and_modes(direct):
    direct.write("words", direct.words)
    (direct.home / "out").mkdir()
    (direct.home / "out").chmod(0o755)
    refusing = injecting("/utime|chmod", "error=EPERM", when="1+")
    said = direct.run(*refusing, *RESCUE, direct.store, "out", *SECRETS).err
    assert "could not be given their dates" in said
    assert "could not be made private" in said
    assert rescued(direct) == exported(direct)


def test_hostile_titles_stay_inside_and_overwrite_nothing(direct):
    source = direct.write("source", "")
    names = [r"..\/..\/escape", r"a\/b", "a_b", r"\x00\x1b[2J", "é" * 500]
    paths = [*(f"Odd/{name}" for name in names), r"..\/..\/\xff/escape", "/".join(["d" * 250] * 20)]
    for number, path in enumerate(paths):
        source.write_text(str(number))
        direct("put", source)
        direct("mv", "source", path)
    direct.write("words", direct.words)
    before = set(os.listdir(direct.home))
    rescue(direct, *SECRETS)
    assert rescued(direct) == exported(direct)
    assert set(os.listdir(direct.home)) == before | {"out"}
    written = tree(direct.home / "out/files")
    assert len(written) == len(paths) + len(FILES)
    assert all(name.isprintable() for name in written)


def test_titles_that_the_command_refuses_stay_inside_too(device):
    program = """if True:
        from output import Output, Path
        (output := Output(Path("a/b/out"))).create()
        for title in (b"..", b".", b"", b"/"):
            with output.drafting() as file:
                output.keep(file, [title, title, b"x"])
    """
    device.run(*RESCUE[:2], "-c", program, env={"PYTHONPATH": str(RESCUE[2])})
    inside = {"_../_../x", "_./_./x", "_/_/x", "_ (2)/_/x"}
    assert set(tree(device.home)) == {f"a/b/out/{path}" for path in inside}


def test_wrong_input_is_explained_and_writes_nothing(direct):
    words = direct.words.split()
    for text, reason in {
        "abandon " * 11 + "about": "another store",
        "abandon " * 12: "checksum",
        " ".join(["coffee", "koffer", *words[2:]]): "Word 2",
        " ".join(words[1:]): "not 11",
        "abandon " * 23 + "art": "opens no vault",
    }.items():
        said = rescue(direct, *SECRETS, "--words-file", direct.write("wrong", text), code=6)
        assert reason in said
        assert "koffer" not in said
    assert "--password-file" in rescue(direct, SECRETS[0], code=5)
    assert "no store" in rescue(direct, source="tmp", code=2)
    assert "not an archive" in rescue(direct, source="password", code=2)
    assert "No such file" in rescue(direct, source="nowhere", code=1)
    assert not (direct.home / "out").exists()
    assert "outside the source" in rescue(direct, source=".", code=2)
    assert "is taken" in direct.run(*RESCUE, direct.store, "state", *SECRETS, code=2).err

    newer = b"coffer\x03"
    direct.write(f"newer/header-{hashlib.sha256(newer).hexdigest()[:32]}", newer)
    assert "format 3" in rescue(direct, source="newer", code=1)
