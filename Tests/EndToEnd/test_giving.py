"""Copies without a location, and files of one name. exiftool is the judge."""

import json
import re
import struct

import pytest

from phones import pair
from probes import id_of

PLACE = "Hintertupfingen"
TAKEN = "2020:01:31 10:00:00"
# 48° 51' 29.7", as EXIF's fractions in either order of bytes, and as text.
TRACES = [
    *(struct.pack(f"{order}6I", 48, 1, 51, 1, 297, 10) for order in "<>"),
    PLACE.encode("utf-16-le"),
    *(text.encode() for text in (PLACE, "48.858", "48,51.4")),
]
PICTURES = ["jpg", "png", "webp", "gif", "tif", "heic", "avif"]
FILMS = ["mp4", "mov", "mkv", "avi", "mts", "mpg", "wmv", "3gp"]


def locate(device, path):
    tags = [f"-{tag}={PLACE}" for tag in ("XMP:City", "IPTC:City", "Comment", "UserComment")]
    tags += ["-GPSLatitude=48.85825", "-GPSLongitude=2.2945", "-GPSLatitudeRef=N"]
    tags += ["-XMP:GPSLatitude=48.85825", f"-DateTimeOriginal={TAKEN}", "-EXIF:Orientation#=6"]
    device.run("exiftool", "-q", "-m", "-overwrite_original", *tags, path)


def picture(device, path):
    (device.home / path).parent.mkdir(exist_ok=True)
    device.run("ffmpeg", "-y", "-f", "lavfi", "-i", "testsrc=s=64x48", "-frames:v", "1", "card.ppm")
    device.run("vips", "copy", "card.ppm", path)
    locate(device, path)
    return (device.home / path).read_bytes()


def film(device, path):
    (device.home / path).parent.mkdir(exist_ok=True)
    device.write("drone.srt", "1\n00:00:00,000 --> 00:00:01,000\n[latitude: 48.85825]\n")
    ending = path.rpartition(".")[2]
    note = f"h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+{PLACE}"
    options = ["-f", "lavfi", "-i", "testsrc=s=64x48:d=1", "-f", "lavfi", "-i", "sine=d=1"]
    if ending in ("mp4", "mov", "mkv"):
        options += ["-i", "drone.srt", "-c:s", "srt" if ending == "mkv" else "mov_text"]
    if ending in ("mp4", "mov", "mkv", "mts"):
        options += ["-c:v", "libx264", "-pix_fmt", "yuv420p", "-bsf:v", note]
    if ending == "3gp":
        # H.263 states another shape for its pixels than its container does.
        options += ["-s", "176x144", "-vf", "setsar=1", "-c:v", "h263", "-c:a", "aac"]
    for tag in ("location=+48.8582+002.2945/", f"title={PLACE}", "creation_time=2020-01-31T10:00"):
        options += ["-metadata", tag + ":00Z" * tag.startswith("creation")]
    device.run("ffmpeg", *options, path)
    if ending in ("mp4", "mov"):
        tags = ["-Keys:GPSCoordinates=48.85825, 2.2945", f"-XMP:City={PLACE}", "-Rotation=90"]
        device.run("exiftool", "-q", "-overwrite_original", *tags, path)


def tags(device, path):
    return json.loads(device.run("exiftool", "-j", "-a", "-G1", "-ee", "-n", path).text)[0]


def places(device, path):
    """What says where a file was taken: its tags, and its bytes."""
    data = (device.home / path).read_bytes()
    named = [tag for tag in tags(device, path) if re.search("GPS|Location|:City", tag)]
    return named + [trace for trace in TRACES if trace in data]


def kept(device, path):
    wanted = "DateTimeOriginal|CreateDate|CreationDate|Orientation|Rotation|ProfileDescription"
    found = tags(device, path).items()
    return {tag: value for tag, value in found if re.fullmatch(f"(?!IFD1).*:({wanted})", tag)}


def pixels(device, path):
    device.run("vips", "rawsave", path, "pixels.raw")
    return (device.home / "pixels.raw").read_bytes()


