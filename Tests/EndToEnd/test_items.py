"""Adding, reading, changing, finding, moving, removing and exporting items."""

import base64
import json
import stat

import pytest

from harness import WITH_PASSWORD, noise
from stock import FILES, NOTE, PATHS, SECRET

LOGIN = "Work/GitHub"


def test_get_gives_one_raw_value_by_path_or_id(stocked):
    assert stocked("get", LOGIN, "username").out == b"ann"
    assert stocked("get", LOGIN, "url").out == b"https://github.com"
    assert stocked.json("get", stocked.json("ls", "Work")[0]["id"]) == {"value": SECRET}
    assert "username" in stocked("get", LOGIN, "usrname", code=3).err
    assert "coffer cat" in stocked("get", "Docs/film.bin", code=2).err


@pytest.mark.parametrize(
    "line", ["get", "show", "edit", "history", "ls", "rm", "cat", "extract", "trash restore"]
)
def test_a_missing_item_is_3(stocked, line):
    refused = stocked(*line.split(), "Work/Nothing", code=3)
    assert "Work/Nothing" in refused.err
    assert refused.out == b""


@pytest.mark.parametrize(
    ("kind", "given", "kept"),
    [
        ("login", b" two ends \n\n", b" two ends \n"),
        ("login", "cafe\u0301 caf\u00e9".encode(), None),
        ("login", b"\xff\0\x1b[2J", None),
        ("note", b"  indented\n---\n\ttabbed\r\n\nno final newline", None),
        ("note", b"a final newline\n", None),
        ("card", b"4111111111111111\r\n", b"4111111111111111"),
        ("identity", b"X1234567\n", b"X1234567"),
        ("ssh", b"-----BEGIN-----\nAAAA\n-----END-----\n", None),
    ],
)
def test_a_secret_comes_back_exact(coffer, kind, given, kept):
    assert coffer.json("add", "a", "--type", kind, input=given)["type"] == kind
    assert coffer("get", "a").out == (kept or given)


def test_generated_passwords_differ_and_are_not_printed(coffer):
    added = coffer("add", "a", "--generate", "--length", "40", "--json")
    first = coffer("get", "a").text
    coffer("edit", "a", "--generate", "--length", "40")
    assert len(first) == 40
    assert first not in added.text + added.err + coffer("get", "a").text


def test_add_to_a_taken_path_changes_nothing_without_force(stocked):
    before = stocked.blocks()
    for path in (LOGIN, "Work", f"{LOGIN}/inside"):
        stocked("add", path, input="other", code=4)
    assert stocked.blocks() == before
    stocked("add", LOGIN, "--force", input="other")
    assert stocked("get", LOGIN).out == b"other"
    assert stocked.paths("trash", "-r") == [LOGIN]


@pytest.mark.parametrize("path", ["", "a//b", "../a", "a/", "x" * 2000], ids=range(5))
def test_a_path_that_cannot_be_is_2(coffer, path):
    coffer("add", path, input="x", code=2)


def test_a_listed_path_is_valid_input(coffer):
    titles = {r"AC\/DC": "AC/DC", r"host\:22": "host:22", "a:b": "a:b", r"C\\x41": r"C\x41"}
    for path, title in titles.items():
        coffer("add", f"Odd/{path}", input=title)
    listed = coffer.json("ls", "Odd")
    assert sorted(item["title"] for item in listed) == sorted(titles.values())
    for item in listed:
        assert coffer("get", item["path"]).text == item["title"]


def test_show_masks_secrets_until_asked(stocked):
    shown = stocked("show", LOGIN).text
    assert shown.startswith(f"{LOGIN}\n  type      login\n  username  ann\n")
    assert SECRET not in shown
    assert SECRET in stocked("show", LOGIN, "--reveal").text
    assert stocked.json("show", LOGIN)["fields"] == {"password": None}
    assert stocked.json("show", LOGIN, "--reveal")["fields"] == {"password": SECRET}


def test_edit_with_options_alone_reads_no_input(stocked):
    options = ["--username", "bo", "--add-url", "b.org", "--tag", "new", "--untag", "code"]
    item = stocked.json("edit", LOGIN, *options, "--favorite", input="not a password")
    assert (item["username"], item["tags"], item["favorite"]) == ("bo", ["new"], True)
    assert item["urls"] == ["https://github.com", "b.org"]
    assert stocked("get", LOGIN).text == SECRET


def test_custom_fields_and_attachments(stocked):
    stocked.write("codes.pdf", noise(70_000))
    stocked("edit", LOGIN, "Recovery code", "--attach", "codes.pdf", input="1234\n")
    assert stocked("get", LOGIN, "recovery code").out == b"1234"
    assert stocked("cat", LOGIN, "--attachment", "codes.pdf").out == noise(70_000)
    stocked("edit", LOGIN, "Recovery code", "--remove", "--detach", "codes.pdf")
    stocked("get", LOGIN, "Recovery code", code=3)
    stocked("cat", LOGIN, "--attachment", "codes.pdf", code=3)


