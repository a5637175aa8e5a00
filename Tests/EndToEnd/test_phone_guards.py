"""What the server for phones refuses."""

import http.client
import re
import ssl
from contextlib import closing, suppress
from datetime import UTC, datetime

import pytest

from harness import MIB, REPOSITORY, WITH_PASSWORD, noise, wait_until
from phones import COOKIE, NAME, Invitation, pair
from probes import PAGE, every_way_to, head, id_of, listens, lists, rest_of, stranger
from stock import SECRET

EVERYTHING = ("--pictures", "--items")
PHRASE = "ozone drill grab fiber curtain grace pudding thank cruise elder eight picnic"
SEED = "JBSWY3DPEHPK3PXP"


@pytest.fixture
def phone(unlocked):
    return pair(unlocked, *EVERYTHING)


def test_it_speaks_only_tls_with_forward_secrecy_and_an_aead(phone):
    plain = phone.dial()
    plain.sendall(head(phone, "GET", ""))
    # At most a TLS alert.
    assert re.fullmatch(rb"(\x15\x03.{5})?", rest_of(plain), re.S)

    def cipher(version, offered):
        tls = ssl.create_default_context(cafile=phone.authority)
        tls.set_ciphers(f"{offered}:@SECLEVEL=0")
        tls.minimum_version = tls.maximum_version = version
        try:
            with tls.wrap_socket(phone.dial(), server_hostname=NAME) as connection:
                return connection.cipher()[0]
        except (ssl.SSLEOFError, ssl.SSLZeroReturnError, ConnectionError):
            return None

    assert cipher(ssl.TLSVersion.TLSv1_3, "ALL").startswith("TLS_AES")
    assert re.fullmatch("ECDHE-ECDSA-AES.*GCM.*", cipher(ssl.TLSVersion.TLSv1_2, "ALL"))
    assert cipher(ssl.TLSVersion.TLSv1_2, "ALL:!AESGCM:!CHACHA20") is None
    with pytest.warns(DeprecationWarning, match="TLSv1_1"):
        assert cipher(ssl.TLSVersion.TLSv1_1, "ALL") is None


def test_another_host_origin_or_door_gets_an_empty_refusal(unlocked, phone):
    file = f"get/file?id={id_of(unlocked, 'Docs/notes/list.txt')}"
    asked = [("GET", ""), ("GET", file), ("POST", "api/state")]
    hosts = [NAME, f"127.0.0.1:{phone.port}", f"x{phone.host}", f"{phone.host}0", ""]
    origins = ["null", f"https://{NAME}", f"http://{phone.host}", "https://other.test"]
    doors = [
        "/",
        phone.door[:-2] + "/",
        phone.door[:-1] + "0/",
        "/x" + phone.door,
        "/" + phone.door,
    ]
    refused = []
    for method, path in asked:
        assert phone.request(method, path, None, {"Origin": f"https://{phone.host}"}).status == 200
        refused += [phone.request(method, path, None, {"Host": host}) for host in hosts]
        refused += [phone.request(method, path, None, {"Origin": each}) for each in origins]
        refused += [phone.request(method, door + path) for door in doors]
    for site in ("cross-site", "same-site"):
        refused += [phone.request(*each, None, {"Sec-Fetch-Site": site}) for each in asked[1:]]
        # The camera's app opens the page so.
        assert phone.request("GET", "?x", None, {"Sec-Fetch-Site": site}).status == 200
    refused.append(phone.request("POST", "api/state", None, {"Coffer-Phone": None}))
    assert {(reply.status, reply.body) for reply in refused} == {(403, b"")}
    for method in ("PUT", "DELETE", "OPTIONS", "TRACE"):
        assert phone.request(method, "api/state").status == 405


def test_the_key_stays_from_scripts_and_a_stored_file_never_runs(unlocked, phone):
    cookie = phone.post("state").headers["Set-Cookie"].split("; ")
    assert cookie[0] == f"{COOKIE}={phone.key}"
    assert {"Secure", "HttpOnly", "SameSite=Strict", f"Path={phone.door}"} < set(cookie)
    unlocked("put", unlocked.write("page.html", "<script>1</script>"))
    headers = phone.get("file", id=id_of(unlocked, "page.html")).headers
    assert headers["Content-Type"] == "application/octet-stream"
    assert (headers["Content-Disposition"], headers["Cache-Control"]) == ("attachment", "no-store")
    assert "sandbox" in headers["Content-Security-Policy"]


def test_a_client_with_no_key_or_a_wrong_one_gets_only_the_pages(unlocked, phone):
    id = id_of(unlocked, "Docs/film.bin")
    waiting = Invitation(unlocked, *EVERYTHING)
    claimant = waiting.client()
    claimant.call("pair", code=waiting.code, name="Unconfirmed")
    keys = [None, "0" * 64, phone.key[:-1], phone.key.upper(), phone.invitation.code, waiting.code]
    for client in [claimant, *(stranger(phone, key) for key in keys)]:
        assert client.request("GET", "").status == 200
        replies = every_way_to(client, id) | lists(client)
        replies["terms"] = client.post("sendTerms")
        replies["files"] = client.put("files", b"name=x&date=0&size=1x", list=20)
        if client is not claimant:
            replies["state"] = client.post("state")
        assert {(reply.status, reply.kind) for reply in replies.values()} == {(401, "unpaired")}
        # Nor is a large body waited for.
        with client.shake_hands() as connection:
            connection.sendall(head(client, "POST", "put/files", **{"Content-Length": MIB}))
            assert rest_of(connection).startswith(b"HTTP/1.1 401")
    waiting.claim()
    waiting.refuse()
    assert claimant.post("state").kind == "unpaired"


