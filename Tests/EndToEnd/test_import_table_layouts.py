"""Tables whose headings are missing or unknown: read rightly, or refused whole."""

import json
import random
import re

import pytest

from imports import bring, counts, items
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
