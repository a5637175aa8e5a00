"""What this device alone keeps, and what waits in locked folders, in Chromium."""

import re
from datetime import datetime

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD, wait_until
from pairs import (
    FOLDER_PASSWORD,
    OTHER_PASSWORD,
    PIN,
    WITH_FOLDER,
    WITH_OTHER,
    kept,
    lock_work,
    make_twins,
    set_pin,
    sync,
)
from services import TPM

CURRENT = {"The vault's password": PASSWORD}
MARKUP = "<img src=x onerror=alert(1)>"


def line(tab, title):
    return tab.page.locator("main .line").filter(has=tab.page.get_by_text(title, exact=True))


def names_no_command(tab):
    expect(tab.page.locator("body")).not_to_contain_text(re.compile(r"'coffer |--[a-z]"))


def test_a_sync_announces_what_it_kept_and_the_trash_restores_and_erases_it(two, open_app):
    here, there = two
    there("mv", "Bank", MARKUP)
    sync(there, here)
    there("rm", "--purge", "-r", "Mail", "Work")
    there("edit", MARKUP, "--device-only")
    there("sync")
    tab = open_app(here.unlock())
    tab.go("Backup and sync")
    tab.press("Sync now")
    expect(tab.text("taken for itself 4 items")).to_be_visible()
    expect(tab.button("See them")).to_be_visible()
    expect(tab.page.locator("dialog")).to_have_count(0)
    names_no_command(tab)
    tab.press("Open the trash")

    until = datetime.fromisoformat(here.json("trash")[0]["expires"])
    expect(tab.row("Mail")).to_contain_text(
        f"Erased on another device · Kept until {until.day} {until:%b}"
    )
    expect(tab.row(MARKUP)).to_contain_text("Another device now keeps it for itself")
    results = Axe().run(tab.page)
    assert results.violations_count == 0, results.generate_report()

    line(tab, "Mail").get_by_role("button", name="Restore").click()
    expect(tab.text("Restored “Mail”.")).to_be_visible()
    tab.press(f"Erase {MARKUP}")
    expect(tab.top).to_contain_text("Nothing changes on your other devices")
    tab.submit("Erase")
    tab.press("Restore all")
    tab.submit("Restore all")
    expect(tab.text("The trash is empty")).to_be_visible()
    assert here.paths() == ["Mail", "Work/Git", "Work/Wiki"]
    sync(here, there)
    assert [there("get", path).text for path in (MARKUP, "Work/Git")] == ["bank", "git"]


def test_what_an_automatic_sync_kept_is_announced_when_the_tab_shows_again(two, open_app):
    here, there = two
    tab = open_app(here.unlock())
    tab.go("Items")
    tab.set_hidden(True)
    there("rm", "--purge", "Mail")
    there("sync")
    tab.page.evaluate(
        """async () => (await import("/core/events.js")).news.on(({ notices }) => {
            window.hasHeard ||= notices.some((notice) => notice.kind === "kept");
        })"""
    )
    here("remote", "auto", there.home / "remote", "on")
    wait_until(lambda: tab.page.evaluate("window.hasHeard"))
    expect(tab.text("taken for itself")).to_be_hidden()
    tab.set_hidden(False)
    expect(tab.text("taken for itself 1 item.")).to_be_visible()
    names_no_command(tab)
    tab.press("Open the trash")
    expect(tab.row("Mail")).to_be_visible()
    expect(tab.text("taken for itself")).to_be_hidden()


def test_copies_of_what_was_locked_show_after_the_password_until_the_tab_is_hidden(two, open_app):
    here, _ = two
    lock_work(*two)
    tab = open_app(here.unlock())
    tab.go("Trash")
    tab.press("Show")
    expect(tab.row("Git")).to_have_count(0)
    tab.field("The vault's password").fill(FOLDER_PASSWORD)
    tab.press("Confirm")
    expect(tab.top.get_by_role("alert")).to_contain_text("password")
    tab.submit("Confirm", CURRENT)
    expect(tab.row("Git")).to_contain_text("Work · Locked on another device")
    names_no_command(tab)
    line(tab, "Git").get_by_role("button", name="Restore").click()
    expect(tab.text("Restored “Git” to Restored › Work.")).to_be_visible()  # noqa: RUF001
    assert here("get", "Restored/Work/Git").text == "git"

    tab.set_hidden(True)
    tab.set_hidden(False)
    expect(tab.button("Show")).to_be_visible()
    expect(tab.row("Wiki")).to_have_count(0)
    tab.press("Empty the trash")
    expect(tab.top).to_contain_text("may be the last copy")
    tab.press("Erase everything")
    tab.submit("Confirm", CURRENT)
    expect(tab.text("The trash is empty")).to_be_visible()
    assert kept(here, WITH_PASSWORD) == {}
    assert here("get", "Work/Wiki", WITH_FOLDER).text == "wiki"


