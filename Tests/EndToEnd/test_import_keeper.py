"""Keeper's JSON."""

import json

from imports import (
    APRIL_30,
    SEED,
    attached,
    base64url,
    bring,
    counts,
    der,
    folders,
    items,
    new_key,
    seed,
    zipped,
)


def test_keeper(empty):
    key = der(new_key(empty))
    numbers = {"d": key[36:68], "x": key[-64:-32], "y": key[-32:]}
    records = [
        {
            "title": "Mail",
            "$type": "login",
            "login": "ann",
            "password": "pw",
            "login_url": "https://example.org",
            "folders": [{"shared_folder": "Team", "folder": "A\\\\B\\C/D"}, {"folder": "Mine"}],
            "custom_fields": {
                "$oneTimeCode::1": f"otpauth://totp/a?secret={SEED}",
                "$url": ["https://a.example", "https://b.example"],
                "$securityQuestion::1": {"question": "First pet?", "answer": "Rex"},
                "$phone:Desk: direct:1": {"number": "555 0100", "ext": "7"},
                "$secret:Branch:1": "hidden",
                "$passkey::1": {
                    "privateKey": {name: base64url(value) for name, value in numbers.items()},
                    "credentialId": "AQID",
                    "userId": "BAUG",
                    "relyingParty": "example.org",
                },
            },
            "references": {"$cardRef::1": [2]},
            "attachments": [{"file_uid": "u", "name": "scan.txt"}],
        },
        {
            "uid": 2,
            "title": "Card",
            "$type": "bankCard",
            "custom_fields": {
                "$paymentCard::1": {
                    "cardNumber": "4111",
                    "cardExpirationDate": "04/2031",
                    "cardSecurityCode": "123",
                },
                "$text:cardholderName:1": "Ann Lee",
                "$pinCode::1": "9876",
            },
        },
        {
            "title": "Bank",
            "$type": "bankAccount",
            "custom_fields": {
                "$bankAccount": {
                    "accountType": "Savings",
                    "routingNumber": "1",
                    "accountNumber": "2",
                },
                "$name": {"first": "Ann", "last": "Lee"},
            },
        },
        {
            "title": "Driving",
            "$type": "driverLicense",
            "custom_fields": {
                "$accountNumber:dlNumber": "D1",
                "$birthDate": -86400_000 + 8 * 3600_000,
                "$expirationDate": (APRIL_30 - 7200) * 1000,
            },
        },
        {
            "title": "Note",
            "$type": "encryptedNotes",
            "notes": "b",
            "custom_fields": {"$note::1": "a"},
        },
        {"title": "Old", "custom_fields": {"$5 voucher": "V", "TFC:Keeper": SEED}},
        {"title": "Scan", "$type": "file"},
    ]
    export = {"shared_folders": [{"path": "Empty\\Inner"}], "records": records}
    report = bring(empty, zipped({"export.json": json.dumps(export), "files/u": "bytes"}))
    assert counts(report) == (7, 0, 0)
    assert [warning["title"] for warning in report["warnings"]] == ["Scan"]
    found = {item["title"]: item for item in items(empty).values()}
    mail = found.pop("Mail")
    assert (mail["path"], mail["tags"]) == ("Team/A\\\\B/C\\/D/Mail", ["Mine"])
    assert mail["urls"] == ["https://example.org", "https://a.example", "https://b.example"]
    assert base64url(key) in mail["fields"].pop("passkey")
    assert seed(mail) == seed(found["Old"]) == SEED
    assert mail["fields"] == {
        "password": "pw",
        "First pet?": "Rex",
        "Desk: direct": "555 0100 ext. 7",
        "Branch": "hidden",
        "linked item": "Card",
    }
    assert mail["kinds"] == {"Desk: direct": "phone", "linked item": "text"}
    assert attached(mail) == {"scan.txt": b"bytes"}
    assert "Empty/Inner" in folders(empty)
    assert {name: (item["type"], item["fields"]) for name, item in found.items()} == {
        "Card": (
            "card",
            {
                "number": "4111",
                "expiry": "04/2031",
                "code": "123",
                "holder": "Ann Lee",
                "pin": "9876",
            },
        ),
        "Bank": (
            "bank",
            {"account type": "Savings", "routing": "1", "number": "2", "holder": "Ann Lee"},
        ),
        "Driving": ("licence", {"number": "D1", "birthday": "1969-12-31", "expiry": "2031-04-30"}),
        "Note": ("note", {"notes": "a\n\nb"}),
        "Old": ("login", {"$5 voucher": "V"}),
        "Scan": ("note", {}),
    }
