"""What a paired phone shows, in Chromium and WebKit, over TLS by name."""

import os
import re
import time
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error, expect

from handsets import Chromium, Handset
from harness import NEW_PASSWORD, WITH_PASSWORD, tree, wait_until
from phones import NAME, Invitation
from phones import pair as pair_client
from stock import FILES, NOTE, SECRET
from webkit import WebKit

SEED = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
UNLOCK = "Unlock Coffer at the computer"
LEFT, MIDDLE, RIGHT = (70, 300), (195, 300), (320, 300)
in_both = pytest.mark.parametrize("engine", ["chromium", "webkit"])


def claim(invitation, phone, name="Ann's phone"):
    """Gives the digits, once both sides show them."""
    phone.browser.type("//input", name)
    phone.press("Pair")
    seen = invitation.claim()
    assert seen["name"] == name
    phone.sees(f"{seen['comparison'][:3]} {seen['comparison'][3:]}")
    return seen["comparison"]


@pytest.fixture
def engine():
    return "chromium"


@pytest.fixture
def invite(unlocked):
    with ExitStack() as stack:

        def invite(*options):
            invitation = Invitation(unlocked, *options)
            stack.enter_context(invitation.process)
            stack.callback(invitation.process.kill)
            return invitation

        yield invite


@pytest.fixture
def new_phone(engine, playwright, new_device, request):
    with ExitStack() as stack:

        def start(authority):
            home = new_device().home
            if engine == "webkit":
                request.getfixturevalue("root")
                browser = WebKit(home, NAME, authority)
            else:
                browser = Chromium(playwright, home, NAME, authority)
            return Handset(stack.enter_context(browser))

        yield start


@pytest.fixture
def pair(invite, new_phone):
    def pair(*grants):
        invitation = invite(*grants)
        phone = new_phone(invitation.authority)
        phone.browser.open(invitation.link)
        invitation.confirm(claim(invitation, phone))
        phone.sees("Choose photos or files")
        # From here on the worker is in the way, as it is when the icon is opened.
        # On a busy machine WebKit may not get it running. Each visit registers it again.
        phone.wait(
            """async () => {
                const { active } = (await navigator.serviceWorker.getRegistration()) ?? {};
                if (active?.state === "activated") return true;
                if (performance.now() > 30_000) location.reload();
            }"""
        )
        phone.browser.open(invitation.url)
        phone.sees("Choose photos or files")
        assert phone.evaluate("() => Boolean(navigator.serviceWorker.controller)")
        return phone

    return pair


def make_media(device, *names):
    """Pictures and films that all differ, each a day older than the one before."""
    for number, name in enumerate(names):
        kind = "-pix_fmt yuv420p" if name.endswith(("mp4", "avi")) else "-frames:v 1"
        source = f"-v error -f lavfi -i testsrc=duration=2:size=400x300,hue=h={40 * number} {kind}"
        device.run("ffmpeg", *source.split(), name)
        os.utime(device.home / name, (1_600_000_000 - number * 86_400,) * 2)
    return [device.home / name for name in names]


def send(phone, file):
    phone.browser.choose("//input[@type='file']", file)


def address_of(phone):
    return phone.evaluate("() => location.href")


@in_both
def test_a_phone_is_paired_sends_follows_its_grants_and_is_revoked(unlocked, invite, new_phone):
    invitation = invite("--folder", "Roll")
    phone = new_phone(invitation.authority)
    # As a preview of the link would, this loads the page and presses nothing.
    phone.browser.open(invitation.link)
    phone.sees("Pair with Coffer")
    assert address_of(phone) == invitation.url
    phone.browser.open(invitation.url)
    phone.sees("This phone is not paired")
    phone.browser.open(invitation.link)
    phone.sees("Pair with Coffer")
    digits = claim(invitation, phone)
    assert address_of(phone) == invitation.url
    invitation.confirm(digits)
    phone.has_tabs("Send")

    [picture] = make_media(unlocked, "beach.jpg")
    send(phone, picture)
    phone.sees("It is safe to delete")
    assert unlocked("cat", "Roll/beach.jpg").out == picture.read_bytes()

    unlocked("phone", "allow", "Ann's phone", "--pictures", "--items", WITH_PASSWORD)
    phone.has_tabs("Send", "Photos", "Items")
    phone.press("Items", "GitHub")
    phone.sees("User name")
    unlocked("phone", "allow", "Ann's phone", "--pictures", WITH_PASSWORD)
    phone.has_tabs("Send", "Photos")
    assert "GitHub" not in phone.markup

    phone.press("Photos")
    phone.open_tile("beach.jpg")
    phone.shows_picture("beach.jpg")
    # With its last phone the server would end, and a slow machine might not have asked by then.
    pair_client(unlocked)
    unlocked("phone", "revoke", "Ann's phone")
    phone.sees("This phone has been removed")
    assert not re.search("beach|Roll|<img src=.get", phone.markup)


