"""What the quick ways through much data, and the quick start, must not cost."""

import random
from pathlib import Path

from harness import MIB, PASSWORD, WITH_PASSWORD, tree

FEW_FILES = ["prlimit", "--nofile=256"]
ARCHIVE_PASSWORD = "--file-password-file=password"


def created(device):
    device.use_password(PASSWORD)
    device("init")
    return device


def test_more_blocks_and_files_than_may_be_open(new_device):
    device, other = created(new_device()), new_device()
    large = random.Random(1).randbytes(MIB) * 300
    device.write("in/large", large)
    device.write("gone", large[: 2 * MIB])
    for number in range(300):
        device.write(f"in/small/{number}", str(number))

    device("put", "gone", "in", under=FEW_FILES)
    device("extract", "in", "-o", "out", under=FEW_FILES)
    assert tree(device.home / "out/in") == tree(device.home / "in")
    device("rm", "gone")
    device("trash", "empty", "--yes")
    device("compact", under=FEW_FILES)
    device("backup", "archive", ARCHIVE_PASSWORD, under=FEW_FILES)
    other.use_password(PASSWORD)
    other("restore", device.home / "archive", ARCHIVE_PASSWORD, under=FEW_FILES)
    assert other("cat", "in/large", under=FEW_FILES).out == large


def test_small_and_large_files_keep_their_own_bytes(coffer):
    chance = random.Random(2)
    sizes = [0, 1, 65_536, MIB - 1, MIB, 3 * MIB] + [chance.randrange(40_000) for _ in range(300)]
    chance.shuffle(sizes)
    for number, size in enumerate(sizes):
        coffer.write(f"in/{number % 3}/{number}", chance.randbytes(size))
    # Those that are there already are compared, between others that are read ahead.
    coffer("put", "in/1", "--to", "in")
    coffer("put", "in")
    coffer("extract", "in", "-o", "out")
    assert tree(coffer.home / "out/in") == tree(coffer.home / "in")


def test_a_file_that_is_longer_than_it_says_is_stored_whole(direct):
    source = Path("/proc/version")
    assert source.stat().st_size == 0
    direct("put", source)
    assert direct("cat", "version").out == source.read_bytes()


def test_a_client_of_the_agent_loads_no_cipher(direct):
    def loaded(*line):
        report = direct("get", "Work/GitHub", *line, env={"LD_DEBUG": "files"}).err
        return {name for name in ("libcrypto", "libgcrypt", "libzxcvbn") if name in report}

    direct.unlock()
    assert "libcrypto" in loaded(WITH_PASSWORD)
    assert loaded() == set()


def test_a_vault_works_where_libgcrypt_is_held_to_fips(direct):
    held = {"LIBGCRYPT_FORCE_FIPS_MODE": "1"}
    content = random.Random(3).randbytes(3 * MIB)
    direct("put", direct.write("new", content), env=held)
    assert direct("cat", "new", env=held).out == direct("cat", "new").out == content
