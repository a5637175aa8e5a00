"""Photos, films, files and folders, in a browser."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect

from harness import wait_until


def tiles(tab):
    return tab.page.get_by_role("listbox").get_by_role("option")


def shown(tab):
    """The viewer's picture or film, once it has been decoded."""
    element = tab.top.locator(".full")
    wait_until(lambda: element.evaluate("(each) => each.naturalWidth || each.videoWidth"))
    return element


def fill_with_photos(vault, count):
    """One small picture, dated every ten days from 2020 back."""
    source = "-f lavfi -i testsrc=size=64x48 -frames:v 1"
    vault.run("ffmpeg", "-v", "error", *source.split(), "one.png")
    (vault.home / "Many").mkdir()
    for number in range(count):
        path = shutil.copy(vault.home / "one.png", vault.home / f"Many/{number}.png")
        os.utime(path, (1_600_000_000 - number * 864_000,) * 2)
    vault("put", "Many")


def test_the_timeline_holds_only_what_is_in_sight_and_follows_the_keyboard(vault, open_app):
    fill_with_photos(vault, 450)
    tab = open_app(vault)
    tab.go("Photos")
    expect(tiles(tab).first).to_have_attribute("aria-setsize", "450")
    expect(tab.page.locator(".day").first).to_have_text(re.compile("13 Sept? 2020"))
    tab.page.get_by_role("listbox").press("End")
    expect(tab.page.get_by_role("option", name="449.png")).to_be_in_viewport()
    assert tiles(tab).count() < 60
    tab.page.keyboard.press("Enter")
    expect(shown(tab)).to_have_attribute("alt", "449.png")
    tab.page.keyboard.press("ArrowLeft")
    expect(tab.text("449 of 450")).to_be_visible()
    width = shown(tab).bounding_box()["width"]
    tab.page.keyboard.press("+")
    assert shown(tab).bounding_box()["width"] == pytest.approx(1.5 * width)
    tab.page.keyboard.press("i")
    expect(tab.text("64 × 48")).to_be_visible()  # noqa: RUF001
    tab.page.keyboard.press("f")
    expect(tab.button("Favourite")).to_have_attribute("aria-pressed", "true")
    tab.page.keyboard.press("Escape")
    tab.page.get_by_label("Show").select_option("Favourites")
    expect(tiles(tab)).to_have_count(1)
    expect(tiles(tab)).to_have_accessible_name("448.png, 8 June 2008 at 12:26, favourite")


@pytest.mark.chromium_only("Through BiDi, two clicks make no double click")
def test_the_viewer_is_swiped_zoomed_and_pulled_shut(vault, open_app):
    def drag(start, end):
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=4)
        mouse.up()

    fill_with_photos(vault, 2)
    tab = open_app(vault)
    mouse = tab.page.mouse
    tab.go("Photos")
    tab.page.get_by_role("option", name="0.png").click()
    width = shown(tab).bounding_box()["width"]
    drag((700, 300), (400, 300))
    expect(shown(tab)).to_have_attribute("alt", "1.png")
    for zoomed in (2.5 * width, width):
        mouse.dblclick(600, 300)
        assert shown(tab).bounding_box()["width"] == pytest.approx(zoomed)
    drag((600, 200), (600, 400))
    expect(tab.page.get_by_role("dialog")).to_have_count(0)


def test_a_selection_is_moved_trashed_and_brought_back(vault, open_app):
    fill_with_photos(vault, 5)
    tab = open_app(vault)
    tab.go("Photos")
    tiles(tab).nth(1).locator(".tick").click()
    tiles(tab).nth(3).click(modifiers=["Shift"])
    expect(tab.text("3 items selected")).to_be_visible()
    tab.press("Move…")
    expect(tab.field("Folder")).to_have_value("Many")
    tab.field("Folder").select_option("")
    tab.press("New folder")
    tab.submit("Move", {"New folder inside it": "Best"})
    assert vault.paths("ls", "Best") == ["Best/1.png", "Best/2.png", "Best/3.png"]
    # It takes no key while it loads what the move has changed.
    tab.page.locator("[role=listbox]:not([aria-busy])").press("Control+a")
    tab.press("Save to this computer…")
    tab.submit("Save", {"Folder": str(vault.home / "out")})
    assert len(list((vault.home / "out").iterdir())) == 5
    tab.press("Move to the trash")
    expect(tab.text("Your photos, for your eyes only")).to_be_visible()
    tab.press("Undo")
    expect(tiles(tab)).to_have_count(5)


