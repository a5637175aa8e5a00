"""The last release, which stores format 1, beside this build. `make test-released` runs these."""

import pytest

from agents import Agent
from conftest import temporary_device
from harness import PASSWORD, WITH_PASSWORD, noise, tree
from releases import (
    ARCHIVE,
    FOLDER,
    PASSWORDS,
    STOCK,
    assert_holds,
    contents,
    headers,
    join,
    meet,
    released,
    run,
    upgrade,
    versions,
)
from rescuing import SECRETS, exported, listed, pour, rescue, rescued

pytestmark = pytest.mark.released


@pytest.fixture(scope="module")
def original():
    with temporary_device() as device:
        released(device).create()
        run(device, "add mail < 0; add Docs/Login < 0; put - --name list --to Docs < 0")
        run(device, "add Private/Bank < 0; put - --name scan --to Private < 0")
        run(device, "folder protect Private --new-password-file=first")
        assert versions(device.store) == {1}
        yield device


@pytest.fixture
def old(new_device, original):
    """A device that runs the release."""
    return released(new_device().become(original))


@pytest.fixture
def remote(old):
    old("remote", "add", old.home / "remote")
    old("sync")
    return old.home / "remote"


@pytest.fixture
def new(new_device, old, remote):
    """A device that joined `old` with the release, and runs this build since."""
    device = released(new_device())
    join(device, old, remote)
    return upgrade(device)


# The release, pointed at what this build has written


def test_the_release_refuses_an_upgraded_store_and_changes_nothing(old):
    upgrade(old)("edit", "mail", input="1")
    before = tree(old.store)
    released(old)
    for line in [
        "ls",
        "add other",
        "verify --repair",
        "compact",
        "unlock",
        "passwd --new-password-file=second",
        "vault new --new-password-file=second",
        "vault destroy --yes --free",
        "cover --shuffle",
    ]:
        assert "newer Coffer" in old(*line.split(), input="x", code=1).err, line
    old("init", code=4)
    assert tree(old.store) == before
    assert_holds(upgrade(old), {"mail": {"1"}})


@pytest.mark.parametrize("options", ["", "--check", "--prune --yes", "--check --prune --yes"])
def test_the_release_takes_nothing_from_a_remote_that_this_build_has_written(
    old, new, remote, new_device, options
):
    run(new, "edit mail < 1; put - --name photo < 1; add Private/New + < 1; sync")
    run(old, "add Late < 2")
    before = tree(remote)
    old("sync", *options.split(), code=7)
    assert tree(remote) == before

    changed = {"mail": {"1"}, "photo": {"1"}, "Private/New": {"1"}}
    join(third := new_device(), old, remote)
    third.write("first", PASSWORDS["first"])
    assert contents(third, FOLDER)[0].items() >= (STOCK | changed).items()
    meet(old, new)
    for device in (old, new):
        assert_holds(device, changed | {"Late": {"2"}})


def test_the_release_prunes_nothing_where_a_root_of_its_own_lies_beside_a_new_one(old, new, remote):
    run(old, "put - --name one < 1")
    run(new, "put - --name two < 2")
    pour(new, old, remote)
    before = tree(remote)
    old("sync", "--prune", "--yes", code=7)
    assert tree(remote) == before
    meet(old, new)
    assert_holds(old, {"one": {"1"}, "two": {"2"}})


@pytest.mark.parametrize(("maker", "codes"), [(released, (0, 7)), (upgrade, (4, 3))])
def test_the_release_cannot_join_or_add_such_a_remote(old, new_device, maker, codes):
    remote, first = old.home / "remote", released(new_device().become(old))
    maker(first)("remote", "add", remote)
    first("sync")
    run(upgrade(first), "edit mail < 1; sync")
    before, late = tree(remote), released(new_device())
    assert "newer Coffer" in join(late, old, remote, code=1).err
    old("remote", "add", remote, code=codes[0])
    old("sync", "--prune", "--yes", code=codes[1])
    assert tree(remote) == before
    join(upgrade(late), old, remote)
    assert_holds(late, {"mail": {"1"}})


def test_the_release_refuses_an_archive_of_this_build(old, new_device):
    other = upgrade(released(new_device().become(old)))
    other("backup", archive := other.home / "archive", ARCHIVE)
    before = tree(old.store)
    for device in (old, bare := released(new_device())):
        assert "newer Coffer" in device("restore", archive, ARCHIVE, code=1).err
    assert tree(old.store) == before
    assert not bare.store.exists()


# What the release had not synced

