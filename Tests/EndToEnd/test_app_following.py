"""The page acts on what the person means, and follows what is changed elsewhere."""

import pytest
from playwright.sync_api import expect

from harness import NEW_PASSWORD, wait_until
from pairs import FOLDER_PASSWORD, WITH_FOLDER, sync
from test_app_finding import expect_copied, expect_rows, keys, rows
from test_app_lists import load, login

TITLES = ["GitLab", "Netflix", "Spotify", "Stack Overflow"]
TWICE = ("Folder password", "Type it again")


@pytest.fixture
def tab(vault, open_app):
    load(vault, [login(path, username="ann") for path in [*TITLES, "Private/Slack"]])
    vault("folder", "protect", "Private", "--new-password-file", vault.write("new", NEW_PASSWORD))
    return open_app(vault, permissions=["clipboard-read", "clipboard-write"])


def enter_private(tab):
    tab.press("Folder Private")
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    expect_rows(tab, "Slack")


def test_a_guess_takes_no_key_typed_ahead_and_a_copy_ends_the_search(tab):
    tab.page.keyboard.type("netf")
    keys(tab, "Control+Shift+c")
    expect_copied(tab, "of Netflix")
    keys(tab, "Control+c")
    expect_copied(tab, "ann")
    tab.page.keyboard.type("spot")
    expect(tab.page.get_by_role("searchbox")).to_have_value("spot")
    expect_rows(tab, "Spotify")

    release = tab.hold("search")
    tab.page.get_by_role("searchbox").fill("slack")
    keys(tab, "Enter", "Enter", "ArrowDown", "Enter", "Enter", "Control+Shift+c")
    release()
    expect(tab.text("Nothing matches. Did you mean")).to_be_visible()
    expect(tab.text("Locked, and not searched: “Private”")).to_be_visible()
    expect_rows(tab, "Stack Overflow")
    keys(tab, "Enter", "Enter")
    expect(tab.text("Nothing was copied")).to_be_visible()
    expect(rows(tab, selected=True)).to_have_count(0)
    assert tab.clipboard == "ann"
    keys(tab, "ArrowDown", "Control+Shift+c")
    expect_copied(tab, "of Stack Overflow")


def test_a_folder_that_the_command_locks_leaves_the_screen(vault, tab):
    enter_private(tab)
    tab.row("Slack").click()
    tab.press("Reveal Password", "Show in large type")
    expect(tab.page.locator("dialog")).to_have_count(1)
    vault("folder", "lock", "Private")
    expect(tab.page.get_by_role("heading", name="Home")).to_be_visible()
    expect(tab.page.locator("dialog")).to_have_count(0)
    assert "Slack" not in tab.page.locator("body").text_content()

    enter_private(tab)
    tab.go("Items")
    tab.row("Slack").click()
    tab.press("Reveal Password")
    expect(tab.text("of Private/Slack")).to_be_visible()
    vault("folder", "lock", "Private")
    expect(tab.text("Slack")).to_have_count(0)


def test_changes_made_elsewhere_show_and_disturb_nothing(vault, tab):
    tab.go("Items")
    tab.row("Netflix").click()
    tab.press("Reveal Password")
    vault("add", "Zulip", "--generate")
    expect_rows(tab, *TITLES, "Zulip")
    expect(tab.text("of Netflix")).to_be_visible()
    expect(tab.button("Reveal Password")).to_be_focused()
    vault("edit", "Netflix", "--username", "bea")
    expect(tab.page.get_by_role("region")).to_contain_text("bea")

    tab.row("Spotify").click(modifiers=["Control"])
    tab.row("Zulip").click(modifiers=["Control"])
    vault("rm", "Zulip")
    expect(tab.text("2 items selected")).to_be_visible()
    keys(tab, "Delete")
    expect_rows(tab, "GitLab", "Stack Overflow")
    assert sorted(vault.paths("trash")) == ["Netflix", "Spotify", "Zulip"]

    vault("add", "Vpn", "--generate", "--device-only")
    expect_rows(tab, "GitLab", "Stack Overflow", "Vpn")
    vault("mv", "Vpn", "Wireguard")
    expect_rows(tab, "GitLab", "Stack Overflow", "Wireguard")


def test_a_change_made_elsewhere_just_after_the_pages_own_is_shown(vault, tab):
    tab.go("Items")
    tab.row("Netflix").click()
    expect(tab.button("Reveal Password")).to_be_visible()
    waiting = []
    tab.page.route("**/api/stamp", lambda route: waiting.append(route), times=1)
    keys(tab, "Delete")
    wait_until(lambda: tab.page.title() and waiting)
    expect(tab.page.locator("[aria-busy]")).to_have_count(0)
    vault("add", "Zulip", "--generate")
    waiting[0].continue_()
    expect_rows(tab, "GitLab", "Spotify", "Stack Overflow", "Zulip")


def test_what_is_said_of_a_password_follows_the_other_logins(vault, tab):
    enter_private(tab)
    tab.go("Items")
    tab.row("Netflix").click()
    expect(tab.button("Reveal Password")).to_be_visible()
    vault("edit", "Private/Slack", input=vault("get", "Netflix").text)
    expect(tab.text("Same password as Slack")).to_be_visible()
    vault("folder", "lock", "Private")
    expect(tab.text("Slack")).to_have_count(0)


