"""Kills, interruptions, full disks, crowds and damage, met by the real command on a real disk."""

import itertools
import shutil
import signal

import pytest

from harness import MIB, NEW_PASSWORD, WITH_PASSWORD, damage, finish, injecting, noise, tree
from stock import FILES, PATHS, SECRET

NEW = noise(2 * MIB, seed=1)


class Add:
    line = "add New"

    def prepare(self, device):
        pass

    def is_done(self, device):
        """Checks that the vault has the old state or the new one, and says which."""
        got = device("get", "New", code=None)
        assert (got.code, got.out) in [(3, b""), (0, b"typed")]
        return got.code == 0


class Put:
    line = "put new --move"

    def prepare(self, device):
        device.write("new", NEW)

    def is_done(self, device):
        got = device("cat", "new", code=None)
        assert (got.code, got.out == NEW) in [(3, False), (0, True)]
        assert got.code == 0 or (device.home / "new").read_bytes() == NEW
        return got.code == 0


class Passwd:
    line = "passwd --new-password-file new"

    def prepare(self, device):
        device.write("new", NEW_PASSWORD)

    def is_done(self, device):
        got = device("get", "Work/GitHub", code=None)
        assert (got.code, got.text) in [(6, ""), (0, SECRET)]
        if got.code == 6:
            device.use_password(NEW_PASSWORD)
        return got.code == 6


