"""Moving the chain of day keys on, from state that is written here by the format alone."""

import hashlib
import hmac
import struct
import time

import pytest

from harness import injecting

CHAIN, FIRST = bytes(range(16)), bytes(32)
ADJTIMEX = "adjtimex,clock_adjtime"
UNSYNCHRONISED = injecting(ADJTIMEX, "retval=5", when="1+")
SYNCHRONISED = injecting(ADJTIMEX, "retval=0", when="1+")


def today():
    return int(time.time()) // 86400


def start_chain(device, days_ago):
    """Gives a device a chain in the file keystore, and returns the day of its link."""
    day = today() - days_ago
    as_number = bytes([day & 127 | 128, day >> 7 & 127 | 128, day >> 14])
    chain = CHAIN + b"\1" + struct.pack(">qq", day * 86400, 0) + as_number + b"\4file\0"
    record = b"\1\1" + chain + b"\0"
    for name in ("latest", "synced"):
        device.write(f"state/coffer/day-keys/{name}", record + hashlib.sha256(record).digest())
    device.write(f"state/coffer/day-keys/links/{CHAIN.hex()}-{day}", FIRST)
    return day


def days_moved(device, start):
    """Checks that there is one link, and that it follows from the first."""
    (path,) = device.state.glob("day-keys/links/*")
    days, link = int(path.name.split("-")[1]) - start, FIRST
    for _ in range(days):
        info = struct.pack(">Q", 11) + b"day-link-v1"
        link = hmac.digest(hmac.digest(bytes(32), link, "sha256"), info + b"\1", "sha256")
    assert path.read_bytes() == link
    return days


def test_with_no_chain_nothing_is_made(device):
    assert device.json("fade") == {"moved": False}
    assert not device.state.exists()


@pytest.mark.parametrize(("command", "code"), [("fade", 0), ("keystore", 0), ("ls", None)])
def test_any_command_moves_it_on_with_no_store_or_password(device, command, code):
    start = start_chain(device, days_ago=3)
    device(command, code=code)
    assert days_moved(device, start) >= 3


def test_a_large_jump_needs_a_yes(device):
    start = start_chain(device, days_ago=30)
    device("keystore", under=UNSYNCHRONISED)
    assert "--yes" in device("fade", under=UNSYNCHRONISED, code=2).err
    with device.at_terminal("fade", under=UNSYNCHRONISED) as terminal:
        terminal.answer(r"3[01] days after", "n")
        terminal.finish(code=1)
    assert days_moved(device, start) == 0
    assert device.json("fade", "--yes", under=UNSYNCHRONISED) == {"moved": True}
    assert days_moved(device, start) >= 30


def test_a_synchronised_clock_is_believed(device):
    start = start_chain(device, days_ago=30)
    device("keystore", under=SYNCHRONISED)
    assert days_moved(device, start) >= 30


def test_damaged_state_stops_only_fade(device):
    start_chain(device, days_ago=3)
    for name in ("latest", "synced"):
        device.write(f"state/coffer/day-keys/{name}", "")
    assert device("keystore").err == ""
    assert "day-keys" in device("fade", code=1).err


def test_doctor_says_that_a_copy_revives_items(device):
    start_chain(device, days_ago=0)
    assert any("An old copy of that revives" in each["finding"] for each in device.json("doctor"))
