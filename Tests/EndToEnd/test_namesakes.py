"""Several items of one title in one folder."""

import json
import random

from harness import WITH_PASSWORD


def add(coffer, user, path="Work/GitHub", secret=None):
    options = ["--username", user] if user else []
    return coffer.json("add", path, "--another", *options, input=secret or f"pw-{user}")


def test_two_accounts_are_added_told_apart_and_moved(coffer):
    assert add(coffer, "ann")["path"] == "Work/GitHub"
    assert "--another" in coffer("add", "Work/GitHub", input="x", code=4).err
    bob = add(coffer, "bob")
    assert (bob["path"], bob["title"]) == ("Work/GitHub (bob)", "GitHub")
    assert "'Work/GitHub (ann)'" in coffer("get", "Work/GitHub", code=4).err
    assert coffer("get", "Work/GitHub (ann)").text == "pw-ann"
    assert coffer("get", bob["id"], "path").text == "Work/GitHub (bob)"
    assert coffer.paths("ls", "Work/GitHub") == ["Work/GitHub (ann)", "Work/GitHub (bob)"]

    coffer("mv", "Work/GitHub (ann)", "Code/")
    # A path that was printed goes on working when the other account has gone.
    coffer("mv", "Work/GitHub (bob)", "Code/")
    assert coffer.paths() == ["Code/GitHub (ann)", "Code/GitHub (bob)"]
    add(coffer, "ann", "Old/GitHub")
    coffer("mv", "Old/GitHub", "Code/", code=4)
    coffer("mv", "Old/GitHub", "Code/", "--force", code=4)
    coffer("mv", "Old/GitHub", "Code/", "--another")
    coffer("get", "Code/GitHub (ann)", code=4)
    assert coffer.paths("trash") == []


def test_an_account_comes_back_from_the_trash_beside_another(empty):
    for user in ("ann", "bob", "cy"):
        add(empty, user)
    empty("rm", "Work/GitHub (ann)", "Work/GitHub (bob)")
    first, second = empty.paths("trash")
    assert first.startswith("Work/GitHub (ann, id ")
    empty("trash", "restore", first)
    assert "Say which" in empty("rm", "--purge", "Work/GitHub", code=4).err
    assert empty.paths("trash") == [second]
    empty("rm", "--purge", second)
    assert empty.paths() == ["Work/GitHub (ann)", "Work/GitHub (cy)"]
    assert empty.paths("trash") == []


def test_the_trash_shows_no_path_of_a_live_item(empty):
    for secret in ("old", "new"):
        empty("add", "Site", "--username", "ann", "--force", input=secret)
    assert empty.paths("trash") == ["Site"]
    (shown,) = empty("trash").text.splitlines()
    assert shown.startswith("Site (ann, id ")
    empty("trash", "restore", shown, "--to", "Former")
    assert (empty("get", "Former").text, empty("get", "Site").text) == ("old", "new")


def test_every_printed_path_names_its_own_item(coffer):
    pick = random.Random(18).choice
    titles = ["A", "A", "A (b)", "A (b) (c)", "A (id 0000)", "d\\/e"]
    users = ["", "", "b", "b) (c", "c", "id 0000", "x/y:z\\", "tab\t", "long" * 30]
    items = [
        {"path": f"F/{pick(titles)}", "type": "login", "username": pick(users)} for _ in range(24)
    ] + [{"path": "F/Crowd", "type": "login", "username": "u"}] * 30
    items = [item | {"fields": {"password": str(number)}} for number, item in enumerate(items)]
    items += [{"path": "F/A/inside", "type": "note", "fields": {"notes": "n"}}]
    coffer("import", coffer.write("items.json", json.dumps(items)))
    listed = coffer.json("ls", "-r")
    assert coffer("ls", "-r").text.splitlines() == [item["path"] for item in listed]
    template = "".join("{{ coffer://" + item["path"] + ":id }}\n" for item in listed)
    assert coffer("inject", input=template).text.split() == [item["id"] for item in listed]
    for item in listed[1::9]:
        assert coffer.json("show", item["path"])["path"] == item["path"]

    # An export has the titles themselves.
    coffer("export", "--format", "json", "-o", "out.json", WITH_PASSWORD)
    assert coffer.json("import", "out.json")["imported"] == 0
