"""Tables whose headings are missing or unknown: read rightly, or refused whole."""

import csv
import json
import random
import re

import pytest

from imports import bring, counts, exported, items
from test_import_table_programs import ABOVE, HEADLESS
from test_import_tables import table

KEY = "MFRGGZDFMZTWQ2LKNNWG23TPOBYXE43U"
LOGINS = [
    ["Savings", "ann", "t0p-Secret!", "https://savings.example/in"],
    ["Post", "bo@example.org", "4nother#One", "https://post.example"],
    ["Garden", "cy", "l4st_of%all", "https://garden.example"],
]


def logins(device):
    return sorted(
        [item["title"], item["username"], item["fields"]["password"], *item["urls"]]
        for item in items(device).values()
    )


def suggested(report):
    """The options that a refusal gives."""
    (failure,) = report["failed"]
    assert not any(login[2] in failure["reason"] for login in LOGINS)
    return re.search("'(--map .*)'", failure["reason"])[1].split()


@pytest.mark.parametrize(
    ("headings", "order"),
    [
        (None, [0, 1, 2, 3]),
        (None, [0, 3, 1, 2]),
        (["Ano", "Sino", "Lihim", "Saan"], [0, 1, 2, 3]),
        (["Whatever", "Login", "Password", "URL"], [0, 1, 2, 3]),
        (["Name", "Login", "Lihim", "URL"], [0, 1, 2, 3]),
    ],
)
def test_a_refusal_gives_the_mapping_that_works(empty, headings, order):
    rows = [[login[index] for index in order] for login in LOGINS]
    content = table([headings, *rows] if headings else rows)
    options = suggested(bring(empty, content, code=2))
    assert items(empty) == {}
    assert counts(bring(empty, content, *options)) == (3, 0, 0)
    assert logins(empty) == sorted(LOGINS)


def test_seven_columns_are_not_always_keepers(empty):
    for rows in [
        [[*login[:3], "", login[3], "", ""] for login in LOGINS],
        [[number, *login, "", "2024-01-31"] for number, login in enumerate(LOGINS)],
    ]:
        bring(empty, table(rows), *suggested(bring(empty, table(rows), code=2)))
        assert all(login in logins(empty) for login in LOGINS)


def test_a_table_without_addresses_gets_a_mapping_too(empty):
    content = table(login[:3] for login in LOGINS)
    bring(empty, content, *suggested(bring(empty, content, code=2)))
    assert logins(empty) == sorted(login[:3] for login in LOGINS)


def test_headings_in_other_languages(empty):
    bring(empty, table([["title", "username", "password", "url"], *LOGINS]))
    for headings in [
        ["Bezeichnung", "Benutzername", "Kennwort", "Internetadresse"],
        ["Description", "User ID", "Password", "Link", "Fee 2024 ($)", "Custom1"],
        ["Intitulé", "Nom d'utilisateur", "Mot de passe", "Site web"],
        ["Título", "Usuario", "Contraseña", "Sitio web"],
        ["Nazwa", "Użytkownik", "Hasło", "Strona"],
        ["Название", "Логин", "Пароль", "Сайт"],
        ["名称", "用户名", "密码", "网址"],
    ]:
        assert counts(bring(empty, table([headings, *LOGINS]))) == (0, 3, 0), headings


def test_addresses_and_codes_under_unknown_headings_are_not_missed(empty):
    headings = ["name", "Who", "password", "Where", "Second step", "Webhook"]
    row = ["Post", "bo@example.org", "x", "post.example.org", KEY, "https://post.example/t0ken"]
    report = bring(empty, table([headings, row]))
    assert [warning["reason"][:8] for warning in report["warnings"]] == [
        f"Column {number}" for number in (4, 5, 2)
    ]
    bring(empty, "Site,Login,Password\nshop.example.com,ann,y\n")
    post, shop = (items(empty)[path] for path in ("Post", "shop.example.com"))
    assert (post["username"], post["urls"]) == ("bo@example.org", ["post.example.org"])
    assert KEY in post["fields"]["otp"]
    assert post["fields"]["Webhook"] == row[5]
    assert shop["urls"] == ["shop.example.com"]


def test_a_record_with_the_words_of_headings_is_not_taken_for_them(empty):
    for rows in [
        [["Account", "Password", "hunter2"], ["Other", "Pin", "1234"]],
        [["Email", "Login", "bo", "Password"], ["Work", "Portal", "cy", "hunter2"]],
        [["Name", "Password", "hunter"], ["Name", "Password", "other"]],
        [["Site", "Login", "Password", "4111111111111111"], ["Card", "", "", "4242424242424242"]],
    ]:
        assert "hunter" not in json.dumps(bring(empty, table(rows), code=2))
    assert items(empty) == {}


