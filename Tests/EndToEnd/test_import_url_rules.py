"""Other programs' rules for where a login is offered, and their links between items."""

import csv
import io
import json
import re
from xml.sax.saxutils import escape

import pytest

from browsers import connected
from harness import WITH_PASSWORD
from imports import bring, counts, items, with_file_password

SITE = "https://id.example.co.uk:8443/login"
OTHER = "https://example.org"
PAGES = {
    "page": SITE,
    "query": SITE + "?next=1",
    "below": SITE + "/step",
    "host": "https://id.example.co.uk:8443/other",
    "under": "https://eu.id.example.co.uk:8443/",
    "sibling": "https://shop.example.co.uk:8443/login",
    "stranger": "https://other.co.uk:8443/login",
}
START = {"page", "query", "below"}
HOST = {*START, "host"}
DOMAIN = {*HOST, "under", "sibling"}


def offered(device, pages=PAGES):
    """For each login, the pages on which a browser is offered it."""
    found = {item["title"]: set() for item in items(device).values()}
    device.unlock()
    with connected(device) as client:
        client.pair()
        for name, url in pages.items():
            for entry in client.logins(url).get("entries", []):
                found[entry["name"]].add(name)
    return found


def bitwarden(**logins):
    def login(name, rules):
        uris = [{"uri": uri, "match": match} for uri, match in rules]
        return {"type": 1, "name": name, "login": {"password": "x", "uris": uris}}

    return json.dumps({"encrypted": False, "items": [login(*each) for each in logins.items()]})


def test_bitwarden(empty):
    names = ["domain", "host", "start", "exact", "pattern", "never"]
    logins = {name: [(SITE, match)] for match, name in enumerate(names)}
    report = bring(empty, bitwarden(**logins, unset=[(SITE, None)], both=[(SITE, 5), (SITE, 3)]))
    assert [warning["title"] for warning in report["warnings"]] == ["pattern"]
    assert "dropped" in report["warnings"][0]["reason"]
    assert offered(empty) == {
        "domain": DOMAIN,
        "host": HOST,
        "start": START,
        "exact": {"page"},
        "pattern": set(),
        "never": set(),
        "unset": DOMAIN,
        "both": {"page"},
    }
    found = items(empty)
    assert found["pattern"]["fields"]["Website pattern"] == SITE
    assert found["never"]["fields"]["Website not filled in"] == SITE


def test_a_rule_for_googles_domain_leaves_out_the_host_of_anyones_scripts(empty):
    pages = {name: f"https://{name}.google.com/" for name in ("mail", "script")}
    bring(empty, bitwarden(**{name: [(url, None)] for name, url in pages.items()}))
    assert offered(empty, pages) == {"mail": {"mail"}, "script": {"mail", "script"}}


def test_1password(empty):
    def login(mode):
        urls = [{"url": OTHER}, {"url": SITE, "mode": mode}]
        overview = {"title": mode, "url": SITE, "urls": urls}
        return {"overview": overview, "details": {"password": "x"}}

    logins = [login(mode) for mode in ("default", "exact", "never")]
    bring(empty, json.dumps({"accounts": [{"vaults": [{"items": logins}]}]}))
    assert offered(empty) == {"default": DOMAIN, "exact": HOST, "never": set()}


def test_proton_pass(empty):
    logins = {
        "default": ([(SITE, 0)], DOMAIN),
        "exact": ([(SITE, 1)], HOST),
        "never": ([(SITE, 2), (SITE, 1)], {"below", "host"}),
        "start": ([(SITE, 3)], START),
        "stars": ([("https://*.example.co.uk:8443/log*", 4)], {*START, "sibling"}),
        "odd stars": ([("https://id.*.co.uk:8443", 4)], set()),
        "expression": ([(SITE, 5)], set()),
        "path": ([(SITE, 6)], {"page", "query"}),
    }
    table = io.StringIO(newline="")
    rows = csv.writer(table)
    rows.writerow(["name", "autofillUrls", "url", "password", "vault", "createTime"])
    listed = []
    for name, (rules, _) in logins.items():
        urls = [{"url": url, "mode": mode} for url, mode in rules]
        content = {"password": "x", "urls": [SITE], "autofillUrls": urls}
        listed.append({"data": {"type": "login", "metadata": {"name": name}, "content": content}})
        rows.writerow([name, json.dumps(urls), SITE, "x"])
    report = bring(empty, json.dumps({"vaults": {"id": {"items": listed}}}))
    assert [warning["title"] for warning in report["warnings"]] == ["odd stars", "expression"]
    assert bring(empty, table.getvalue())["duplicates"] == len(logins)
    assert offered(empty) == {name: pages for name, (_, pages) in logins.items()}


