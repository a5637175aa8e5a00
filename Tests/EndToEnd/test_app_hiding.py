"""Room, hidden vaults and moving things into them, in Chromium."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from agents import Agent, holds
from harness import MIB, NEW_PASSWORD, PASSWORD, WITH_PASSWORD, noise, wait_until
from pairs import ITEMS, sync
from test_frozen import FROZEN, owner  # noqa: F401

TYPED = {"Its password": NEW_PASSWORD, "Type it again": NEW_PASSWORD}
BOTH = {"This vault's password": PASSWORD, "The other vault's password": NEW_PASSWORD}


def with_other(device):
    return "--password-file", device.write("new", NEW_PASSWORD)


def add_hidden(device):
    device("vault", "new", "--new-password-file", with_other(device)[1], WITH_PASSWORD)


def check_access(tab):
    results = Axe().run(tab.page)
    assert results.violations_count == 0, results.generate_report()


def settings(tab):
    tab.go("Settings")
    tab.button("Get started").wait_for()
    storage = tab.page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
    return tab.page.locator("#root").inner_text(), storage


def test_a_vault_is_hidden_and_filled_and_the_shown_one_gives_no_sign(vault, open_app):
    vault("put", "-", "--name", "letter.txt", input="dear ann")
    vault("room", "256M")
    tab = open_app(vault)
    before = settings(tab)
    tab.press("Get started")
    check_access(tab)
    tab.top.get_by_role("button", name="Make a new, hidden vault").click()
    tab.field("Disk space to set aside").select_option(index=0)
    tab.press("Go on")
    tab.submit("Create", TYPED)
    with tab.page.expect_event("load"):
        tab.press("Stay here")

    tab.go("Folders")
    tab.press("More for letter.txt", "Move to another vault…")
    tab.field("This vault's password").fill(PASSWORD)
    tab.field("The other vault's password").fill("a guess")
    tab.press("Move")
    expect(tab.top.get_by_role("alert")).to_contain_text("The other vault: Wrong", timeout=30_000)
    check_access(tab)
    tab.submit("Move", BOTH)
    expect(tab.top).to_contain_text("Moved 1 item")
    with tab.page.expect_event("load"):
        tab.press("Done")
    assert settings(tab) == before
    assert vault.paths() == vault.json("trash") == []

    tab.press("Lock")
    tab.unlock(NEW_PASSWORD)
    expect(tab.text("This vault is well hidden")).to_be_visible()
    for name in ("a.txt", "Trip/b.txt", "letter.txt"):
        vault.write(name, name)
    tab.go("Folders")
    tab.press("Add", "Files…", "Move them in…")
    for name in ("a.txt", "Trip", "letter.txt"):
        tab.field(f"Select {name}").check()
    check_access(tab)
    tab.submit("Move them in")
    expect(tab.top).to_contain_text(re.compile("Moved 2 files in.*not wipe.*still on.*letter.txt"))
    assert [(vault.home / name).exists() for name in ("a.txt", "Trip")] == [False, False]
    assert (vault.home / "letter.txt").read_text() == "letter.txt"
    stored = [vault("cat", path).text for path in ("a.txt", "Trip/b.txt", "letter.txt")]
    assert stored == ["a.txt", "Trip/b.txt", "dear ann"]


def test_a_hidden_vault_asks_before_it_outgrows_the_room(vault, open_app):
    add_hidden(vault)
    vault("lock")
    vault("unlock", *with_other(vault))
    vault("add", "Deed", input="secret")
    large = vault.write("large", noise(24 * MIB))
    tab = open_app(vault)
    tab.go("Items")
    tab.row("Deed").click()
    with tab.page.expect_file_chooser() as chooser:
        tab.press("More", "Attach a file…")
    chooser.value.set_files(large)
    expect(tab.text("would leave the vault poorly hidden")).to_be_visible()
    tab.press("Cancel")
    expect(tab.top.get_by_role("alert")).to_have_text("It was not stored.")
    tab.press("Cancel")
    assert "attachments" not in vault.json("show", "Deed")

    tab.go("Folders")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Add", "Files…", "Only copy")
    chooser.value.set_files(large)
    tab.press("Store anyway")
    expect(tab.text("Added 1 file.")).to_be_visible(timeout=30_000)
    tab.page.get_by_role("link", name="Poorly hidden").click()
    tab.press("Hide it well")
    tab.submit("Grow")
    expect(tab.text("This vault is well hidden")).to_be_visible()
    assert vault("cat", "large").out == large.read_bytes()


def test_a_sync_that_would_outgrow_the_room_goes_on_once_that_is_grown(two, open_app):
    here, there = two
    here("vault", "discreet", "on", "--yes")
    there("put", there.write("film", noise(20 * MIB)))
    there("sync")
    tab = open_app(here.unlock())
    tab.go("Backup and sync")
    tab.press("Sync now")
    tab.top.get_by_role("button", name="Grow to").click()
    expect(tab.text("Synced. 1 item changed here.")).to_be_visible(timeout=60_000)
    assert here.json("room")["grade"] == "good"


def test_a_restore_can_outgrow_the_room_and_the_vault_can_stop_hiding(vault, open_app):
    film = noise(20 * MIB)
    vault("put", vault.write("film", film))
    vault("backup", "old.coffer", WITH_PASSWORD)
    vault("rm", "--purge", "--yes", "film")
    vault("compact")
    vault("vault", "discreet", "on", "--yes")
    tab = open_app(vault)
    tab.go("Backup and sync")
    tab.press("Restore")
    tab.submit("Next", {"Backup file": str(vault.home / "old.coffer")})
    tab.field("The vault's password").fill(PASSWORD)
    tab.press("Restore", "Store anyway")
    expect(tab.text("1 deleted item came back")).to_be_visible()
    tab.press("Close")
    tab.go("Settings")
    tab.press("Stop hiding")
    tab.submit("Stop hiding")
    assert vault.json("room")["standing"] == "ordinary"
    assert vault("cat", "Restored/film").out == film


def test_an_older_copy_is_said(direct, open_app):
    direct("ls")
    shutil.copytree(direct.store, direct.home / "older", copy_function=os.link)
    direct("add", "Since", input="x")
    shutil.rmtree(direct.store)
    (direct.home / "older").rename(direct.store)
    direct.forget_password()
    tab = open_app(direct)
    tab.unlock()
    expect(tab.text("older copy")).to_be_visible()


def test_an_upgraded_vault_is_asked_once(owner, open_app):  # noqa: F811
    shutil.copytree(FROZEN / "store", owner.store)
    owner("ls", "--words-file=words")
    owner("room", "80M")
    tab = open_app(owner.unlock("--words-file=words"))
    tab.field("Stay hidden").select_option("no")
    tab.submit("Go on")
    assert owner.json("room")["standing"] == "ordinary"
    tab.page.reload()
    settings(tab)
    expect(tab.text("Must this vault stay hidden?")).to_have_count(0)


def test_the_vault_that_one_has_is_hidden_behind_a_new_one(vault, open_app):
    vault("add", "Diary", input="kept")
    tab = open_app(vault)
    tab.go("Settings")
    tab.press("Get started")
    tab.top.get_by_role("button", name="Hide this vault").click()
    tab.field("Disk space to set aside").select_option(str(256 * MIB))
    tab.press("Go on")
    tab.submit("Create", TYPED)
    tab.press("Lock now")
    tab.unlock(NEW_PASSWORD)
    assert (vault.json("room")["standing"], vault.paths()) == ("ordinary", [])
    assert vault.json("room", WITH_PASSWORD)["standing"] == "discreet"
    assert vault("get", "Diary", WITH_PASSWORD).text == "kept"


def test_neither_server_nor_agent_keeps_the_other_password(root, vault, start_app):
    add_hidden(vault)
    vault("add", "Diary", input="kept")
    app = start_app(vault.derive_afresh()).enter()
    server = Path(f"/proc/{app.process.pid}")
    app.call("moveToVault", id="Diary", password=PASSWORD, other=NEW_PASSWORD)
    app.call("renew")

    def is_renewed():
        with suppress(ConnectionError):
            return app.call("state").get("visit", app.visit) != app.visit
        return False

    wait_until(is_renewed)
    word = NEW_PASSWORD.split()[3].encode()
    assert not holds(server, word)
    assert not holds(Path(f"/proc/{Agent(vault).pid}"), word)


def test_the_command_names_what_keeps_a_copy_before_it_moves(two):
    here, there = two
    there("devices", "rename", "laptop")
    sync(there, here)
    add_hidden(here)
    path, secret = next(iter(ITEMS.items()))
    move = "vault", "move", path, "--other-password-file", with_other(here)[1]
    asked = here(*move, code=2).err
    assert "'laptop'" in asked
    assert str(there.home / "remote") in asked
    assert here.json(*move, "--yes") == {"moved": 1, "renamed": 0}
    assert here("get", path, *with_other(here)).text == secret
    assert path not in here.paths()