@in_both
def test_pictures_and_films_are_viewed_and_follow_the_vault(unlocked, pair):
    newest, *older = make_media(unlocked, "new.jpg", "a.jpg", "b.jpg", "c.avi")
    unlocked("put", *older)
    phone = pair("--pictures")
    phone.press("Photos")
    phone.sees("2020")
    thumbnails = "[...document.querySelectorAll('.tile img')]"
    phone.wait(f"() => {thumbnails}.filter((each) => each.naturalWidth).length === 3")
    start = address_of(phone)
    phone.open_tile("a.jpg")
    phone.shows_picture("a.jpg")
    phone.browser.drag(RIGHT, LEFT)
    phone.shows_picture("b.jpg")
    phone.sees("2 of 3")
    unlocked("put", newest)
    phone.sees("3 of 4")
    phone.shows_picture("b.jpg")
    phone.browser.drag(RIGHT, LEFT)
    film = "document.querySelector('video[playsinline]')"
    phone.wait(f"() => {film}.videoWidth === 400 && {film}.currentTime > 0")
    phone.browser.back()
    phone.has_no_layer()
    assert address_of(phone) == start

    phone.open_tile("a.jpg")
    phone.shows_picture("a.jpg")
    unlocked("rm", "a.jpg")
    phone.misses("a.jpg")
    phone.shows_picture("b.jpg")
    phone.browser.drag(MIDDLE, (195, 480))
    phone.has_no_layer()


def test_fingers_zoom_pan_swipe_and_pinch_the_grid(unlocked, pair):
    unlocked("put", *make_media(unlocked, "a.jpg", "b.mp4", "c.jpg"))
    phone = pair("--pictures")
    page, drag = phone.browser.page, phone.browser.drag
    phone.press("Photos")
    tile = page.get_by_role("option").first
    expect(tile).to_have_css("width", "128px")
    drag((40, 500), (120, 500), (350, 500), (270, 500))
    wait_until(lambda: tile.bounding_box()["width"] < 100)

    def box():
        return page.locator("img.full").bounding_box()

    phone.open_tile("a.jpg")
    phone.shows_picture("a.jpg")
    # There is none before the first, and a short pull closes nothing.
    for end in (RIGHT, (195, 360)):
        drag(MIDDLE, end)
        assert box() == {"x": 0, "y": 0, "width": 390, "height": 754}
    drag((155, 377), (75, 377), (235, 377), (315, 377))
    assert (box()["width"], box()["x"]) == pytest.approx((3 * 390, -390), abs=2)
    # Zoomed, a swipe pans, as far as the picture's edge.
    drag(RIGHT, LEFT)
    drag(RIGHT, LEFT)
    assert box()["x"] == pytest.approx(-2 * 390, abs=2)
    phone.browser.double_tap(MIDDLE)
    wait_until(lambda: box()["width"] == 390)
    phone.browser.double_tap(LEFT)
    wait_until(lambda: box()["width"] == 2.5 * 390)
    assert box()["x"] == pytest.approx(-1.5 * LEFT[0], abs=2)
    drag((75, 377), (185, 377), (315, 377), (205, 377))
    assert box()["width"] == 390
    assert page.evaluate("visualViewport.scale") == 1

    page.touchscreen.tap(*MIDDLE)
    expect(page.get_by_role("button", name="Close")).to_be_hidden()
    drag(RIGHT, LEFT)
    expect(page.get_by_role("button", name="Close")).to_be_visible()
    phone.sees("2 of 3")
    # On a film's controls a finger seeks, and elsewhere on it swipes.
    drag((320, 730), (70, 730))
    drag(RIGHT, LEFT)
    phone.shows_picture("c.jpg")
    drag(MIDDLE, (195, 480))
    phone.has_no_layer()