def frames(device, path):
    streams = ["-map", "0:v", "-map", "0:a", "-vsync", "passthrough"]
    return device.run("ffmpeg", "-v", "error", "-i", path, *streams, "-f", "streamhash", "-").text


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_pictures_lose_their_location_and_keep_their_pixels_date_and_turn(vault):
    originals = {f"a.{ending}": picture(vault, f"shots/a.{ending}") for ending in PICTURES}
    film(vault, "clip/motion.mp4")
    motion = originals["a.jpg"] + (vault.home / "clip/motion.mp4").read_bytes()
    originals |= {"motion.jpg": motion, "no ending": originals["a.jpg"]}
    for name, data in originals.items():
        vault.write(f"shots/{name}", data)
    vault("put", "shots")
    vault("extract", "shots", "-o", "out", "--without-location")
    vault("extract", "shots", "-o", "exact")
    assert names(vault.home / "out/shots") == sorted(originals)
    for name, data in originals.items():
        old, new = f"shots/{name}", f"out/shots/{name}"
        assert places(vault, old), name
        assert not places(vault, new), name
        assert kept(vault, new) == kept(vault, old), name
        assert pixels(vault, new) == pixels(vault, old), name
        assert (vault.home / "exact" / old).read_bytes() == data
    again = vault.json("extract", "shots", "-o", "out", "--without-location")
    assert (again["extracted"], again["identical"]) == (0, len(originals))


def test_films_lose_their_location_and_keep_their_frames_date_and_turn(vault):
    for ending in FILMS:
        film(vault, f"films/a.{ending}")
    vault("put", "films")
    vault("extract", "films", "-o", "out", "--without-location")
    for ending in FILMS:
        old, new = f"films/a.{ending}", f"out/films/a.{ending}"
        assert places(vault, old) or ending == "mpg"
        assert not places(vault, new), ending
        # FFmpeg does not read the date in a WMV's header.
        assert ending == "wmv" or kept(vault, new) == kept(vault, old), ending
        assert frames(vault, new) == frames(vault, old), ending
    again = vault.json("extract", "films", "-o", "out", "--without-location")
    assert again["identical"] == len(FILMS)


def test_what_cannot_be_cleaned_is_converted_or_named_and_sidecars_stay_behind(vault):
    picture(vault, "mixed/big.tif")
    vault.run("vips", "copy", "card.ppm", "mixed/big.tif[bigtiff]")
    vault.write("mixed/broken.jpg", b"\xff\xd8\xff\x01" + PLACE.encode())
    vault.write("mixed/broken.mov", PLACE)
    vault.write("mixed/a.jpg.xmp", f"<photoshop:City>{PLACE}</photoshop:City>")
    vault.write("mixed/a.jpg.suppl.json", '{"geoData": {"latitude": 48.85825}}')
    vault.write("mixed/a.json", '{"location": {"lat": 48.85825, "lng": 2.2945}}')
    vault.write("mixed/list.json", "[1]")
    vault("put", "mixed")
    result = vault("extract", "mixed", "-o", "out", "--without-location", code=8)
    assert names(vault.home / "out/mixed") == ["big.tif.jpg", "list.json"]
    for name in ("big.tif.jpg", "broken.jpg", "broken.mov", "a.jpg.xmp", "a.jpg.suppl.json"):
        assert f"{name}'" in result.err
    assert tags(vault, "out/mixed/big.tif.jpg")["File:FileType"] == "JPEG"
    vault("extract", "mixed/a.jpg.xmp", "-o", "alone", "--without-location", code=2)
    assert names(vault.home / "alone") == []


def test_an_attached_picture_which_nothing_has_examined_loses_its_location(vault):
    picture(vault, "shots/scan.jpg")
    vault("add", "Passport", input="x")
    vault("edit", "Passport", "--attach", "shots/scan.jpg")
    vault("extract", "Passport", "-o", "out", "--without-location")
    assert not places(vault, "out/Passport/scan.jpg")