def pairs(element, values):
    return "".join(
        f"<{element}><Key>{key}</Key><Value>{escape(value)}</Value></{element}>"
        for key, value in values.items()
    )


def test_keepassxc(empty):
    def entry(title, url="", more=None, data=None):
        strings = {"Title": title, "Password": "x", "URL": url, "KP2A_URL": more or ""}
        custom = pairs("Item", data or {})
        return f"<Entry>{pairs('String', strings)}<CustomData>{custom}</CustomData></Entry>"

    def group(value, *within, key="BrowserHideEntry"):
        custom = pairs("Item", {key: value} if value else {})
        return f"<Group><Name>G</Name><CustomData>{custom}</CustomData>{''.join(within)}</Group>"

    def sites(**hosts):
        return {"KeePassXC-Browser Settings": json.dumps(hosts)}

    stars = "https://*.example.co.uk:8443"
    shown = {"BrowserHideEntry": "false"}
    top = group(
        None,
        entry("plain", SITE, data=shown),
        entry("additional", OTHER, SITE),
        entry("exact", more=f'"{SITE}"'),
        entry("start", more=SITE + "*"),
        entry("stars", more=stars),
        entry("odd stars", more="https://id.*.co.uk:8443"),
        entry("hidden", SITE, SITE, {"BrowserHideEntry": "true"}),
        entry("denied", more=stars, data=sites(Deny=["id.example.co.uk"])),
        entry("allowed", SITE, data=sites(Allow=["eu.id.example.co.uk", "other.co.uk"])),
        group(
            "true",
            entry(
                "www", "https://www.example.co.uk:8443", data=sites(Allow=["shop.example.co.uk"])
            ),
            key="BrowserOmitWww",
        ),
        group(
            "true",
            group(None, entry("in hidden", SITE, data=shown)),
            group("false", entry("shown again", SITE)),
        ),
    )
    report = bring(empty, f"<KeePassFile><Root>{top}</Root></KeePassFile>")
    assert [warning["title"] for warning in report["warnings"]] == ["odd stars"]
    assert offered(empty) == {
        "plain": HOST,
        "additional": HOST,
        "exact": {"page"},
        "start": START,
        "stars": DOMAIN,
        "odd stars": set(),
        "hidden": set(),
        "denied": {"under", "sibling"},
        "allowed": {*HOST, "under"},
        "www": {"sibling"},
        "in hidden": set(),
        "shown again": HOST,
    }


@pytest.mark.parametrize("form", ["json", "kdbx", "bitwarden", "cxf", "csv"])
def test_rules_survive_an_export(empty, form):
    bring(empty, bitwarden(**{f"{match}": [(SITE, match)] for match in range(6)}))
    for title, urls in {
        "barred": ["!shop.example.co.uk", SITE, "https://*.example.co.uk:8443"],
        "twice": [SITE, f'"{SITE}"'],
    }.items():
        empty("add", title, *(f"--url={url}" for url in urls), input="x")
    sealed = with_file_password(empty, "open sesame and more") if form == "kdbx" else ()
    empty("export", "--format", form, "-o", "out", WITH_PASSWORD, *sealed)
    empty("import", "out", "--to", "Back", *sealed)
    found = {path: (item["urls"], item["fields"]) for path, item in items(empty).items()}
    before = {path: item for path, item in found.items() if "/" not in path}
    assert len(before) == 8
    assert {path: found[f"Back/{path}"] for path in before} == before
    if form == "bitwarden":
        written = json.loads((empty.home / "out").read_text())["items"]
        rules = {item["name"]: item["login"]["uris"] for item in written}
        for match in (0, 1, 2, 3, 5):
            assert rules[f"{match}"] == [{"match": match, "uri": SITE}]


