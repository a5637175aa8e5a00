"""What is typed and not yet saved outlasts a lock, and is as locked as its folder meanwhile."""

import pytest
from playwright.sync_api import expect

from harness import NEW_PASSWORD, PASSWORD, wait_until

KEPT = "What you typed is kept"
KEY = "ab" * 32


@pytest.fixture
def private(vault):
    vault("add", "Private/Inner/Diary", "--tag=old", input="password1")
    vault("edit", "Private/Inner/Diary", "hint", input="first")
    vault("folder", "protect", "Private", "--new-password-file", vault.write("new", NEW_PASSWORD))
    return vault


@pytest.fixture
def tab(private, open_app):
    tab = open_app(private)
    tab.go("Folders")
    tab.row("Private").click()
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    tab.row("Inner").click()
    tab.row("Diary").wait_for()
    return tab


def edit_diary(tab):
    tab.row("Diary").click()
    tab.press("Edit")


def leave_and_return(tab):
    tab.set_hidden(True)
    expect(tab.page.locator("dialog")).to_have_count(0)
    tab.set_hidden(False)


def go_on(tab):
    """Until then, nothing of the folder is in the page."""
    expect(tab.text(f"{KEPT}, and locked with “Private”")).to_be_visible()
    expect(tab.page.locator("dialog")).to_have_count(0)
    for word in ("Diary", "Inner", "canary"):
        expect(tab.page.locator("body")).not_to_contain_text(word)
    tab.press("Unlock and go on")
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})


def test_an_edit_comes_back_after_the_tab_is_left_and_reverts_nothing(private, tab):
    edit_diary(tab)
    tab.field("User name").fill("canary-name")
    tab.field("Notes").fill("canary\nnote")
    tab.field("Tags").fill("new")
    tab.field("Field name").fill("clue")
    tab.press("Add a field", "Email")
    tab.field("Field name").last.fill("spare")
    tab.field("Value").fill("canary@example.org")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Attach a file")
    chooser.value.set_files(private.write("canary.txt", "attached"))
    expect(tab.text("canary.txt")).to_be_visible()
    leave_and_return(tab)
    with_folder = ("--folder-password-file", private.home / "new")
    private("edit", "Private/Inner/Diary", "password", "--tag=later", *with_folder, input="newer")
    go_on(tab)
    expect(tab.field("User name")).to_have_value("canary-name")

    # Once more, by the command and with no further change.
    private("folder", "lock", "Private")
    go_on(tab)
    tab.submit("Save")
    expect(tab.page.get_by_role("region")).to_contain_text("canary.txt")
    shown = private.json("show", "Private/Inner/Diary", "--reveal")
    assert (shown["username"], sorted(shown["tags"])) == ("canary-name", ["later", "new"])
    assert shown["fields"] == {
        "password": "newer",
        "notes": "canary\nnote",
        "clue": "first",
        "spare": "canary@example.org",
    }
    expect(tab.text(KEPT)).to_have_count(0)


def test_a_new_item_outlasts_the_vaults_lock_in_the_folder_that_was_chosen(private, tab):
    note = "canary " * 20_000
    tab.go("Items")
    tab.press("New", "Login")
    tab.field("Title").fill("canary")
    tab.field("Notes").fill(note)
    with tab.page.expect_response("**/api/beginDraft"):
        tab.field("Folder").select_option("Private/Inner")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Attach a file")
    chooser.value.set_files(private.write("scan.txt", "attached"))
    expect(tab.text("scan.txt")).to_be_visible()
    private("lock")
    tab.unlock()
    go_on(tab)
    expect(tab.text("Attach these again: “scan.txt”")).to_be_visible()
    tab.submit("Save")
    assert private("get", "Private/Inner/canary", "notes").text == note


