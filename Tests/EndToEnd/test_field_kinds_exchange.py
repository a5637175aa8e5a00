"""The kinds of fields, to and from KeePass and the Credential Exchange Format."""

import json
from xml.etree import ElementTree

from harness import WITH_PASSWORD
from imports import bring, items
from keepass import database, entry, export_database, keepassxc

SHOWN = {
    "Bank name": ("First Direct", "text"),
    "Phone": ("020 7946 0000", "phone"),
    "Recovery email": ("ann1984@example.org", "email"),
    "Customer number": ("8812345", "text"),
    "Plan": ("Family, 5 seats", "text"),
    "Renews": ("2031-04-30", "text"),
}
LEFT_UNPROTECTED = {
    "PIN": "1234",
    "Recovery codes": "alpha bravo",
    "Geheimzahl": "vier",
    "Mother's maiden name": "Lee",
    "Door": "4711",
    "API": "sk9Xq2LmP0",
    "Card number": "4111 1111 1111 1111",
    "Wallet": "abandon " * 11 + "about",
}


def test_keepass_fields_are_shown_unless_protected_or_like_a_secret(empty):
    strings = {name: value for name, (value, _) in SHOWN.items()} | LEFT_UNPROTECTED
    strings |= {"Title": "Bank", "Password": "plain", "City": "Leeds", "Copy": "{REF:P@T:Bank}"}
    bring(empty, database(entry(strings, hidden=["City"])))
    item = items(empty)["Bank"]
    assert item["kinds"] == {name: kind for name, (_, kind) in SHOWN.items()}
    assert item["fields"]["Copy"] == "plain"


CUSTOM = {
    "Branch": ("Leeds", "secret"),
    "Door code": ("4711", "text"),
    "Desk": ("555 0100", "phone"),
    "Billing": ("pay@example.org", "email"),
    "Help": ("https://example.org/help", "url"),
    "Renews": ("2031-04-30", "date"),
    "Since": ("last spring", "date"),
}
DOCUMENT = {"number": "X12", "name": "Ann Lee", "birthday": "1990-05-15", "issuer": "HMPO"}
TYPED = {
    "passport": DOCUMENT | {"nationality": "British", "issued": "2021-04-30", "expiry": "2031-04"},
    "licence": DOCUMENT | {"class": "B", "expiry": "2031-04-30"},
    "wifi": {"password": "hunter2", "network": "Home", "security": "WPA2"},
    "bank": {"number": "1", "bank": "First Direct", "pin": "2", "phone": "555 0100"},
    "identity": {"name": "Ann Lee", "email": "ann@example.org", "birthday": "1990-05-15"},
    "login": {"password": "x"},
}


def stock(device):
    custom = {name: value for name, (value, _) in CUSTOM.items()}
    kinds = {name: kind for name, (_, kind) in CUSTOM.items()}
    records = [
        {"path": kind, "type": kind, "username": "ann", "fields": own | custom, "kinds": kinds}
        for kind, own in TYPED.items()
    ]
    bring(device, json.dumps(records))
    assert items(device)["login"]["kinds"]["Desk"] == "phone"


def assert_all_come_back(device, *source):
    device("import", *source, "--to", "Back")
    found = items(device)
    for path in TYPED:
        for key in ["type", "username", "fields", "kinds"]:
            assert (path, found[f"Back/{path}"][key]) == (path, found[path][key])


def test_kinds_come_back_from_a_database_that_keepassxc_has_saved(empty):
    stock(empty)
    source = export_database(empty)
    keepassxc(empty, "mkdir", "New")
    root = ElementTree.fromstring(keepassxc(empty, "export").out)
    (bank,) = (each for each in root.iter("Entry") if each.findtext("String[Key='bank']/Value"))
    hidden = {s.findtext("Key") for s in bank.iter("String") if s.find("Value").attrib}
    assert hidden == {"Password", "number", "pin", "Branch"}
    assert_all_come_back(empty, *source)


def test_cxf_gets_its_own_credentials_and_field_types(empty):
    stock(empty)
    empty("export", "--format=cxf", "-o", "out", WITH_PASSWORD)
    account = json.loads((empty.home / "out").read_text())["accounts"][0]
    written = {item["title"]: item["credentials"] for item in account["items"]}
    passport, licence, wifi = (written[name][0] for name in ["passport", "licence", "wifi"])
    assert [each["type"] for each in (passport, licence, wifi)] == [
        "passport",
        "drivers-license",
        "wifi",
    ]
    assert passport["issueDate"] == {"fieldType": "date", "value": "2021-04-30"}
    assert (passport["passportNumber"]["value"], licence["licenseClass"]["value"]) == ("X12", "B")
    assert wifi["networkSecurityType"]["value"] == "wpa2-personal"
    types = {field["label"]: field["fieldType"] for field in written["passport"][-1]["fields"]}
    assert [types[name] for name in ["expiry", "Branch", "Billing", "Renews", "Since"]] == [
        "year-month",
        "concealed-string",
        "email",
        "date",
        "string",
    ]
    assert_all_come_back(empty, "out")


def test_what_another_programs_cxf_hides_stays_secret(empty):
    def field(kind, value, **more):
        return {"fieldType": kind, "value": value} | more

    passport = {
        "type": "passport",
        "passportNumber": field("string", "X12"),
        "nationalIdentificationNumber": field("string", "QQ12"),
        "fullName": field("concealed-string", "Ann Lee"),
        "birthPlace": field("string", "Leeds"),
        "expiryDate": field("date", "2031-04-30"),
    }
    custom = [
        field("concealed-string", "British", label="nationality"),
        field("new", "?", label="N"),
    ]
    credentials = [passport, {"type": "custom-fields", "fields": custom}]
    bring(empty, json.dumps({"items": [{"id": "AQ", "title": "Mine", "credentials": credentials}]}))
    assert items(empty)["Mine"]["type"] == "passport"
    shown = empty("show", "Mine").text
    assert all(value in shown for value in ["Leeds", "2031-04-30"])
    assert not [value for value in ["X12", "QQ12", "Ann Lee", "British", "?"] if value in shown]