@in_both
def test_items_are_found_revealed_and_hidden_again(unlocked, pair, engine):
    unlocked("edit", "Work/GitHub", "otp", input=SEED)
    unlocked("add", "<b>Odd", "--url", "javascript:alert(1)", input="x")
    phone = pair("--items")
    phone.press("Items", "<b>Odd")
    phone.sees("javascript:alert(1)")
    assert phone.evaluate("() => document.querySelectorAll('a, b').length") == 0
    phone.press("Back")
    phone.has_no_layer()
    phone.press("Café")
    phone.sees(NOTE.strip())
    phone.browser.back()
    phone.misses(NOTE.strip())

    phone.browser.type("//input[@type='search']", "git")
    phone.misses("Café")
    began = int(time.time())
    phone.press("GitHub")
    code = phone.wait(r"() => document.body.innerText.match(/\d{3} \d{3}/)?.[0]")
    times = range(began - began % 30, int(time.time()) + 1, 30)
    codes = [unlocked.run("oathtool", "--totp", "-b", f"-N@{each}", SEED).text for each in times]
    assert f"{code.replace(' ', '')}\n" in codes
    assert phone.evaluate("() => document.links[0].href") == "https://github.com/"

    phone.press("Copy Password")
    phone.sees("Copied")
    if engine == "chromium":
        assert phone.evaluate("() => navigator.clipboard.readText()") == SECRET
    assert "cret" not in phone.markup
    phone.press("Reveal Password")
    phone.sees(SECRET)
    phone.set_hidden(True)
    assert not re.search(r"cret|\d{3} \d{3}", phone.evaluate("() => document.body.textContent"))
    phone.sees("Hidden while you are away")
    phone.set_hidden(False)
    phone.wait("() => !document.body.innerText.includes('Hidden while')")
    phone.wait(r"() => /\d{3} \d{3}/.test(document.body.innerText)")
    assert "cret" not in phone.markup


def test_a_long_list_is_scrolled_a_file_is_saved_and_a_folder_locks(unlocked, pair):
    rows = "".join(f"Site {number:03},https://{number}.example,ann,x\n" for number in range(230))
    unlocked("import", unlocked.write("logins.csv", f"name,url,username,password\n{rows}"))
    phone = pair("--items")
    phone.press("Items", "list.txt")
    with phone.browser.page.expect_download() as download:
        phone.press("Download list.txt")
    assert download.value.suggested_filename == "list.txt"
    assert download.value.path().read_bytes() == FILES["notes/list.txt"]
    phone.press("Back")
    assert phone.evaluate("() => document.querySelectorAll('.rows li').length") == 100
    phone.wait("""() => {
        const rows = document.querySelectorAll(".rows li");
        rows[rows.length - 1].scrollIntoView();
        return rows.length === 235;
    }""")
    phone.press("GitHub", "Reveal Password")
    phone.sees(SECRET)
    unlocked("rm", "Site 229")
    phone.misses("Site 229")
    assert "Site 228" in phone.markup
    assert SECRET in phone.text
    unlocked.write("folder", NEW_PASSWORD)
    unlocked("folder", "protect", "Work", "--folder-password-file=folder")
    phone.misses("GitHub")
    assert "cret" not in phone.markup


@in_both
def test_a_lock_empties_the_page_keeps_the_queue_and_is_waited_out(unlocked, pair):
    [picture] = make_media(unlocked, "late.jpg")
    phone = pair("--items")
    phone.press("Items", "GitHub", "Reveal Password")
    phone.sees(SECRET)
    unlocked("lock")
    phone.sees(UNLOCK)
    assert not re.search("GitHub|cret|Café", phone.markup)
    phone.press("Send")
    phone.sees(UNLOCK)
    send(phone, picture)
    phone.sees("Keep this page open")
    unlocked.unlock()
    phone.sees("It is safe to delete")
    phone.misses(UNLOCK)

    # As when its icon is opened.
    unlocked("lock")
    phone.browser.open(address_of(phone))
    phone.sees("pair it again there")
    assert phone.evaluate("() => getComputedStyle(document.body).display") == "grid"
    unlocked.unlock()
    phone.press("Items")
    phone.sees("GitHub")


def test_a_used_code_and_a_refusal_are_explained(invite, new_phone):
    invitation = invite()
    phone = new_phone(invitation.authority)
    phone.browser.open(invitation.link)
    claim(invitation, phone)
    phone.browser.open(invitation.link)
    phone.press("Pair")
    phone.sees("This code has been used, or has run out.")
    phone.browser.open(invitation.url)
    phone.sees("Compare this code")
    invitation.refuse()
    phone.sees("This phone was not let in")

    invitation = invite()
    phone.browser.open(invitation.link)
    invitation.confirm(claim(invitation, phone))
    phone.has_tabs("Send")
    phone.browser.open(invitation.link)
    phone.press("Keep the pairing that it has")
    phone.has_tabs("Send")


