"""Playing films, which each browser does in its own way."""

import re

from playwright.sync_api import expect

from harness import wait_until

# Each second is brighter than the last by three levels.
CLOCK = "-f lavfi -i color=s=64x48:r=10:d=70,geq=lum=16+3*floor(T):cb=128:cr=128,format=yuv420p"

# Seeks, plays on for a while, and gives the second of which the picture's brightness tells.
PLAY = """async (film, [from, to]) => {
    const next = (name) => new Promise((done) => film.addEventListener(name, done, { once: true }));
    film.currentTime = from;
    await next("seeked");
    await film.play();
    while (film.currentTime < to) await next("timeupdate");
    film.pause();
    const canvas = document.createElement("canvas").getContext("2d");
    canvas.drawImage(film, 0, 0);
    return (canvas.getImageData(8, 8, 1, 1).data[1] * 219) / 255 / 3;
}"""


def open_film(tab, name):
    tab.page.get_by_role("option", name=name).click()
    film = tab.top.locator("video.full")
    wait_until(lambda: film.evaluate("(film) => film.currentTime > 0"))
    return film


def test_a_film_plays_in_the_cheapest_way_and_seeks_anywhere(vault, open_app):
    source = f"-v error {CLOCK} -f lavfi -i sine=d=70"
    for options in ("-g 50 own.mp4", "-g 50 -c:a ac3 copied.mkv", "-q:v 1 converted.avi"):
        vault.run("ffmpeg", *f"{source} {options}".split())
    vault("put", "own.mp4", "copied.mkv", "converted.avi")
    tab = open_app(vault)
    tracks = set()
    tab.page.on("request", lambda each: tracks.update(re.findall(r"track=(\w+)", each.url)))
    tab.go("Photos")
    ways = {
        "own.mp4": set(),
        "copied.mkv": {"copiedPictures", "sound"},
        "converted.avi": {"pictures", "sound"},
    }
    for name, expected in ways.items():
        tracks.clear()
        film = open_film(tab, name)
        # Far ahead and over the join of two segments, back again, and to the end.
        for start, end in ((51.8, 53.2), (7.2, 7.4)):
            assert abs(film.evaluate(PLAY, [start, end]) - int(end)) < 1.5, name
        film.evaluate("(film) => { film.currentTime = 69.7; film.play(); }")
        wait_until(lambda film=film: film.evaluate("(film) => film.ended"))
        assert tracks == expected
        tab.press("Close")

    # Where the browser fails at what it has promised, the next way takes over.
    tracks.clear()
    tab.page.route("**/get/preview*", lambda route: route.fulfill(body="no film"))
    open_film(tab, "own.mp4")
    assert tracks == {"copiedPictures", "sound"}
    tab.press("Close")

    turn = "async (to) => (await import('/core/server.js')).call('changePictures', to)"
    tab.page.evaluate(turn, {"id": vault.json("show", "copied.mkv")["id"], "turn": 90})
    tab.page.reload()
    expect(tab.page.locator(".tile img[style*='90deg']")).to_be_visible()
    film = open_film(tab, "copied.mkv")
    assert film.evaluate("(film) => [film.videoWidth, film.videoHeight]") == [48, 64]

    # It goes on where it was when the tab was left.
    film.evaluate(PLAY, [40, 40.1])
    tab.set_hidden(True)
    expect(tab.page.locator("video")).to_have_count(0)
    tab.set_hidden(False)
    wait_until(lambda: film.evaluate("(film) => film.played.length"))
    assert 40 <= film.evaluate("(film) => film.played.start(0)") < 45
