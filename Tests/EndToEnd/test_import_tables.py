"""CSV, as programs write it and as people save it."""

import csv
import io
import json
import random
import zipfile

import pytest

from imports import bring, counts, items

AWKWARD = ['a""b', "#x", "a,b", "end\\", " pad ", '"', "a;b\tc", "=1+1", "007", "é€"]
HEADINGS = ["name", "url", "username", "password", "note"]
NOTE = "one\r\n\r\ntwo\r\n"


def table(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def field(device, name="password"):
    return {path: item["fields"].get(name) for path, item in items(device).items()}


def test_secrets_are_exact_however_the_file_was_saved(empty):
    rows = [[f"#{index}", "", "ann", secret, NOTE] for index, secret in enumerate(AWKWARD)]
    clean = table([HEADINGS, *rows])
    assert counts(bring(empty, clean)) == (len(rows), 0, 0)
    assert [*field(empty).values()] == AWKWARD
    assert {*field(empty, "notes").values()} == {NOTE}
    for content in [
        *(clean.encode(name) for name in ("utf-8-sig", "utf-16")),
        *(table([HEADINGS, *rows], delimiter=mark) for mark in ";\t|"),
        f"```csv\n{clean}```\n",
        "sep=;\n" + table([HEADINGS, *rows], delimiter=";"),
        table([HEADINGS, *rows], quoting=csv.QUOTE_ALL, lineterminator="\r"),
        table([[name.upper() for name in HEADINGS], *rows]),
        table([["", "", ""], [], HEADINGS, [], [""] * 5, *rows, HEADINGS]),
        table([[*row[::-1], ""] for row in [HEADINGS, *rows]]),
    ]:
        assert counts(bring(empty, content)) == (0, len(rows), 0), content


@pytest.mark.parametrize(
    ("encoding", "title", "password"),
    [
        ("cp1251", "Mail", "ключ-1"),
        ("cp1251", "Банк", "plain"),
        ("cp1250", "Mail", "hasło"),
        ("cp1252", "Mail", "é€"),
        ("cp1251", "Bank", "пароль-7"),
        ("utf-16be", "Bank", "пароль-7"),
        ("shift_jis", "銀行口座", "plain"),
    ],
)
def test_text_that_is_not_unicode_needs_its_encoding_named(empty, encoding, title, password):
    content = table([["title", "password"], ["First", "x"], [title, password]]).encode(encoding)
    reason = bring(empty, content, code=2)["failed"][0]["reason"]
    assert "is not UTF-8" in reason
    assert "--encoding" in reason
    assert password not in reason
    assert field(empty) == {}
    bring(empty, content, "--encoding", encoding.replace("_", "-"))
    assert field(empty) == {"First": "x", title: password}


def test_a_wrong_encoding_imports_nothing(empty):
    content = "title,password\nBank,пароль-7\n".encode("cp1251")
    for name, cause in [("ascii", "Line 2 is not ascii"), ("klingon", "no encoding 'klingon'")]:
        assert cause in bring(empty, content, "--encoding", name, code=2)["failed"][0]["reason"]
    assert field(empty) == {}


def test_a_record_is_not_lost_as_a_title_or_as_the_headings(empty):
    bank, shop = (["Bank", "", "ann", "one", ""], ["Shop", "", "bo", "two", ""])
    report = bring(empty, table([bank, [*bank, "more"], HEADINGS, shop]), code=8)
    assert [failure["place"] for failure in report["failed"]] == ["line 1", "line 2"]
    bring(empty, "Cafe,three\ntitle,password\nBar,four\n", code=2)
    assert field(empty) == {"Shop": "two"}


def test_random_cells_come_through(empty):
    dice = random.Random(1)
    secrets = [
        "".join(dice.choices("\"\\,; \t\r\n#'aé\0", k=dice.randint(1, 9))) for _ in range(300)
    ]
    bring(empty, table([["title", "password"], *enumerate(secrets)]))
    assert field(empty) == {str(index): secret for index, secret in enumerate(secrets)}


def test_only_keepass_1_has_backslashes(empty):
    head = '"Account","Login Name","Password","Web Site","Comments"\n'
    bring(empty, head + r'"A","","say \"x\" end\\","",""' + "\n" + r'"B","","end\","",""')
    bring(empty, r'title,password{}"C","two\\ and one\"'.format("\n"))
    assert field(empty) == {"A": 'say "x" end\\', "B": "end\\", "C": "two\\\\ and one\\"}


def test_a_bad_row_is_named_and_takes_no_other_with_it(empty):
    rows = ["title,password,notes", 'A,"hunter2', 'B,"two",', "C,hunter,2,x", "D", 'E,"hunter"2']
    report = bring(empty, "\n".join(rows), code=8)
    assert [failure["place"] for failure in report["failed"]] == ["line 2", "line 4", "line 6"]
    assert "hunter" not in json.dumps(report)
    assert field(empty) == {"B": "two", "D": None}


def test_the_rest_of_a_bad_row_is_no_record(empty):
    rows = ["title,password,notes", 'A,x,"a "quote', "hunter2", 'hunter3"', "B,two,"]
    assert "hunter" not in json.dumps(bring(empty, "\n".join(rows), code=8))
    assert field(empty) == {"B": "two"}


def test_columns_can_be_named(empty):
    content = "Wo;Wer;Geheim;Farbe\nBank;ann;x;blau\n"
    assert "--map" in empty("import", empty.write("in", content), code=2).err
    assert "Nichts" in empty("import", "in", "--map", "password=Nichts", code=2).err
    report = bring(empty, content, "--map=title=wo", "--map=user=2", "--map=password=Geheim")
    assert counts(report) == (1, 0, 0)
    report = bring(empty, "Shop,y,1234\n", "--map=title=1", "--map=password=2", "--map=PIN=3")
    assert "first row" in report["warnings"][0]["reason"]
    found = items(empty)
    assert found["Bank"]["username"] == "ann"
    assert found["Bank"]["fields"] == {"password": "x", "Farbe": "blau"}
    assert found["Shop"]["fields"] == {"password": "y", "PIN": "1234"}


def test_an_unusable_code_is_kept_with_a_warning(empty):
    uri = "otpauth://totp/x?secret=JBSWY3DP&period=0"
    report = bring(empty, f"title,password,totp\nA,x,{uri}\n")
    assert "period" in report["warnings"][0]["reason"]
    assert items(empty)["A"]["fields"] == {"password": "x", "one-time code as written": uri}


def test_each_programs_habits(empty):
    lastpass = [
        ["url", "username", "password", "totp", "extra", "name", "grouping", "fav"],
        ["http://sn", "", "", "", "NoteType:Server\nHostname:h\nNotes:a\nb: c", "S", "X\\Y", "1"],
    ]
    bitwarden = [
        ["folder", "type", "name", "fields", "login_uri", "login_password"],
        ["X", "login", "B", "pin: 1: 2\nmore", "https://a.example/1,2,b.example", "x"],
    ]
    keepassxc = [
        ["Group", "Title", "Username", "Password", "URL", "Notes", "Icon"],
        ["Top/X", "K", "", "x", "", "", "0"],
        ["Top/Recycle Bin", "Gone", "", "x", "", "", "0"],
    ]
    proton = [
        ["type", "name", "email", "username", "password", "note", "createTime", "vault"],
        ["creditCard", "P", "", "", "", '{"number": "42", "note": "n"}', "86400", "X"],
        ["login", "Q", "q@example.org", "", "x", "", "", "X"],
    ]
    for rows in (lastpass, bitwarden, keepassxc, proton):
        assert counts(bring(empty, table(rows))) == (len(rows) - 1, 0, 0)
    found = items(empty)
    assert found["X/Y/S"]["fields"] == {
        "kind": "Server",
        "Hostname": "h",
        "notes": "a\nb: c",
    }
    assert found["X/Y/S"]["favorite"]
    assert found["X/B"]["urls"] == ["https://a.example/1,2", "b.example"]
    assert found["X/B"]["fields"]["pin"] == "1: 2\nmore"
    assert found["X/K"]["fields"] == {"password": "x"}
    assert "trashed" in found["Gone"]
    assert found["X/P"]["fields"] == {"number": "42", "notes": "n"}
    assert found["X/P"]["created"] == "1970-01-02T00:00:00Z"
    assert found["X/Q"]["username"] == "q@example.org"


def test_dashlanes_archive(empty):
    with zipfile.ZipFile(empty.home / "in.zip", "w") as archive:
        archive.writestr("credentials.csv", "username,title,password,note\nann,L,x,\n")
        archive.writestr("securenotes.csv", "title,note\nN,text\n")
        archive.writestr(
            "payments.csv",
            "type,account_name,cc_number,code,expiration_month,expiration_year\n"
            "payment_card,C,42,123,1,2031\n",
        )
        archive.writestr("ids.csv", "type,number,name,place_of_issue\npassport,7,Ann Lee,Oslo\n")
        archive.writestr(
            "personalInfo.csv", "type,title,first_name,last_name,item_name\nname,MS,Ann,Lee,Me\n"
        )
    assert counts(empty.json("import", "in.zip")) == (5, 0, 0)
    found = items(empty)
    assert found["N"]["type"] == "note"
    assert found["C"]["fields"] == {"number": "42", "code": "123", "expiry": "01/2031"}
    assert found["Ann Lee passport"]["fields"]["number"] == "7"
    assert found["Me"]["fields"]["name"] == "Ann Lee"
