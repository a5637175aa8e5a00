"""Other programs' rules for where a login is offered, and their links between items."""

import csv
import io
import json

from imports import bring, items

SITE = "https://www.example.co.uk:8443/login"
OTHER = "https://example.org"


def outcome(device):
    return {path: (item["urls"], item["fields"]) for path, item in items(device).items()}


def test_bitwarden(empty):
    def login(name, match, uri=SITE):
        return {"type": 1, "name": name, "login": {"uris": [{"uri": uri, "match": match}]}}

    logins = [login(f"{match}", match) for match in (None, *range(6))]
    logins.append(login("Router", 0, "http://192.168.1.1"))
    report = bring(empty, json.dumps({"encrypted": False, "items": logins}))
    assert [warning["title"] for warning in report["warnings"]] == ["4"]
    assert outcome(empty) == {
        "None": ([SITE], {}),
        "0": ([SITE, "https://*.example.co.uk:8443"], {}),
        "1": ([SITE], {}),
        "2": ([SITE], {"URL matched by its path": SITE}),
        "3": ([SITE], {"URL matched by its path": SITE}),
        "4": ([], {"URL pattern": SITE}),
        "5": ([], {"URL never offered": SITE}),
        "Router": (["http://192.168.1.1"], {}),
    }


def test_1password(empty):
    urls = [{"url": OTHER, "mode": "default"}, {"url": SITE, "mode": "never"}]
    item = {"overview": {"title": "Site", "url": SITE, "urls": urls}}
    bring(empty, json.dumps({"accounts": [{"vaults": [{"items": [item]}]}]}))
    assert outcome(empty) == {"Site": ([OTHER], {"URL never offered": SITE})}


def test_proton_pass(empty):
    rules = [{"url": SITE, "mode": 2}, {"url": OTHER, "mode": 0}]
    content = {"urls": [SITE, OTHER], "autofillUrls": rules}
    item = {"data": {"type": "login", "metadata": {"name": "JSON"}, "content": content}}
    bring(empty, json.dumps({"vaults": {"id": {"items": [item]}}}))
    table = io.StringIO(newline="")
    csv.writer(table).writerows(
        [
            ["name", "autofillUrls", "url", "password", "vault", "createTime"],
            ["CSV", json.dumps(rules), f"{SITE}, {OTHER}"],
        ]
    )
    bring(empty, table.getvalue())
    assert outcome(empty) == dict.fromkeys(["CSV", "JSON"], ([OTHER], {"URL never offered": SITE}))


def test_a_link_in_cxf_names_its_item(empty):
    link = {"type": "item-reference", "reference": {"item": "Ag"}}
    account = [
        {"id": "AQ", "title": "Trip", "credentials": [link]},
        {"id": "Ag", "title": "Passport", "credentials": []},
    ]
    bring(empty, json.dumps({"items": account}))
    assert items(empty)["Trip"]["fields"] == {"linked item": "Passport"}
