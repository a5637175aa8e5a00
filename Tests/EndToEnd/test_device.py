"""Keystores, the PIN and the fingerprint, on real services."""

import pytest

from agents import is_unlocked
from harness import NEW_PASSWORD, WITH_PASSWORD, finish, tree
from services import TPM, Keyring
from stock import PATHS, SECRET

GET = ("get", "Work/GitHub")
BY_PIN = ("unlock", "--pin-file", "pin")
PASSWD = ("passwd", WITH_PASSWORD, "--new-password-file", "new")


@pytest.fixture
def tpm():
    with TPM() as tpm:
        yield tpm


@pytest.fixture
def keyring():
    with Keyring() as keyring:
        yield keyring


def connect(device, *services):
    """Gives a device those services, and leaves the choice of keystore to Coffer."""
    device.env.pop("COFFER_KEYSTORE", None)
    for service in services:
        device.env |= service.env
    return device


@pytest.fixture
def sealed(direct, tpm):
    """The stocked vault, with its Secret Key in a TPM and no password at hand."""
    connect(direct, tpm)("keystore", "move", "tpm")
    direct.forget_password()
    for name, content in {"pin": "2468", "words": direct.words, "new": NEW_PASSWORD}.items():
        direct.write(name, content)
    return direct


@pytest.fixture
def pinned(sealed, tpm):
    tpm.set_lockout_password()
    assert "gives away another" in sealed("pin", WITH_PASSWORD, "--pin-file", "pin").err
    return sealed


@pytest.mark.parametrize(
    ("services", "kind"),
    [([], "file"), (["keyring"], "secret-service"), (["tpm", "keyring"], "tpm")],
)
def test_init_picks_the_best_keystore_and_never_falls_back(request, device, services, kind):
    services = [request.getfixturevalue(name) for name in services]
    assert connect(device, *services).json("keystore") == {"keystore": None}
    assert device.create().json("keystore") == {"keystore": kind}
    assert device.paths() == []
    if services:
        services[0].stop()
        assert "cannot be reached" in device("ls", code=1).err
        assert "cannot be reached" in device("init", "--store", "second", code=1).err
        assert tree(device.state / "keys") == {}


def test_keys_move_between_all_the_keystores(direct, tpm, keyring):
    connect(direct, tpm, keyring)
    old = "file"
    for kind in ["tpm", "secret-service", "file"]:
        assert direct.json("keystore", "move", kind) == {"keystore": kind, "moved": 2}
        assert direct(*GET).text == SECRET
        direct(*GET, env={"COFFER_KEYSTORE": old}, code=5)
        old = kind


def test_a_move_to_a_keystore_that_is_not_there_changes_nothing(direct):
    for kind in ["tpm", "secret-service"]:
        assert "cannot be reached" in connect(direct)("keystore", "move", kind, code=1).err
    assert direct(*GET).text == SECRET


def test_doctor_says_what_protects_the_device_and_changes_nothing(direct, tpm):
    def levels():
        return {finding["topic"]: finding["level"] for finding in direct.json("doctor")}

    before = direct.kept()
    assert {"keystore", "swap", "disk", "session", "fingerprint"} <= set(levels())
    assert levels()["keystore"] == levels()["session"] == "warning"
    assert "swap" in direct("doctor").text.lower()
    assert direct.kept() == before
    connect(direct, tpm)("keystore", "move", "tpm")
    assert levels()["keystore"] == "ok"
    tpm.stop()
    assert levels()["keystore"] == "problem"


def test_a_pin_needs_a_tpm_with_a_lockout_password(sealed, tpm):
    assert "coffer pin" in sealed(*BY_PIN, code=5).err
    assert "tpm2_changeauth" in sealed("pin", WITH_PASSWORD, "--pin-file", "pin", code=1).err
    assert not (sealed.state / "pin").exists()


def test_a_pin_unlocks_until_it_is_removed(pinned):
    with pinned.at_terminal("unlock", "--pin") as terminal:
        terminal.answer("PIN: ", "2468")
        assert "2468" not in terminal.finish()
    assert pinned(*GET).text == SECRET
    assert pinned.json("verify")["ok"]
    pinned("pin", "remove", code=5)
    pinned("pin", "remove", WITH_PASSWORD)
    pinned(*BY_PIN, code=5)


def test_a_pin_reveals_a_wallet(pinned):
    pinned(*BY_PIN)
    pinned("add", "w", "--type", "wallet", "--unchecked", input="words")
    pinned("get", "w", "--pin", code=5)
    pinned("get", "w", "--pin-file", pinned.write("wrong", "0000"), code=6)
    assert pinned("get", "w", "--pin-file", "pin").text == "words"
    pinned("lock")
    assert pinned("get", "w", "--pin-file", "pin").text == "words"


