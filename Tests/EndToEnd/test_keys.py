"""Making a store, passwords and where they come from, and the Secret Key."""

import os
import stat

import pytest

from harness import MIB, NEW_PASSWORD, PASSWORD, finish, tree
from stock import FILES, NOTE, PATHS, SECRET
from terminal import PATIENCE

GET = ("get", "Work/GitHub")


@pytest.mark.parametrize("kdf", ["argon2id", "scrypt", "pbkdf2"])
def test_each_derivation_opens_with_its_password_alone(device, kdf):
    device.create("--kdf", kdf)
    assert len(device.words.split()) == 12
    assert device("secret-key").text == device.words + "\n"
    device.use_password(PASSWORD + " ")
    assert "Wrong password" in device("ls", code=6).err


def test_cover_adds_blocks(device):
    device.create("--cover", "300M")
    assert len(device.room()) == 380


def test_init_never_touches_a_store_that_is_there(direct):
    before = direct.blocks()
    assert "already" in direct("init", code=4).err
    assert direct.blocks() == before
    assert direct(*GET).text == SECRET


def test_init_warns_of_other_files_in_the_folder(device):
    device.use_password(PASSWORD)
    letter = device.write("papers/letter", "Dear Ann")
    assert "other files" in device("init", "--store", "papers").err
    assert letter.read_text() == "Dear Ann"
    (device.home / "disk/lost+found").mkdir(parents=True)
    assert "other files" not in device("init", "--store", "disk").err


def test_init_refuses_an_empty_password_and_warns_of_a_weak_one(device):
    assert "--password-file" in device("init", code=5).err
    device.use_password("")
    device("init", code=2)
    assert not device.store.exists()
    made = device("init", "--password-file", device.write("weak", "password1"))
    assert "weak" in made.err
    assert len(made.text.split()) == 12


def test_the_disk_shows_only_blocks_of_one_size_and_time(direct):
    direct("add", "Fresh", input=SECRET)
    assert sorted(path.name[:6] for path in direct.store.iterdir()) == [
        "blocks",
        *["header"] * 2,
        "room",
    ]
    looks = {(block.stat().st_size, block.stat().st_mtime_ns) for block in direct.blocks()}
    assert [size for size, _ in looks] == [MIB]
    clear = [SECRET, NOTE, PASSWORD, direct.words, "GitHub", "list.txt"]
    needles = [text.encode() for text in clear] + [FILES["film.bin"][:32]]
    for name, content in tree(direct.home).items():
        assert name == "password" or not any(needle in content for needle in needles), name
    assert {stat.S_IMODE(key.stat().st_mode) for key in direct.state.glob("keys/*")} == {0o600}


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_a_password_file_loses_one_line_end(locked, ending):
    file = locked.write("given", PASSWORD + ending)
    assert locked(*GET, "--password-file", file).text == SECRET


def test_a_second_line_end_is_part_of_the_password(locked):
    locked(*GET, "--password-file", locked.write("given", PASSWORD + "\n\n"), code=6)


def test_a_password_comes_from_a_descriptor(locked):
    reader, writer = os.pipe()
    os.write(writer, PASSWORD.encode())
    os.close(writer)
    with open(reader):
        assert locked(*GET, f"--password-file=/dev/fd/{reader}", pass_fds=[reader]).text == SECRET


def test_a_password_command_does_not_eat_the_input(locked):
    source = ("--password-command", "cat; cat password")
    locked("add", "New", *source, input="kept")
    assert locked("get", "New", *source).out == b"kept"
    failing = locked(*GET, "--password-command", "cat password; exit 3", code=1)
    assert "password command" in failing.err


def test_an_option_beats_the_variable(direct):
    direct.use_password("not this one")
    assert direct(*GET, "--password-file", direct.write("right", PASSWORD)).text == SECRET
    assert direct(*GET, "--password-command", "cat right").text == SECRET
    direct(*GET, "--password-file", "right", "--password-command", "cat right", code=2)


def test_a_bad_password_file_is_named(locked):
    assert "absent" in locked(*GET, "--password-file", "absent", code=1).err
    assert "at most" in locked(*GET, "--password-file", "/dev/zero", code=2).err


@pytest.mark.parametrize("line", ["get Work/GitHub", "add New", "put - --name a", "passwd"])
def test_with_no_terminal_it_is_5_without_waiting_for_input(locked, line):
    process = locked.start(*line.split())
    process.wait(timeout=PATIENCE)
    assert "--password-file" in finish(process, code=5).err


def test_passwd_changes_the_password_and_nothing_else(direct):
    assert "--new-password-file" in direct("passwd", code=5).err
    direct("passwd", "--new-password-file", direct.write("empty", ""), code=2)
    assert direct.json("passwd", "--new-password-file", direct.write("new", NEW_PASSWORD))
    direct(*GET, code=6)
    direct.use_password(NEW_PASSWORD)
    assert direct.paths() == PATHS
    assert direct.json("secret-key") == {"words": direct.words}


@pytest.mark.parametrize(
    ("chosen", "same", "other"),
    [
        ("caf\u00e9 au lait", "cafe\u0301 au lait", "cafe au lait"),
        ("x" * 199 + "a", "x" * 199 + "a", "x" * 199 + "b"),
        (b"\xff\0one", b"\xff\0one", b"\xff\0two"),
    ],
    ids=["accents", "long", "bytes"],
)
def test_all_of_a_password_counts_but_not_how_accents_are_encoded(direct, chosen, same, other):
    direct("passwd", "--new-password-file", direct.write("new", chosen))
    direct.use_password(same)
    assert direct(*GET).text == SECRET
    direct.use_password(other)
    direct(*GET, code=6)


@pytest.fixture
def elsewhere(device, stocked_original):
    """Another device, with a copy of the store, the password, and the words in a file."""
    device.copy_store(stocked_original).write("words", stocked_original.words + "\n")
    return device


def test_a_copied_store_opens_once_the_secret_key_is_restored(elsewhere):
    assert "coffer secret-key restore" in elsewhere(*GET, code=5).err
    assert "--words-file" in elsewhere("secret-key", "restore", code=5).err
    assert elsewhere.json("secret-key", "restore", "--words-file", "words") == {"restored": True}
    assert elsewhere(*GET).text == SECRET


def test_a_words_file_opens_a_store_without_touching_the_keystore(elsewhere):
    assert elsewhere(*GET, "--words-file", "words").text == SECRET
    assert tree(elsewhere.home / "state") == {}


def test_a_mistyped_word_is_named_with_a_suggestion(elsewhere):
    words = elsewhere.words.split()
    words[6] = "elephnat"
    elsewhere.write("words", " ".join(words))
    refused = elsewhere("secret-key", "restore", "--words-file", "words", code=2)
    assert "7" in refused.err
    assert "elephant" in refused.err
    assert tree(elsewhere.home / "state") == {}


def test_the_words_of_another_store_are_refused(elsewhere):
    elsewhere.write("words", "abandon " * 11 + "about")
    refused = elsewhere("secret-key", "restore", "--words-file", "words", code=6)
    assert "not this store's" in refused.err
