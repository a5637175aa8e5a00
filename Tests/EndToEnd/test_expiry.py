"""What has expired or soon will, and cards that look wrong, at the command line."""

import json
from datetime import date, timedelta


def in_days(days):
    return (date.today() + timedelta(days)).isoformat()


def add_expiring(device, path, kind, expiry):
    device("add", path, f"--type={kind}", input="4111111111111111")
    return device("edit", path, "expiry", input=expiry)


def test_the_audit_lists_what_expires_and_passports_earlier_than_cards(coffer):
    for path, kind, expiry in [
        ("Old card", "card", "01/20"),
        ("Card", "card", in_days(200)),
        ("Passport", "passport", in_days(200)),
        ("Licence", "licence", in_days(30)),
        ("Thrown away", "card", "01/20"),
        # A custom field is a secret unless it is said to be a date.
        ("Secret", "note", "2020-01-01"),
    ]:
        add_expiring(coffer, path, kind, expiry)
    coffer("rm", "Thrown away")
    rows = coffer.json("audit")["expiring"]
    assert [(row["path"], row["type"], row["expiry"]) for row in rows] == [
        ("Old card", "card", "2020-01"),
        ("Licence", "licence", in_days(30)),
        ("Passport", "passport", in_days(200)),
    ]
    # The day may end meanwhile, and the command's time zone need not be this one.
    assert abs(rows[0]["daysLeft"] - (date(2020, 1, 31) - date.today()).days) <= 1
    text = coffer("audit").text
    assert text.index("Expired") < text.index("Old card") < text.index("Expiring soon")
    assert "4111" not in text


def test_a_number_or_an_expiry_that_looks_wrong_is_saved_with_one_warning(coffer):
    added = coffer("add", "Card", "--type=card", input="4111111111111112")
    assert "wrong digit" in added.err
    assert "4111" not in added.err
    assert coffer("get", "Card").text == "4111111111111112"
    edited = coffer("edit", "Card", "expiry", input="13/31")
    assert "Write it as MM/YY." in edited.err
    assert "wrong digit" not in edited.err
    assert "expiry" not in coffer("edit", "Card", "expiry", input="04/31").err


def test_any_item_expires_by_a_custom_date(vault):
    item = {"type": "login", "fields": {"Expires": "2020-02-03T10:00:00Z"}}
    items = [item | {"path": kind, "kinds": {"Expires": kind}} for kind in ("date", "text")]
    vault("import", vault.write("in.json", json.dumps(items)))
    rows = vault.json("audit")["expiring"]
    assert [(row["path"], row["expiry"]) for row in rows] == [("date", "2020-02-03")]