@pytest.mark.chromium_only("BiDi cannot drop files")
def test_a_dropped_folder_arrives_whole_and_replaces_nothing(vault, open_app):
    vault("put", "-", "--name", "Trip/a.txt", input="stored before")
    vault.write("Trip/a.txt", "another")
    os.utime(vault.write("Trip/deep/é #1.txt", "deep"), (10**9, 10**9))
    tab = open_app(vault)
    tab.go("Folders")
    browser = tab.page.context.new_cdp_session(tab.page)
    data = {"items": [], "files": [str(vault.home / "Trip")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 400, "data": data})
    expect(tab.text("Added 2 files. 1 got a number")).to_be_visible()
    assert vault("cat", "Trip/a.txt").text == "stored before"
    assert vault("cat", "Trip/a (2).txt").text == "another"
    assert vault.json("show", "Trip/deep/é #1.txt")["date"] == "2001-09-09T01:46:40Z"
    tab.row("Trip").click()
    with tab.page.expect_download() as download:
        tab.row("a (2).txt").click()
    assert download.value.suggested_filename == "a (2).txt"
    assert download.value.path().read_text() == "another"


def test_uploads_of_one_name_are_both_kept_and_neither_is_kept_twice(vault, open_app):
    tab = open_app(vault)
    tab.go("Folders")
    for content, outcome in [
        (b"first", "Added 1 file."),
        (b"second", "Added 1 file. 1 got a number, because the name was taken."),
        (b"second", "Added 0 files. 1 already in the vault."),
    ]:
        with tab.page.expect_file_chooser() as chooser:
            tab.press("Add", "Files…")
        chooser.value.set_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": content})
        expect(tab.page.get_by_text(outcome, exact=True)).to_be_visible()
    stored = {path: vault("cat", path).out for path in vault.paths()}
    assert stored == {"a.jpg": b"first", "a (2).jpg": b"second"}


def test_a_folder_is_made_renamed_and_erased(vault, open_app):
    vault("add", "Taken/Item", input="x")
    tab = open_app(vault)
    tab.go("Folders")
    tab.press("Add", "New folder…")
    tab.submit("Create", {"Name": "a/b"})
    tab.press("More for a/b", "Rename…")
    tab.field("Name").fill("Taken")
    tab.press("Rename")
    expect(tab.top.get_by_role("alert")).to_contain_text("Taken")
    tab.submit("Rename", {"Name": "Free"})
    assert vault.paths("ls") == ["Free", "Taken"]
    tab.field("Select Taken").check()
    tab.press("Move to the trash")
    tab.go("Trash")
    tab.press("Erase Taken")
    tab.submit("Erase")
    assert (vault.paths("ls"), vault.paths("trash")) == (["Free"], [])


def test_the_camera_takes_a_photo_and_a_film(vault, open_app):
    tab = open_app(vault)
    tab.go("Photos")
    tab.press("Use the camera", "Take a photo")
    expect(tab.text("Added 1 file")).to_be_visible()
    tab.press("Record a video")
    expect(tab.top.get_by_role("timer")).not_to_have_text("0:00")
    tab.press("Stop and save", "Close")
    expect(tiles(tab)).to_have_count(2)
    kinds = [item["mimeType"][:5] for item in vault.json("ls", "Photos")]
    assert sorted(kinds) == ["image", "video"]


def test_a_live_photo_is_one_tile_and_goes_to_the_trash_whole(vault, open_app):
    source = "-v error -f lavfi -i testsrc=duration=2:size=64x48 -frames:v 1 a.jpg a.mp4"
    vault.run("ffmpeg", *source.split())
    vault("put", "a.jpg", "a.mp4")
    tab = open_app(vault)
    tab.go("Photos")
    tiles(tab).click()
    with tab.page.expect_response(
        lambda response: "video" in response.headers.get("content-type", "")
    ):
        tab.press("Play the Live Photo")
    tab.page.keyboard.press("Delete")
    expect(tab.text("Your photos, for your eyes only")).to_be_visible()
    assert vault.paths("trash") == ["a.jpg", "a.mp4"]


@pytest.mark.parametrize("name", ["iphone8-rotated.heic", "ipad-hevc-rotated.mov", "h264.mp4"])
def test_what_the_browser_cannot_decode_is_shown_all_the_same(vault, open_app, samples, name):
    tab = open_app(vault)
    tab.go("Photos")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Choose photos")
    chooser.value.set_files(samples / "media" / name)
    tiles(tab).click()
    element = shown(tab)
    if not name.endswith(".heic"):
        seek = """(film) => new Promise((done) => {
            film.pause();
            film.onseeked = () => done(film.currentTime / film.duration);
            film.currentTime = film.duration / 2;
        })"""
        assert element.evaluate(seek) == pytest.approx(0.5, abs=0.01)