def test_history_keeps_what_was_replaced(stocked):
    stocked("edit", LOGIN, input="second\n")
    assert SECRET not in stocked("history", LOGIN).text
    stocked("history", LOGIN, "--restore", "9", code=3)
    stocked("history", LOGIN, "--restore", "1")
    revisions = stocked.json("history", LOGIN, "--reveal")
    assert [revision["fields"]["password"] for revision in revisions] == [SECRET, "second", SECRET]


def test_history_forgets_what_was_replaced(stocked):
    for password in ("second", "third"):
        stocked("edit", LOGIN, input=password)
    stocked("history", LOGIN, "--keep", "1", code=2)
    stocked("history", LOGIN, "--forget", "--restore", "1", code=2)
    assert stocked.json("history", LOGIN, "--forget", "--keep", "1") == {"forgotten": 1}
    revisions = stocked.json("history", LOGIN, "--reveal")
    assert [revision["fields"]["password"] for revision in revisions] == ["second", "third"]
    assert stocked.json("history", LOGIN, "--forget") == {"forgotten": 1}
    assert "second" not in stocked("history", LOGIN, "--reveal").text
    assert stocked("get", LOGIN).text.strip() == "third"


def test_ls_lists_one_level_or_all(stocked):
    assert stocked("ls").text == "Docs/\nHome/\nWork/\n"
    assert stocked.paths() == PATHS
    film, folder = sorted(stocked.json("ls", "Docs"), key=lambda item: item["path"])
    assert (film["type"], film["size"], folder["type"]) == (
        "file",
        len(FILES["film.bin"]),
        "folder",
    )


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("CAFE", ["Home/Café"]),
        ("cafe\u0301", ["Home/Café"]),
        ("ann github.com", [LOGIN]),
        ("code", [LOGIN]),
        (SECRET, []),
    ],
)
def test_find_ignores_case_and_accents_and_secrets(stocked, query, found):
    assert stocked.paths("find", query) == found


def test_mv_renames_and_moves_but_does_not_overwrite(stocked):
    stocked("mv", LOGIN, "Home/Café", code=4)
    stocked("mv", "Docs", "Docs/notes", code=2)
    stocked("mv", LOGIN, "Home/Café", "Docs/notes")
    assert [item["path"] for item in stocked.json("mv", "Docs", "Papers")] == ["Papers"]
    assert stocked("get", "Papers/notes/GitHub").text == SECRET


def test_the_trash_gives_back_until_it_is_emptied(stocked):
    assert "-r" in stocked("rm", "Docs", code=2).err
    assert stocked.json("rm", "-r", "Docs", LOGIN) == {"removed": 4}
    assert stocked.paths() == ["Home/Café"]
    stocked("trash", "restore", "Docs")
    assert stocked("cat", "Docs/film.bin").out == FILES["film.bin"]
    assert "--yes" in stocked("trash", "empty", code=2).err
    assert stocked.json("trash", "empty", "--yes") == {"removed": 1}
    stocked("trash", "restore", LOGIN, code=3)


def test_restoring_to_a_taken_path_is_4(stocked):
    stocked("add", LOGIN, "--force", input="other")
    stocked("trash", "restore", LOGIN, code=4)
    stocked("trash", "restore", LOGIN, "--to", "Old")
    assert stocked("get", "Old").text == SECRET


def test_a_purge_gives_space_back(stocked):
    before = len(stocked.blocks())
    stocked("rm", "--purge", "Docs/film.bin")
    assert stocked.json("trash") == []
    assert len(stocked.blocks()) <= before - 2
    stocked("compact")
    assert len(stocked.blocks()) <= before - 3
    assert stocked("cat", "Docs/notes/list.txt").out == FILES["notes/list.txt"]


def test_export_has_every_item_and_field(stocked):
    items = {
        item["path"]: item for item in stocked("export", WITH_PASSWORD, "--format", "json").json
    }
    assert set(PATHS) <= set(items)
    login = items[LOGIN]
    assert (login["fields"], login["username"]) == ({"password": SECRET}, "ann")
    assert items["Home/Café"]["fields"] == {"notes": NOTE}
    for name, content in FILES.items():
        assert base64.b64decode(items[f"Docs/{name}"]["content"]) == content


def test_an_exported_file_is_private_and_overwrites_nothing(stocked):
    file = stocked.write("all.json", "mine")
    export = ("export", WITH_PASSWORD, "--format", "json", "-o", file)
    stocked(*export, code=4)
    assert file.read_text() == "mine"
    assert stocked.json(*export, "--force")["exported"] == len(json.loads(file.read_bytes()))
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_an_edit_that_is_surely_a_slip_changes_nothing(stocked):
    before = stocked.json("ls", "-r")
    assert "--remove" in stocked("edit", "Work/GitHub", code=2).err
    assert "put --force" in stocked("edit", "Docs/film.bin", input="new", code=2).err
    assert stocked.json("ls", "-r") == before
