"""Enpass's JSON."""

import base64
import json

from imports import (
    APRIL_30,
    SEED,
    attached,
    bring,
    counts,
    folders,
    items,
    passwords,
    seed,
)


def enpass(title, template, *fields, **more):
    """Each field is a type, a label, a value and anything more."""
    return {
        "title": title,
        "category": template.split(".")[0],
        "template_type": template,
        "fields": [{"type": t, "label": n, "value": v, **dict(*r)} for t, n, v, *r in fields],
        **more,
    }


def test_enpass(empty):
    hidden = {"sensitive": 1}
    old = [{"value": "second", "updated_at": 2000}, {"value": "first", "updated_at": 1000}]
    export = {
        "folders": [
            {"uuid": "a", "title": "Work", "parent_uuid": ""},
            {"uuid": "b", "title": "Mail", "parent_uuid": "a"},
            {"uuid": "c", "title": "Circle", "parent_uuid": "c"},
        ],
        "items": [
            enpass(
                "Post",
                "login.default",
                ("username", "Benutzername", ""),
                ("email", "E-Mail", "ann@example.org"),
                ("password", "Passwort", " third ", {"history": old, "value_updated_at": 3000}),
                ("url", "Webseite", "https://example.org"),
                ("section", "WEITERES", ""),
                ("totp", "Einmalcode", SEED),
                ("phone", "Telefon", "555 0100"),
                ("text", "Tier", "Rex", hidden),
                ("text", "Gone", "x", {"deleted": 1}),
                (".Android#", "Autofill Info", "org.example.post"),
                folders=["b", "a"],
                favorite=1,
                archived=1,
                createdAt=1000,
                note="One\nTwo",
                attachments=[{"name": "a.bin", "data": base64.b64encode(b"\0\xff").decode()}],
            ),
            enpass(
                "Visa",
                "creditcard.default",
                ("ccName", "Inhaber", "Ann Lee"),
                ("ccNumber", "Nummer", "4111111111111111"),
                ("ccCvc", "Prüfziffer", "123", hidden),
                ("ccExpiry", "Gültig bis", "04/31"),
                ("ccBankname", "Bank", "Sparkasse"),
                trashed=1,
            ),
            enpass(
                "Passport",
                "travel.passport",
                ("text", "Number", "X123", hidden),
                ("text", "Full name", "Ann Lee"),
                ("date", "Expiry date", str(APRIL_30 - 7200)),
            ),
            enpass(
                "Router",
                "computer.wifi",
                ("password", "Station password", "admin", hidden),
                ("text", "Network name", "Attic"),
                ("password", "Network password", "wireless", hidden),
            ),
            enpass(
                "Ann",
                "identity.default",
                ("text", "Street", "1 Home Row"),
                ("text", "City", "Leeds"),
                ("section", "WORK", ""),
                ("text", "Street", "2 Mill Lane"),
            ),
            7,
        ],
    }
    assert counts(bring(empty, json.dumps(export), code=8)) == (5, 0, 1)
    found = items(empty)
    post = found["Work/Mail/Post"]
    assert (post["username"], seed(post), post["favorite"]) == ("ann@example.org", SEED, True)
    assert post["urls"] == ["https://example.org", "androidapp://org.example.post"]
    assert post["fields"] == {
        "password": " third ",
        "notes": "One\nTwo",
        "Telefon": "555 0100",
        "Tier": "Rex",
    }
    assert (post["kinds"], sorted(post["tags"])) == ({"Telefon": "phone"}, ["Work", "archived"])
    assert passwords(post) == ["first", "second", " third "]
    assert (attached(post), post["created"]) == ({"a.bin": b"\0\xff"}, "1970-01-01T00:16:40Z")
    assert found["Visa"]["trashed"]
    assert found["Visa"]["fields"] == {
        "holder": "Ann Lee",
        "number": "4111111111111111",
        "code": "123",
        "expiry": "04/31",
        "Bank": "Sparkasse",
    }
    assert {
        name: (found[name]["type"], found[name]["fields"]) for name in ("Passport", "Router")
    } == {
        "Passport": ("passport", {"number": "X123", "name": "Ann Lee", "expiry": "2031-04-30"}),
        "Router": (
            "wifi",
            {"password": "wireless", "network": "Attic", "Station password": "admin"},
        ),
    }
    assert found["Ann"]["fields"] == {"address": "1 Home Row, Leeds", "address 2": "2 Mill Lane"}
    assert "Circle" in folders(empty)