PROTECT = "folder protect Docs --new-password-file=first"
UNPROTECT = "folder unprotect Private +"
PUT = "put - --force --name list --to Docs"
NO_PRIVATE = {"Private/Bank": None, "Private/scan": None}
BOTH = {"1", "2"}

# What the release does, what this build does meanwhile, what comes of it, and what is then locked.
CHANGES = {
    "edit": (
        "edit mail < 1; add New < 1",
        "add Other < 2",
        {"mail": {"1"}, "New": {"1"}, "Other": {"2"}},
        "Private",
    ),
    "edit, edit": ("edit mail < 1", "edit mail < 2", {"mail": BOTH}, "Private"),
    "edit, purge": ("edit mail < 1", "rm --purge mail", {"mail": {"1"}}, "Private"),
    "edit, protect": (
        "edit Docs/Login < 1; add Docs/New < 1",
        PROTECT,
        {"Docs/Login": {"1"}, "Docs/New": {"1"}},
        "Private Docs",
    ),
    "file": (
        f"{PUT} < 1; put - --name new < 1",
        "edit mail < 2",
        {"Docs/list": {"1"}, "new": {"1"}, "mail": {"2"}},
        "Private",
    ),
    "file, file": (f"{PUT} < 1", f"{PUT} < 2", {"Docs/list": BOTH}, "Private"),
    "file, protect": (f"{PUT} < 1", PROTECT, {"Docs/list": {"1"}}, "Private Docs"),
    "locked edit": (
        "edit Private/Bank + < 1; add Private/Deep/New + < 1",
        "add Private/Other + < 2",
        {"Private/Bank": {"1"}, "Private/Deep/New": {"1"}, "Private/Other": {"2"}},
        "Private",
    ),
    "locked edit, edit": (
        "edit Private/Bank + < 1",
        "edit Private/Bank + < 2",
        {"Private/Bank": BOTH},
        "Private",
    ),
    "locked edit, trash": (
        "add Private/New + < 1",
        "rm -r Private",
        {"Private/New": {"1"}},
        "Private",
    ),
    "locked edit, purge": (
        "edit Private/Bank + < 1",
        "rm --purge Private/Bank +",
        {"Private/Bank": {"1"}},
        "Private",
    ),
    "protect": (PROTECT, "edit mail < 2", {"mail": {"2"}}, "Private Docs"),
    "protect, edit": (
        PROTECT,
        "edit Docs/Login < 2; add Docs/New < 2",
        {"Docs/Login": {"0", "2"}, "Docs/New": {"2"}},
        "Private Docs",
    ),
    "protect, protect": (PROTECT, PROTECT, {}, "Private Docs"),
    "unprotect": (UNPROTECT, "edit mail < 2", {"mail": {"2"}}, ""),
    "unprotect, unprotect": (UNPROTECT, UNPROTECT, {}, ""),
    "purge": (
        "rm --purge mail Private/Bank +",
        "add Other < 2",
        {"mail": None, "Private/Bank": None, "Other": {"2"}},
        "Private",
    ),
    "purge, edit": (
        "rm --purge mail Private/Bank +",
        "edit mail < 2; edit Private/Bank + < 2",
        {"mail": {"2"}, "Private/Bank": {"2"}},
        "Private",
    ),
    "purge, protect": ("rm --purge Docs/Login", PROTECT, {"Docs/Login": None}, "Private Docs"),
    "move in and out": (
        "mv mail Private/ +; mv Private/scan Docs/ +",
        "add Other < 2",
        {
            "mail": None,
            "Private/mail": {"0"},
            "Private/scan": None,
            "Docs/scan": {"0"},
            "Other": {"2"},
        },
        "Private",
    ),
    "locked purge, purge": (
        "rm --purge Private/Bank +",
        "rm --purge Private/Bank +",
        {"Private/Bank": None},
        "Private",
    ),
    "trash, edit": ("rm -r Private", "edit Private/Bank + < 2", {"Private/Bank": {"2"}}, "Private"),
}


@pytest.mark.parametrize("case", CHANGES)
def test_changes_arrive_after_the_upgrade(old, new, case):
    by_old, by_new, changed, locked = CHANGES[case]
    run(old, by_old)
    run(new, by_new)
    meet(old, new)
    paths = [path for path, values in (STOCK | changed).items() if values]
    for device in (old, new):
        # Where both devices unprotect a folder, the last release makes a second copy of each item.
        listed = {path.split(" (id ")[0] for path in device.paths()}
        assert listed == {p for p in paths if p.split("/")[0] not in locked.split()}
        assert_holds(device, changed, [FOLDER] if locked else [])


