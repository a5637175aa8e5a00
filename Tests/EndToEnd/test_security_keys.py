"""Security keys, through the real libfido2."""

import shutil
import signal
from contextlib import ExitStack
from itertools import islice

import pytest
from mnemonic import Mnemonic
from playwright.sync_api import expect

from authenticator import Authenticator, plug
from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD, damage, finish, tree, wait_until
from services import TPM, Keyring
from stock import SECRET

GET = ("get", "Work/GitHub")
WORDS = ("--words-file", "words")
KEY_PIN = ("--key-pin-file", "key-pin")
PIN = "s3same"


@pytest.fixture
def new_key():
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Authenticator(**options))


@pytest.fixture
def key(new_key):
    return new_key()


@pytest.fixture
def ready(direct):
    direct.write("words", direct.words)
    direct.write("key-pin", PIN)
    return direct


@pytest.fixture
def guarded(ready, key):
    add(plug(ready, key), "Blue")
    key.touches = 0
    return ready


def add(device, *arguments, **options):
    return device("security-key", "add", *arguments, *WORDS, **options)


def names(device):
    return [key["name"] for key in device.json("security-key", "list")]


def plain_copies(device):
    secret = bytes(Mnemonic("english").to_entropy(device.words))
    return sorted(name for name, content in tree(device.state).items() if secret in content)


def finding(device):
    return [each for each in device.json("doctor") if each["topic"] == "security-key"]


def test_the_disk_and_the_password_open_nothing_without_a_touch(ready, key, new_device):
    assert len(plain_copies(ready)) == 1
    assert finding(ready) == []
    before = tree(ready.store)
    assert "Added 'Blue'" in add(plug(ready, key), "Blue").err
    assert tree(ready.store) == before
    assert plain_copies(ready) == []
    assert [each["level"] for each in finding(ready)] == ["ok"]

    thief = new_device().become(ready)
    assert "No security key is plugged in" in thief(*GET, code=5).err
    shutil.rmtree(thief.state / "security-keys")
    assert "does not have the store's Secret Key" in thief(*GET, code=5).err

    key.touches = 0
    result = ready(*GET, env={"FIDO_DEBUG": "1"})
    assert (result.text, result.err) == (SECRET, "Touch the security key 'Blue'.\n")
    assert key.touches == 1
    assert plug(ready)(*GET, *WORDS).text == SECRET


def test_a_command_takes_one_touch_and_an_agent_or_a_question_about_state_none(guarded, key):
    def touches(*line, **options):
        key.touches = 0
        guarded(*line, **options)
        return key.touches

    assert touches("add", "Here", "--device-only", input="x") == 1
    assert touches("backup", "--device", "archive") == 1
    assert touches("restore", "archive") == 1
    guarded.forget_password()
    for line in ["status"], ["doctor"], ["security-key", "list"], ["keystore"]:
        assert touches(*line, code=None) == 0
    # With no way to get the password, a touch would lead nowhere.
    assert touches(*GET, code=5) == touches("recovery", code=5) == 0
    assert touches("unlock", WITH_PASSWORD) == 1
    assert touches("get", "Here") == touches("add", "More", input="x") == touches("lock") == 0


def test_each_thing_that_goes_wrong_has_its_own_message(ready, new_key):
    def refusal(*keys, code=5):
        message = plug(ready, *keys)(*GET, *KEY_PIN, code=code).err.splitlines()[-1]
        assert "--words-file" in message
        return message

    key, other = new_key(pin=PIN), new_key(pin="another")
    assert add(plug(ready, key), *KEY_PIN, "--json").json["pin"]
    assert "No security key is plugged in" in refusal()
    assert "not one of this store's" in refusal(other)
    assert (other.touches, other.tries_left) == (0, 8)
    assert "--key-pin-file" in plug(ready, key)(*GET, code=5).err
    key.finger = "timeout"
    assert "not touched in time" in refusal(key)
    key.finger = "unplug"
    assert "stopped answering" in refusal(key, code=1)
    key.finger = "touch"
    assert plug(ready, other, key)(*GET, *KEY_PIN).text == SECRET

    ready.write("key-pin", "")
    assert "was not tried" in refusal(key, code=2)
    ready.write("key-pin", "wrong")
    assert "Tries left before it blocks: 7" in refusal(key, code=6)
    assert "Tries left before it blocks: 6" in refusal(key, code=6)
    assert "Unplug it" in refusal(key)
    key.replug()
    key.tries_left = 1
    assert "PIN is blocked" in refusal(key)
    assert "PIN is blocked" in ready(*GET, code=5).err


def test_without_libfido2_it_says_what_to_install(guarded):
    # The loader gives up at a file of that name that is no library.
    hidden = {"LD_LIBRARY_PATH": str(guarded.write("lib/libfido2.so.1", "").parent)}
    assert "libfido2-1" in guarded(*GET, env=hidden, code=1).err
    assert "libfido2-1" in guarded("doctor", env=hidden).text
    assert guarded(*GET, *WORDS, env=hidden).text == SECRET