def test_a_refusal_names_a_folder_that_was_given_by_its_id(vault, start_app):
    vault(
        "folder",
        "protect",
        "Outer/In",
        "--create",
        "--new-password-file",
        vault.write("new", NEW_PASSWORD),
    )
    app = start_app(vault).enter()
    outer = vault.json("show", "Outer")["id"]
    assert "'Outer'" in app.call("protect", 400, folder=outer, password=NEW_PASSWORD)["message"]


def test_the_stamp_shows_that_a_folder_has_been_open(vault, start_app):
    vault(
        "folder",
        "protect",
        "Private",
        "--create",
        "--new-password-file",
        vault.write("new", NEW_PASSWORD),
    )
    app = start_app(vault).enter()
    before = app.call("stamp")
    app.call("unlockFolder", folder="Private", password=NEW_PASSWORD)
    vault("folder", "lock", "Private")
    assert app.call("stamp")["openFolders"] != before["openFolders"]


@pytest.mark.parametrize("by", ["the page", "its sync"])
def test_no_screen_returns_to_a_place_that_has_come_under_a_lock(two, open_app, by):
    here, there = two
    here("add", "Work/Canary/Login", "--generate")
    sync(here, there)
    tab = open_app(here.unlock())
    tab.go("Folders")
    tab.row("Work").click()
    tab.press("More for Canary", "Show its photos")
    expect(tab.page.locator("main")).to_contain_text("Canary")
    if by == "the page":
        tab.go("Folders")
        tab.press("Vault", "More for Work", "Lock with a password…")
        tab.submit("Lock the folder", dict.fromkeys(TWICE, FOLDER_PASSWORD))
    else:
        there("folder", "protect", "Work", WITH_FOLDER)
        there("sync")
        tab.go("Backup and sync")
        tab.press("Sync now")
        expect(tab.text("Synced.")).to_be_visible()
    tab.go("Photos")
    expect(tab.page.locator("body")).not_to_contain_text("Canary")


def test_watching_does_not_keep_the_vault_open(vault, start_app):
    app = start_app(vault).enter()
    before, left = app.call("stamp"), vault.json("status")["secondsLeft"]

    def has_run_down():
        assert (app.call("stamp"), app.call("folders"), app.call("locate")["items"]) == (
            before,
            [],
            [],
        )
        return vault.json("status")["secondsLeft"] < left - 1

    wait_until(has_run_down)
    app.call("touch")
    assert vault.json("status")["secondsLeft"] >= left - 1
    load(vault, [login("Mail")])
    assert app.call("stamp")["commits"] != before["commits"]


def test_nothing_is_made_or_moved_outside_a_lock_unawares(vault, tab):
    enter_private(tab)
    for begin in (lambda: keys(tab, "Alt+n"), lambda: tab.press("New", "Login")):
        begin()
        expect(tab.field("Folder")).to_have_value("Private")
        tab.press("Cancel")
        expect(tab.page.locator("dialog")).to_have_count(0)
    tab.page.locator("[role=listbox]:not([aria-busy])").press("Control+a")
    for answer, path in [("Cancel", "Private/Slack"), ("Move out", "Slack")]:
        tab.press("Move…")
        expect(tab.field("Folder")).to_have_value("Private")
        tab.field("Folder").select_option("")
        tab.press("Move")
        expect(tab.text("What leaves “Private”")).to_be_visible()
        tab.press(answer)
        expect(tab.page.locator("dialog")).to_have_count(0)
        assert vault.json("show", path)["path"] == path


def test_keys_act_on_what_is_highlighted(vault, tab):
    tab.go("Items")
    tab.row("GitLab").click()
    for _ in range(2):
        tab.row("Netflix").click(modifiers=["Control"])
    keys(tab, "Control+Shift+c")
    expect_copied(tab, "of GitLab")
    for title in ("Netflix", "Spotify"):
        tab.row(title).click(modifiers=["Control"])
    keys(tab, "Control+Shift+c")
    expect(tab.text("That key is for one item, and 3 are selected")).to_be_visible()
    keys(tab, "Control+d")
    expect(tab.text("3 items selected")).to_be_hidden()
    tab.go("Favourites")
    expect_rows(tab, *TITLES[:3])

    keys(tab, "Control+a")
    tab.press("Merge…")
    tab.top.get_by_role("radio", name="Netflix").check()
    tab.submit("Merge")
    expect(rows(tab, selected=True)).to_contain_text("Netflix")


def test_escape_returns_to_password_health_and_an_ssh_key_gives_its_public_half(vault, tab):
    vault.run("ssh-keygen", "-qt", "ed25519", "-N", "", "-f", "key")
    private, public = ((vault.home / name).read_text() for name in ("key", "key.pub"))
    fields = {"private-key": private, "public-key": public.strip()}
    load(
        vault,
        [
            {"path": "Deploy", "type": "ssh", "fields": fields},
            login("Weak", fields={"password": "123"}),
        ],
    )
    tab.go("Password health")
    tab.row("Weak").first.click()
    expect(tab.button("Copy Password")).to_be_visible()
    keys(tab, "Escape")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Password health")
    tab.page.keyboard.type("deploy\n\n")
    expect_copied(tab, public.strip())
