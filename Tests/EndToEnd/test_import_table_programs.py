"""The tables of programs that write more into a row than their headings say."""

import csv
import json
import re

import pytest

from harness import WITH_PASSWORD
from imports import bring, counts, folders, items
from test_import_tables import table

KEY = "MFRGGZDFMZTWQ2LKNNWG23TPOBYXE43U"
SITE = "https://shop.example"


def brought(device, rows, count, **dialect):
    """The items of a table, with each one-time code as its secret."""
    report = bring(device, table(rows, **dialect))
    assert (counts(report), report["warnings"]) == ((count, 0, 0), [])
    found = items(device)
    for item in found.values():
        if KEY in item["fields"].get("otp", ""):
            item["fields"]["otp"] = KEY
    return found


def padded(rows):
    """As a spreadsheet saves them."""
    return [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]


def with_last_comma(rows):
    return [[*row, ""] for row in rows]


@pytest.mark.parametrize("saved", [list, padded, with_last_comma])
def test_enpass(empty, saved):
    shop = ["Shop", "Username", "", "E-mail", "a@example.org", "*Password", "p,1", "Website", SITE]
    shop += ["MORE", "", "One-time code", KEY, "Phone number", "555", "*Door", "77", "A note"]
    card = ["Visa", "Cardholder", "Ann", "Number", "4242", "*CVC", "123", "*Login password", ""]
    rows = [shop, card, ["Poem", "Roses"], ["Me", "First name", "Ann", "Last name", "Lee"]]
    found = brought(empty, saved(rows), 4)
    assert (found["Shop"]["username"], found["Shop"]["urls"]) == ("a@example.org", [SITE])
    assert found["Shop"]["fields"] == {
        "password": "p,1",
        "otp": KEY,
        "Phone number": "555",
        "Door": "77",
        "notes": "A note",
    }
    assert found["Shop"]["kinds"] == {"Phone number": "phone"}
    assert {
        path: (found[path]["type"], found[path]["fields"]) for path in found.keys() - {"Shop"}
    } == {
        "Visa": ("card", {"holder": "Ann", "number": "4242", "code": "123"}),
        "Poem": ("note", {"notes": "Roses"}),
        "Me": ("identity", {"name": "Ann Lee"}),
    }


@pytest.mark.parametrize("saved", [list, padded, with_last_comma])
def test_keeper(empty, saved):
    none = [""] * 5
    rows = [
        ["Email", "Login", "user", "Password", "", "", ""],
        ["A\\B", "Shop", "ann", "x", SITE, "n", "", "TFC:Keeper", KEY, "Door", "77"],
        ["", "Visa", *none, "Payment Card", "4242424242424242 | 04/2031 | 123"],
        ["", "Giro", *none, "Bank Account", "Checking | 11 | 22", "Name", "Ann"],
        ["", "Pass", *none, "Passport Number", "P1", "Date", "04/30/2031"],
    ]
    found = brought(empty, saved(rows), 5, quoting=csv.QUOTE_ALL)
    assert {path: (item["type"], item["fields"]) for path, item in found.items()} == {
        "Email/Login": ("login", {"password": "Password"}),
        "A/B/Shop": ("login", {"password": "x", "otp": KEY, "notes": "n", "Door": "77"}),
        "Visa": ("card", {"number": "4242424242424242", "expiry": "04/2031", "code": "123"}),
        "Giro": (
            "bank",
            {"account type": "Checking", "number": "11", "routing": "22", "holder": "Ann"},
        ),
        "Pass": ("passport", {"number": "P1", "expiry": "2031-04-30"}),
    }
    shifted = [
        rows[1],
        ["", "Cut", "ann", "hunter", "2", SITE, "", "", "Door", "hunter3"],
        *rows[2:],
    ]
    assert "hunter" not in json.dumps(bring(empty, table(shifted), code=8))


ABOVE = "Lines above the table"
HEADLESS = {
    "Enpass": ["Shop", "Username", "ann", "*Password", "x", "Website", SITE],
    "Keeper": ["", "Shop", "ann", "x", SITE, "", ""],
    "mSecure": ["Shop|1", "Login", "", "", f"Website|2|{SITE}", "Username|7|ann", "Password|8|x"],
    "mapped": ["Shop", "ann", "x", SITE],
}