def test_a_code_works_once_and_only_while_its_invitation_is_open(unlocked, phone):
    def refusal(code):
        reply = stranger(phone).post("pair", code=code, name="Other")
        assert "Set-Cookie" not in reply.headers
        return reply.kind

    assert refusal(phone.invitation.code) == "codeSpent"
    cancelled = Invitation(unlocked)
    cancelled.cancel()
    assert refusal(cancelled.code) == "codeSpent"
    invitation = Invitation(unlocked)
    for code in ("", "0" * 64, invitation.code[:-1], cancelled.code):
        assert refusal(code) == "codeSpent"
    comparison = invitation.client().call("pair", code=invitation.code, name="Second")["comparison"]
    assert refusal(invitation.code) == "codeSpent"
    assert invitation.claim() == {"name": "Second", "comparison": comparison}
    invitation.refuse()
    assert [each["name"] for each in unlocked.json("phone", "list")["phones"]] == ["Pixel"]


def test_a_revocation_holds_at_once_even_in_the_middle_of_a_download(unlocked, phone):
    other = pair(unlocked, "--items", called="Other")
    unlocked("put", "-", "--name", "long", input=noise(24 * MIB))
    id = id_of(unlocked, "long")
    with closing(phone.connect()) as idle, closing(phone.connect()) as busy:
        assert phone.post("state", idle).status == 200
        download = phone.begin("GET", f"get/file?id={id}", None, None, busy)
        assert download.read(1000) == noise(24 * MIB)[:1000]
        unlocked("phone", "revoke", "Pixel")
        with pytest.raises(http.client.IncompleteRead) as cut:
            download.read()
        assert len(cut.value.partial) < 12 * MIB
        assert phone.post("item", idle, id=id).kind == "unpaired"
    assert other.call("item", id=id)["title"] == "long"
    unlocked("phone", "revoke", "--all")
    wait_until(lambda: not listens(phone))


def shoot(device, *options, name):
    if not (device.home / "shot.png").exists():
        device.run("vips", "black", "shot.png", "30", "20")
    device("put", "shot.png", "--name", name, *options)


def test_each_grant_opens_its_own_and_no_more(unlocked):
    shoot(unlocked, name="shot.png")
    unlocked("edit", "Work/GitHub", "otp", input=SEED)
    unlocked("edit", "Work/GitHub", "--attach", "password")
    ids = {path: id_of(unlocked, path) for path in ("shot.png", "Work/GitHub", "Docs/film.bin")}
    phone = pair(unlocked)

    def granted():
        replies = {(None, name): reply for name, reply in lists(phone).items()}
        for path, id in ids.items():
            replies |= {(path, name): reply for name, reply in every_way_to(phone, id).items()}
        assert not any(SEED.encode() in reply.body for reply in replies.values())
        return {key for key, reply in replies.items() if reply.status == 200}

    pictures = {("shot.png", name) for name in ("file", "copy", "thumbnail", "preview", "asked")}
    items = {("Work/GitHub", name) for name in ("item", "code", "attachment")}
    items |= {("Docs/film.bin", "item"), ("Docs/film.bin", "file")}
    assert granted() == set()
    assert {reply.kind for reply in lists(phone).values()} == {"beyondScope"}
    unlocked("phone", "allow", "Pixel", "--pictures", WITH_PASSWORD)
    assert granted() == pictures | {(None, "timeline")}
    unlocked("phone", "allow", "Pixel", "--items", WITH_PASSWORD)
    assert granted() == items | {(None, "items")}
    assert phone.call("item", id=ids["Work/GitHub"], reveal=1)["fields"]["password"] == SECRET
    assert phone.call("items", query="shot", **PAGE)["count"] == 0
    unlocked("phone", "allow", "Pixel")
    assert granted() == set()


