"""What a dialog is about may be moved, locked, changed or removed while it is open."""

import pytest
from playwright.sync_api import expect

from harness import NEW_PASSWORD, WITH_PASSWORD

WITH_FOLDER = ("--folder-password-file", "new")


@pytest.fixture
def tab(vault, open_app):
    vault("add", "Work/Mail", input="first")
    vault("add", "Private/Diary", input="password1")
    vault("folder", "protect", "Private", "--new-password-file", vault.write("new", NEW_PASSWORD))
    tab = open_app(vault)
    tab.go("Folders")
    tab.row("Work").click()
    tab.row("Mail").wait_for()
    return tab


def edit(tab, title, **fields):
    tab.go("Items")
    tab.row(title).click()
    tab.press("Edit")
    for label, text in fields.items():
        tab.field(label).fill(text)


def paths(vault):
    return {item["path"] for item in vault.json("ls", "-r")}


def go_on(tab):
    expect(tab.button("Unlock and go on")).to_be_visible()
    expect(tab.page.locator("dialog")).to_have_count(0)
    expect(tab.page.locator("body")).not_to_contain_text("Mail")
    tab.press("Unlock and go on")
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})


def test_a_rename_leaves_an_item_where_it_has_been_moved(vault, tab):
    tab.press("More for Mail", "Rename…")
    tab.field("Name").fill("Post")
    vault("mv", "Work/Mail", "Private/Other", *WITH_FOLDER)
    go_on(tab)
    tab.press("Rename")
    expect(tab.text("It is called “Other” now")).to_be_visible()
    tab.press("Use my name")
    expect(tab.page.locator("dialog")).to_have_count(0)
    assert vault("get", "Private/Post").text == "first"
    assert vault.json("ls", "Work") == []


def test_what_is_added_follows_its_folder_and_a_move_asks_about_the_present_lock(vault, tab):
    vault("folder", "unlock", "Private", *WITH_FOLDER)
    tab.press("Add", "New folder…")
    tab.field("Name").fill("Made")
    vault("mv", "Work", "Job")
    tab.submit("Create")
    tab.go("Items")
    tab.press("New", "Login")
    tab.field("Title").fill("Fresh")
    tab.field("Folder").select_option("Job/Made")
    vault("mv", "Job/Made", "Private/")
    tab.submit("Save")
    tab.row("Mail").click()
    expect(tab.page.get_by_role("region")).to_contain_text("Mail")
    tab.press("More", "Move…")
    tab.field("Folder").select_option("")
    vault("mv", "Job/Mail", "Private/")
    tab.press("Move")
    expect(tab.text("out of a locked folder?")).to_be_visible()
    assert {"Private/Made/Fresh", "Private/Mail"} <= paths(vault)
    assert not {"Work", "Job/Made"} & paths(vault)


@pytest.mark.parametrize(
    ("command", "path"),
    [
        (("folder", "protect", "Work", "--new-password-file", "new"), "Work/Mail"),
        (("mv", "Work/Mail", "Private/", *WITH_FOLDER), "Private/Mail"),
    ],
)
def test_an_editor_closes_when_its_item_comes_under_a_lock(vault, tab, command, path):
    edit(tab, "Mail", Notes="canary")
    vault(*command)
    go_on(tab)
    tab.submit("Save")
    assert vault("get", path, "notes").text == "canary"


@pytest.mark.parametrize("locks", [False, True])
def test_a_newer_value_is_replaced_only_by_choice(vault, tab, locks):
    edit(tab, "Mail", Password="typed", Notes="typed")
    if locks:
        vault("lock")
    for field in ("password", "notes"):
        vault("edit", "Work/Mail", field, *[WITH_PASSWORD] * locks, input="newer")
    if locks:
        tab.unlock()
    tab.press("Save")
    expect(tab.field("Password, as it is now")).to_have_value("newer")
    tab.field("Password").select_option("newer")
    tab.field("Notes").select_option("mine")
    tab.press("Save")
    expect(tab.page.locator("dialog")).to_have_count(0)
    fields = vault.json("show", "Work/Mail", "--reveal")["fields"]
    assert fields == {"password": "newer", "notes": "typed"}


@pytest.mark.parametrize(("flag", "kept"), [("--device-only", "device"), ("--fade=1h", "3600")])
def test_the_draft_of_a_removed_item_is_kept_as_that_was(vault, tab, flag, kept):
    vault("add", "Local", flag, input="first")
    edit(tab, "Local", Notes="canary")
    vault("lock")
    vault("rm", "Local", WITH_PASSWORD)
    tab.unlock()
    expect(tab.field("Notes")).to_have_value("canary")
    expect(tab.field("How to keep it")).to_have_value(kept)


def test_a_draft_outlasts_its_locked_folder_and_needs_another(vault, tab):
    vault("folder", "unlock", "Private", *WITH_FOLDER)
    edit(tab, "Diary", Notes="canary")
    vault("lock")
    vault("rm", "-r", "Private", WITH_PASSWORD, *WITH_FOLDER)
    tab.unlock()
    tab.press("Go on")
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    tab.press("Save")
    expect(tab.page.locator("select:invalid")).to_be_focused()
    tab.field("Folder").select_option("Work")
    tab.submit("Save")
    assert vault("get", "Work/Diary", "notes").text == "canary"
    assert "Private" not in paths(vault)


def test_a_small_dialog_whose_item_is_gone_can_be_discarded(vault, tab):
    tab.press("More for Mail", "Rename…")
    tab.field("Name").fill("Post")
    vault("lock")
    vault("rm", "-r", "Work", WITH_PASSWORD)
    tab.unlock()
    with tab.page.expect_response("**/api/dropDraft") as dropped:
        tab.submit("Discard")
    assert dropped.value.ok