@pytest.mark.parametrize("program", HEADLESS)
def test_a_title_above_a_table_without_headings_is_no_record(empty, program):
    mapping = ["--map=title=1", "--map=username=2", "--map=password=3", "--map=url=4"]
    options = mapping if program == "mapped" else []
    bring(empty, f"title,username,password,url\nShop,ann,x,{SITE}\n")
    row = HEADLESS[program]
    quoted = {"quoting": csv.QUOTE_ALL}
    for content, lines in [
        ("My passwords\n" + table([row], **quoted), [1]),
        (table(padded([["My passwords"], [""], ["", "As of May"], row]), **quoted), [1, 3]),
        ("sep=;\nExported on May 2, 2031\n\n" + table([row], delimiter=";", **quoted), [2]),
    ]:
        report = bring(empty, content, *options)
        assert counts(report) == (1, 1, 0), content
        (told,) = [each["reason"] for each in report["warnings"] if each["title"] == ABOVE]
        assert re.findall(r"\d+", told) == [str(line) for line in lines]
        kept = items(empty)[ABOVE]["fields"]["notes"]
        assert kept.split("\n") == [content.splitlines()[line - 1] for line in lines]
        empty("rm", "--purge", "--yes", ABOVE)
    # Nor is a first record that cannot be read taken for one.
    report = bring(empty, '"Cut","hun"ter"\n' + table([row], **quoted), *options, code=8)
    assert (counts(report), report["failed"][0]["place"]) == ((0, 1, 1), "line 1")


def test_a_few_rows_of_enpass_are_enough(empty):
    router = ["Home", "Station name", "Hall", "*Station password", "a"]
    router += ["Network name", "home", "*Network password", "b"]
    home = brought(empty, [router], 1)["Home"]
    assert (home["type"], home["fields"]) == (
        "wifi",
        {"network": "home", "password": "b", "Station name": "Hall", "Station password": "a"},
    )
    rows = [["Cafe", "SSID", "cafe", "*Network password", "c"]]
    assert brought(empty, rows, 1)["Cafe"]["fields"] == {"network": "cafe", "password": "c"}
    rows = [["Bike", "Make", "Blue", "*Lock", "77"], HEADLESS["Enpass"]]
    assert brought(empty, rows, 2)["Bike"]["fields"] == {"Make": "Blue", "Lock": "77"}
    rows = [["Post", *HEADLESS["Enpass"][1:]], ["Blank"]]
    assert brought(empty, padded(rows), 2)["Blank"]["type"] == "note"


def test_roboform(empty):
    fields = ["User ID$,,,txt,ann", "Password$,,,pwd,a,b", f"TOTP KEY$,,,txt,{KEY}"]
    fields += ["Door,,,pwd,7,7", "Branch,,,txt,North"]
    headings = ["Name", "Url", "MatchUrl", "Login", "Pwd", "Note", "Folder", "RfFieldsV2"]
    rows = [
        ["Shop", SITE, SITE + "/*", "ann", "a,b", "", "/A/B", *fields],
        ["Poem", *[""] * 4, "Hi"],
    ]
    found = brought(empty, [headings, *rows], 2)
    shop = found["A/B/Shop"]
    assert shop["fields"] == {"password": "a,b", "otp": KEY, "Door": "7,7", "Branch": "North"}
    assert (shop["urls"], shop["kinds"]) == ([SITE], {"Branch": "text"})
    assert found["Poem"]["type"] == "note"
    unquoted = ",".join(headings) + f"\nCut,{SITE},,ann,hunter,2,,/A,\n"
    assert "hunter" not in json.dumps(bring(empty, unquoted, code=8))


def test_nordpass(empty):
    headings = "name url additional_urls username password cardholdername cardnumber zipcode folder"
    headings = [*headings.split(), "full_name", "email", "type", "custom_fields"]
    custom = [
        {"type": "text", "label": "Branch", "value": "North"},
        {"type": "hidden", "label": "Door", "value": "77"},
    ]
    shop = {"url": SITE, "additional_urls": '["https://b.example"]', "password": "x", "folder": "A"}
    rows = [
        {"name": "Shop", "type": "password", "custom_fields": json.dumps(custom), **shop},
        {"name": "Visa", "type": "credit_card", "cardholdername": "Ann", "cardnumber": "4242"},
        {"name": "Me", "type": "identity", "full_name": "Ann Lee", "email": "a@example.org"},
        {"name": "Empty", "type": "folder"},
    ]
    found = brought(empty, [headings, *([row.get(key, "") for key in headings] for row in rows)], 3)
    assert found["A/Shop"]["urls"] == [SITE, "https://b.example"]
    assert found["A/Shop"]["fields"] == {"password": "x", "Branch": "North", "Door": "77"}
    assert found["A/Shop"]["kinds"] == {"Branch": "text"}
    assert found["Visa"]["fields"] == {"holder": "Ann", "number": "4242"}
    assert found["Me"]["fields"] == {"name": "Ann Lee", "email": "a@example.org"}
    assert "Empty" in folders(empty)