def test_ctrl_c_stops_the_wait_and_the_blinking(guarded, key):
    key.finger = "wait"
    process = guarded.start(*GET)
    wait_until(lambda: key.is_blinking)
    process.send_signal(signal.SIGINT)
    finish(process, code=-signal.SIGINT)
    wait_until(lambda: key.cancellations == 1)


def test_the_first_key_is_added_only_by_someone_with_the_words_and_the_password(ready, key):
    before = plug(ready, key).kept()
    assert "--words-file" in ready("security-key", "add", code=5).err
    ready.write("words", "abandon " * 11 + "about")
    assert "not this store's" in add(ready, code=6).err
    ready.write("words", ready.words)
    assert "Choose another" in add(ready, "a\x1b[2J", code=2).err
    assert "No security key" in add(plug(ready), code=5).err
    key.finger = "timeout"
    assert "not touched" in add(plug(ready, key), code=5).err
    assert ready.kept() == before
    ready.use_password(NEW_PASSWORD)
    assert "Wrong password" in add(ready, code=6).err
    assert (names(ready), key.touches) == ([], 0)


def test_keys_are_added_at_a_terminal_and_removed_one_by_one(ready, new_key):
    blue, red = new_key(), new_key(pin=PIN)
    (port := ready.home / "port").symlink_to(blue.path)
    ready.env["COFFER_FIDO_SOCKETS"] = str(port)
    with ready.at_terminal("security-key", "add", "Blue") as terminal:
        terminal.answer("The 12 words: ", ready.words)
        terminal.finish()
    with ready.at_terminal("security-key", "add") as terminal:
        terminal.expect("Plug in the security key to add")
        port.unlink()
        port.symlink_to(red.path)
        terminal.type("\n")
        terminal.answer("PIN of the security key 'Key 1': ", PIN)
        assert PIN not in terminal.finish()
    assert names(ready) == ["Blue", "Key 1"]
    assert "added already, as 'Key 1'" in add(ready, code=4).err
    assert ready(*GET, *KEY_PIN).text == plug(ready, red, blue)(*GET).text == SECRET

    ready("security-key", "remove", code=4)
    ready("security-key", "remove", "Green", code=3)
    ready("security-key", "remove", "Blue")
    assert "not one of this store's" in plug(ready, blue)(*GET, code=5).err
    assert plain_copies(ready) == []
    assert "--yes" in ready("security-key", "remove", *WORDS, code=2).err
    plug(ready)("security-key", "remove", "--yes", *WORDS)
    assert (names(ready), len(plain_copies(ready))) == ([], 1)
    assert ready(*GET).text == SECRET


@pytest.mark.parametrize(
    ("kind", "options", "outcome"),
    [
        ({"pin": PIN}, ["--no-pin"], "touch"),
        ({"pin": PIN, "version": "2.0"}, ["--no-pin", *KEY_PIN], "touch"),
        ({"pin": PIN, "always_uv": True}, KEY_PIN, "pin"),
        ({"pin": PIN, "always_uv": True}, ["--no-pin"], "ask for a PIN at every use"),
        ({"pin": PIN, "version": "2.0"}, KEY_PIN, "same secret without its PIN"),
        ({"hmac_secret": False}, [], "hmac-secret"),
    ],
)
def test_a_key_is_added_only_in_a_way_that_it_can_keep(ready, new_key, kind, options, outcome):
    plug(ready, new_key(**kind))
    if outcome in ("touch", "pin"):
        assert add(ready, *options, "--json").json["pin"] == (outcome == "pin")
        assert ready(*GET, *(KEY_PIN if outcome == "pin" else ())).text == SECRET
    else:
        assert outcome in add(ready, *options, code=1).err
        assert (names(ready), len(plain_copies(ready))) == ([], 1)


def test_a_key_that_gets_a_pin_later_works_unless_it_insists_on_it(guarded, key):
    key.pin = PIN
    assert guarded(*GET).text == SECRET
    key.always_uv = True
    assert "was added without its PIN" in guarded(*GET, *KEY_PIN, code=5).err


def test_nothing_puts_the_secret_key_back(guarded, key):
    phrase = guarded.write("phrase", guarded.json("recovery")["words"])
    guarded("remote", "add", guarded.home / "remote")
    guarded("sync")
    guarded("backup", "archive", "--file-password-file", "password")
    plug(guarded)
    for line in [
        ["secret-key", "restore", *WORDS],
        ["join", guarded.home / "remote", "--store", "joined", *WORDS],
        ["restore", "archive", "--file-password-file", "password", "--store", "restored"],
        [
            "recovery",
            "use",
            "--words-file",
            phrase,
            "--new-password-file",
            guarded.write("new", NEW_PASSWORD),
        ],
    ]:
        assert "a touch is still needed" in guarded(*line).err
        assert plain_copies(guarded) == []
    assert "No security key" in guarded(*GET, "--store", "joined", code=5).err
    assert plug(guarded, key)(*GET, "--store", "joined").text == SECRET