def test_no_random_table_without_headings_loses_a_row_or_shows_a_password(empty):
    dice = random.Random(18)
    words = ["Login", "Password", "Email", "Name", "Notes", "Bank", "user", "Website", ""]
    files, secrets = [], {}
    for number in range(120):
        width = dice.randint(2, 9)
        column = dice.randrange(1, width)
        rows = [dice.choices(words, k=width) for _ in range(dice.randint(1, 4))]
        for line, row in enumerate(rows):
            row[column] = f"hunter{number}x{line}!"
        files.append(empty.write(f"{number}.csv", table(rows)))
        secrets[str(files[-1])] = [row[column] for row in rows]
    report = empty.json("import", *files, code=None)
    assert "hunter" not in json.dumps(report)
    found = items(empty).values()
    assert not any("hunter" in name for item in found for name in [item["path"], *item["fields"]])
    failed = {failure["file"] for failure in report["failed"]}
    assert 0 < len(failed) < len(files)
    kept = json.dumps([*found])
    assert [s for file in secrets.keys() - failed for s in secrets[file] if s not in kept] == []


@pytest.mark.parametrize(
    "above",
    [
        "Wifi,,,hunter2",
        "Safe combination,4711-22,,",
        "Wifi,ann,hunter2",
        "Wifi;hunter2",
        '"hunter2',
        '"Wifi\nat home",,,hunter2',
        "sep=,hunter2",
        "My passwords\n,,,hunter2",
    ],
)
def test_lines_above_the_headings_are_kept_in_a_note(empty, above):
    content = above + "\n,,,\n" + table([["Title", "Username", "Password", "URL"], LOGINS[0]])
    report = bring(empty, content)
    assert counts(report) == (2, 0, 0)
    (warning,) = report["warnings"]
    assert (warning["place"], warning["title"]) == ("line 1", ABOVE)
    assert not re.search("hunter|4711", json.dumps(report))
    found = items(empty)
    assert (found[ABOVE]["type"], found[ABOVE]["fields"]) == ("note", {"notes": above})
    assert found["Savings"]["fields"] == {"password": LOGINS[0][2]}
    assert counts(bring(empty, content)) == (0, 2, 0)


def test_words_above_a_table_without_headings_are_not_put_forward_as_headings(empty):
    content = table([["Wifi", "", "", "swordfish"], *LOGINS])
    report = bring(empty, content, code=2)
    assert "swordfish" not in json.dumps(report)
    assert counts(bring(empty, content, *suggested(report))) == (4, 0, 0)
    assert "swordfish" in json.dumps(items(empty)["Wifi"])


def test_a_whole_record_above_the_headings_fails(empty):
    rows = [["Wifi", "", "hunter2"], LOGINS[1], ["Title", "Username", "Password", "URL"], LOGINS[0]]
    report = bring(empty, table(rows), code=8)
    assert [failure["place"] for failure in report["failed"]] == ["line 2"]
    assert items(empty)[ABOVE]["fields"] == {"notes": "Wifi,,hunter2"}


@pytest.mark.parametrize("layout", ["headed", *HEADLESS])
def test_no_random_line_above_a_table_is_lost(empty, layout):
    dice = random.Random(7)
    headed = [["Title", "Username", "Password", "URL"], *LOGINS]
    rows = headed if layout == "headed" else [HEADLESS[layout]] * 4
    files = {}
    for number in range(200):
        above = [[""] * dice.randint(1, 9) for _ in range(dice.randint(1, 2))]
        # Four words would fill every column that is used, as unknown headings do.
        for _ in range(dice.randint(1, 3)):
            value = "hunter" + "".join(dice.choices("abcdefgh", k=8)) + dice.choice(["", "2!"])
            row = dice.choice(above)
            row[dice.randrange(len(row))] = value
        quoting = dice.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        content = table(above + rows, quoting=quoting, delimiter=dice.choice(",;\t"))
        files[str(empty.write(f"{number}.csv", content))] = above
    mapping = ["--map=title=1", "--map=username=2", "--map=password=3", "--map=url=4"]
    report = empty.json("import", *files, *(mapping if layout == "mapped" else []), code=None)
    told = report["warnings"] + report["failed"]
    assert [(files[e["file"]], e["reason"]) for e in told if "hunter" in e["reason"]] == []
    whole = files.keys() - {failure["file"] for failure in report["failed"]}
    assert len(whole) >= 10
    kept = json.dumps(exported(empty))
    lost = [row for file in whole for row in files[file] if any(cell not in kept for cell in row)]
    assert lost == []


def test_a_first_row_of_plain_words_is_not_given_up_unsaid(empty):
    text = "router,attic,admin,swordfish\n" + "".join(
        f"{site},https://{site}.example,ann,Xk3j9dk{number}\n"
        for number, site in enumerate(["mail", "bank"])
    )
    refused = empty("import", empty.write("in.csv", text), code=2)
    assert "takes the first row for headings" in refused.err
    roles = ["title", "url", "username", "password"]
    bring(empty, text, *(f"--map={role}={number + 1}" for number, role in enumerate(roles)))
    assert empty("get", "router").text == "swordfish"
