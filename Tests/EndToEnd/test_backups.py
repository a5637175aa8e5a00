"""Archives that open as their vault does, backups that make themselves, and heirs."""

import shutil

import pytest

from disks import mounted, run
from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD, damage, noise, tree, wait_until
from rescuing import exported, rescue, rescued
from services import TPM


def concerns(device):
    return [each["kind"] for each in device.json("status")["concerns"]]


@pytest.fixture
def testator(new_device, empty_original):
    device = new_device().become(empty_original)
    device("add", "Bank", input="secret")
    device.phrase = device.json("recovery")["words"]
    return device


def test_the_agent_writes_one_that_the_password_and_the_words_open(vault, device):
    blocks = vault.blocks()
    vault("put", vault.write("clip", clip := noise(100_000)))
    written = vault.blocks() - blocks
    assert vault.json("backup", "./auto")["kind"] == "standard"
    archive = vault.home / "auto"
    assert archive.stat().st_mode & 0o777 == 0o600

    device.use_password(PASSWORD)
    assert "--words-file" in device("restore", archive, code=5).err
    words = ("--words-file", device.write("words", vault.words))
    device("restore", archive, *words, "--password-file", device.write("guess", "x"), code=6)
    assert not device.store.exists()
    device("restore", archive, *words)
    assert device("cat", "clip").out == clip

    # What a later commit has not replaced is the clip's.
    for path in written & vault.blocks():
        damage(path)
    vault("verify", code=7)
    vault("verify", "--repair", "--from", archive)
    vault("lock")
    shutil.rmtree(vault.store)
    vault("restore", archive, WITH_PASSWORD)
    assert vault("cat", "clip", WITH_PASSWORD).out == clip


def test_a_password_of_its_own_is_asked_for_and_a_weak_one_takes_force(vault):
    weak = ("backup", "a", WITH_PASSWORD, "--file-password-file", vault.write("weak", "a"))
    assert "--force" in vault(*weak, code=2).err
    assert not (vault.home / "a").exists()
    assert "weak" in vault(*weak, "--force").err
    with vault.at_terminal("backup", "b", "--own-password", WITH_PASSWORD) as terminal:
        terminal.answer("New password for the archive", NEW_PASSWORD)
        terminal.answer("Again", NEW_PASSWORD)
        terminal.finish()
    vault("restore", "b", "--file-password-file", vault.write("new", NEW_PASSWORD))


def test_rescue_reads_it_with_either(testator):
    testator.write("archive", testator("backup", "-").out)
    expected = exported(testator)
    for secrets in (
        ["--words-file=words", WITH_PASSWORD],
        ["--words-file", testator.write("phrase", testator.phrase)],
    ):
        rescue(testator, *secrets, source="archive")
        assert rescued(testator) == expected
    rescue(testator, "--words-file=words", "--password-file=words", source="archive", code=6)


def test_the_agent_rotates_them_and_waits_for_the_disk(root, vault):
    assert concerns(vault) == ["onlyCopy"]
    vault("backup", "here")
    assert "only copy" in vault("status").text
    with mounted("tmpfs") as disk:
        (disk / "letter").write_text("mine")
        first = vault.json("backup", "auto", disk, "--every", "1s", "--keep", "1")
        assert first["concerns"] == []
        wait_until(lambda: vault.json("status")["lastBackupFile"] != first["file"])
        assert not (disk / first["file"]).exists()
        assert (disk / "letter").read_text() == "mine"

        run("umount", "--lazy", disk)
        wait_until(lambda: concerns(vault) == ["backupWaiting"])
        vault("lock")
        assert set(vault.json("status")) == {"store", "unlocked"}
        assert "waits for the disk" in vault.unlock()("backup", "auto").text
        vault("lock")
        assert list(disk.iterdir()) == []

        run("mount", "-t", "tmpfs", "none", disk)
        vault.unlock()
        wait_until(lambda: list(disk.iterdir()))
        assert vault.json("backup", "auto", "off")["stopped"]
        assert vault.json("backup", "auto")["autoBackup"] is None


def test_an_heir_restores_or_joins_with_the_phrase_alone(testator, new_device):
    remote = testator.home / "remote"
    testator("remote", "add", remote)
    testator("sync")
    # A backup of the remote's folder leaves it a remote.
    before = tree(remote)
    words = testator.write("words", testator.words)
    testator("backup", "archive", "--store", remote, "--words-file", words)
    assert tree(remote) == before
    testator("backup", "archive", "--force")

    heir = new_device()
    with heir.at_terminal("restore", testator.home / "archive") as terminal:
        terminal.answer("words: ", testator.phrase)
        terminal.answer("New password", NEW_PASSWORD)
        terminal.answer("Again", NEW_PASSWORD)
        terminal.finish()
    heir.use_password(NEW_PASSWORD)
    assert heir("get", "Bank").text == "secret"

    other = new_device()
    joining = ("join", remote, "--words-file", other.write("phrase", testator.phrase))
    assert "--new-password-file" in other(*joining, code=5).err
    assert not other.store.exists()
    other(*joining, "--new-password-file", other.write("new", NEW_PASSWORD))
    assert other("get", "Bank", "--password-file=new").text == "secret"
    assert testator.json("sync", code=None)[0]["needsNewPassword"]


def test_the_sheet_says_where_the_copies_are_and_names_no_command(testator):
    testator("remote", "add", "remote")
    testator("backup", "auto", "Sicherungen-für-später")
    testator("secret-key", "--sheet", "sheet.pdf")
    page = testator.run("pdftotext", "-layout", "sheet.pdf", "-").text
    for text in [f"{testator.home}/remote", f"{testator.home}/Sicherungen-für-später"]:
        assert text in page
    assert all(text in page for text in ['"Restore a backup"', '"Join a vault"'])
    assert "--store" not in page


def test_an_agent_that_a_pin_has_unlocked_writes_one(new_device, empty_original):
    device = new_device().become(empty_original)
    with TPM() as tpm:
        del device.env["COFFER_KEYSTORE"]
        device.env |= tpm.env
        tpm.set_lockout_password()
        device("keystore", "move", "tpm")
        device("pin", "--pin-file", device.write("pin", "2468"))
        device.forget_password()
        device("unlock", "--pin-file", "pin")
        device("backup", "archive")
    rescue(device, "--words-file=words", WITH_PASSWORD, source="archive")
