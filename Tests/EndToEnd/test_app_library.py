"""Living in the photo library: the timeline, albums, corrections, the slideshow and duplicates."""

import os
import re
import shutil
from datetime import datetime

from playwright.sync_api import expect

from harness import NEW_PASSWORD, wait_until


def make(vault, name, when, source="testsrc2=size=320x240"):
    """A picture whose file has that date."""
    path = vault.home / name
    path.parent.mkdir(exist_ok=True)
    vault.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-frames:v", "1", path)
    return dated(path, when)


def dated(path, when):
    os.utime(path, (datetime.fromisoformat(f"{when}Z").timestamp(),) * 2)
    return path


def tiles(tab):
    return tab.page.locator("[role=listbox]:not([aria-busy])").get_by_role("option")


def tile(tab, name):
    return tiles(tab).and_(tab.page.get_by_label(re.compile(rf"(^|, ){re.escape(name)},")))


def taken(vault, path):
    return vault.json("show", path).get("taken", "")[:19]


def test_the_timeline_is_scrubbed_zoomed_searched_and_found_as_it_was_left(vault, open_app):
    one = make(vault, "Roll/noon.png", "2024-06-01T12:00")
    dated(shutil.copy(one, vault.home / "Roll/dawn.png"), "2024-06-01T05:00")
    for year in range(2010, 2024):
        for month in range(1, 7):
            copy = shutil.copy(one, vault.home / f"Roll/{year}{'abcdef'[month - 1]}.png")
            dated(copy, f"{year}-0{month}-15T12:00")
    make(vault, "Private/secret.png", "2022-01-01T12:00")
    vault("put", "Roll", "Private")
    vault("folder", "protect", "Private", "--new-password-file", vault.write("new", NEW_PASSWORD))
    tab = open_app(vault)
    page, keyboard = tab.page, tab.page.keyboard
    tab.go("Photos")
    first, third = tile(tab, "noon.png").bounding_box(), tile(tab, "2023f.png").bounding_box()
    assert first["y"] == third["y"]
    page.locator(".day").filter(has_text=re.compile("1 June 2024")).click()
    expect(tab.text("2 items selected")).to_be_visible()
    tab.check_access()

    scrubber = page.get_by_role("slider", name="Go to a month")
    for key, month in [("Home", "June 2024"), ("PageDown", "June 2023"), ("ArrowDown", "May 2023")]:
        scrubber.press(key)
        expect(scrubber).to_have_attribute("aria-valuetext", month)
    rail = scrubber.bounding_box()
    scrubber.hover()
    page.mouse.down()
    page.mouse.move(rail["x"], rail["y"] + rail["height"] + 5)
    page.mouse.up()
    expect(tile(tab, "2010a.png")).to_be_in_viewport()
    tile(tab, "2010a.png").click()
    tab.set_hidden(True)
    vault("rm", "Roll/dawn.png")
    tab.set_hidden(False)
    expect(tab.text("2 items selected")).to_be_visible()
    expect(tile(tab, "2010a.png")).to_be_in_viewport()
    expect(tile(tab, "2010a.png")).to_have_attribute("aria-selected", "true")
    keyboard.press("Escape")

    tab.press("Larger tiles")
    assert tiles(tab).first.bounding_box()["width"] > 1.2 * first["width"]
    page.mouse.move(700, 400)
    keyboard.down("Control")
    page.mouse.wheel(0, 100)
    keyboard.up("Control")
    expect(tiles(tab).first).to_have_css("width", re.compile(rf"^{int(first['width'])}\b"))

    keyboard.press("/")
    keyboard.type("noon")
    expect(tiles(tab)).to_have_count(1)
    tab.field("Search photos").fill("secret")
    expect(tab.text("No photo here matches")).to_be_visible()
    keyboard.press("Escape")
    keyboard.press("Control+k")
    keyboard.type("noon")
    tab.press("1 photo")
    expect(tiles(tab)).to_have_accessible_name("noon.png, 1 June 2024 at 12:00")
    tab.field("Search photos").fill("")

    tab.field("Show").select_option("Private (locked)")
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    expect(tile(tab, "secret.png")).to_be_visible()
    tab.field("Show").select_option("All photos")
    expect(tiles(tab).first).to_have_attribute("aria-setsize", "85")
    tab.press("Show “Private”")
    tile(tab, "secret.png").locator(".tick").click()
    tab.set_hidden(True)
    tab.set_hidden(False)
    expect(tiles(tab).first).to_have_attribute("aria-setsize", "85")
    assert "secret" not in page.content()
    expect(tab.text("selected")).to_have_count(0)


