"""More vaults than one in a store: making, hiding and destroying them."""

import itertools
import signal

import pytest

from harness import MIB, NEW_PASSWORD, PASSWORD, damage, injecting, noise, tree
from stock import PATHS, SECRET

SECOND = "maple quartz ferry umbra tonic"
DIARY = noise(MIB + 5, seed=9)


def add_vault(device, password):
    """Returns the options that open it."""
    file = device.write(f"passwords/{password}", password)
    device("vault", "new", "--new-password-file", file)
    return ["--password-file", file]


@pytest.fixture
def second(direct):
    options = add_vault(direct.own_room(), SECOND)
    direct("put", "-", "--name", "diary", *options, input=DIARY)
    return options


def assert_whole(device, second):
    assert device("cat", "diary", *second).out == DIARY
    assert device.json("verify", *second)["ok"]


def test_each_of_twelve_passwords_opens_its_own_vault(direct):
    vaults = [add_vault(direct, f"{SECOND} {number}") for number in range(11)]
    for number, options in enumerate(vaults):
        direct("add", f"Only{number}", *options, input="x")
    for number, options in enumerate(vaults):
        assert direct.paths("ls", "-r", *options) == [f"Only{number}"]
    assert direct.paths() == PATHS


def test_nothing_that_the_first_vault_does_harms_the_second(direct, second):
    direct.write("big", noise(6 * MIB))
    direct("put", "big", under=injecting("linkat", "error=ENOSPC", when="3+"), code=1)
    assert_whole(direct, second)

    for line in ("rm -r --purge Docs", "compact"):
        direct(*line.split())
        assert_whole(direct, second)

    before = direct.blocks()
    direct("add", "New", input="x")
    damage(min(direct.blocks() - before))
    assert direct.json("verify", "--repair")["repaired"]
    assert_whole(direct, second)

    direct("passwd", "--new-password-file", direct.write("new", NEW_PASSWORD))
    direct.use_password(NEW_PASSWORD)
    assert_whole(direct, second)

    direct("vault", "destroy", "--free", "--yes")
    direct("ls", code=6)
    assert_whole(direct, second)


def test_no_output_state_file_or_socket_shows_a_second_vault(direct):
    wrong = ["--password-file", direct.write("wrong", "wrong")]
    lines = ["status", "ls -r", "trash", "verify", "compact", "doctor", "keystore", "auto-lock"]
    lines += ["secret-key", "export --format json", "unlock", "lock", "vault destroy"]

    def look():
        seen = [direct("ls", *wrong, code=6)]
        for line, form in itertools.product(lines, ([], ["--json"])):
            seen.append(direct(*line.split(), *form, code=None))
            seen.append(sorted(path.name for path in (direct.home / "run").rglob("*")))
        # The day keys move on with the clock, at every run.
        return seen, direct.kept(), sorted(path.name for path in direct.store.iterdir())

    try:
        look()  # The first unlock makes the sockets' folder.
        before = look()
        second = add_vault(direct, SECOND)
        direct("unlock", *second)
        direct("put", "-", "--name", "diary", *second, input=DIARY)
        direct("lock")
        assert look() == before
    finally:
        direct("lock")


@pytest.mark.parametrize("command", ["vault new", "passwd"])
def test_a_password_in_use_is_refused_and_counts_as_a_wrong_one(direct, second, command):
    before = direct.blocks()
    assert "in use" in direct(*command.split(), "--new-password-file", second[1], code=4).err
    assert direct.blocks() == before
    assert list(direct.state.glob("wrong-passwords/*"))


@pytest.mark.parametrize(("options", "gone"), [([], 4), (["--free"], 6)])
def test_destroy_leaves_cover_unless_told_to_free(direct, second, options, gone):
    before = direct.blocks()
    assert "--yes" in direct("vault", "destroy", *second, *options, code=2).err
    assert direct.blocks() == before
    done = direct("vault", "destroy", "--yes", "--json", *second, *options)
    assert done.json == {"destroyed": True, "freed": gone * MIB}
    assert "remotes and archives" in done.err
    assert len(before - direct.blocks()) == gone
    direct("ls", *second, code=6)
    assert direct.paths() == PATHS


