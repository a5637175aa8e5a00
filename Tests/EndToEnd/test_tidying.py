"""Merging, tags, the editor, the kinds of fields, and undoing an import."""

import shutil
import signal
from pathlib import Path

import pytest

from harness import PASSWORD, WITH_PASSWORD, tree, wait_until

SECRET = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
PHRASE = "abandon " * 11 + "about"


def fields(coffer, path):
    return coffer.json("show", path, "--reveal")["fields"]


def test_a_merge_keeps_every_value(coffer):
    coffer.write("a/scan.txt", "first")
    coffer.write("b/scan.txt", "second")
    for path, user, folder in (("Shop", "ann", "a"), ("Old/shop.example", "anna", "b")):
        options = ["--username", user, "--url", f"https://{folder}.example", "--tag", folder]
        coffer("add", path, *options, "--attach", f"{folder}/scan.txt", input=f"pw-{folder}")
        coffer("edit", path, "notes", input={"a": "PIN 1234\n", "b": "PIN 123"}[folder])
    coffer("edit", "Old/shop.example", "Desk", "--kind", "phone", input="555 0100")
    coffer(
        "add", "Codes/Shop", "--type", "otp", input=f"otpauth://hotp/a?secret={SECRET}&counter=0"
    )
    assert coffer("otp", "Codes/Shop").text == "755224\n"

    merged = coffer("merge", "Codes/Shop", "Shop", "Old/shop.example", "--json")
    assert "'other password'" in merged.err
    assert (merged.json["path"], merged.json["tags"]) == ("Shop", ["a", "b"])
    assert merged.json["urls"] == ["https://a.example", "https://b.example"]
    assert coffer.json("show", "Shop")["fields"] == {
        "Desk": "555 0100",
        "notes": None,
        "other password": None,
        "other title": "shop.example",
        "other username": "anna",
        "otp": None,
        "password": None,
    }
    assert coffer.paths("trash") == ["Codes/Shop", "Old/shop.example"]
    coffer("trash", "empty", "--yes")
    coffer("compact")
    kept = fields(coffer, "Shop")
    assert (kept["password"], kept["other password"]) == ("pw-a", "pw-b")
    assert kept["notes"] == "PIN 1234\n\nPIN 123"
    assert coffer("otp", "Shop").text == "287082\n"
    assert coffer("cat", "Shop", "--attachment", "scan (2).txt").text == "second"
    coffer("verify")


def test_one_path_merges_copies_of_an_account_but_not_two_accounts(empty):
    for user, secret in (("ann", "older"), ("ann", "newer")):
        empty("add", "Site", "--another", "--username", user, input=secret)
    for item in empty.json("ls"):
        if empty("get", item["id"]).text == "older":
            empty("tag", "add", "later", item["path"])
    empty("merge", "Site")
    assert fields(empty, "Site") == {"password": "newer", "other password": "older"}
    empty("merge", "Site", code=2)
    empty("add", "Site", "--another", "--username", "bob", input="his")
    empty("merge", "Site", code=4)


def test_a_merge_that_would_lose_or_expose_a_value_changes_nothing(empty):
    empty("add", "Login", input="a")
    empty("edit", "Login", "otp", input=SECRET)
    empty("add", "Code", "--type", "otp", input=SECRET[::-1])
    empty("add", "Local", "--device-only", input="b")
    empty("add", "Fading", "--fade", "2d", input="c")
    empty("add", "Private/Login", input="d")
    empty("folder", "protect", "Private", "--new-password-file", empty.write("f", "a long one"))
    empty("add", "Card", "--type", "card", input="4111111111111111")
    empty("add", "Other card", "--type", "card", input="5555555555554444")
    empty("add", "Wallet", "--type", "wallet", input=PHRASE)
    empty("add", "Purse", "--type", "wallet", "--unchecked", input="other words")
    opened = ["--folder-password-file", "f"]
    before = empty.json("ls", "-r", *opened)
    for other, code in {"Code": 4, "Local": 4, "Fading": 4, "Private/Login": 4, "Card": 2}.items():
        empty("merge", "Login", other, *opened, code=code)
    empty("merge", "Wallet", "Purse", code=4)
    empty("merge", "Card", "Other card", code=4)
    assert empty.json("ls", "-r", *opened) == before


