"""Pictures and films, through the command."""

import re
import shutil

import pytest

from harness import PROGRAM, tree

SAMPLES = {
    **{f"orientation-{number}.jpg": (1800, 1200, None) for number in range(1, 9)},
    "camera-nikon-gps.jpg": (640, 480, "2008-10-22T16:28:39"),
    "camera-kodak-gps-south.jpg": (100, 78, "2005-08-13T09:47:23"),
    "camera-canon-40d.jpg": (100, 68, "2008-05-30T15:56:01"),
    "iphone8-rotated.heic": (3024, 4032, "2018-07-31T14:52:07"),
    "iphone11-gps.heic": (2566, 3313, "2021-04-11T15:47:53-05:00"),
    "fox.avif": (1204, 800, None),
    "alpha.avif": (64, 64, None),
    "lossy.webp": (550, 368, None),
    "alpha.webp": (200, 150, None),
    "animated.webp": (245, 245, None),
    "animated.gif": (85, 77, None),
    "alpha.png": (200, 150, "2013-04-26T12:18:33Z"),
    "cmyk.jpg": (100, 100, "2009-03-06T22:15:00+01:00"),
    "ipad-hevc-rotated.mov": (720, 1280, "2023-09-22T18:34:05+02:00"),
    "h264.mp4": (270, 480, "2020-05-11T14:18:35Z"),
    "iphone-h264.mov": (720, 1280, "2019-02-12T15:27:12+08:00"),
}


def facts(coffer, folder):
    return {
        item["path"].removeprefix(f"{folder}/"): tuple(map(item.get, ("width", "height", "taken")))
        for item in coffer.json("ls", folder)
    }


def shoot(device):
    """Makes a picture and a film in the folder `shots`."""
    device.write("shots/text.txt", "not a picture")
    device.run("vips", "black", "shots/picture.png", "30", "20")
    device.run("ffmpeg", "-f", "lavfi", "-i", "color=s=64x48:d=0.2", "shots/film.mp4")
    return {"text.txt": (None,) * 3, "picture.png": (30, 20, None), "film.mp4": (64, 48, None)}


def test_the_samples_get_their_sizes_and_dates_and_are_not_altered(coffer, samples):
    assert "thumbnail" not in coffer("put", samples / "media").err
    assert facts(coffer, "media") == SAMPLES
    coffer("extract", "media", "-o", "out")
    assert tree(coffer.home / "out/media") == tree(samples / "media")


def test_a_stream_is_examined_too_and_a_broken_file_is_stored(coffer):
    shoot(coffer)
    picture = (coffer.home / "shots/picture.png").read_bytes()
    coffer("put", "-", "--name", "whole", input=picture)
    assert re.search(r"width +30\n", coffer("show", "whole").text)
    said = coffer("put", coffer.write("cut", picture[:20])).err
    assert "'cut' is stored, but has no thumbnail" in said
    assert coffer("cat", "cut").out == picture[:20]
    assert coffer.json("thumbnails") == {"made": 0, "withText": 0, "failed": []}
    assert "'cut' has no thumbnail" in coffer("thumbnails", "--again", code=1).err


def test_the_thinnest_pictures_get_thumbnails(direct):
    sizes = {"row.jpg": (20000, 1), "column.jpg": (3, 20000), "column.png": (1, 20000)}
    (direct.home / "thin").mkdir()
    for name, size in sizes.items():
        direct.run("vips", "black", f"thin/{name}", *map(str, size))
    direct("put", "thin")
    assert facts(direct, "thin") == {name: (*size, None) for name, size in sizes.items()}


def test_files_stored_without_the_workers_catch_up(direct):
    expected = shoot(direct)
    direct.program = shutil.copy(PROGRAM, direct.home)
    assert "'coffer thumbnails' makes the rest" in direct("put", "shots").err
    assert set(facts(direct, "shots").values()) == {(None,) * 3}
    assert "Cannot run" in direct("thumbnails", code=1).err
    direct.program = PROGRAM
    assert direct("thumbnails").err == "2 thumbnails made.\n"
    assert facts(direct, "shots") == expected


@pytest.mark.usefixtures("root")  # Nobody else may look into a process that forbids tracing.
def test_the_workers_shut_themselves_in_before_they_read(direct):
    expected = shoot(direct)
    calls = "execve,seccomp,landlock_restrict_self,recvfrom,openat"
    direct("put", "shots", under=["strace", "-ff", "-v", "-o", "trace", "-e", f"trace={calls}"])
    assert facts(direct, "shots") == expected
    traces = [path.read_text() for path in direct.home.glob("trace.*")]
    workers = [text for text in traces if re.match(r'execve\("[^"]*coffer-(films|pictures)', text)]
    assert len(workers) == 2
    for trace in workers:
        assert trace.splitlines()[0].endswith("[]) = 0"), "it was given an environment"
        before, after = re.split(r"seccomp\(.*filter=.*= 0\n", trace)
        assert "landlock_restrict_self" in before
        assert "recvfrom" not in before
        assert "recvfrom" in after
        assert not re.search(r"openat.*= \d", after)