def test_what_no_phone_may_see_is_as_absent_even_by_its_id(unlocked, phone):
    keeping = {
        "Shown": [],
        "Locked": [],
        "Trashed": [],
        "Device": ["--device-only"],
        "Fading": ["--fade", "2h"],
    }
    for folder, options in keeping.items():
        unlocked("add", f"{folder}/veiled", "--attach", "password", *options, input="x")
        shoot(unlocked, "--to", folder, *options, name="veiled.png")
    unlocked("add", "Wallet/veiled", "--type", "wallet", "--attach", "password", input=PHRASE)
    unlocked("folder", "protect", "Locked", "--folder-password-file", unlocked.write("f", PHRASE))
    unlocked("folder", "unlock", "Locked", "--folder-password-file=f")
    found = {
        item["path"]: item["id"] for item in unlocked.json("ls", "-r") if "veiled" in item["path"]
    }
    assert len(found) == 11
    unlocked("rm", "Trashed/veiled", "Trashed/veiled.png")

    def answers(id):
        return {name: (each.status, each.body) for name, each in every_way_to(phone, id).items()}

    absent = answers("0" * 32)
    assert {status for status, _ in absent.values()} == {404}
    for path, id in found.items():
        assert (answers(id) == absent) == (not path.startswith("Shown/")), path
    # Nor is anything reached by its path.
    assert answers("Shown/veiled") == answers("Locked/veiled") == absent
    tiles = phone.call("timeline", days=1, **PAGE)
    assert [tile["id"] for tile in tiles["tiles"]] == [found["Shown/veiled.png"]]
    assert [day["count"] for day in tiles["days"]] == [1]
    for query in ("", "veiled"):
        rows = phone.call("items", query=query, **PAGE)["rows"]
        assert [row["folder"] for row in rows if row["title"] == "veiled"] == ["Shown"]


def test_no_call_or_page_of_the_computers_app_is_there(phone):
    source = "".join(p.read_text() for p in REPOSITORY.glob("Sources/CofferWeb/Calls/*.swift"))
    names = {"watch", "hello", *re.findall(r'"(\w+)":', source)}
    assert {"value", "history", "import", "sheet"} < names
    shared = {
        ("POST", "api"): {"state", "timeline", "preview", "prepareCopy", "items", "item", "code"},
        ("POST", "put"): {"files"},
        ("GET", "get"): {"file", "copy", "thumbnail", "preview", "playback", "segment"},
    }
    with closing(phone.connect()) as over:

        def is_there(method, path):
            reply = phone.request(method, path, over=over)
            return (reply.status, reply.body) != (404, b"")

        for (method, group), expected in shared.items():
            assert {name for name in names if is_there(method, f"{group}/{name}")} <= expected
        assert is_there("GET", "core/dom.js")
        assert is_there("POST", "api/item")
        tricks = ["index.html", "enter.js", "screens/shell.js", "phone/calls.d.ts", "phone/"]
        for up in ("..", "%2e%2e", "..%2f.", "%252e%252e", "..\\", "%c0%ae%c0%ae"):
            tricks += [f"{up}/app/index.html", f"core/{up}/index.html", f"{up}/Package.swift"]
        tricks += ["core//dom.js", "./core/dom.js", "api/../core/dom.js", "%ff", "get/file/"]
        assert [path for path in tricks if is_there("GET", path)] == []
    modules = ("CofferPhone", "CofferServing", "coffer-phone")
    files = [p for name in modules for p in (REPOSITORY / "Sources" / name).rglob("*.swift")]
    imported = {name for p in files for name in re.findall(r"import (\w+)", p.read_text())}
    assert "CofferAgent" in imported
    assert not imported & {"CofferWeb", "CofferFront"}


def test_an_oversized_or_garbled_request_is_refused_before_its_body(phone):
    def status(request):
        connection = phone.shake_hands()
        with suppress(ConnectionError, ssl.SSLError):
            connection.sendall(request)
        return int(rest_of(connection)[9:12] or 0)

    def sized(method, path, size):
        return head(phone, method, path, **{"Content-Length": size})

    assert status(sized("POST", "api/pair", (64 << 10) + 1)) == 413
    assert status(sized("POST", "put/files", 24 * MIB + 1)) == 413
    assert status(sized("GET", "", 1)) == 413
    for size in (-1, "1e9", 1 << 70, ""):
        assert status(sized("POST", "api/state", size)) in (400, 413)
    assert status(head(phone, "POST", "api/state", **{"Transfer-Encoding": "chunked"})) == 411
    # The rest of these is still on its way, so the answer may be lost.
    assert status(head(phone, "GET", "", Filler="x" * MIB)) in (0, 431)
    assert status(head(phone, "GET", "x" * MIB)) in (0, 414)
    assert status(noise(4096) + b"\r\n\r\n") in (0, 400)
    for first, count in [(-1, 1), ((1 << 63) - 1, 1), (0, "x"), (0, "")]:
        for name in ("timeline", "items"):
            assert phone.post(name, **{"from": first, "count": count}).kind == "invalid"
    assert phone.call("items", **{"from": (1 << 53) - 1, "count": (1 << 53) - 1})["rows"] == []
    assert phone.call("items", query="é\0* " * 5000, **PAGE)["rows"] == []


def test_its_sandbox_does_not_cost_it_the_time_zone(vault):
    vault.shut_down()
    vault.env["TZ"] = "America/Los_Angeles"
    film = "-v error -f lavfi -i testsrc=duration=1 -metadata creation_time=2025-01-01T03:31:00Z"
    vault.run("ffmpeg", *film.split(), "eve.mp4")
    vault.unlock()("put", "eve.mp4")
    page = pair(vault, "--pictures").call("timeline", days=1, **PAGE)
    eve = datetime(2024, 12, 31, 19, 31, tzinfo=UTC).timestamp()
    assert (page["tiles"][0]["time"], page["days"][0]["day"]) == (eve, eve // 86_400)