class Compact:
    line = "compact"

    def prepare(self, device):
        # Their block is mostly dead afterwards, so the survivor has to move.
        device.write("pair/dead", noise(MIB * 3 // 4, seed=2))
        device.write("pair/live", "live")
        device("put", "pair")
        # While a file is being read, no space is given back unasked.
        reading = ("flock", "--shared", device.store / "blocks")
        device("rm", "--purge", "pair/dead", "Docs/film.bin", under=reading)

    def is_done(self, device):
        assert device("cat", "pair/live").out == b"live"
        return device.json("compact")["freed"] == 0


each_write = pytest.mark.parametrize(
    "write", [Add(), Put(), Passwd(), Compact()], ids=lambda write: write.line.split()[0]
)


@each_write
@pytest.mark.parametrize(
    ("call", "fault", "code"),
    [
        ("linkat", "signal=KILL", -signal.SIGKILL),
        ("/^unlink", "signal=KILL", -signal.SIGKILL),
        ("linkat", "error=ENOSPC", 1),
    ],
    ids=["kill-at-link", "kill-at-unlink", "full-at-link"],
)
def test_a_fault_at_each_step_leaves_the_old_state_or_the_new(
    direct, new_device, write, call, fault, code
):
    write.prepare(direct)
    # Or the first fault would strike the note of the time, in those minutes in which one is due.
    shutil.rmtree(direct.state / "day-keys")
    for step in itertools.count(1):
        device = new_device().become(direct)
        if (given := direct.home / "new").exists():
            device.write("new", given.read_bytes())
        # Compaction answers one refusal by giving up the reserve, so its disk has to stay full.
        stays = isinstance(write, Compact) and fault == "error=ENOSPC"
        under = injecting(call, fault, when=f"{step}+" if stays else step)
        ended = device(*write.line.split(), input="typed", under=under, code=None)
        assert ended.code in (0, code), ended.err
        assert write.is_done(device) or ended.code != 0
        assert device.json("verify")["items"] >= len(PATHS)
        if ended.code == 0:
            break
    assert step > 1


def test_compaction_gets_past_a_full_disk_by_giving_up_the_reserve(direct):
    Compact().prepare(direct)
    shutil.rmtree(direct.state / "day-keys")
    assert direct.json("compact", under=injecting("linkat", "error=ENOSPC"))["freed"] > 0
    assert Compact().is_done(direct)
    assert direct.json("verify")["ok"]


@each_write
def test_a_write_that_the_kernel_cuts_short_changes_nothing(direct, write):
    write.prepare(direct)
    before = direct.blocks()
    under = ["prlimit", f"--fsize={MIB // 2}"]
    assert "too large" in direct(*write.line.split(), input="typed", under=under, code=1).err
    assert direct.blocks() <= before
    assert not write.is_done(direct)
    assert direct.json("verify")["ok"]


@pytest.mark.parametrize(
    "line", ["extract Docs/film.bin -o out", f"export {WITH_PASSWORD} --format json -o out/a"]
)
def test_a_file_that_does_not_fit_does_not_appear(stocked, line):
    (stocked.home / "out").mkdir()
    limited = ["prlimit", f"--fsize={MIB}"]
    stocked("unlock", WITH_PASSWORD, under=limited)  # An agent writes what is extracted.
    assert "too large" in stocked(*line.split(), under=limited, code=1).err
    assert tree(stocked.home / "out") == {}


def test_init_can_be_run_again_after_a_kill(device):
    device.use_password(NEW_PASSWORD)
    device("init", under=injecting("linkat", "signal=KILL", when=4), code=-signal.SIGKILL)
    device("ls", code=3)
    assert device.create().json("verify")["ok"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stream_that_is_stopped_is_not_stored(stocked, stop):
    before = stocked.blocks()
    process = stocked.start("put", "-", "--name", "half")
    process.stdin.write(noise(8 * MIB))  # Far more than a pipe holds, so the work has begun.
    process.stdin.flush()
    process.send_signal(stop)
    finish(process, code=-stop)
    assert stocked.paths() == PATHS
    assert stocked.blocks() == before


def test_put_and_extract_stop_cleanly_and_can_be_run_again(direct):
    files = {f"{number:02}": noise(MIB, seed=number) for number in range(60)}
    for name, content in files.items():
        direct.write(f"in/{name}", content)
    interrupted = injecting("/^(p?read(64)?)$", "signal=INT", when=70)

    direct("put", "in", under=interrupted, code=-signal.SIGINT)
    again = direct.json("put", "in")
    assert again["stored"] > 0
    assert again["stored"] + again["identical"] == len(files)

    interrupted = injecting("utimensat", "signal=INT", when=5)
    direct("extract", "in", "-o", "out", under=interrupted, code=-signal.SIGINT)
    assert tree(direct.home / "out/in").items() < files.items()
    direct("extract", "in", "-o", "out")
    assert tree(direct.home / "out/in") == files


def test_twenty_writers_at_once_all_get_in(coffer):
    lines = [("put", coffer.write(f"file{number}", f"{number}")) for number in range(10)]
    lines += [("add", f"login{number}", "--generate") for number in range(10)]
    for process in [coffer.start(*line, "--json") for line in lines]:
        finish(process)
    assert len(coffer.paths()) == coffer.json("verify")["items"] == 20


def test_one_of_many_who_add_the_same_path_wins(coffer):
    racers = [coffer.start("add", "a", "--generate", f"--username={name}") for name in range(6)]
    codes = [finish(process, code=None).code for process in racers]
    assert sorted(codes) == [0, 4, 4, 4, 4, 4]
    assert coffer("get", "a", "username").text == str(codes.index(0))


@pytest.mark.parametrize("how", ["flip", "cut", "remove"])
def test_one_damaged_photo_in_a_hundred_costs_only_itself(coffer, how):
    photos = {f"{number:02}.jpg": noise(3000, seed=number) for number in range(100)}
    unlucky = photos.pop("42.jpg")
    for name, content in photos.items():
        coffer.write(f"pics/{name}", content)
    coffer("put", "pics")
    before = coffer.blocks()
    coffer("put", coffer.write("pics/42.jpg", unlucky), "--to", "pics")
    new = coffer.blocks() - before
    coffer("add", "Later", input="x")  # It replaces the roots, and leaves the photo's block.
    (block,) = new & coffer.blocks()
    damage(block, how)

    assert "pics/42.jpg" in coffer("extract", "pics", "-o", "out", code=8).err
    assert tree(coffer.home / "out/pics") == photos
    assert coffer("cat", "pics/42.jpg", code=7).out == b""
    found = coffer.json("verify", code=7)
    assert [item["path"] for item in found["damaged"]] == ["pics/42.jpg"]
    assert block.name in found["files"][0]["file"]


@pytest.mark.parametrize("part", ["header", "root"])
def test_a_damaged_copy_is_reported_and_repaired(direct, part):
    before = direct.blocks()
    direct("add", "New", input="x")
    damage(min(direct.blocks() - before if part == "root" else direct.store.glob("header-*")))
    got = direct("get", "New")
    assert got.out == b"x"
    assert "verify --repair" in got.err
    assert "no item is lost" in direct("verify", code=7).err
    assert direct.json("verify", "--repair")["repaired"]
    sound = direct("cat", "Docs/film.bin")
    assert (sound.out, sound.err) == (FILES["film.bin"], "")


@pytest.mark.parametrize("part", ["header", "root"])
def test_losing_both_copies_is_damage_and_not_a_wrong_password_or_an_empty_vault(direct, part):
    before = direct.blocks()
    direct("add", "New", input="x")
    for copy in direct.blocks() - before if part == "root" else direct.store.glob("header-*"):
        damage(copy, "remove")
    assert "backup" in direct("ls", code=7).err
    direct("init", code=4)