def test_real_pictures_and_films_lose_their_location(vault, samples):
    chosen = ["camera-nikon-gps.jpg", "camera-kodak-gps-south.jpg", "iphone11-gps.heic"]
    chosen += ["iphone-h264.mov", "ipad-hevc-rotated.mov"]
    vault("put", *(samples / "media" / name for name in chosen))
    vault("extract", *chosen, "-o", "out", "--without-location")
    assert sum(bool(places(vault, samples / "media" / name)) for name in chosen) >= 4
    for name in chosen:
        assert not places(vault, f"out/{name}"), name
        old, new = kept(vault, samples / "media" / name), kept(vault, f"out/{name}")
        assert set(new.values()) == set(old.values()), name


def test_two_files_of_one_name_are_both_extracted_and_nothing_is_overwritten(coffer):
    for folder in "AB":
        coffer("put", "-", "--name", f"{folder}/x.txt", input=folder)
    assert coffer.json("extract", "A/x.txt", "B/x.txt", "A/x.txt", "-o", "out")["extracted"] == 2
    coffer("extract", "B/x.txt", "-o", "out", code=4)
    written = {path.name: path.read_text() for path in (coffer.home / "out").iterdir()}
    assert written == {"x.txt": "A", "x (2).txt": "B"}


def test_a_phone_gets_a_copy_or_the_original(unlocked):
    original = picture(unlocked, "shots/a.jpg")
    unlocked("put", "shots")
    phone, id = pair(unlocked, "--pictures"), id_of(unlocked, "shots/a.jpg")
    assert phone.call("prepareCopy", id=id) == {"ending": ""}
    copy = phone.get("copy", id=id).body
    assert not places(unlocked, unlocked.write("copy.jpg", copy))
    assert pixels(unlocked, "copy.jpg") == pixels(unlocked, "shots/a.jpg")
    assert phone.get("copy", id=id, headers={"Range": "bytes=100-"}).body == copy[100:]
    assert phone.get("file", id=id).body == original


@pytest.mark.chromium_only("Browsers do not differ in this")
def test_the_app_gives_copies_unless_it_is_asked_for_the_originals(vault, open_app):
    first = picture(vault, "A/x.jpg")
    vault.write("B/x.jpg", first + b"another")
    vault.write("out/x.jpg", "there before")
    vault("put", "A", "B")
    tab = open_app(vault)
    tab.go("Photos")
    tiles = tab.page.get_by_role("listbox").get_by_role("option")
    tiles.first.click()
    tab.page.locator(".stage .full").wait_for()
    is_allowed = """(each, name) =>
        each.dispatchEvent(new MouseEvent(name, { bubbles: true, cancelable: true }))"""
    for name in ("contextmenu", "dragstart"):
        assert not tab.page.locator(".stage .full").evaluate(is_allowed, name)
    with tab.page.expect_download() as copy:
        tab.press("Download")
    assert copy.value.suggested_filename == "x.jpg"
    assert not places(vault, copy.value.path())
    tab.text("This is a copy without its location, not the original.").wait_for()
    with tab.page.expect_download() as original:
        tab.press("Download original")
    assert original.value.path().read_bytes().startswith(first)

    tab.page.keyboard.press("Escape")
    tab.page.locator("[role=listbox]:not([aria-busy])").press("Control+a")
    tab.press("Save to this computer…")
    tab.submit("Save", {"Folder": str(vault.home / "out")})
    tab.text("2 are copies without their location").wait_for()
    assert names(vault.home / "out") == ["x (2).jpg", "x (3).jpg", "x.jpg"]
    assert (vault.home / "out/x.jpg").read_text() == "there before"
    assert not places(vault, "out/x (2).jpg") + places(vault, "out/x (3).jpg")
    tab.press("Save to this computer…")
    tab.page.get_by_label("Save the originals").check()
    tab.submit("Save", {"Folder": str(vault.home / "exact")})
    saved = {path.read_bytes() for path in (vault.home / "exact").iterdir()}
    assert saved == {first, first + b"another"}
