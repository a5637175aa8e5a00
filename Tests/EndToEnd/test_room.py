"""The room on real file systems: what they keep of its use, and overwriting in place."""

import os
import shutil
import signal
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from disks import mounted
from harness import MIB, PASSWORD, finish, injecting, noise, tree, wait_until

HIDDEN = "maple quartz ferry umbra tonic"
DIARY = noise(3 * MIB, seed=9)


def make_spares(device):
    while device.count_spares() < 18 + len(device.room()) // 8:
        device("cover", "16M")


def hide(device):
    """Makes a vault with a diary, in a room with spares for it. Later commands open that one."""
    make_spares(device)
    device("vault", "new", "--new-password-file", device.write("hidden", HIDDEN))
    device.use_password(HIDDEN)
    device("put", device.write("diary", DIARY))
    return device


@pytest.fixture
def hidden(direct):
    return hide(direct.own_room())


def is_at_rest(store):
    return not [*store.glob("room/next/*"), *store.glob("room/work/*")]


def stat(form, paths):
    lines = subprocess.check_output(["stat", "--printf", form + "\n", *paths], text=True)
    return sorted(lines.splitlines())


def extents(paths):
    lines = subprocess.check_output(["/usr/sbin/filefrag", "-ves", *paths], text=True).splitlines()
    return sorted(line.split(":")[2] for line in lines if line.split(":")[0].strip().isdigit())


@pytest.mark.parametrize("kind", ["ext4", "btrfs"])
def test_the_file_system_keeps_nothing_of_a_hidden_vault(device, root, kind):
    with mounted(kind) as disk:
        device.env["COFFER_STORE"] = str(store := disk / "store")
        device.store = store
        device.create()
        make_spares(device)

        def look():
            outside = stat("%n %i %w %z %x %y", store.glob("blocks/**/*"))
            return stat("%i %w %x %y %h", device.room()), extents(device.room()), outside

        before = look()
        subprocess.run(["cat", *device.room()], stdout=subprocess.DEVNULL, check=True)
        hide(device)("add", "Bank", input="x")
        begun = device.write(disk / "begun", "").stat().st_ctime_ns
        device("rm", "--purge", "--yes", "Bank")
        assert look() == before
        everything = list(store.glob("room/**/*"))
        assert min(path.stat().st_ctime_ns for path in everything) > begun
        assert is_at_rest(store)
        if kind == "btrfs":
            folders = [path for path in store.glob("room/now/blocks/*") if path.is_dir()]
            assert min(float(birth) for birth in stat("%.9W", folders)) > begun / 1e9

        subprocess.run(["cp", "-a", "--reflink=auto", store, disk / "copy"], check=True)
        copy = tree(disk / "copy")
        device("rm", "--purge", "--yes", "diary")
        device("put", device.write("other", noise(MIB)))
        assert tree(disk / "copy") == copy
        assert device("cat", "diary", "--store", disk / "copy").out == DIARY


def test_a_hidden_vault_works_where_there_are_no_links(device, root):
    with mounted("exfat") as disk:
        device.store = disk / "store"
        device.env["COFFER_STORE"] = str(device.store)
        hide(device.create())("add", "Bank", input="x")
        device("rm", "--purge", "--yes", "Bank")
        assert device("cat", "diary").out == DIARY
        assert device("verify").err == ""


def test_a_copy_made_of_links_stays_as_it_was(hidden):
    subprocess.run(["cp", "-al", hidden.store, hidden.home / "copy"], check=True)
    before = tree(hidden.home / "copy")
    hidden("rm", "--purge", "--yes", "diary")
    hidden("put", hidden.write("other", noise(MIB)))
    assert tree(hidden.home / "copy") == before
    assert hidden("cat", "other").out == noise(MIB)


