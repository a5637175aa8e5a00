"""Importing, whatever the format: the account, duplicates, and Coffer's own JSON."""

import json

from harness import MIB, noise
from imports import counts, exported, items


def comparable(export):
    """Without what an import makes anew, and in an order that does not depend on it."""

    def strip(item):
        rest = {k: v for k, v in item.items() if k not in ("id", "changed", "history", "trashed")}
        if item["type"] == "folder":
            return {"path": item["path"]}
        history = [strip(version) for version in item.get("history", [])]
        return rest | {"trashed": "trashed" in item, "history": history}

    return sorted(
        (strip(item) for item in export), key=lambda item: json.dumps(item, sort_keys=True)
    )


def login(path, password="secret", **more):
    return {"path": path, "type": "login", "fields": {"password": password}} | more


def run(device, records, *options, code=0):
    device.write("in.json", json.dumps(records))
    return device.json("import", "in.json", *options, code=code)


def test_own_json_comes_back_with_nothing_lost(direct, coffer):
    direct.write("a.bin", noise(2 * MIB + 5))
    direct.write("b.txt", "one")
    direct(
        "add", "Deep/er/Odd\\/\\xff", "--url", "b.example", "--url", "a.example", input=b"\xff\0"
    )
    direct("edit", "Deep/er/Odd\\/\\xff", "--attach", "a.bin", "--tag", "x")
    direct("edit", "Deep/er/Odd\\/\\xff", "pin", input="1")
    direct("edit", "Deep/er/Odd\\/\\xff", "--detach", "a.bin")
    direct("put", "b.txt")
    direct.write("b.txt", "two")
    direct("put", "b.txt", "--force")
    direct("mv", "b.txt", "c.txt")
    direct("add", "Gone", input="x")
    direct("rm", "Gone")
    direct("add", "Local", "--device-only", input="x")
    direct("add", "Brief", "--fade", "2d", input="x")
    (direct.home / "Empty").mkdir()
    direct("put", "Empty")
    before = exported(direct)

    assert counts(run(coffer, before)) == (len(before), 0, 0)
    assert comparable(exported(coffer)) == comparable(before)
    assert counts(run(coffer, before)) == (0, len(before), 0)
    coffer("verify")


def test_dates_come_along(coffer):
    run(coffer, [login("A", created="2001-02-03T04:05:06Z", modified="2011-01-01T01:00:00+01:00")])
    item = items(coffer)["A"]
    assert (item["created"], item["modified"]) == ("2001-02-03T04:05:06Z", "2011-01-01T00:00:00Z")
    assert item["history"] == []


def test_only_what_is_the_same_is_a_duplicate(coffer):
    records = [login("Site", username="ann"), login("Site", username="bob")]
    records += [login("Site", "other", username="ann"), login("Work/Site", username="ann")]
    assert counts(run(coffer, records + records[:1])) == (4, 1, 0)
    assert counts(run(coffer, records)) == (0, 4, 0)
    assert [path.split(" (")[0] for path in coffer.paths()] == ["Site"] * 3 + ["Work/Site"]


def test_an_item_that_was_edited_or_moved_does_not_come_again(coffer):
    records = [login("A"), login("B"), login("C")]
    run(coffer, records)
    coffer("edit", "A", "password", input="newer")
    coffer("mv", "B", "Elsewhere/Renamed")
    coffer("rm", "C")
    assert counts(run(coffer, records)) == (1, 2, 0)
    assert coffer.paths() == ["A", "C", "Elsewhere/Renamed"]


def test_files_of_one_name_and_size_differ_by_their_bytes(coffer):
    def file(content):
        return {"path": "f", "type": "file", "fields": {}, "size": 3, "content": content}

    assert counts(run(coffer, [file("AAAA")])) == (1, 0, 0)
    assert counts(run(coffer, [file("AAAA"), file("AAAB"), file("AAAC"), file("AAAB")])) == (
        2,
        2,
        0,
    )


def test_a_bad_record_is_named_and_the_rest_go_on(coffer):
    report = run(coffer, [login("A"), 7, login("x/" * 300 + "deep"), login("B")], code=8)
    assert counts(report) == (2, 0, 2)
    assert [failure["place"] for failure in report["failed"]] == ["item 2", "item 3"]
    assert coffer.paths() == ["A", "B"]


def test_a_dry_run_gives_the_same_account_and_changes_nothing(coffer):
    run(coffer, [login("A")])
    blocks = coffer.blocks()
    assert counts(run(coffer, [login("A"), login("B"), login("B")], "--dry-run")) == (1, 2, 0)
    assert coffer.blocks() == blocks


def test_a_locked_folder_says_nothing_of_what_it_holds(coffer):
    run(coffer, [login("A")], "--to", "Safe")
    folder = ("--folder-password-file", coffer.write("folder", "a long folder password"))
    coffer("folder", "protect", "Safe", *folder)
    coffer("folder", "lock", "Safe")
    report = run(coffer, [login("Safe/A"), login("Safe/B"), login("C")], code=8)
    assert counts(report) == (1, 0, 2)
    assert report["failed"][0]["reason"] == report["failed"][1]["reason"]
    assert counts(run(coffer, [login("Safe/A"), login("Safe/B")], *folder)) == (1, 1, 0)
    coffer("get", "Safe/B", code=5)
    assert coffer("get", "Safe/B", *folder).text == "secret"


def test_a_file_that_is_of_no_use_says_why(direct):
    for content, code, cause in [
        (b"", 7, "empty"),
        (noise(500), 2, "not an export"),
        (b'[{"path": "A", "fields": {"password": "hunter2', 7, "cut short"),
        (b'[{"path": "A",\n "fields": hunter2}]', 7, "line 2"),
        (b"[" * 100_000, 2, "nested"),
        (b"PK\x03\x04" + noise(99), 7, "ZIP"),
    ]:
        direct.write("bad", content)
        message = direct("import", "bad", code=code).err
        assert cause in message
        assert "hunter2" not in message
    direct("import", "missing", code=3)
    with open(direct.home / "huge", "wb") as huge:
        huge.truncate(3 << 30)
    assert "2 GiB" in direct("import", "huge", code=2).err
    report = run(direct, [login("New")], "missing", code=8)
    assert counts(report) == (1, 0, 1)
