"""What fields hold, and the types of documents, on the way in and out."""

import json

import pytest

from harness import WITH_PASSWORD
from imports import base64url, bring, counts, der, items, new_key


def shape(item):
    return item["type"], item["fields"], item.get("kinds", {})


def test_bitwarden_shows_what_it_showed_unless_that_sounds_secret(empty):
    shown = ["Desk", "Phone", "Recovery email", "Postal code", "PIN", "apiKey", "Backup codes", ""]
    fields = [{"name": name, "value": "v", "type": 0} for name in shown]
    fields += [{"name": name, "value": "v", "type": 1} for name in ("City", "email", "username")]
    passport = {"surname": "Lee", "givenName": "Ann", "passportNumber": "X1"}
    passport |= {"expirationDate": "2031-04-30T00:00:00.000Z", "birthPlace": "Hull"}
    export = [
        {"type": 4, "name": "Ann", "identity": {}, "fields": fields},
        {"type": 8, "name": "Passport", "passport": passport},
        {"type": 6, "name": "Bank", "bankAccount": {"bankName": "B", "accountNumber": "1"}},
    ]
    bring(empty, json.dumps({"items": export}))
    found = items(empty)
    assert found["Ann"]["kinds"] == {
        "Desk": "text",
        "Recovery email": "email",
        "Postal code": "text",
    }
    assert "username" not in found["Ann"]
    assert "email" not in found["Ann"]["fields"]
    assert len(found["Ann"]["fields"]) == len(fields)
    assert shape(found["Passport"]) == (
        "passport",
        {"name": "Ann Lee", "number": "X1", "expiry": "2031-04-30", "birth place": "Hull"},
        {"birth place": "text"},
    )
    assert shape(found["Bank"]) == ("bank", {"bank": "B", "number": "1"}, {})


def test_1password(empty):
    def item(title, category, *fields):
        written = [{"id": i, "title": t, "value": {k: v}} for i, t, k, v in fields]
        details = {"sections": [{"title": "More", "fields": written}]}
        return {"categoryUuid": category, "overview": {"title": title}, "details": details}

    export = [
        item(
            "Bank",
            "101",
            ("bankName", "Bankname", "string", "B"),
            ("accountNo", "Konto", "string", "1"),
            ("accountType", "type", "menu", "savings"),
            ("telephonePin", "PIN", "concealed", "2"),
            ("x7", "Desk", "phone", "555"),
            ("x8", "City", "concealed", "Hull"),
            ("x9", "", "string", "untitled"),
        ),
        item(
            "Editor", "100", ("reg_code", "key", "string", "K"), ("reg_name", "to", "string", "Ann")
        ),
        item("Passport", "106", ("expiry_date", "expiry date", "date", 1935316860)),
        item(
            "Router",
            "109",
            ("password", "station", "concealed", "a"),
            ("wireless_password", "", "concealed", "b"),
        ),
    ]
    bring(empty, json.dumps({"accounts": [{"vaults": [{"items": export}]}]}))
    own = {"bank": "B", "number": "1", "pin": "2"}
    assert {name: shape(item) for name, item in items(empty).items()} == {
        "Bank": (
            "bank",
            own | {"account type": "savings", "Desk": "555", "City": "Hull", "More": "untitled"},
            {"account type": "text", "Desk": "phone", "More": "text"},
        ),
        "Editor": ("licence", {"number": "K", "name": "Ann"}, {}),
        "Passport": ("passport", {"expiry": "2031-04-30"}, {}),
        "Router": ("wifi", {"password": "b", "station": "a"}, {}),
    }


def test_proton_pass(empty):
    extra = [
        {"fieldName": "Room", "type": "text", "data": {"content": "4"}},
        {"fieldName": "City", "type": "hidden", "data": {"content": "Hull"}},
        {"fieldName": "Since", "type": "timestamp", "data": {"timestamp": "2031-04-30"}},
    ]
    content = {"ssid": "Attic", "password": "air", "security": 2}
    data = {"type": "wifi", "metadata": {"name": "A"}, "content": content, "extraFields": extra}
    bring(empty, json.dumps({"vaults": {"v": {"items": [{"data": data}]}}}))
    assert shape(items(empty)["A"]) == (
        "wifi",
        {
            "network": "Attic",
            "password": "air",
            "security": "WPA2",
            "Room": "4",
            "City": "Hull",
            "Since": "2031-04-30",
        },
        {"Room": "text", "Since": "date"},
    )