def test_destroy_asks_even_when_unlocked_and_locks_only_that_vault(direct, second):
    direct("unlock")
    try:
        direct.forget_password()
        direct("vault", "destroy", "--yes", code=5)
        direct("vault", "destroy", "--yes", *second)
        for answer, code in (("n", 1), ("y", 0)):
            assert direct("get", "Work/GitHub").text == SECRET
            with direct.at_terminal("vault", "destroy") as terminal:
                terminal.answer("Password of the vault to destroy: ", PASSWORD)
                terminal.answer(rf"its {len(PATHS)} items for good\? .*", answer)
                terminal.finish(code)
        assert not direct.json("status")["unlocked"]
    finally:
        direct("lock")


def test_destroy_counts_the_locked_folders_that_it_cannot_see_into(direct, second):
    direct("add", "Deep/Login", *second, input="x")
    direct("folder", "protect", "Deep", "--folder-password-file", second[1], *second)
    assert "1 item and 1 locked folder" in direct("vault", "destroy", *second, code=2).err


def test_a_killed_destroy_leaves_the_vault_or_nothing(direct, second, new_device):
    codes = set()
    for step in range(1, 5):
        device = new_device().become(direct)
        under = injecting("/^rename", "signal=KILL", when=step)
        device("vault", "destroy", "--yes", "--free", *second, under=under, code=-signal.SIGKILL)
        got = device("cat", "diary", *second, code=None)
        assert (got.code, got.out == DIARY) in [(0, True), (6, False)]
        codes.add(got.code)
    assert codes == {0, 6}


def test_cover_needs_no_secret_and_adds_blocks_like_any_other(locked):
    locked.state.rename(locked.home / "away")
    before = locked.room()
    assert locked.json("cover", "2.5M")["added"] == 3 * MIB
    assert len(locked.room() - before) == 3
    files = locked.room() | locked.blocks()
    assert len({(file.stat().st_size, file.stat().st_mtime) for file in files}) == 1
    for line in ("cover", "cover lots", "cover 17T"):
        locked(*line.split(), code=2)
    locked("cover", "1M", "--store", "nowhere", code=3)


def test_shuffle_needs_no_secret_and_leaves_no_old_time_or_order(locked):
    locked.state.rename(locked.home / "away")
    content = tree(locked.store)
    everything = [*locked.store.glob("blocks/**/*"), *locked.room()]
    latest = max(path.stat().st_ctime_ns for path in everything)

    def order():
        return sorted(
            locked.blocks() | locked.room(), key=lambda block: (block.stat().st_ino, block)
        )

    before = order()
    assert locked.json("cover", "--shuffle")["shuffled"] == len(before)
    assert order() != before
    assert min(path.stat().st_ctime_ns for path in everything) > latest
    assert len({path.stat().st_mtime_ns for path in everything}) == 1
    assert tree(locked.store) == content


@pytest.mark.parametrize("name", ["KILL", "INT"])
def test_a_shuffle_that_is_stopped_loses_nothing_and_the_next_tidies_up(locked, name):
    content = tree(locked.store)
    under = injecting("/^rename", f"signal={name}", when=5)
    locked("cover", "--shuffle", under=under, code=-signal.Signals[f"SIG{name}"])
    assert tree(locked.store).items() >= content.items()
    locked("cover", "--shuffle")
    assert tree(locked.store) == content


def test_shuffle_names_and_leaves_a_block_that_it_cannot_read(locked):
    damage(block := min(locked.blocks()), "cut")
    done = locked("cover", "--shuffle", "--json", code=8)
    assert done.json["failed"] == [str(block)]
    assert block.name in done.err
    assert block.stat().st_size == 10
