"""The page acts on what the person means, and follows what is changed elsewhere."""

import pytest
from playwright.sync_api import expect

from harness import NEW_PASSWORD, wait_until
from test_app_finding import expect_copied, expect_rows, keys, rows
from test_app_lists import load, login

TITLES = ["GitLab", "Netflix", "Spotify", "Stack Overflow"]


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


def test_the_stamp_does_not_keep_the_vault_open(vault, start_app):
    app = start_app(vault).enter()
    before, left = app.call("stamp"), vault.json("status")["secondsLeft"]
    wait_until(
        lambda: app.call("stamp") == before and vault.json("status")["secondsLeft"] < left - 1
    )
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