def test_the_typed_notes_of_lastpass(empty):
    key = "-----BEGIN KEY-----\nProc-Type: 4,ENCRYPTED\nAAAA\n-----END KEY-----"
    notes = {
        "Bank Account": ("Bank Name:North\nAccount Number:11", "bank"),
        "Passport": ("Number:P1\nExpiration Date:April,30,2031\nIssued Date:,,", "passport"),
        "Driver's License": ("Number:D1\nLicense Class:B", "licence"),
        "Wi-Fi Password": ("SSID:home\nPassword: x \nAuthentication:WPA2", "wifi"),
        "Credit Card": ("Number:4242\nExpiration Date:April,2031", "card"),
        "Address": ('First Name:Ann\nPhone:{"num":"555","ext":""}', "identity"),
        "SSH Key": (f"Private Key:{key}", "ssh"),
    }
    rows = [["url", "username", "password", "extra", "name", "grouping"]]
    rows += [["http://group", "", "", "", "", "A\\B"]]
    for name, (text, kind) in notes.items():
        rows.append(["http://sn", "", "", f"NoteType:{name}\n{text}\nNotes:", kind, ""])
    found = brought(empty, rows, len(notes))
    assert all(item["type"] == path for path, item in found.items())
    assert {path: item["fields"] for path, item in found.items()} == {
        "bank": {"bank": "North", "number": "11"},
        "passport": {"number": "P1", "expiry": "2031-04-30"},
        "licence": {"number": "D1", "class": "B"},
        "wifi": {"network": "home", "password": " x ", "security": "WPA2"},
        "card": {"number": "4242", "expiry": "04/2031"},
        "identity": {"name": "Ann", "phone": "555"},
        "ssh": {"private-key": key},
    }
    assert "A/B" in folders(empty)


ONE_LOGIN = {
    "Buttercup": f"""!type,!group_id,!group_name,!group_parent,title,username,password,URL,id
entry,2,,,Shop,ann,x,{SITE},9
group,2,B,1,,,,,
group,1,A,0,,,,,""",
    "Zoho": f"""Password Name,Password URL,SecretData,CustomData,Classification,Folder Name
Shop,{SITE},"SecretType:Web Account\nUser Name:ann\nPassword:x\n",,P,A/B""",
    "Keeper": f"""Folder,Title,Login,Password,Website Address,Notes,Shared Folder,Custom Fields
B,Shop,ann,x,{SITE},,A#edit,Door,""",
    "By hand": f"folder,title,username,password,url\n A/B ,Shop,ann,x,{SITE}",
    "Gorilla": f"uuid,group,title,url,user,password\n9,A.B,Shop,{SITE},ann,x",
    "Password Safe": f"Group/Title\tUsername\tPassword\tURL\nA.B.Shop\tann\tx\t{SITE}",
    "Password XP": f"""Title;User name;URL;Password;Expire on;Modified by
>>>
[A\\B]
Shop;ann;{SITE};x;;""",
    "Netwrix": f"""Organisationseinheit;DataTags;Beschreibung;Benutzername;Passwort;Internetseite
A\\B;;Shop;ann;x;{SITE}""",
    "AliasVault": f"""ServiceName,FolderPath,ServiceUrl,Username,CurrentPassword
Shop,A/B,{SITE},ann,x""",
}


def test_one_login_as_other_programs_write_it(empty):
    bring(empty, f"folder,title,username,password,url\nA/B,Shop,ann,x,{SITE}\n")
    for program, content in ONE_LOGIN.items():
        assert counts(bring(empty, content)) == (0, 1, 0), program


def test_msecure(empty):
    rows = [
        ["Shop|11", "Login", "A", "n", f"Website|2|{SITE}", "Username|7|ann", "Password|8|a|b", ""],
        ["Visa|12", "Credit Card", "", "", "Card Number|12|4242", "Security Code|9|123", ""],
    ]
    found = brought(empty, rows, 2)
    assert (found["A/Shop"]["username"], found["A/Shop"]["urls"]) == ("ann", [SITE])
    assert found["A/Shop"]["fields"] == {"password": "a|b", "notes": "n"}
    assert found["Visa"]["fields"] == {"number": "4242", "code": "123"}


def test_a_row_shows_its_type_in_a_table_of_ones_own(empty):
    rows = [
        ["Name", "Type", "Password", "URL", "Card number", "CVV", "IBAN", "Bank name"],
        ["Visa", "", "", "", "4242", "123", "", "North"],
        ["Giro", "", "", "", "", "", "DE00", "North"],
        ["Online", "Bank", "x", SITE, "", "", "", ""],
        ["Empty", "Folder"],
    ]
    found = brought(empty, rows, 3)
    assert {path: item["type"] for path, item in found.items()} == {
        "Visa": "card",
        "Giro": "bank",
        "Online": "login",
    }
    assert found["Visa"]["kinds"] == {"Bank name": "text"}
    assert "Empty" in folders(empty)


def test_kinds_come_back_from_coffers_own_table(empty, new_device, empty_original):
    rows = [["Shop", "*Password", "x", "Branch", "North", "*City", "Oslo", "Phone", "555"]]
    before = brought(empty, rows, 1)["Shop"]
    other = new_device().become(empty_original)
    bring(other, empty("export", "--format=csv", WITH_PASSWORD).out, WITH_PASSWORD)
    after = items(other)["Shop"]
    assert after["kinds"] == before["kinds"] == {"Branch": "text", "Phone": "phone"}
    assert after["fields"] == before["fields"]