def test_pictures_are_collected_captioned_dated_turned_and_shown(vault, open_app):
    make(vault, "Trip/a.jpg", "2020-05-03T10:00")
    make(vault, "Trip/a-edited.jpg", "2020-05-03T10:00")
    make(vault, "Trip/b.jpg", "2020-05-02T08:30")
    make(vault, "Trip/c.jpg", "2020-05-01T07:00")
    film = "-v error -f lavfi -i testsrc=duration=1:size=64x48 -pix_fmt yuv420p Trip/film.mp4"
    vault.run("ffmpeg", *film.split())
    dated(vault.home / "Trip/film.mp4", "2020-05-01T12:00")
    vault("put", "Trip")
    tab = open_app(vault, timezone_id="America/Los_Angeles")
    page, keyboard = tab.page, tab.page.keyboard
    tab.go("Photos")
    expect(tiles(tab).first).to_have_accessible_name(re.compile("10:00, 2 versions$"))
    for name in ("b.jpg", "c.jpg"):
        tile(tab, name).locator(".tick").click()
    tab.press("Change the date…")
    expect(tab.field("Date and time")).to_have_value("2020-05-01T07:00")
    tab.check_access()
    tab.submit("Change", {"Date and time": "2019-12-31T23:00"})
    dates = [taken(vault, f"Trip/{name}.jpg") for name in "bc"]
    assert dates == ["2020-01-02T00:30:00", "2019-12-31T23:00:00"]
    expect(tile(tab, "c.jpg")).to_have_accessible_name("c.jpg, 31 December 2019 at 23:00")
    page.locator("[role=listbox]:not([aria-busy])").press("Control+a")
    tab.press("Add to an album…")
    tab.submit("Add", {"Name of a new album": "May"})

    tile(tab, "b.jpg").click()
    expect(tab.text("3 of 4")).to_be_visible()
    keyboard.press("c")
    tab.field("Caption").fill("<b>Low</b> tide")
    vault("lock")
    tab.unlock()
    expect(tab.field("Caption")).to_have_value("<b>Low</b> tide")
    tab.submit("Save")
    tile(tab, "b.jpg").click()
    expect(page.locator(".caption")).to_have_text("<b>Low</b> tide")
    tab.press("Details")
    expect(tab.text("As you set it")).to_be_visible()
    tab.check_access()
    tab.press("Change the date", "Use the date found")
    expect(tab.text("2 of 4 · 2 May 2020 at 08:30")).to_be_visible()
    tab.press("Rotate right")
    expect(tab.text("240 × 320")).to_be_visible()  # noqa: RUF001

    keyboard.press("s")
    expect(tab.button("Pause")).to_be_focused()
    keyboard.press(" ")
    expect(tab.button("Go on")).to_be_visible()
    keyboard.press(" ")
    # By itself it goes on to the film, and from its end to the last picture.
    page.locator("img.full[alt='c.jpg']").wait_for()
    keyboard.press("Escape")
    expect(tab.button("Slideshow")).to_be_focused()
    tab.press("May")

    page.get_by_role("heading", name="May", exact=True).wait_for()
    expect(tile(tab, "b.jpg").locator("img")).to_have_css("rotate", "90deg")
    tile(tab, "b.jpg").locator(".tick").click()
    tab.press("More for the selection", "Make it the cover")
    expect(tab.text("is the cover")).to_be_visible()
    tile(tab, "c.jpg").locator(".tick").click()
    tab.press("Remove from the album")
    expect(tiles(tab)).to_have_count(3)
    tab.press("More for the album", "Rename…")
    tab.submit("Rename", {"Name": "Spring"})
    page.get_by_role("heading", name="Spring", exact=True).wait_for()
    tab.press("All albums")
    expect(tab.row("Spring").locator("img")).to_have_css("rotate", "90deg")
    tab.check_access()
    tab.press("More for Spring", "Save to this computer…")
    tab.submit("Save", {"Folder": str(vault.home / "out")})
    saved = sorted(path.name for path in (vault.home / "out").iterdir())
    assert saved == ["a-edited.jpg", "a.jpg", "b.jpg", "film.mp4"]
    tab.press("More for Spring", "Remove the album…")
    tab.submit("Remove the album")
    expect(tab.text("No albums yet")).to_be_visible()
    assert len(vault.paths("ls", "Trip")) == 5