def test_twenty_writers_in_two_vaults_lose_nothing(hidden):
    hidden("room", "256M")
    other = ["--password-file", hidden.write("third", HIDDEN + "!")]
    hidden("vault", "new", "--new-password-file", other[1])
    count = len(hidden.room())

    def put(number):
        options = other if number % 2 else []
        hidden("put", "-", "--name", f"f{number}", *options, input=noise(999, seed=number))

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(put, range(20)))
    for start, options in enumerate([[], other]):
        hidden("extract", "/", "-o", hidden.home / f"out{start}", *options)
        found = tree(hidden.home / f"out{start}").items()
        assert found >= {f"f{n}": noise(999, seed=n) for n in range(start, 20, 2)}.items()
        assert hidden.json("verify", *options)["ok"]
    hidden("room", "--settle")
    assert len(hidden.room()) == count


def test_a_reader_in_the_middle_of_a_block_gets_all_of_it(hidden):
    reader = hidden.start("cat", "diary")
    start = reader.stdout.read(1000)
    hidden("rm", "--purge", "--yes", "diary")
    hidden("put", hidden.write("other", noise(3 * MIB)))
    assert start + reader.stdout.read() == DIARY
    assert reader.wait() == 0


def test_the_next_run_mends_what_a_kill_has_left(hidden):
    under = injecting("/^rename", "signal=KILL", when=3)
    hidden("add", "Bank", input="x", under=under, code=-signal.SIGKILL)
    assert list(hidden.store.glob("room/now/blocks/used/*"))
    latest = max(path.stat().st_ctime_ns for path in hidden.room())
    hidden("status")
    assert not list(hidden.store.glob("room/now/blocks/used/*"))
    assert min(path.stat().st_ctime_ns for path in hidden.room()) > latest
    assert hidden("cat", "diary").out == DIARY


def test_a_large_room_settles_after_a_lock_with_nobody_waiting(hidden, root):
    hidden("room", "420M")
    hidden.unlock()("add", "Bank", input="x")
    latest = max(path.stat().st_ctime_ns for path in hidden.store.glob("room/now/blocks/?"))
    hidden("lock")
    hidden.shut_down()
    assert min(path.stat().st_ctime_ns for path in hidden.room()) > latest
    assert is_at_rest(hidden.store)


@contextmanager
def stalled(program, device):
    """A backup that stops in the room for as long as this lasts, and has to get all of it.

    It gives a function that has it take one more file.
    """
    names = {path.name for path in device.room()}
    command = [program, "-cf-", "room/now", "blocks"]
    with (
        subprocess.Popen(command, cwd=device.store, stdout=subprocess.PIPE) as tar,
        tarfile.open(fileobj=tar.stdout, mode="r|") as archive,
    ):
        files = (member.name for member in archive if member.size)
        found = [next(files)]
        yield lambda: found.append(next(files))
        found += files
    assert {name.rpartition("/")[2] for name in found} > names


@pytest.mark.parametrize(
    ("program", "size", "is_roots"),
    [("tar", "170M", True), ("tar", "420M", True), ("bsdtar", "170M", False)],
)
def test_tar_gets_every_block_though_the_room_settles_under_it(
    hidden, root, program, size, is_roots
):
    hidden("room", size)
    if is_roots:
        hidden.drop_root()
    with stalled(program, hidden):
        hidden("ls")
        wait_until((hidden.store / "room/work/blocks").exists)
        hidden("ls")
    wait_until(lambda: is_at_rest(hidden.store))


def held_up(settling):
    assert b"Waiting for another program" in settling.stderr.readline()
    return settling


def end(settling, ending=signal.SIGINT):
    os.killpg(settling.pid, ending)
    assert finish(settling, code=None, explains=False).code != 0


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_settling_that_is_ended_leaves_the_old_folders_to_tar(direct, ending):
    with stalled("tar", direct):
        end(held_up(direct.start("room", "--settle")), ending)
        direct("status")
    wait_until(lambda: is_at_rest(direct.store))


def test_settling_that_is_begun_again_still_waits_for_roots_tar(direct, root):
    direct.drop_root()
    with stalled("tar", direct):
        end(held_up(direct.start("room", "--settle")), signal.SIGKILL)
        again = held_up(direct.start("room", "--settle"))
    end(again)


def test_roots_bsdtar_is_known_by_what_it_reads(direct, root):
    direct.drop_root()
    slowly = injecting("linkat", "delay_enter=20000", when="1+")
    with stalled("bsdtar", direct) as take_one:
        settling = direct.start("room", "--settle", under=slowly)
        wait_until((direct.store / "room/next/blocks").exists)
        take_one()
        held_up(settling)
    wait_until((direct.store / "room/work/visited").exists)
    end(settling, signal.SIGKILL)