@pytest.mark.parametrize("unprotects", ["release", "this build"])
def test_what_is_changed_in_a_folder_that_loses_its_lock_waits_for_that_password(
    old, new, unprotects
):
    one, other = (old, new) if unprotects == "release" else (new, old)
    run(one, UNPROTECT)
    run(other, "edit Private/Bank + < 1; add Private/New + < 1")
    meet(old, new)
    assert "password" in one("ls").err
    run(one, f"{UNPROTECT}; sync")
    other("sync")
    for device in (old, new):
        assert_holds(device, {"Private/Bank": {"0", "1"}, "Private/New": {"1"}}, [])


def test_a_trashed_locked_folder_arrives_and_comes_back_whole(old, new):
    run(old, "rm -r Private")
    run(new, "edit mail < 2")
    meet(old, new)
    for device in (old, new):
        assert device.paths("trash") == ["Private"]
        assert_holds(device, NO_PRIVATE | {"mail": {"2"}}, [])
    run(new, "trash restore Private; sync")
    old("sync")
    assert_holds(old, {"mail": {"2"}})


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_device_only_item_stays_on_its_device(old, new, is_edited):
    run(old, "edit mail --device-only; edit mail < 1; add Private/Bound --device-only + < 1")
    run(new, "add Other < 2" + "; edit mail < 2" * is_edited)
    meet(old, new)
    mine = {"mail": BOTH if is_edited else {"1"}, "Private/Bound": {"1"}}
    assert_holds(old, mine | {"Other": {"2"}})
    assert_holds(new, {"mail": {"2"} if is_edited else None, "Other": {"2"}})
    assert new.paths("trash") == ([] if is_edited else ["mail"])


def test_a_fading_item_stays_fading_and_stays_on_its_device(old, new):
    run(old, "edit mail --fade=24h; edit Private/Bank --fade=24h +")
    fades = old.json("show", "mail")["fades"]
    meet(old, new)
    assert old.json("show", "mail")["fades"] == fades
    assert_holds(old)
    assert_holds(new, {"mail": None, "Private/Bank": None})


@pytest.mark.parametrize("rotates", ["release", "this build"])
def test_a_new_vault_key_loses_no_change_of_either(old, new, remote, rotates):
    run(old, "edit mail < 1")
    run(new, "add Private/Other + < 2")
    one, other = (old, new) if rotates == "release" else (new, old)
    run(one, "passwd --rotate --new-password-file=second")
    one.use_password(PASSWORDS["second"])
    new("sync")
    before = tree(remote)
    old("sync", "--prune", "--yes", code=7 if one is old else 5)
    assert tree(remote) == before
    upgrade(old)
    one("sync")
    other("sync", "--new-password-file=second")
    other.use_password(PASSWORDS["second"])
    one("sync")
    for device in (old, new):
        assert_holds(device, {"mail": {"1"}, "Private/Other": {"2"}})


@pytest.mark.parametrize(
    ("by_old", "by_new"), [("second", None), (None, "second"), ("second", "third")]
)
def test_a_folders_old_password_does_not_come_back(old, new, by_old, by_new):
    for device, name in ((old, "Old"), (new, "New")):
        run(device, f"add Private/{name} + < 1")
    for device, password in ((old, by_old), (new, by_new)):
        if password:
            run(device, f"folder passwd Private + --new-password-file={password}")
    meet(old, new)
    for device in (old, new):
        # The release keeps the folder's key, which opens nothing that is under a new one.
        if by_old and by_new:
            assert "hides" in device("ls", "Private", f"--folder-password-file={by_old}").err
        options = [f"--folder-password-file={by_new or by_old}"]
        assert_holds(device, {"Private/Old": {"1"}, "Private/New": {"1"}}, options)
        device("ls", "Private", FOLDER, code=6)


# The store, its agent and its archives


def test_a_store_upgrades_with_no_password_and_a_hidden_vault_waits(old):
    hidden, diary = "--password-file=second", noise(100_000)
    old("vault", "new", "--new-password-file=second")
    old("put", "-", "--name=diary", hidden, input=diary)
    run(old, f"add Deep/Login {hidden} < 1; folder protect Deep --new-password-file=first {hidden}")
    expected = exported(old, hidden, FOLDER)
    before, blocks = headers(old.store), {path.name: path.read_bytes() for path in old.blocks()}
    latest = max(path.stat().st_ctime_ns for path in old.blocks()) / 1e9

    upgrade(old).forget_password()
    old("ls", code=5)
    assert sorted(header[:6] + b"\2" + header[7:] for header in before) == headers(old.store)
    assert {path.name: path.read_bytes() for path in old.room()}.items() >= blocks.items()
    births = old.run("stat", "--format=%.9W", *old.blocks()).text.split()
    assert min(map(float, births)) > latest

    old.use_password(PASSWORD)
    run(old, "edit mail < 1; rm --purge Docs/list; compact; verify --repair; cover --shuffle")
    run(old, "passwd --rotate --new-password-file=third")
    assert_holds(old, {"mail": {"1"}, "Docs/list": None}, [FOLDER, "--password-file=third"])
    assert exported(old, hidden, FOLDER) == expected
    files = {path.stat().st_ino for path in old.room()}
    old("add", "Later", hidden, input="2")
    assert {path.stat().st_ino for path in old.room()} == files
    assert exported(old, hidden, FOLDER).items() > expected.items()
    assert old.json("verify", hidden, FOLDER)["ok"]