def test_the_server_takes_no_pin_for_copies_of_what_was_locked(two, start_app):
    here, _ = two
    lock_work(*two)
    (git,) = [row["id"] for row in here.json("trash", "-r") if row["path"] == "Work/Git"]
    wallet = here.json("add", "Coins", "--type=wallet", input="abandon " * 11 + "about")["id"]
    with TPM() as tpm:
        set_pin(here, tpm)
        app = start_app(here.unlock()).enter()
        assert app.call("value", id=wallet, field="phrase", pin=PIN).endswith("about")
        app.call("proveForTrash", 400, pin=PIN)
        app.call("proveForTrash", 403, password=PIN, pin=PIN)
        assert app.call("trash", pin=PIN) == {"items": [], "withheld": True}
        for name in ("untrash", "untrashKept", "erase", "emptyTrash"):
            assert app.call(name, 423, id=git, pin=PIN)["kind"] == "passwordNeeded"
        app.call("proveForTrash", password=PASSWORD)
        assert git in [row["id"] for row in app.call("trash")["items"]]


def test_a_list_that_is_out_of_date_erases_nothing_live(vault, start_app):
    item = vault.json("add", "Mail", input="kept")["id"]
    start_app(vault).enter().call("erase", 404, id=item)
    assert vault("get", "Mail").text == "kept"


def test_what_was_erased_from_a_locked_folder_is_restored_from_the_trash(two, open_app):
    here, there = two
    lock_work(*two)
    here("ls", "Work", WITH_FOLDER)
    there("rm", "--purge", "Work/Git", WITH_FOLDER)
    sync(there, here)
    tab = open_app(here.unlock())
    tab.go("Trash")
    expect(tab.row("Work")).to_contain_text("Erased on another device")
    expect(tab.text("Git")).to_have_count(0)
    tab.press("Restore")
    expect(tab.text("The trash is empty")).to_be_visible()
    assert here("get", "Work/Git", WITH_FOLDER).text == "git"


def test_what_was_taken_from_a_locked_folder_asks_for_its_password(two, open_app):
    here, there = two
    lock_work(*two)
    here("ls", "Work", WITH_FOLDER)
    there("edit", "Work/Git", "--device-only", WITH_FOLDER)
    sync(there, here)
    tab = open_app(here.unlock())
    tab.go("Trash")
    tab.press("Restore")
    tab.field("Folder password").wait_for()
    tab.submit("Restore", {"Folder password": FOLDER_PASSWORD})
    expect(tab.text("The trash is empty")).to_be_visible()
    assert here("get", "Work/Git", WITH_FOLDER).text == "git"
    assert "Work/Git" not in here.paths()


def test_erasing_and_locking_say_that_other_devices_keep_a_copy(two, open_app):
    here, _ = two
    here("rm", "Mail")
    tab = open_app(here.unlock())
    tab.go("Trash")
    tab.press("Erase Mail")
    expect(tab.top).to_contain_text("Each of your other devices keeps a copy")
    tab.submit("Erase")
    tab.go("Folders")
    tab.press("More for Work", "Lock with a password…")
    twice = dict.fromkeys(("Folder password", "Type it again"), FOLDER_PASSWORD)
    # The answer comes late, so that the page hears of the lock from the news first.
    tab.page.evaluate("""() => {
      const send = fetch;
      const late = (answer) => new Promise((done) => setTimeout(done, 2500, answer));
      window.fetch = (to, how) =>
        `${to}`.includes("protect") ? send(to, how).then(late) : send(to, how);
    }""")
    tab.submit("Lock the folder", twice)
    expect(tab.text("until the folder is opened there")).to_contain_text("empty its trash")
    names_no_command(tab)


