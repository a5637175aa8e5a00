"""The emergency sheet and the recovery phrase."""

import re

import pytest

from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD
from stock import PATHS

USE = ("recovery", "use", "--words-file", "phrase", "--new-password-file", "new")


def test_the_sheet_has_the_words_in_order_and_no_password(stocked):
    stocked("secret-key", "--sheet", "sheet.pdf", WITH_PASSWORD)
    assert (stocked.home / "sheet.pdf").stat().st_mode & 0o777 == 0o600
    page = stocked.run("pdftotext", "-layout", "sheet.pdf", "-")
    assert page.err == ""
    assert re.findall(r"\d\. ([a-z]+)", page.text) == stocked.words.split()
    assert str(stocked.store) in page.text
    assert PASSWORD not in page.text
    stocked("secret-key", "--sheet", "sheet.pdf", code=4)


def test_the_sheet_has_all_of_a_long_path(direct):
    store = direct.store.rename(direct.home / ("long(" * 30 + "name"))
    direct("secret-key", "--sheet", "sheet.pdf", "--store", store)
    assert str(store) in "".join(direct.run("pdftotext", "-raw", "sheet.pdf", "-").text.split())


@pytest.fixture
def phrase(direct):
    return direct.json("recovery")["words"]


def stranger(device, original, phrase):
    """A device with a copy of the store and the phrase, but no password and no Secret Key."""
    device.copy_store(original).use_password(NEW_PASSWORD)
    device.write("phrase", phrase)
    device.write("new", NEW_PASSWORD)
    return device


def test_the_phrase_opens_the_vault_on_another_device(direct, phrase, new_device):
    assert len(phrase.split()) == 24
    direct("passwd", "--new-password-file", direct.write("new", "since forgotten, alas"))
    other = stranger(new_device(), direct, phrase)
    other("ls", code=5)
    other(*USE)
    assert other.paths() == PATHS
    assert other.json("secret-key")["words"] == direct.words
    assert other.json("verify")["ok"]
    other("ls", "--password-file", other.write("old", "since forgotten, alas"), code=6)


def test_the_phrase_is_typed_until_it_is_right(direct, phrase):
    with direct.at_terminal("recovery", "use") as terminal:
        terminal.answer("24 words: ", direct.words)
        terminal.answer("24 words: ", phrase)
        terminal.answer("New password: ", NEW_PASSWORD)
        terminal.answer("Again.*: ", NEW_PASSWORD)
        terminal.finish()
    direct.use_password(NEW_PASSWORD)
    assert direct.paths() == PATHS


@pytest.mark.parametrize("line", ["recovery revoke", "recovery --force"])
def test_a_revoked_phrase_opens_nothing(direct, phrase, new_device, line):
    assert direct("recovery", code=4).out == b""
    direct(*line.split())
    assert "revoked" in stranger(new_device(), direct, phrase)(*USE, code=6).err


def test_an_unlocked_vault_gives_no_phrase_without_the_password(unlocked):
    assert unlocked("recovery", code=5).out == b""
    assert unlocked.json("recovery", "revoke", WITH_PASSWORD) == {"revoked": False}
