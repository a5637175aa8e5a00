"""Putting files in and getting them out."""

import os
import stat

from harness import MIB, noise, tree
from stock import FILES

FILM = FILES["film.bin"]


def dates(folder):
    return {path.relative_to(folder): path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_real_photos_and_videos_come_back_with_their_dates(coffer, samples):
    media = samples / "media"
    assert coffer.json("put", media, "--to", "Trips")["stored"] == len(tree(media)) > 0
    coffer("extract", "Trips/media", "-o", "back")
    assert tree(coffer.home / "back/media") == tree(media)
    assert dates(coffer.home / "back/media") == dates(media)


def test_the_main_job_as_an_ordinary_user(device):
    sizes = [0, 1, (64 << 10) - 1, 64 << 10, (64 << 10) + 1, MIB, 9 * MIB + 1]
    for size in sizes:
        file = device.write(f"a/pics/{size % 3}/{size}", noise(size, seed=size))
        os.utime(file, ns=(0, 1_234_567_890_123_456_789 - size * 10**12 // 7))
    (device.home / "a/pics/nothing").mkdir()
    device.use_password("")
    device.drop_root()
    device.create()("add", "Mail", input="hunter2")
    device("put", "a/pics")
    assert device.json("extract", "pics", "-o", "back")["bytes"] == sum(sizes)
    back, original = device.home / "back/pics", device.home / "a/pics"
    assert (tree(back), dates(back)) == (tree(original), dates(original))
    modes = {stat.S_IMODE(path.stat().st_mode) for path in back.rglob("*") if path.is_file()}
    assert modes == {0o600}
    assert device("get", "Mail").out == b"hunter2"
    assert device.json("verify")["ok"]


def test_put_names_things_by_their_last_part(coffer):
    coffer.write("a/b.jpg", "b")
    coffer.write("a/pics/c.jpg", "c")
    coffer("put", "a/b.jpg", "a/pics/")
    coffer("put", ".", "--to", "Here", cwd=coffer.home / "a/pics")
    assert coffer.paths() == ["Here/pics/c.jpg", "b.jpg", "pics/c.jpg"]
    coffer("extract", "pics/c.jpg", "-o", "out")
    assert tree(coffer.home / "out") == {"c.jpg": b"c"}


def test_put_reads_standard_input(coffer):
    coffer("put", "-", "--name", "dump.sql", "--to", "Shop", input=FILM)
    assert coffer.json("put", "-", "--name", "Shop/dump.sql", input=FILM)["identical"] == 1
    coffer("put", "-", "--name", "Shop/dump.sql", input="other", code=4)
    assert coffer("cat", "Shop/dump.sql").out == FILM


def test_cat_gives_any_range(stocked):
    for offset, length in [(0, 0), (MIB - 5, 70_000), (len(FILM) - 1, 9), (len(FILM) + 1, 9)]:
        part = stocked("cat", "Docs/film.bin", f"--offset={offset}", f"--length={length}")
        assert part.out == FILM[offset : offset + length]
    assert stocked("cat", "Docs/notes/empty").out == b""
    stocked("cat", "Work/GitHub", code=2)


def test_move_deletes_only_what_is_safely_stored(stocked):
    for name, content in (FILES | {"notes/list.txt": b"milk\nfigs\n", "new": b"new"}).items():
        stocked.write(f"Docs/{name}", content)
    moved = stocked("put", "Docs", "--move", "--json", code=8)
    assert [moved.json[key] for key in ("stored", "identical", "removed")] == [1, 2, 3]
    assert "list.txt" in moved.err
    assert tree(stocked.home / "Docs") == {"notes/list.txt": b"milk\nfigs\n"}
    assert stocked("cat", "Docs/notes/list.txt").out == FILES["notes/list.txt"]

    stocked("put", "Docs", "--move", "--force")
    assert not (stocked.home / "Docs").exists()
    assert stocked("cat", "Docs/notes/list.txt").out == b"milk\nfigs\n"


def test_the_store_and_its_keys_are_never_moved_into_themselves(stocked):
    assert "belongs to the store" in stocked("put", "data", "state", "--move", code=None).err
    assert stocked.json("verify")["ok"]


def test_extract_overwrites_only_with_force(stocked):
    mine = stocked.write("out/Docs/film.bin", "mine")
    assert "film.bin" in stocked("extract", "Docs", "-o", "out", code=8).err
    assert mine.read_text() == "mine"
    stocked("extract", "Docs", "-o", "out", "--force")
    assert tree(stocked.home / "out/Docs") == FILES


def test_what_cannot_be_stored_is_named_and_the_rest_is_stored(direct, access):
    direct.write("in/good", "good")
    direct.write("in/unreadable", "x").chmod(0)
    direct.write("in/closed/file", "x").parent.chmod(0)
    (direct.home / "in/loop").symlink_to("loop")
    (direct.home / "in/up").symlink_to("..")
    os.mkfifo(direct.home / "in/pipe")
    direct.drop_root()
    with access(direct):
        put = direct("put", "in", "absent", "--move", "--json", code=8)
    left = ["closed", "loop", "pipe", "unreadable", "up"]
    failed = sorted(failure["path"] for failure in put.json["failed"])
    assert failed == ["absent", *(f"in/{name}" for name in left)]
    assert all(path in put.err for path in failed)
    assert sorted(os.listdir(direct.home / "in")) == left
    assert direct.paths("ls", "in", "-r") == ["in/good"]
    assert "symbolic links" in direct("put", "in/loop", code=1).err
    direct("put", "absent", code=3)


def test_any_file_name_comes_back(coffer):
    names = [b"\xff\xfe.jpg", b"line\nbreak", b"\x1b[2J", b"a:b\\c", b"-r", b"x" * 255]
    names += ["caf\u00e9".encode(), "cafe\u0301".encode()]
    for name in names:
        coffer.write(f"in/{os.fsdecode(name)}", name)
    coffer("put", "in")
    coffer("extract", "in", "-o", "out")
    assert tree(coffer.home / "out/in") == tree(coffer.home / "in")
    assert sorted(coffer("cat", path).out for path in coffer.paths()) == sorted(names)


def test_extract_stays_inside_its_folder(coffer):
    coffer("put", "-", "--name", r"in/..\/..\/..\/escaped", input="x")
    coffer("put", "-", "--name", "in/link/file", input="y")
    (coffer.home / "elsewhere").mkdir()
    (coffer.home / "box/out/in").mkdir(parents=True)
    (coffer.home / "box/out/in/link").symlink_to(coffer.home / "elsewhere")
    coffer("extract", "in", "-o", "box/out", "--force", code=8)
    assert tree(coffer.home / "box") == {"out/in/.._.._.._escaped": b"x"}
    assert tree(coffer.home / "elsewhere") == {}
