"""Exports from which a careless reading would offer the wrong secret."""

import json
import re

import pytest

from imports import items

SEED = "JBSWY3DPEHPK3PXPJBSWY3DP"


def for_git(device, host):
    return device("git-credential", "get", input=f"protocol=https\nhost={host}\n\n").text


def test_what_1password_never_showed_in_a_browser_is_not_offered(empty):
    item = {
        "typeName": "webforms.WebForm",
        "title": "A",
        "location": "https://a.example",
        "openContents": {"scope": "Never"},
        "secureContents": {"fields": [{"designation": "password", "value": "pw"}]},
    }
    table = "Title,Url,Password,Scope,AutoSubmit\nB,https://b.example,pw,Never,\n"
    table += "C,https://c.example,pw,Default,\n"
    empty("import", empty.write("a.1pif", json.dumps(item)), empty.write("b.csv", table))
    found = items(empty)
    assert [found[title]["urls"] for title in "ABC"] == [[], [], ["https://c.example"]]
    assert found["A"]["fields"]["Website not filled in"] == "https://a.example"
    assert found["C"]["fields"] == {"password": "pw"}


def test_git_keeps_to_a_bar(empty):
    empty("add", "A", "--url", '"https://a.example/login"', input="pw")
    assert "password=pw" in for_git(empty, "a.example")
    empty("edit", "A", "--add-url", "!https://a.example")
    assert for_git(empty, "a.example") == ""


def test_the_backups_of_keepassx_go_to_the_trash(empty):
    def group(name, password):
        entry = f"<title>X</title><password>{password}</password><url>https://x.example</url>"
        return f"<group><title>{name}</title><entry>{entry}</entry></group>"

    text = f"<database>{group('Web', 'new')}{group('Backup', 'old')}</database>"
    empty("import", empty.write("x.xml", text))
    assert (empty.paths(), empty.paths("trash")) == (["Web/X"], ["Backup/X"])


@pytest.mark.parametrize(
    "table",
    [
        f"Account,Login Name,Passphrase,Link,2FA seed\nNAS,root,hunter2,nas.example.org,{SEED}\n",
        "Site,Login,Passcode,Recovery key\nNAS,root,hunter2,Ab9-xY7z\nWeb,bo,pw2,Kk2-9pQr\n",
        "Router,admin,password,login\nNAS,root,hunter2,ssh\nA,b,x9!Qz#1,c\nD,e,7$yT-p2,f\n",
    ],
)
def test_the_mapping_that_is_offered_reads_the_table(empty, table):
    file = empty.write("t.csv", table)
    first = empty("import", file, code=None)
    if first.code != 0:
        assert empty.paths() == []
        empty("import", file, *re.search("add '(.*)'", first.err)[1].split())
    found = items(empty)
    assert (found["NAS"]["username"], found["NAS"]["fields"]["password"]) == ("root", "hunter2")
    assert len(found) == table.count("\n") - (not table.startswith("Router"))


def test_two_tables_in_one_file_are_refused(empty):
    table = "name,url,username,password\nA,https://a.example,u,p1\n"
    table += "title,password,username,url\nB,p2,u,https://b.example\n"
    assert "Line 3" in empty("import", empty.write("t.csv", table), code=2).err
    assert empty.paths() == []


def test_a_hidden_field_called_notes_is_not_searched(empty):
    item = {"type": 1, "name": "A", "fields": [{"name": "notes", "value": "hush", "type": 1}]}
    empty("import", empty.write("b.json", json.dumps({"encrypted": False, "items": [item]})))
    assert empty.paths("find", "hush") == []
    assert "hush" in items(empty)["A"]["fields"].values()