def test_tags_are_changed_on_many_items_and_listed(stocked):
    assert stocked.json("tag", "add", "old", "Docs", "Work/GitHub") == {"changed": 4}
    stocked("tag", "add", "lost", "Docs", "Nowhere", code=3)
    assert stocked.json("tags") == [{"name": "code", "count": 1}, {"name": "old", "count": 4}]
    assert stocked.json("tag", "remove", "old", "Docs/notes", "Home") == {"changed": 2}
    stocked("tag", "rename", "old", "code")
    assert stocked.paths("ls", "--tag", "code") == ["Docs/film.bin", "Work/GitHub"]
    assert stocked("tag").text == "code\n"
    stocked("tag", "rename", "old", "new", code=3)


def test_a_kind_unmasks_a_custom_field_and_goes_with_it(unlocked):
    def shown():
        return unlocked.json("show", "Work/GitHub")["fields"]["Branch"]

    unlocked("edit", "Work/GitHub", "Branch", "--kind", "text", input="Galway")
    assert shown() == "Galway"
    unlocked("edit", "Work/GitHub", "Branch", "--remove")
    unlocked("edit", "Work/GitHub", "Branch", input="1234")
    assert shown() is None
    unlocked("edit", "Work/GitHub", "password", "--kind", "text", code=2)


