"""Google Takeout, by each way in."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from harness import tree
from rescuing import SECRETS, exported, rescue, rescued

YEAR = "Takeout/Google Fotos/Fotos von 2012"
ALBUM = "Takeout/Google Fotos/Am See_"
LIBRARY = {
    f"{YEAR}/a.jpg": ("2012-07-14T10:00:00Z", 46.5, True, ["Am See?"]),
    f"{YEAR}/live.jpg": ("2012-07-14T10:00:01Z", None, False, []),
    f"{YEAR}/live.mp4": ("2012-07-14T10:00:01Z", None, False, []),
    f"{ALBUM}/only.jpg": ("2012-07-14T10:00:02Z", None, False, ["Am See?"]),
}


def sidecar(title, second, **more):
    time = {"timestamp": str(1_342_260_000 + second)}
    return json.dumps({"title": title, "photoTakenTime": time, **more}).encode()


def parts(device):
    """The files of two archives. An album's copy and a sidecar come before their pictures."""
    device.run("vips", "black", "black.jpg", "30", "20")
    device.run("ffmpeg", "-y", "-f", "lavfi", "-i", "color=s=64x48:d=0.2", "film.mp4")
    photo = (device.home / "black.jpg").read_bytes()
    place = {"latitude": 46.5, "longitude": 6.5}
    lake = sidecar("a.jpg", 0, description="Lake", favorited=True, geoData=place)
    first = {
        "Takeout/archive_browser.html": b"<html>",
        f"{ALBUM}/Metadaten.json": b'{"title": "Am See?"}',
        f"{ALBUM}/a.jpg": photo + b"a",
        f"{ALBUM}/a.jpg.json": lake,
        f"{ALBUM}/only.jpg": photo + b"o",
        f"{YEAR}/live.jpg.supplemental-me.json": sidecar("live.jpg", 1),
    }
    second = {
        f"{YEAR}/a.jpg": photo + b"a",
        f"{YEAR}/a.jpg.json": lake,
        f"{YEAR}/live.jpg": photo + b"l",
        f"{YEAR}/live.mp4": (device.home / "film.mp4").read_bytes(),
        f"{ALBUM}/only.jpg.json": sidecar("only.jpg", 2),
    }
    return first, second


def pack(device, name, files, how=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(device.home / name, "w", how) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return device.home / name


def zips(device):
    return [pack(device, f"takeout-{n}.zip", files) for n, files in enumerate(parts(device))]


def unpack(device):
    first, second = parts(device)
    for path, content in (first | second).items():
        device.write(path, content)
    return device.home / "Takeout"


def library(device):
    return {
        item["path"].removeprefix("Photos/"): (
            item.get("taken"),
            item.get("latitude"),
            item["favorite"],
            item.get("albums", []),
        )
        for item in device.json("ls", "-r")
        if "width" in item
    }


@pytest.mark.parametrize("way", ["put", "folder", "zips"])
def test_each_way_gives_the_same_library_and_a_second_run_adds_nothing(coffer, way):
    command = ["put" if way == "put" else "import"]
    command += zips(coffer) if way == "zips" else [unpack(coffer)]
    said = coffer(*command).err
    assert "10 files" in said
    assert "4 pictures have a sidecar.\n1 album was found.\n1 copy in an album" in said
    assert library(coffer) == LIBRARY
    assert coffer("get", f"{YEAR}/a.jpg", "notes").text == "Lake"
    again = coffer.json(*command)
    assert (again["identical"], again["bytes"], again["sidecars"]["withoutPicture"]) == (11, 0, 0)
    assert coffer.paths().count(f"{ALBUM}/a.jpg") == 0


def test_archives_may_come_one_at_a_time_and_the_rescue_program_agrees(empty):
    first, second = zips(empty)
    empty("import", empty.write("logins.csv", "name,url,username,password\nMail,,ann,pw\n"))
    assert "1 picture has no sidecar.\n1 sidecar has no picture." in empty("import", first).err
    empty("import", second)
    assert library(empty) == LIBRARY
    assert "no import to undo" in empty("import", "--undo", code=3).err
    empty("edit", f"{YEAR}/a.jpg", "--no-favorite")
    rescue(empty, *SECRETS)
    assert rescued(empty) == exported(empty, "--password-file=password")


def test_a_move_takes_the_copies_too(empty):
    folder = unpack(empty)
    photo = tree(folder)["Google Fotos/Am See_/a.jpg"]
    assert "11 originals deleted" in empty("put", folder, "--move").err
    assert not folder.exists()
    empty("extract", "Takeout", "-o", "out")
    assert tree(empty.home / "out/Takeout")["Google Fotos/Fotos von 2012/a.jpg"] == photo


def test_put_stores_an_archive_and_says_how_to_import_it(empty):
    assert "'coffer import'" in empty("put", zips(empty)[0]).err
    assert empty.paths() == ["takeout-0.zip"]


def test_what_is_wrong_with_an_archive_is_named_and_the_rest_comes(empty):
    first, second = parts(empty)
    files = second | {f"{YEAR}/bad.jpg": b"the very bytes", "Takeout/../up.jpg": b""}
    path = pack(empty, "odd.zip", files, zipfile.ZIP_STORED)
    path.write_bytes(path.read_bytes().replace(b"very", b"vary"))
    said = empty("import", path, code=8).err
    assert "bad.jpg: The ZIP archive is damaged" in said
    assert "up.jpg: '.' and '..'" in said
    assert [path for path in empty.paths() if "bad" in path or "up.jpg" in path] == []
    assert f"{YEAR}/a.jpg" in library(empty)

    cut = empty.write("cut.zip", pack(empty, "whole.zip", first).read_bytes()[:-40])
    assert (
        "cut.zip: The ZIP archive is damaged or cut short" in empty("import", path, cut, code=7).err
    )
    assert (
        "no part of the Takeout" in empty("import", path, empty.write("a.csv", "a,b"), code=2).err
    )

    later = second | {f"{YEAR}/a.jpg": b"another", f"{YEAR}/a.jpg.json": sidecar("a.jpg", 9)}
    assert "another number" in empty("import", pack(empty, "later.zip", later)).err
    assert empty("cat", f"{YEAR}/a(1).jpg").text == "another"
    assert library(empty)[f"{YEAR}/a.jpg"][0] == "2012-07-14T10:00:00Z"


def test_the_app_takes_its_archives_and_its_folder(vault, open_app):
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("Import")
    tab.field("Exported file").set_input_files(zips(vault))
    tab.submit("Import")
    expect(tab.text("4 pictures have a sidecar.")).to_be_visible()
    assert library(vault) == LIBRARY
    assert vault.json("trash") == []
    tab.press("Close")

    vault("rm", "-r", "--purge", "--yes", "Takeout")
    tab.go("Photos")
    tab.press("Add")
    with tab.page.expect_file_chooser() as chooser:
        tab.page.get_by_role("menuitem", name="A whole folder…").click()
    chooser.value.set_files(unpack(vault))
    expect(tab.text("1 copy in an album")).to_be_visible()
    assert library(vault) == LIBRARY
    assert vault.json("trash") == []