def test_a_raw_folder_does_not_have_its_filler_in_the_order_of_birth(device, root):
    with mounted("ext4") as disk:
        device.env["COFFER_STORE"] = str(disk / "store")
        device.create()
        image = subprocess.check_output(["findmnt", "-no", "SOURCE", disk], text=True).strip()
        subprocess.run(["sync", "-f", disk], check=True)
        command = ["/usr/sbin/debugfs", "-R", "ls -p /store/room/now/blocks/spare", image]
        lines = subprocess.check_output(command, text=True).split()[2:]
        spares = [disk / "store/room/now/blocks/spare" / line.split("/")[5] for line in lines]
        inodes = [spare.stat().st_ino for spare in spares]
    assert len(inodes) >= 10
    assert inodes != sorted(inodes)


def test_a_look_by_root_leaves_the_room_its_owners(direct, root):
    direct("room", "170M")
    direct.drop_root()
    owner, direct.identity = direct.identity, {}
    state = direct.home / "roots-state"
    shutil.copytree(direct.state, state / "coffer")
    direct("ls", env={"XDG_STATE_HOME": str(state), "XDG_RUNTIME_DIR": str(state)})
    direct.identity = owner
    assert {path.stat().st_uid for path in direct.store.rglob("*")} == {owner["user"]}


def test_a_write_that_would_hide_it_poorly_is_asked_about(hidden):
    report = hidden.json("room")
    assert (report["standing"], report["used"]) == ("discreet", 8 * MIB)
    big = hidden.write("big", noise(report["allowance"] + 1))
    assert "coffer room SIZE" in hidden("put", big, code=2).err
    with hidden.at_terminal("put", big) as terminal:
        terminal.answer(r"\[r/a/C\] ", "")
        terminal.finish(1)
    assert hidden.paths() == ["diary"]
    with hidden.at_terminal("put", big) as terminal:
        terminal.answer(r"\[r/a/C\] ", "r")
        terminal.finish()
    assert hidden.json("room")["grade"] == "good"
    assert "well hidden" in hidden("room").text


def test_yes_stores_it_all_the_same_and_only_that_once(hidden):
    hidden.unlock()
    big = noise(hidden.json("room")["allowance"] + 1)
    assert "hides well" in hidden("put", "-", "--name", "big", "--yes", input=big).err
    hidden("put", hidden.write("more", "x"), code=2)
    assert hidden("cat", "big").out == big


def test_the_vault_that_one_has_can_be_hidden(direct):
    direct.own_room()("room", "200M")
    paths = direct.paths()
    assert direct.json("vault", "discreet", "on")["standing"] == "discreet"
    assert len(list(direct.store.glob("blocks/*/*"))) == 8  # The reserve
    direct("vault", "discreet", "off", code=2)
    assert direct.json("vault", "discreet", "off", "--yes")["used"] == 0
    assert direct.paths() == paths
    assert direct.json("verify")["ok"]


def test_the_first_run_recommends_room_in_words_for_everyone(device):
    with device.at_terminal("init") as terminal:
        terminal.answer("New password: ", PASSWORD)
        terminal.answer("Again.*: ", PASSWORD)
        terminal.answer(r"Room \(Enter for \d+[MG].*: ", "lots")
        terminal.expect("not a size")
        terminal.answer(r"Room \(.*: ", "100 M")
        terminal.finish()
    assert len(device.room()) == 100
    assert device.json("room", "90M") == {"added": 0}


def test_an_older_copy_is_said_until_a_repair_accepts_it(direct):
    direct("ls")
    shutil.copytree(direct.store, direct.home / "old", copy_function=os.link)
    direct("add", "New", input="x")
    assert direct("verify", "--store", "old").err == ""
    shutil.rmtree(direct.store)
    (direct.home / "old").rename(direct.store)
    assert "older copy" in direct("ls").err
    assert "lacks later changes" in direct("verify", code=7).err
    direct("verify", "--repair")
    assert direct("verify").err == ""
