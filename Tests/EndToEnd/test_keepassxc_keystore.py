"""The real KeePassXC as the Secret Service."""

import pytest

from authenticator import Authenticator, plug
from harness import WITH_PASSWORD
from services import KeePassXC


@pytest.fixture
def keepassxc():
    with KeePassXC() as keepassxc:
        yield keepassxc


@pytest.fixture
def kept(device, keepassxc):
    """A device whose keys are in KeePassXC, which asked nothing when they were made."""
    del device.env["COFFER_KEYSTORE"]
    device.env["DBUS_SESSION_BUS_ADDRESS"] = keepassxc.address
    assert device.create().json("keystore") == {"keystore": "secret-service"}
    return device


def test_each_process_is_asked_about_once_and_reads_its_keys_again(kept, keepassxc):
    def answer(*line, **options):
        return keepassxc.answering(kept.start(*line), **options)

    _, asked = answer("add", "Here", "--device-only", "--generate")
    assert asked == [KeePassXC.ACCESS]
    value = answer("get", "Here")[0].text

    # A key that is refused is not absent, so nothing is put in its place.
    words = kept.write("words", kept.words)
    for line in ["get", "Here"], ["secret-key", "restore", "--words-file", words]:
        assert "did not allow Coffer" in answer(*line, allow=False, code=1)[0].err

    kept.forget_password()
    answer("unlock", WITH_PASSWORD)
    result, asked = answer("get", "Here")
    assert (result.text, asked) == (value, [])


def test_a_locked_database_or_another_one_is_never_taken_for_an_empty_one(kept, keepassxc):
    restore = ("secret-key", "restore", "--words-file", kept.write("words", kept.words))
    keepassxc.lock()
    assert "is locked" in kept("ls", code=1).err
    assert "is locked" in kept(*restore, code=1).err
    keepassxc.stop()
    keepassxc.open("Another")
    assert "shows none of the keys" in kept("ls", code=1).err
    assert "shows none of the keys" in kept(*restore, code=1).err
    kept("keystore", "switch", "secret-service", "--yes")
    kept(*restore)
    keepassxc.answering(kept.start("ls"))


def test_day_keys_stay_out_of_its_recycle_bin(kept, keepassxc):
    keepassxc.answering(kept.start("add", "Door", "--fade", "1d", "--generate", "--yes"))
    assert list((kept.state / "day-keys/links").iterdir())


def test_a_secret_key_that_keepassxc_will_not_delete_is_a_failure(kept, keepassxc):
    with Authenticator() as key:
        plug(kept, key).write("words", kept.words)
        process = kept.start("security-key", "add", "--words-file", "words")
        result, _ = keepassxc.answering(process, delete=False, code=1)
        assert "still has the Secret Key" in result.err
        _, asked = keepassxc.answering(kept.start("ls"))
        assert any("recycle bin" in title for title in asked)
        findings = keepassxc.answering(kept.start("doctor", "--json"))[0].json
        assert [each["level"] for each in findings if each["topic"] == "security-key"] == ["ok"]
