"""1Password's 1PIF."""

import json

import pytest

from imports import SEED, attached, bring, counts, items, passwords, seed, zipped

SEPARATOR = "\n***5642bee8-a5ff-11dc-8314-0800200c9a66***\n"


def section(*fields):
    return [{"fields": [dict(zip("kntv", field, strict=True)) for field in fields]}]


ONE_PIF = [
    {
        "uuid": "L",
        "typeName": "webforms.WebForm",
        "title": "Shop",
        "folderUuid": "G",
        "faveIndex": 1000,
        "location": "https://shop.example",
        "openContents": {"tags": ["money"]},
        "secureContents": {
            "htmlMethod": "post",
            "fields": [
                {"designation": "username", "value": "ann"},
                {"designation": "password", "value": "new"},
                {"type": "I", "name": "go", "value": "Sign in"},
            ],
            "passwordHistory": [{"value": "old", "time": 1000}],
            "sections": section(("concealed", "TOTP_1", "", SEED), ("concealed", "7F3A", "", "x")),
        },
    },
    {"uuid": "F", "typeName": "system.folder.Regular", "title": "Home"},
    {"uuid": "G", "typeName": "system.folder.Regular", "title": "Shops", "folderUuid": "F"},
    {"uuid": "S", "typeName": "system.folder.SavedSearch", "title": "Recent"},
    {
        "typeName": "wallet.financial.CreditCard",
        "title": "Card",
        "trashed": True,
        "secureContents": {
            "ccnum": "4111",
            "expiry_mm": "4",
            "expiry_yy": "2031",
            "sections": section(
                ("string", "ccnum", "number", "4111"),
                ("monthYear", "expiry", "expiry date", 203104),
            ),
        },
    },
    {
        "typeName": "wallet.computer.Router",
        "title": "Old router",
        "secureContents": {
            "password": "admin",
            "wireless_password": "air",
            "network_name": "Attic",
        },
    },
    {
        "typeName": "wallet.government.Passport",
        "title": "Old passport",
        "secureContents": {
            "number": "X1",
            "expiry_date_yy": "2031",
            "expiry_date_mm": "4",
            "expiry_date_dd": "30",
        },
    },
    {
        "category": "001",
        "overview": {"title": "Windows", "URLs": [{"u": "win.example"}]},
        "details": {"fields": [{"designation": "password", "value": "pane"}]},
    },
]


@pytest.mark.parametrize("form", ["folder", "file in its folder", "zip"])
def test_1pif_with_its_attachments(empty, form):
    files = {
        "x.1pif/data.1pif": "".join(json.dumps(record) + SEPARATOR for record in ONE_PIF),
        "x.1pif/attachments/L/data.json": "{}",
        "x.1pif/attachments/L/credentials.csv": "a,b",
    }
    for name, content in files.items():
        (empty.home / name).parent.mkdir(parents=True, exist_ok=True)
        (empty.home / name).write_text(content)
    archive = empty.write("x.zip", zipped(files | {"__MACOSX/x.1pif/._data.1pif": "\0"}))
    path = {"folder": "x.1pif", "zip": archive}.get(form, "x.1pif/data.1pif")
    assert counts(empty.json("import", path)) == (5, 0, 0)
    found = items(empty)
    shop = found.pop("Home/Shops/Shop")
    assert (shop["username"], shop["urls"], shop["tags"]) == (
        "ann",
        ["https://shop.example"],
        ["money"],
    )
    assert (seed(shop), shop["fields"]) == (SEED, {"password": "new", "field": "x"})
    assert shop["favorite"]
    assert passwords(shop) == ["old", "new"]
    assert attached(shop) == {"data.json": b"{}", "credentials.csv": b"a,b"}
    assert found["Card"]["trashed"]
    assert found["Windows"]["urls"] == ["win.example"]
    assert {name: (item["type"], item["fields"]) for name, item in found.items()} == {
        "Card": ("card", {"number": "4111", "expiry": "04/2031"}),
        "Old router": (
            "wifi",
            {"password": "air", "network": "Attic", "base station password": "admin"},
        ),
        "Old passport": ("passport", {"number": "X1", "expiry": "2031-04-30"}),
        "Windows": ("login", {"password": "pane"}),
    }


def test_a_damaged_record_of_a_1pif_fails_alone(empty):
    text = SEPARATOR.join(
        [json.dumps(ONE_PIF[0]), '{"title": "cut', json.dumps(ONE_PIF[-1], indent=1)]
    )
    report = bring(empty, "\ufeff" + text.replace("\n", "\r\n"), code=8)
    assert counts(report) == (2, 0, 1)
    assert report["failed"][0]["place"] == "line 3"


def test_a_link_among_attachments_is_not_followed(empty):
    folder = empty.home / "x.1pif/attachments/L"
    folder.mkdir(parents=True)
    (folder / "key").symlink_to(empty.home / "password")
    (empty.home / "x.1pif/data.1pif").write_text(json.dumps(ONE_PIF[0]))
    report = empty.json("import", "x.1pif", code=8)
    assert counts(report) == (0, 0, 1)
    assert "link" in report["failed"][0]["reason"]