CUSTOM = {"Desk": "phone", "Door code": "text", "Mobile": "secret", "Fax": "text", "Due": "date"}
CUSTOM |= {"Portal": "url", "Billing": "email", "Plain": "text", "Fax number": "secret"}
OWN = {
    "login": "password",
    "card": "number holder brand",
    "identity": "number name phone birthday",
    "passport": "number name nationality birthday issuer issued expiry",
    "licence": "number name class birthday issuer issued expiry",
    "bank": "number bank holder iban swift routing pin phone",
    "wifi": "password network security",
}


def own_export():
    kinds = {name: kind for name, kind in CUSTOM.items() if kind != "secret"}
    return [
        {
            "path": kind,
            "type": kind,
            "username": "ann",
            "urls": ["https://example.org"],
            "fields": dict.fromkeys([*names.split(), *CUSTOM], "30/04/2031"),
            "kinds": kinds,
        }
        for kind, names in OWN.items()
    ]


@pytest.mark.parametrize("form", ["json", "bitwarden"])
def test_kinds_and_types_come_back(empty, form):
    bring(empty, json.dumps(own_export()))
    written = empty("export", "--format", form, WITH_PASSWORD).out
    assert counts(bring(empty, written, "--to", "Back")) == (len(OWN), 0, 0)
    found = items(empty)
    for item in own_export():
        back = found["Back/" + item["path"]]
        assert (shape(back), back["username"], back["urls"]) == (shape(item), "ann", item["urls"])


def test_bitwarden_hides_only_secrets_and_what_it_has_hidden_since_stays_so(empty):
    bring(empty, json.dumps([item for item in own_export() if item["type"] == "wifi"]))
    export = empty("export", "--format", "bitwarden", WITH_PASSWORD).json
    fields = {field["name"]: field for field in export["items"][0]["fields"]}
    assert {name for name in fields if fields[name]["type"] == 1} == {
        "password",
        "Mobile",
        "Fax number",
    }
    fields["Desk"]["type"] = 1
    bring(empty, json.dumps(export), "--to", "Back")
    kinds = items(empty)["Back/wifi"]["kinds"]
    assert "Desk" not in kinds
    assert kinds["Due"] == "date"


def test_another_reading_of_a_record_is_a_duplicate_but_not_within_one_import(empty):
    def bank(kind, fields, *urls):
        return {
            "path": "Bank",
            "type": kind,
            "fields": fields,
            "urls": ["https://a.example", *urls],
        }

    before = bank("note", {"account number": "1", "bank name": "B"})
    now = bank("bank", {"number": "1", "bank": "B"}, "https://*.a.example")
    swapped = bank("note", {"account number": "B", "bank name": "1"})
    assert counts(bring(empty, json.dumps([before]))) == (1, 0, 0)
    assert counts(bring(empty, json.dumps([now]))) == (0, 1, 0)
    for fields in ({"number": "2", "bank": "B"}, {"password": "1", "bank": "B"}):
        assert counts(bring(empty, json.dumps([bank("bank", fields)]))) == (1, 0, 0)
    assert counts(bring(empty, json.dumps([before, now, swapped, now]), "--to", "New")) == (3, 1, 0)


def test_a_passkey_that_is_not_backed_up_comes_back_so_from_bitwarden(empty):
    uri = f"passkey://example.org?id=AQ&handle=Ag&backup=ineligible&key={base64url(der(new_key(empty)))}"
    bring(empty, json.dumps([{"path": "A", "type": "login", "fields": {"passkey": uri}}]))
    export = empty("export", "--format", "bitwarden", WITH_PASSWORD)
    assert "backup setting" in export.err
    bring(empty, export.out, "--to", "Back")
    assert "backup=ineligible" in items(empty)["Back/A"]["fields"]["passkey"]


def test_each_doubtful_code_has_a_plain_name_and_a_warning_that_gives_it(empty):
    codes = [{"value": {"totp": secret}} for secret in ("MFRGG", "not base32!")]
    item = {"overview": {"title": "A"}, "details": {"sections": [{"fields": codes}]}}
    report = bring(empty, json.dumps({"accounts": [{"vaults": [{"items": [item]}]}]}))
    names = ["one-time code as written", "another one-time code as written"]
    assert [items(empty)["A"]["fields"][name] for name in names] == ["MFRGG", "not base32!"]
    for name, warning in zip(names, report["warnings"], strict=True):
        assert warning["reason"].endswith(f"kept in the field '{name}'.")