def test_every_plain_copy_goes_whichever_keystore_has_it(ready, key):
    (name,) = plain_copies(ready)
    secret = (ready.state / name).read_bytes()
    with TPM() as tpm, Keyring() as keyring:
        ready.env |= tpm.env | keyring.env
        del ready.env["COFFER_KEYSTORE"]
        for kind in "tpm", "secret-service":
            ready("keystore", "switch", kind, "--yes")
            ready("secret-key", "restore", *WORDS)
        ready("keystore", "switch", "file", "--yes")
        # A damaged copy with the sound one after it, and that of a store which has been deleted.
        (ready.state / f"{name}-1").write_bytes(secret)
        (ready.state / name).write_bytes(secret + b"!")
        (ready.state / f"keys/secret-key-{'0' * 32}").write_bytes(secret)
        assert len(list(ready.state.glob("tpm/*/secret-key-*"))) == 1
        search = ["secret-tool", "search", "--all", "application", "coffer"]
        assert secret.hex() in keyring.run(*search)

        add(plug(ready, key))
        assert list(ready.state.rglob("secret-key-*")) == []
        assert secret.hex() not in keyring.run(*search)


def test_a_plain_copy_that_a_backup_brings_back_is_reported_and_erased(guarded, stocked_original):
    shutil.copytree(stocked_original.state / "keys", guarded.state / "keys", dirs_exist_ok=True)
    assert [each["level"] for each in finding(guarded)] == ["problem"]
    assert guarded(*GET).text == SECRET
    assert plain_copies(guarded) == []


def test_a_damaged_record_leaves_the_words_and_is_made_anew(guarded):
    damage(*guarded.state.glob("security-keys/*"))
    assert "is damaged" in guarded(*GET, code=5).err
    assert [each["level"] for each in finding(guarded)] == ["problem"]
    guarded("secret-key", "restore", *WORDS, code=1)
    assert plain_copies(guarded) == []
    add(guarded)
    assert guarded(*GET).text == SECRET


def test_the_pin_ends_and_takes_a_touch_once_it_is_set_again(ready, key):
    by_pin = ("unlock", "--pin-file", "key-pin")
    with TPM() as tpm:
        tpm.set_lockout_password()
        plug(ready, key).env |= tpm.env
        ready("pin", "--pin-file", "key-pin")
        assert "PIN and fingerprint unlock have ended" in add(ready).err
        assert tree(ready.state / "pin") == {}
        ready("pin", "--pin-file", "key-pin")
        ready.forget_password()
        assert "No security key" in plug(ready)(*by_pin, code=5).err
        plug(ready, key)(*by_pin)
        assert ready(*GET).text == SECRET


def test_the_app_adds_a_key_unlocks_with_it_or_the_words_and_removes_it(ready, new_key, open_app):
    def lock():
        ready("lock")
        tab.page.get_by_role("heading", name="Coffer is locked").wait_for()

    key = new_key(pin=PIN)
    current = {"The vault's password": PASSWORD}
    words = {"Secret Key (12 words)": ready.words}
    tab = open_app(plug(ready, key).unlock())
    tab.go("Settings")
    tab.press("Add a key")
    tab.submit("Add", current | words | {"Name": "Blue", "The key's PIN, if it has one": PIN})
    expect(tab.text("PIN and touch, added")).to_be_visible()
    assert plain_copies(ready) == []

    lock()
    key.touches, key.finger = 0, "wait"
    tab.field("Security key's PIN").fill(PIN)
    tab.field("Password").fill(PASSWORD)
    tab.press("Unlock")
    expect(tab.text("Touch the security key 'Blue'.")).to_be_visible()
    key.finger = "touch"
    tab.go("Settings")
    tab.press("Make one")
    tab.submit("I have written it down", current)
    assert key.touches == 1

    lock()
    key.finger = "unplug"
    tab.press("I do not have my security key")
    for label, text in (words | {"Password": PASSWORD}).items():
        tab.field(label).fill(text)
    tab.press("Unlock")
    tab.go("Settings")
    assert plain_copies(ready) == []
    tab.press("Remove")
    tab.submit("Remove", current)
    assert (names(ready), len(plain_copies(ready))) == ([], 1)


def test_every_page_that_listens_is_told_to_touch_the_key(guarded, start_app):
    guarded.forget_password()
    app = start_app(guarded).enter()
    with ExitStack() as stack:
        sockets = [stack.enter_context(app.begin(app.path("/api/watch"), 0)) for _ in range(2)]
        pages = [stack.enter_context(each.makefile("rb")) for each in sockets]
        for page in pages:
            assert b" 200 " in page.readline()
        app.call("unlock", password=PASSWORD)
        for page in pages:
            assert any(b"Touch the security key 'Blue'." in line for line in islice(page, 200))


def test_the_app_asks_for_the_key_when_a_vault_unlocked_elsewhere_needs_it(
    ready, new_key, open_app
):
    key = new_key(pin=PIN)
    add(plug(ready, key), *KEY_PIN)
    ready.unlock(*KEY_PIN)
    key.touches = 0
    tab = open_app(ready)
    tab.go("Settings")
    tab.press("Remove")
    assert key.touches == 0
    tab.field("The vault's password").fill(PASSWORD)
    tab.press("Remove")
    tab.submit("Go on", {"Security key's PIN": PIN})
    expect(tab.text("The security key is removed.")).to_be_visible()
    assert key.touches == 1