def test_a_conflict_in_a_locked_folder_is_reached_by_unlocking_it(two, open_app):
    here, there = two
    lock_work(*two)
    here("edit", "Work/Git", WITH_FOLDER, input="from here")
    there("edit", "Work/Git", WITH_FOLDER, input="from there")
    there("sync")
    tab = open_app(here.unlock())
    tab.go("Backup and sync")
    tab.press("Sync now")
    expect(tab.text("This locked folder may hold conflicts")).to_be_visible()
    expect(tab.text("wait for its password")).to_be_visible()
    names_no_command(tab)
    tab.press("Unlock")
    tab.field("Folder password").wait_for()
    tab.submit("Unlock", {"Folder password": FOLDER_PASSWORD})
    tab.press("Choose", "Reveal the values")
    tab.top.locator(".setting", has_text="from there").get_by_role("button").click()
    expect(tab.text("Changed on two devices")).to_be_hidden()
    assert (here("get", "Work/Git").text, here.json("conflicts")) == ("from there", [])


def test_items_under_a_second_password_are_shown_from_the_notice(two, open_app):
    here, there = two
    here("folder", "protect", "Work", WITH_FOLDER)
    there("folder", "protect", "Work", WITH_OTHER)
    there("add", "Work/Late", WITH_OTHER, input="late")
    sync(there, here)
    tab = open_app(here.unlock())
    tab.go("Folders")
    tab.row("Work").click()
    tab.submit("Unlock", {"Folder password": FOLDER_PASSWORD})
    expect(tab.text("got on another device hides")).to_be_visible()
    names_no_command(tab)
    tab.press("Enter it")
    tab.submit("Show the items", {"Folder password": OTHER_PASSWORD})
    expect(tab.row("Late")).to_be_visible()


def test_twin_locked_folders_are_each_opened_moved_and_removed(two, open_app):
    here, _ = two
    ours, theirs = make_twins(*two)
    order = [row["id"] for row in here.json("ls") if row["path"] == "Safe"]
    tab = open_app(here.unlock())
    tab.go("Folders")
    expect(tab.row("Safe").filter(has_text="Shares its name")).to_have_count(2)
    for twin, password, title in [
        (ours, FOLDER_PASSWORD, "Ours"),
        (theirs, OTHER_PASSWORD, "Theirs"),
    ]:
        tab.row("Safe").nth(order.index(twin)).click()
        tab.submit("Unlock", {"Folder password": password})
        expect(tab.page.locator("main .row .name")).to_have_text([title])
        tab.press("Vault")

    tab.button("More for Safe").nth(order.index(ours)).click()
    tab.press("Move…")
    tab.field("Folder").select_option("Work")
    tab.submit("Move")
    expect(tab.row("Safe")).to_have_count(1)
    assert here("get", "Work/Safe/Ours", WITH_FOLDER).text == "Ours"
    tab.press("More for Safe", "Move to the trash")
    expect(tab.row("Safe")).to_have_count(0)
    assert [row["id"] for row in here.json("trash")] == [theirs]


def test_a_restore_says_what_it_could_not_look_into(two, open_app):
    other, device = two
    device("folder", "protect", "Work", WITH_FOLDER)
    device("backup", "vault.coffer", "--file-password-file", device.write("secret", NEW_PASSWORD))
    other("edit", "Bank", "--fade", "2d")
    sync(other, device)
    device("rm", "--purge", "Work/Git", WITH_FOLDER)
    device("rm", "Work/Wiki", WITH_FOLDER)
    archive = {"Backup file": str(device.home / "vault.coffer")}
    opening = CURRENT | {"The backup's password": NEW_PASSWORD}
    tab = open_app(device.unlock())
    tab.go("Backup and sync")
    tab.press("Restore")
    tab.submit("Next", archive)
    tab.submit("Restore", opening)
    for text in [
        "Part of the backup is restored",
        "1 item came back inside locked folders",
        "1 item did not come back",
        "“Work” is locked, and has changed since",
    ]:
        expect(tab.top).to_contain_text(text)
    tab.press("Close", "Restore")
    tab.submit("Next", archive)
    tab.text("Look into a locked folder too").click()
    tab.submit("Restore", opening | {"Folder password": FOLDER_PASSWORD})
    expect(tab.top).to_contain_text("The backup is restored")
    expect(tab.top).to_contain_text("1 deleted item came back")
    assert device("get", "Work/Wiki", WITH_FOLDER).text == "wiki"