def editor(coffer, script):
    path = coffer.write("editor", f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return {"EDITOR": str(path)}


def test_the_editor_works_on_a_file_in_memory(stocked):
    script = 'echo "$1" > where; stat -f -c %T "$1" > system; sed -i s/well/gently/ "$1"'
    stocked("edit", "Home/Café", "--editor", env=editor(stocked, script))
    assert stocked("get", "Home/Café").text == "Knead gently.\n"
    assert (stocked.home / "system").read_text() == "tmpfs\n"
    assert not Path((stocked.home / "where").read_text().strip()).parent.exists()
    stocked("edit", "Work/GitHub", "--editor", env=editor(stocked, 'sed -i s/ann/bob/ "$1"'))
    assert stocked("get", "Work/GitHub").text == "s3cret-of-bob"


@pytest.mark.parametrize(
    ("script", "code"), [("true", 0), ('echo x > "$1"; exit 1', 1), (': > "$1"', 2)]
)
def test_an_editor_that_gives_nothing_changes_nothing(unlocked, script, code):
    unlocked("edit", "Work/GitHub", "--editor", env=editor(unlocked, script), code=code)
    assert len(unlocked.json("history", "Work/GitHub")) == 1


def test_the_text_goes_when_the_command_is_killed(unlocked):
    env = editor(unlocked, 'echo "$1" > w; mv w where; while [ -e "$1" ]; do sleep 0.05; done')
    process = unlocked.start("edit", "Home/Café", "--editor", env=env)
    wait_until((unlocked.home / "where").exists)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    wait_until(lambda: not Path((unlocked.home / "where").read_text().strip()).parent.exists())


def test_vim_leaves_no_copy_whatever_its_settings(unlocked):
    (unlocked.home / "kept").mkdir()
    unlocked.write(
        ".vimrc",
        "set undofile undodir=~/kept backup backupdir=~/kept directory=~/kept viminfo='9,<99\n",
    )
    with unlocked.at_terminal("edit", "Home/Café", "--editor", env={"EDITOR": "vim"}) as terminal:
        terminal.expect("Knead")
        terminal.type("yyp:wq\r")
        terminal.finish()
    assert unlocked("get", "Home/Café").text == "Knead well.\n" * 2
    assert tree(unlocked.home / "kept") == {}
    assert not (unlocked.home / ".viminfo").exists()


def test_text_that_is_refused_goes_back_to_the_editor(unlocked):
    env = editor(unlocked, f'grep -q "not one!" "$1" && x={SECRET} || x="not one!"; echo $x > "$1"')
    with unlocked.at_terminal("edit", "Work/GitHub", "otp", "--editor", env=env) as terminal:
        terminal.answer("edit it again", "")
        terminal.finish()
    assert unlocked("otp", "Work/GitHub", "--at", "59").text == "287082\n"


def lock_folder_while_editing(coffer):
    """An editor that saves "typed" once the folder that holds its item has been locked."""
    coffer("folder", "protect", "Home", "--new-password-file", coffer.write("folder", "a long one"))
    coffer("folder", "unlock", "Home", "--folder-password-file", "folder")
    return editor(coffer, 'coffer folder lock Home; echo typed > "$1"; echo "$1" > where')


def test_text_that_cannot_be_saved_stays_if_there_is_no_terminal(unlocked):
    env = lock_folder_while_editing(unlocked)
    refused = unlocked("edit", "Home/Café", "--editor", env=env, code=5)
    kept = Path((unlocked.home / "where").read_text().strip())
    assert "'Home' is a locked folder" in refused.err
    assert str(kept) in refused.err
    assert kept.read_text() == "typed\n"
    shutil.rmtree(kept.parent)


def test_a_folder_that_locks_under_the_editor_is_asked_for(unlocked):
    env = lock_folder_while_editing(unlocked)
    with unlocked.at_terminal("edit", "Home/Café", "--editor", env=env) as terminal:
        terminal.answer("Vault password", PASSWORD)
        terminal.answer("Folder password", "a long one")
        terminal.finish()
    assert unlocked("get", "Home/Café", "--folder-password-file", "folder").text == "typed\n"


def test_a_merge_carries_a_code_that_is_held_until_the_lock(unlocked):
    for card, code in (("A", None), ("B", "737"), ("C", "111")):
        unlocked("add", card, "--type", "card", input="4111111111111111")
        if code:
            unlocked("edit", card, "code", "--until-lock", input=code)
    assert "different security codes" in unlocked("merge", "A", "B", "C", code=4).err
    unlocked("edit", "C", "code", input="444")
    for order in ("BC", "CB"):
        unlocked("merge", *order, code=4)
    unlocked("merge", "A", "B")
    assert unlocked("get", "A", "code").text == "737"
    unlocked("lock")
    unlocked("get", "A", "code", WITH_PASSWORD, code=3)


def table(coffer, *titles):
    rows = "".join(f"{title},https://example.com,ann,pw,Web/{title[0]}\n" for title in titles)
    return coffer.write("t.csv", "name,url,username,password,folder\n" + rows)


def test_undo_takes_back_the_latest_import_but_not_later_work(coffer):
    coffer("import", "--undo", code=3)
    coffer("import", table(coffer, "a1"))
    coffer("import", table(coffer, "a1", "a2", "b1", "c1", "d1"))
    # One that adds nothing does not take the place of the one before.
    coffer("import", table(coffer, "a1"))
    coffer("edit", "Web/b/b1", input="changed")
    coffer("add", "Web/c/mine", input="x")
    assert coffer.json("import", "--undo", "--dry-run")["removed"] == 3
    undone = coffer.json("import", "--undo")
    assert (undone["removed"], [item["path"] for item in undone["kept"]]) == (3, ["Web/b/b1"])
    assert coffer.paths() == ["Web/a/a1", "Web/b/b1", "Web/c/mine"]
    assert coffer.paths("trash") == ["Web/a/a2", "Web/c/c1", "Web/d"]
    coffer("trash", "empty", "--yes")
    assert coffer.json("import", "--undo")["removed"] == 0
    assert coffer.json("import", table(coffer, "d1"))["imported"] == 1
    assert "import" not in coffer.json("history", "Web/d/d1")[0]["changed"]


def test_undo_spares_the_item_that_ones_own_was_merged_into(empty):
    empty("add", "Mine/a1", "--username", "ann", input="pw")
    empty("import", table(empty, "a1"))
    empty("merge", "Web/a/a1", "Mine/a1")
    empty("import", "--undo")
    assert empty.paths() == ["Web/a/a1"]


def test_undo_spares_what_has_been_protected_or_moved_with_its_folder(empty):
    empty("import", table(empty, "a1", "a2", "b1", "c1"))
    empty("edit", "Web/a/a1", "--device-only")
    empty("mv", "Web/b", "Kept/")
    assert empty("import", "--undo", "--dry-run").text == "Web/a/a2\nWeb/c/c1\n"
    empty("import", "--undo")
    assert empty.paths() == ["Kept/b/b1", "Web/a/a1"]
