"""A lost device, phrases from elsewhere and new words, in the app."""

from playwright.sync_api import expect

from harness import PASSWORD, WITH_PASSWORD

NEW_PASSWORD = "a second phrase of several words"
CURRENT = {"The vault's password": PASSWORD}
NEW = {"New password": NEW_PASSWORD, "Type it again": NEW_PASSWORD}


def fill(tab, fields):
    for label, text in fields.items():
        tab.field(label).fill(text)


def test_a_lost_device_is_shut_out_and_its_last_changes_are_shown(two, open_app):
    here, lost = two
    lost("devices", "rename", "laptop", WITH_PASSWORD)
    lost("edit", "Bank", "password", WITH_PASSWORD, input="stolen")
    lost("sync", WITH_PASSWORD)
    tab = open_app(here.unlock())
    tab.go("Settings")
    tab.press("Shut it out")
    fill(tab, CURRENT | NEW)
    tab.press("Shut it out")
    expect(tab.top).to_contain_text("Changed: Password", timeout=30_000)
    tab.press("Leave them")
    expect(tab.top).to_contain_text("Change your storage's own password")
    tab.press("Make a new recovery phrase")
    tab.submit("I have written it down")
    assert (here("get", "Bank").text, len(here.json("recovery", "list"))) == ("bank", 1)
    lost("sync", WITH_PASSWORD, code=5)

    tab.go("Backup and sync")
    expect(tab.text("Has an earlier password")).to_be_visible()
    tab.press("Review")
    tab.submit("Take them in")
    expect(tab.text("Changes made under an earlier password")).to_have_count(0)
    assert here("get", "Bank").text == "stolen"


def test_a_new_password_asks_about_a_phrase_and_names_a_remote_out_of_reach(two, open_app):
    here, there = two
    there("recovery", WITH_PASSWORD)
    there("sync", WITH_PASSWORD)
    here("sync")
    (there.home / "remote").rename(there.home / "unplugged")
    tab = open_app(here.unlock())
    tab.go("Settings")
    tab.press("Change")
    fill(tab, CURRENT | NEW)
    tab.press("Change")
    tab.field("The phrase").select_option("keep")
    tab.press("Go on")
    expect(tab.top).to_contain_text("still lacks the change", timeout=30_000)
    assert [phrase["confirmed"] for phrase in here.json("recovery", "list")] == [True]


def test_new_words_are_shown_before_they_hold_and_another_device_is_given_them(two, open_app):
    here, there = two
    tab = open_app(here.unlock())
    tab.go("Settings")
    tab.press("Replace")
    tab.button("I have written them down").wait_for()
    words = " ".join(tab.top.get_by_role("listitem").all_inner_texts())
    fill(tab, CURRENT)
    tab.press("I have written them down")
    tab.unlock()
    assert here("secret-key", WITH_PASSWORD).text.strip() == words

    other = open_app(there.unlock())
    other.go("Backup and sync")
    other.press("Sync now")
    other.field("The new password").fill(PASSWORD)
    other.press("Use it here too")
    other.submit("Use them here too", {"The new 12 words": words})
    assert there("secret-key", WITH_PASSWORD).text.strip() == words


def test_an_heir_who_has_restored_a_backup_merges_a_newer_remote(two, new_device, open_app):
    here, there = two
    heir, archive = new_device(), here.home / "vault.coffer"
    phrase = here("recovery", WITH_PASSWORD).text
    here("backup", archive, WITH_PASSWORD)
    here("add", "Later", WITH_PASSWORD, input="later")
    here.write("forgotten", "a password that nobody knows")
    here("passwd", WITH_PASSWORD, "--new-password-file=forgotten")
    heir.write("phrase", phrase)
    heir.use_password(NEW_PASSWORD)
    heir("restore", archive, "--words-file=phrase", "--new-password-file=password")
    tab = open_app(heir.unlock())
    tab.go("Backup and sync")
    tab.press("Add a place")
    fill(tab, {"Folder": str(there.home / "remote")})
    fill(tab, {"The vault's password": NEW_PASSWORD})
    tab.press("Add")
    tab.field("Recovery phrase (24 words)").fill(phrase)
    with tab.page.expect_event("load"):
        tab.press("Merge")
    assert heir("get", "Later").text == "later"
