"""Enpass, 1Password's 1PIF, Keeper, Password Safe and KeePassX, and what is not read."""

import base64
import io
import json
import zipfile

import pytest

from imports import attached, base64url, bring, counts, der, exported, items, new_key, passwords

SEED = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
SEPARATOR = "\n***5642bee8-a5ff-11dc-8314-0800200c9a66***\n"
APRIL_30 = 1935273600  # 2031, at midnight in UTC


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def folders(device):
    return {item["path"] for item in exported(device) if item["type"] == "folder"}


def seed(item):
    return item["fields"].pop("otp").split("secret=")[1].split("&")[0]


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


def test_password_safe(empty):
    export = f"""<?xml version="1.0" encoding="UTF-8"?>
    <!-- Exported <today> --><passwordsafe delimiter="»">
    <EmptyGroups><EGName>Spare.Inner</EGName></EmptyGroups>
    <entry><group>Acme Inc..Mail</group><title>Post</title><username>ann</username>
      <password><![CDATA[a]]]]><![CDATA[>»b]]></password><url>https://example.org</url>
      <notes>One»Two</notes><twofactorkey>{SEED}</twofactorkey><totplength>8</totplength>
      <ctimex>2020-01-01T00:00:00</ctimex><pmtimex>2022-01-01T00:00:00</pmtimex>
      <xtime><date>2031-04-30</date><time>10:00:00</time></xtime><email>a@example.org</email>
      <pwhistory><history_entries>
        <history_entry><changedx>2021-01-01T00:00:00</changedx><oldpassword>two</oldpassword></history_entry>
        <history_entry><changedx>2020-01-01T00:00:00</changedx><oldpassword>one</oldpassword></history_entry>
      </history_entries></pwhistory>
      <custom_fields>
        <custom_field><name>Desk</name><value>4</value></custom_field>
        <custom_field><name>City</name><value>Hull</value><sensitive>1</sensitive></custom_field>
      </custom_fields></entry>
    <entry><title>Alias</title><password>[[Acme Inc..Mail:Post:ann]]</password></entry>
    <entry normal="true"><title>Plain</title><password>[[a:b:c]]</password></entry>
    <entry><title>Orphan</title><password>[~a:b:c~]</password></entry>
    <entry><title>Skipped</title></entry>
    </passwordsafe>"""
    report = bring(empty, export)
    assert [warning["title"] for warning in report["warnings"]] == ["Orphan", "Skipped"]
    found = items(empty)
    post = found["Acme Inc./Mail/Post"]
    assert "digits=8" in post["fields"]["otp"]
    assert seed(post) == SEED
    assert (post["fields"]["notes"], post["fields"]["expires"]) == ("One\nTwo", "2031-04-30")
    assert post["kinds"] == {"email": "email", "expires": "date", "Desk": "text"}
    assert passwords(post) == ["one", "two", "a]]>»b"]
    assert [version["modified"][:4] for version in [*post["history"], post]] == [
        "2020",
        "2021",
        "2022",
    ]
    assert [passwords(found[name]) for name in ("Alias", "Plain", "Orphan")] == [
        ["a]]>»b"],
        ["[[a:b:c]]"],
        [None],
    ]
    assert "Spare/Inner" in folders(empty)


def test_keepassx(empty):
    export = """<!DOCTYPE KEEPASSX_DATABASE>
    <database><group><title>Net</title><group><title>Mail</title><entry>
      <title>Post</title><username>ann</username><password> a&lt;b </password>
      <url>example.org</url><comment>One<br/><br/>Two &lt;br/></comment>
      <bindesc>a.bin</bindesc><bin>AP8=</bin>
      <creation>2009-01-02T03:04:05</creation><expire>2031-04-30T00:00:00</expire>
    </entry></group><entry><title>Bare</title><expire>Never</expire></entry></group></database>"""
    assert counts(bring(empty, export)) == (2, 0, 0)
    found = items(empty)
    post = found["Net/Mail/Post"]
    assert post["fields"] == {
        "password": " a<b ",
        "notes": "One\n\nTwo <br/>",
        "expires": "2031-04-30",
    }
    assert (post["created"], attached(post)) == ("2009-01-02T03:04:05Z", {"a.bin": b"\0\xff"})
    assert found["Net/Bare"]["fields"] == {}
    for doctype in ('SYSTEM "password"', '[<!ENTITY x "y">]'):
        report = bring(empty, export.replace("DATABASE>", f"DATABASE {doctype}>"), code=2)
        assert "DOCTYPE" in report["failed"][0]["reason"]


def test_what_is_not_read_is_called_that(empty):
    for name, content, said in [
        ("a", '{"AUTHENTIFIANT": []}', "Dashlane"),
        ("a", '{"folders": [], "items": [{"type": "website_password", "name": "A"}]}', "Psono"),
        ("a", '{"folders": [], "items": [{"type": "x", "name": "A"}]}', "not an export"),
        ("a", '{"a": 1}\n{"a": 2}\n', "a record on each line"),
        ("a", "[keyring]\ndisplay-name=Login\n", "GNOME"),
        ("a", "[client]\nport = 1\n", "not an export"),
        ("a", "{\\rtf1 passwords}", "a document"),
        ("a", '<?xml version="1.0"?>\n<revelationdata/>', "Revelation"),
        ("a", '<?xml version="1.0"?>\n<x>\nname,password\na,b\n</x>', "another program's XML"),
        ("a", "<!DOCTYPE html><html><p>a", "a web page"),
        ("a", b"PWS3" + bytes(range(256)), "Export XML from Password Safe"),
        ("a.enpassbackup", bytes(range(256)), "Export JSON from Enpass"),
        ("a", zipped({"xl/workbook.xml": ""}), "Save it as a CSV"),
        ("a", zipped({"a.json": '{"dntmeExport": true}'}), "Blur"),
    ]:
        error = empty("import", empty.write(name, content), code=2).err
        assert (said in error, "damaged" in error, "mistake" in error) == (True, False, False), (
            error
        )
    assert (
        "not in that format"
        in bring(empty, "<passwordsafe/>", "--format=keeper", code=2)["failed"][0]["reason"]
    )
    assert exported(empty) == []