def test_what_was_typed_outlasts_its_item_and_its_folders_password(private, tab):
    edit_diary(tab)
    tab.field("Notes").fill("canary")
    leave_and_return(tab)
    private("folder", "unprotect", "Private", "--folder-password-file", private.home / "new")
    private("rm", "Private/Inner/Diary")
    private("lock")
    tab.unlock()
    tab.press("Go on")
    tab.submit("Unlock", {"Folder password": NEW_PASSWORD})
    expect(tab.text("That item is gone")).to_be_visible()
    tab.submit("Save")
    assert private("get", "Private/Inner/Diary", "notes").text == "canary"


def test_the_small_dialogs_come_back_too(private, tab):
    def interrupt(label, text, action):
        tab.field(label).fill(text)
        leave_and_return(tab)
        go_on(tab)
        expect(tab.field(label)).to_have_value(text)
        tab.submit(action)

    tab.press("More for Diary", "Rename…")
    interrupt("Name", "canary", "Rename")
    tab.press("Folder Private")
    tab.page.locator("[role=listbox]:not([aria-busy])").press("Control+a")
    tab.press("Tag…")
    interrupt("New tags", "canary-tag", "Apply")
    tab.go("Items")
    tab.row("canary").click()
    tab.press("More", "Move…", "New folder")
    interrupt("New folder inside it", "Deep", "Move")
    assert sorted(private.json("show", "Private/Inner/Deep/canary")["tags"]) == [
        "canary-tag",
        "old",
    ]
    tab.go("Folders")
    tab.row("Private").click()
    tab.row("Inner").wait_for()
    tab.press("Add", "New folder…")
    interrupt("Name", "Made", "Create")
    assert private.json("ls", "Private/Made") == []


def test_a_form_about_something_else_stays_and_a_held_code_ends_with_the_lock(private, tab):
    tab.go("Items")
    tab.press("New", "Card")
    tab.field("Title").fill("Visa")
    tab.field("Security code").fill("123")
    tab.field("Forget the security code when the vault locks").check()
    expect(tab.field("Folder")).to_contain_text("Inner")
    tab.set_hidden(True)
    expect(tab.field("Folder")).not_to_contain_text("Inner")
    tab.set_hidden(False)
    expect(tab.field("Security code")).to_have_value("123")
    private("lock")
    tab.unlock()
    expect(tab.field("Title")).to_have_value("Visa")
    expect(tab.field("Security code")).to_have_value("")

    tab.press("Cancel", "Discard")
    expect(tab.page.locator("dialog")).to_have_count(0)
    private("lock")
    with tab.page.expect_response("**/api/drafts") as asked:
        tab.unlock()
    assert asked.value.headers["content-length"] == str(len("[]"))


def test_a_draft_opens_only_with_its_vault_and_its_folder(private, start_app):
    def unlock_again():
        def is_locked():
            try:
                return app.call("state")["stage"] == "locked"
            except ConnectionError:
                return False

        private("lock")
        wait_until(is_locked)
        assert app.call("drafts", status=423)["kind"] == "over"
        app.visit = app.call("unlock", password=PASSWORD)["visit"]

    app = start_app(private).enter()
    assert app.call("beginDraft", 423, key=KEY, folder="Private")["kind"] == "folderLocked"
    app.call("unlockFolder", folder="Private", password=NEW_PASSWORD)
    id = app.call("beginDraft", key=KEY, folder=["", "Private/Inner"])
    assert KEY not in id
    app.call("keepDraft", id=id, text="sealed")
    # To this vault, another's draft is such noise.
    app.call("keepDraft", id=id[::-1], text="foreign")
    app.call("folderPassword", folder="Private", password=NEW_PASSWORD, new=f"{NEW_PASSWORD} 2")
    unlock_again()
    (draft,) = app.call("drafts")
    assert (draft.keys(), draft["folder"]["path"]) == ({"id", "folder"}, "Private")
    assert app.call("openDraft", 403, id=id, password="guess")["kind"] == "wrongPassword"
    app.call("unlockFolder", folder="Private", password=f"{NEW_PASSWORD} 2")
    assert app.call("drafts") == [{"id": id, "key": KEY, "text": "sealed"}]
    assert [app.call("dropDraft", id=id) for _ in range(2)] == [True, False]