def test_duplicates_are_thinned_out_and_folders_and_the_trash_are_grids(vault, open_app):
    for name, source in [("one", "testsrc2"), ("two", "smptebars")]:
        original = make(vault, f"A/{name}.jpg", "2021-03-04T05:06", f"{source}=size=320x240")
        shutil.copy2(original, vault.home / f"A/{name} again.jpg")
    make(vault, "B/large.jpg", "2021-01-01T00:00", "mandelbrot=size=640x480")
    make(vault, "B/small.jpg", "2021-01-01T00:00", "mandelbrot=size=640x480,scale=320:240")
    film = "-v error -f lavfi -i testsrc=duration=1 -metadata creation_time=2025-01-01T03:31:00Z"
    vault.run("ffmpeg", *film.split(), "eve.mp4")
    vault("put", "A", "B", "eve.mp4")
    vault.shut_down()
    vault.env["TZ"] = "America/Los_Angeles"
    # The browser's own zone does not count.
    tab = open_app(vault.unlock(), timezone_id="Asia/Tokyo")
    tab.go("Photos")
    eve = "31 December 2024 at 19:31"
    expect(tiles(tab).first).to_have_accessible_name(f"Video, eve.mp4, {eve}")
    tiles(tab).first.click()
    tab.press("Details")
    expect(tab.page.get_by_role("complementary")).to_contain_text(eve)
    tab.press("Close")
    tab.press("More for photos", "Find duplicates")
    expect(tab.page.locator(".copies")).to_have_count(3)
    tab.check_access()
    tab.press("Keep one of each…")
    tab.submit("Keep one of each")
    expect(tab.page.locator(".copy")).to_contain_text(["640 × 480", "320 × 240"])  # noqa: RUF001
    assert (len(vault.paths("ls", "A")), len(vault.paths("ls", "B"))) == (2, 2)
    tab.press("Keep this one: small.jpg in B")
    expect(tab.text("No duplicates")).to_be_visible()
    assert vault.paths("ls", "B") == ["B/small.jpg"]

    tab.go("Trash")
    tab.press("Show as a grid")
    picture = tab.row("large.jpg").locator("img")
    wait_until(lambda: picture.evaluate("(each) => each.naturalWidth && each.width > 100"))
    tab.check_access()
    tab.go("Folders")
    tab.press("Show as a grid")
    expect(tab.row("eve.mp4")).to_contain_text(eve)
    tab.row("A").click()
    rows = tab.page.locator("main .row")
    expect(rows).to_contain_text(["3 March 2021 at 21:06"] * 2)
    assert rows.first.bounding_box()["y"] == rows.last.bounding_box()["y"]
    tab.page.get_by_role("checkbox").first.check()
    tab.check_access()
    tab.set_hidden(True)
    tab.set_hidden(False)
    expect(tab.text("1 item selected")).to_be_visible()