def test_a_backup_pin_opens_another_vault_and_leaves_no_sign(pinned):
    def looks():
        return {name: len(content) for name, content in tree(pinned.state).items()}

    before = looks()
    pinned("vault", "new", "--new-password-file", "new")
    backup = ["--backup-pin-file", pinned.write("backup", "1357"), "--backup-password-file"]
    pinned("pin", WITH_PASSWORD, "--pin-file", "pin", *backup, "password", code=2)
    pinned("pin", WITH_PASSWORD, "--pin-file", "pin", *backup, "new")
    assert looks() == before
    said = pinned("unlock", "--pin-file", "backup").err
    assert pinned.paths() == []
    assert pinned(*BY_PIN).err == said
    assert pinned.paths() == PATHS


def test_a_lockout_blocks_only_the_pin(pinned):
    for _ in range(3):
        wrong = pinned("unlock", "--pin-file", pinned.write("wrong", "0000"), code=6)
        assert "Wrong PIN" in wrong.err
    assert "locked out" in pinned(*BY_PIN, code=5).err
    assert pinned.unlock()(*GET).text == SECRET


def test_the_password_and_the_words_outlast_the_tpm(pinned, tpm):
    tpm.stop()
    assert "cannot be reached" in pinned(*GET, WITH_PASSWORD, code=1).err
    assert pinned.unlock("--words-file", "words")(*GET).text == SECRET
    with TPM() as replacement:
        connect(pinned, replacement)
        assert "no longer the TPM" in pinned(*GET, WITH_PASSWORD, code=1).err
        assert pinned(*GET, WITH_PASSWORD, "--words-file", "words").text == SECRET
        pinned("keystore", "switch", "tpm", code=2)
        pinned("keystore", "switch", "tpm", "--yes")
        pinned("secret-key", "restore", "--words-file", "words")
        assert pinned(*GET, WITH_PASSWORD).text == SECRET
        assert "no longer the TPM" in pinned(*BY_PIN, code=1).err


def test_a_new_password_ends_the_pin_even_if_its_file_is_put_back(pinned):
    (entry,) = pinned.state.glob("pin/*")
    saved = entry.read_bytes()
    pinned(*PASSWD)
    assert "No PIN" in pinned(*BY_PIN, code=5).err
    entry.write_bytes(saved)
    assert "has ended" in pinned(*BY_PIN, code=5).err


@pytest.mark.parametrize("options", [[], ["--all", "--store", "another"]])
def test_a_hard_lock_suspends_the_pin_until_the_password_is_given(pinned, options):
    pinned(*BY_PIN)
    pinned("lock", "--hard", *options)
    assert not is_unlocked(pinned)
    assert "suspended" in pinned(*BY_PIN, code=5).err
    pinned.unlock()("lock")
    pinned(*BY_PIN)


@pytest.fixture
def touched(locked, reader):
    locked.env |= reader.env
    locked.write("new", NEW_PASSWORD)
    assert "gives away another" in reader.touching(locked, "fingerprint", WITH_PASSWORD).err
    return locked


def test_a_touch_reveals_a_wallet(touched, reader):
    touched("unlock", WITH_PASSWORD)
    touched("add", "w", "--type", "wallet", "--unchecked", input="words")
    assert reader.touching(touched, "get", "w", "--fingerprint").text == "words"


def test_a_touch_unlocks_until_a_finger_is_enrolled(touched, reader):
    reader.touching(touched, "unlock", "--fingerprint")
    assert touched(*GET).text == SECRET
    touched("lock")
    reader.enroll("left-thumb", "intruder")
    assert "enrolled or removed" in touched("unlock", "--fingerprint", code=5).err


def test_another_finger_does_not_unlock(touched, reader):
    process = touched.start("unlock", "--fingerprint")
    while b"coffer:" not in (line := process.stderr.readline()):
        reader.touch("intruder")
    assert b"not recognised" in line
    finish(process, code=6, explains=False)
    assert not is_unlocked(touched)


def test_a_hard_lock_suspends_the_fingerprint_and_a_new_password_ends_it(touched):
    touched("lock", "--hard")
    assert "suspended" in touched("unlock", "--fingerprint", code=5).err
    touched(*PASSWD)
    assert "not set up" in touched("unlock", "--fingerprint", code=5).err


def test_without_the_helper_no_fingerprint_is_set_up(direct):
    before = direct.blocks(), direct.kept()
    assert "coffer-fingerprint install" in direct("fingerprint", code=1).err
    assert (direct.blocks(), direct.kept()) == before