@in_both
def test_a_browser_that_trusts_another_authority_gets_no_page(unlocked, invite, new_phone, engine):
    other = "req -x509 -newkey rsa -nodes -keyout other.key -out other.crt -subj /CN=Other"
    unlocked.run("openssl", *other.split())
    phone = new_phone(unlocked.home / "other.crt")
    invitation = invite()
    if engine == "chromium":
        with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
            phone.browser.open(invitation.link)
    else:
        phone.browser.open(invitation.link)
        assert "Coffer" not in phone.evaluate("() => document.title + document.body.innerText")


def test_it_can_be_installed_and_leaves_nothing_of_the_vault_on_the_phone(unlocked, pair):
    unlocked("put", *make_media(unlocked, "private-view.jpg"))
    phone = pair("--pictures", "--items")
    browser = phone.browser
    assert browser.tools.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}
    manifest = browser.tools.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], address_of(phone))
    icons = {icon["url"]: icon["sizes"] for icon in manifest["manifest"]["icons"]}
    icons[browser.page.locator("[rel=apple-touch-icon]").get_attribute("href")] = "180x180"
    for address, size in icons.items():
        measure = """async (src) => {
            const image = Object.assign(new Image(), { src });
            return image.decode().then(() => `${image.width}x${image.height}`);
        }"""
        assert phone.evaluate(measure, address) == size

    answered = {}
    browser.page.on("response", lambda each: answered.update({each.url: each.from_service_worker}))
    send(phone, unlocked.write("sent.txt", "text"))
    phone.sees("It is safe to delete")
    phone.press("Photos")
    phone.open_tile("private-view.jpg")
    phone.shows_picture("private-view.jpg")
    phone.press("Close", "Items", "GitHub", "Reveal Password")
    phone.sees(SECRET)
    assert {"api", "get", "put"} <= {address.split("/")[4] for address in answered}
    assert not any(answered.values())
    kept = """async () => {
        const all = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
        const requests = (await Promise.all(all.map((cache) => cache.keys()))).flat();
        return requests.map(({ url }) => url.split("/").at(-1)).sort();
    }"""
    assert phone.evaluate(kept) == ["away.css", "away.html", "away.js"]

    browser.context.close()
    profile = b"".join(tree(browser.profile).values())
    assert b"away.html" in profile
    for text in (SECRET, "private-view", "Café", "get/thumbnail", "get/preview"):
        for encoding in ("utf-8", "utf-16-le"):
            assert text.encode(encoding) not in profile, text


def test_each_screen_is_accessible_and_made_for_fingers(unlocked, invite, new_phone):
    def check():
        for scheme in ("light", "dark"):
            phone.browser.page.emulate_media(color_scheme=scheme)
            results = Axe().run(phone.browser.page)
            assert results.violations_count == 0, results.generate_report()
        assert phone.evaluate(UNFIT) == []

    unlocked("put", *make_media(unlocked, "a.jpg"))
    unlocked("edit", "Work/GitHub", "otp", input=SEED)
    invitation = invite("--pictures", "--items")
    phone = new_phone(invitation.authority)
    phone.browser.open(invitation.link)
    phone.sees("Pair with Coffer")
    check()
    digits = claim(invitation, phone)
    check()
    invitation.confirm(digits)
    phone.sees("Choose photos or files")
    check()
    phone.press("Photos")
    phone.wait("() => document.querySelector('.tile img')")
    check()
    phone.open_tile("a.jpg")
    phone.shows_picture("a.jpg")
    phone.press("Details")
    check()
    phone.press("Close", "Items")
    phone.sees("GitHub")
    check()
    phone.press("GitHub", "Reveal Password")
    phone.sees(SECRET)
    check()


# What is too small for a finger, has iOS zoom in, or makes the page wider than the phone.
UNFIT = """() => [...document.querySelectorAll("html, button, a, input, select, summary")]
    .filter((each) => {
        const { width, height } = each.getBoundingClientRect();
        if (each.matches("html")) return each.scrollWidth > innerWidth;
        const hasSmallText = parseFloat(getComputedStyle(each).fontSize) < 16;
        const zooms = hasSmallText && each.matches("input, select");
        return width && (Math.min(width, height) < 44 || zooms);
    })
    .map((each) => each.outerHTML)"""