@pytest.mark.parametrize("form", ["json", "kdbx", "bitwarden", "cxf", "csv", "spreadsheet"])
def test_a_hidden_login_is_hidden_in_an_export_and_comes_back_as_it_was(empty, form):
    bring(empty, bitwarden(never=[(SITE, 1), (OTHER, 5)]))
    logins = {
        "plain": [SITE],
        "domain": [SITE, "https://*.example.co.uk:8443"],
        "marked": [f'"{SITE}"', OTHER + "/app*", "!shop.example.co.uk", "androidapp://org.example"],
        "long": [SITE, OTHER + "/" + "a" * 8000],
        "bytes": [SITE],
    }
    for title, urls in logins.items():
        empty("add", title, *(f"--url={url}" for url in urls), input="x")
    for title in [*logins, "never"]:
        empty("edit", title, "Hidden from browsers", input=b"\xff" if title == "bytes" else "yes")
    sealed = with_file_password(empty, "open sesame and more") if form == "kdbx" else ()
    told = empty("export", "--format", form, "-o", "out", WITH_PASSWORD, *sealed).err
    assert ("hidden from browsers" in told) == (form in ["cxf", "csv", "spreadsheet"])
    assert "barred" not in told
    out = empty.home / "out"
    if form == "bitwarden":
        written = json.loads(out.read_text())["items"]
        assert [{uri["match"] for uri in item["login"]["uris"]} for item in written] == [{5}] * 6
    elif form == "cxf":
        written = json.loads(out.read_text())["accounts"][0]["items"]
        assert [item["scope"]["urls"] for item in written] == [[]] * 6
    elif form == "kdbx":
        xml = empty.run("keepassxc-cli", "export", "-q", out, input="open sesame and more\n").text
        assert len(re.findall(r"BrowserHideEntry</Key>\s*<Value>true", xml)) == 6
    elif form != "json":
        assert [row["url"] for row in csv.DictReader(io.StringIO(out.read_text()))] == [""] * 6
    assert counts(empty.json("import", "out", *sealed)) == (0, 6, 0)
    empty("import", "out", "--to", "Back", *sealed)
    found = {path: (item["urls"], item["fields"]) for path, item in items(empty).items()}
    for title in [*logins, "never"]:
        assert found[f"Back/{title}"] == found[title]
    assert not any(offered(empty).values())


@pytest.mark.parametrize("form", ["bitwarden", "cxf", "csv"])
def test_an_export_tells_of_a_bar_that_the_other_program_will_not_heed(empty, form):
    empty("add", "Wide", "--url=https://*.example.org", "--url=!shop.example.org", input="x")
    empty("add", "Plain", f"--url={SITE}", input="x")
    told = empty("export", "--format", form, WITH_PASSWORD).err
    assert re.search("barred.*Wide", told)
    assert "Plain" not in told


def test_keepassxc_heeds_a_barred_site_but_not_a_barred_page(empty):
    empty("add", "Host", "--url=https://*.example.org", "--url=!shop.example.org", input="x")
    empty("add", "Page", "--url=https://example.org", '--url=!"https://example.org/a"', input="x")
    sealed = with_file_password(empty, "open sesame and more")
    told = empty("export", "--format=kdbx", "-o", "out", WITH_PASSWORD, *sealed).err
    assert re.search("barred.*Page", told)
    assert "Host" not in told


def test_a_private_host_without_a_scheme_is_offered_on_http(empty):
    hosts = ["media.lan:9000", "basement:81", "fritz.box", "100.70.0.1:8096", "example.org"]
    bring(empty, "name,url,password\n" + "".join(f"{host},{host},x\n" for host in hosts))
    pages = {host: f"http://{host}/login" for host in hosts}
    assert offered(empty, pages) == {host: {host} - {"example.org"} for host in hosts}


def test_a_link_in_cxf_names_its_item(empty):
    link = {"type": "item-reference", "reference": {"item": "Ag"}}
    account = [
        {"id": "AQ", "title": "Trip", "credentials": [link]},
        {"id": "Ag", "title": "Passport", "credentials": []},
    ]
    bring(empty, json.dumps({"items": account}))
    assert items(empty)["Trip"]["fields"] == {"linked item": "Passport"}