@pytest.fixture
def earlier_agent(old):
    agent = Agent(old.unlock())
    yield agent
    if not agent.has_ended():
        agent.send_signal()


@pytest.mark.parametrize(
    ("line", "code"),
    [("trash restore Docs/Login", 5), ("status", 0), ("lock", 0), (f"ls {WITH_PASSWORD}", 0)],
)
def test_an_agent_of_the_release_is_ended_and_does_nothing_else(old, earlier_agent, line, code):
    old("rm", "Docs/Login")
    upgrade(old)(*line.split(), code=code)
    earlier_agent.wait()
    assert not any(old.home.glob("run/coffer/*agent*"))
    assert [item["path"] for item in old.json("trash", WITH_PASSWORD)] == ["Docs/Login"]


@pytest.mark.parametrize("is_migrated", [False, True])
def test_an_agent_of_the_release_that_is_out_of_reach_does_no_harm(old, earlier_agent, is_migrated):
    (elsewhere := old.home / "elsewhere").mkdir(mode=0o700)
    line = ["edit", "mail"] if is_migrated else ["ls"]
    upgrade(old)(*line, WITH_PASSWORD, input="1", env={"XDG_RUNTIME_DIR": str(elsewhere)})
    assert versions(old.store) == {2}
    # It finds no root, as all blocks have gone into the room.
    for line in ("add Late", "compact", "trash empty --yes"):
        released(old)(*line.split(), input="2", code=7)
    old("verify", "--repair", code=7)
    upgrade(old).unlock()
    earlier_agent.wait()
    old.use_password(PASSWORD)
    assert_holds(old, {"mail": {"1" if is_migrated else "0"}, "Late": None})
    assert versions(old.store) == {2}


def test_an_archive_of_the_release_restores(old, new_device):
    run(old, "add Bound --device-only < 1; add Private/Bound --device-only + < 1")
    old("backup", archive := old.home / "archive", "--include-device-only", ARCHIVE)
    expected = exported(old, FOLDER)
    bare = upgrade(released(new_device()))
    bare.use_password(PASSWORD)
    bare("restore", archive, ARCHIVE)
    assert versions(bare.store) == {2}
    assert exported(bare, FOLDER) == expected

    run(upgrade(old), "rm --purge Docs/list Bound; edit mail < 2")
    old("restore", archive, ARCHIVE)
    back = {"Docs/list": None, "Restored/Docs/list": {"0"}, "Restored/Bound": {"1"}}
    assert_holds(old, back | {"mail": {"2"}, "Private/Bound": {"1"}})


def test_what_the_release_sealed_and_this_build_purged_comes_back_from_an_archive(old):
    old("backup", "archive", ARCHIVE)
    run(upgrade(old), "rm --purge Private/scan +")
    old("restore", "archive", ARCHIVE)
    assert_holds(old)


def test_what_the_release_sealed_and_this_build_purged_comes_back_from_the_own_trash(old, new):
    run(new, "rm --purge Private/scan +")
    meet(old, new)
    run(old, "trash restore Private/scan +; sync")
    new("sync")
    for device in (old, new):
        assert_holds(device)


def test_the_rescue_program_reads_a_remote_with_roots_of_both_formats(old, new, remote):
    run(old, "edit Private/Bank + < 1; folder passwd Private + --new-password-file=second")
    run(old, PROTECT.replace("first", "second"))
    run(new, "edit Private/Bank + < 2; add Docs/New < 2")
    pour(old, new, remote)
    rescue(old, *SECRETS, FOLDER, source=remote, code=8)
    assert [item["path"] for item in listed(old)] == ["Docs/New", "mail"]
    rescue(old, *SECRETS, second := "--folder-password-file=second", source=remote)
    found = rescued(old)
    upgrade(old)("sync")
    assert found == exported(old, second)
