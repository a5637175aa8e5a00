"""SSH keys as people have them: OpenSSH signs with them, and loads them when they are read back."""

import json
import textwrap
from base64 import b64decode, b64encode

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519
from fido2.utils import websafe_decode

from harness import WITH_PASSWORD
from imports import attached, base64url, bring, counts, items
from keepass import KeePassXCAgent, database, entry, export_database

PHRASE = "open sésame"


@pytest.fixture
def vault(device, empty_original):
    vault = device.become(empty_original).unlock()
    vault.env["SSH_AUTH_SOCK"] = vault.json("ssh-agent")["sshSocket"]
    return vault


def keygen(device, options="ed25519", phrase=""):
    """A new key's file, and its public half without the comment."""
    (device.home / "made").unlink(missing_ok=True)
    fixed = ["-q", "-a1", "-C", "ann@laptop", "-f", "made", "-N", phrase, "-t"]
    device.run("ssh-keygen", *fixed, *options.split())
    return (device.home / "made").read_text(), bare((device.home / "made.pub").read_text())


def bare(line):
    return " ".join(line.split()[:2])


def pem(der, label="PRIVATE KEY", width=64):
    body = "\n".join(textwrap.wrap(b64encode(der).decode(), width))
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"


def second_version(tag="8121", width=64):
    """An Ed25519 key as PKCS #8's second version. Some writers wrap its public half in a string."""
    key = ed25519.Ed25519PrivateKey.generate()
    raw = serialization.Encoding.Raw
    seed = key.private_bytes(raw, serialization.PrivateFormat.Raw, serialization.NoEncryption())
    point = key.public_key().public_bytes(raw, serialization.PublicFormat.Raw)
    body = bytes.fromhex("020101300506032b657004220420") + seed + bytes.fromhex(tag + "00") + point
    return pem(bytes([0x30, len(body)]) + body, width=width), line_of(key)


def line_of(key):
    form = serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
    return key.public_key().public_bytes(*form).decode()


def openssl(device, command, phrase=""):
    text = device.run("sh", "-c", command, env={"P": phrase}).text
    return text, line_of(serialization.load_pem_private_key(text.encode(), phrase.encode() or None))


def loaded(device, file, phrase=""):
    """The public half that OpenSSH finds in a private key's file."""
    device.write("loaded", file)
    (device.home / "loaded").chmod(0o600)
    return bare(device.run("ssh-keygen", "-y", "-P", phrase, "-f", "loaded").text)


def served(vault):
    """The keys that the agent lists. Each has to sign."""
    lines = [bare(line) for line in vault.run("ssh-add", "-L").text.splitlines()]
    for line in lines:
        vault.write("public", line)
        vault.run("ssh-add", "-T", "public")
    return sorted(lines)


def store(vault, keys, **more):
    """Stores {title: (file, public half, passphrase)} just as they are."""
    records = [
        {
            "path": title,
            "type": "ssh",
            "fields": {"private-key": file, "public-key": public}
            | ({"passphrase": phrase} if phrase else {})
            | more.get(title, {}),
        }
        for title, (file, public, phrase) in keys.items()
    ]
    assert counts(bring(vault, json.dumps(records))) == (len(keys), 0, 0)
    return records


def assorted(device):
    made = "openssl genpkey -algorithm"
    keys = {
        options + (" locked" if phrase else ""): (*keygen(device, options, phrase), phrase)
        for options, phrase in [
            ("ed25519", ""),
            ("ed25519", PHRASE),
            ("rsa -b 2048", PHRASE),
            ("ecdsa -b 521 -Z chacha20-poly1305@openssh.com", PHRASE),
            ("rsa -b 1024 -m PEM", PHRASE),
            ("ecdsa -b 384 -m PEM", ""),
            ("rsa -b 1024 -m PKCS8", ""),
        ]
    }
    return keys | {
        "openssl": (*openssl(device, f"{made} ed25519"), ""),
        "openssl locked": (*openssl(device, f"{made} ed25519 -aes256 -pass env:P", PHRASE), PHRASE),
        "1Password": (*second_version(), ""),
    }


def test_a_generated_key_is_a_real_one(vault):
    vault("add", "New", "--type", "ssh", "--generate")
    public = bare(vault("get", "New", "public-key").text)
    assert [loaded(vault, vault("get", "New").out)] == served(vault) == [public]
    vault("edit", "New", "--generate")
    assert served(vault) == [bare(vault("get", "New", "public-key").text)] != [public]


def test_every_key_signs_and_reads_back_as_a_file_that_openssh_loads(vault):
    keys = assorted(vault)
    keys["wrapped"] = (*second_version("a1230321"), "")
    keys["one line"] = (*second_version(width=999), "")
    records = store(vault, {name: (file[:-1], *rest) for name, (file, *rest) in keys.items()})
    for name, (file, public, phrase) in keys.items():
        back = vault("get", name).text
        assert (name, loaded(vault, back, phrase)) == (name, public)
        assert back == file or not name.startswith(("ed25519", "rsa", "ecdsa"))
    vault.write("loaded", vault("get", "openssl locked").out)
    vault.run("ssh-keygen", "-y", "-P", "", "-f", "loaded", code=255)
    assert served(vault) == sorted(public for _, public, _ in keys.values())
    assert counts(bring(vault, json.dumps(records))) == (0, len(keys), 0)


@pytest.mark.parametrize("options", ["ed25519", "rsa -b 1024 -m PEM"])
def test_a_key_that_was_pasted_badly_loads_and_keeps_its_notes(vault, options):
    file, public = keygen(vault, options, PHRASE)
    forms = {
        "crlf": file.replace("\n", "\r\n"),
        "one line": file.replace("\n", " "),
        "indented": textwrap.indent(file, "    "),
        "noted": f"For the backup host:\n\n{file}made in May",
    }
    store(vault, {name: (text, public, PHRASE) for name, text in forms.items()})
    for name in forms:
        assert (name, loaded(vault, vault("get", name).out, PHRASE)) == (name, public)
    assert all(note in vault("get", "noted").text for note in ["backup host:", "made in May"])
    assert vault.run("ssh-add", "-L").text.count(public) >= 1


def settings(location, encoding="utf-16", **flags):
    switches = "".join(
        f"<{name}>{value}</{name}>"
        for name, value in ({"AllowUseOfSshKey": "true"} | flags).items()
    )
    kind, member = ("file", "FileName") if "/" in location else ("attachment", "AttachmentName")
    place = (
        f"<Location><SelectedType>{kind}</SelectedType><{member}>{location}</{member}></Location>"
    )
    text = (
        f'<?xml version="1.0" encoding="UTF-16"?><EntrySettings>{switches}{place}</EntrySettings>'
    )
    return {"KeeAgent.settings": text.encode(encoding)}


def test_keeagents_keys_become_ssh_items(vault):
    entries, publics = [], []
    for encoding in ["utf-16", "utf-16-be", "utf-8", "utf-8-sig"]:
        file, public = keygen(vault, phrase=PHRASE)
        files = settings("id", encoding) | {"id": file.encode(), "id.pub": public.encode()}
        entries.append(entry({"Title": encoding, "Password": PHRASE, "URL": "git.test"}, files))
        publics.append(public)
    assert bring(vault, database(*entries))["warnings"] == []
    assert served(vault) == sorted(publics)
    item = items(vault)["utf-8-sig"]
    assert (item["type"], item["urls"], [*attached(item)]) == ("ssh", ["git.test"], ["id.pub"])
    assert item["fields"] == {
        "private-key": file,
        "public-key": f"{public} ann@laptop",
        "passphrase": PHRASE,
    }


def test_a_login_with_a_key_stays_a_login_and_confirming_comes_along(vault):
    file, _ = keygen(vault)
    files = settings("id", UseConfirmConstraintWhenAdding="true") | {"id": file.encode()}
    strings = {"Title": "Forge", "Password": "web", "URL": "https://forge.test"}
    assert counts(bring(vault, database(entry(strings, files)))) == (2, 0, 0)
    login, key = (items(vault)[title] for title in ["Forge", "Forge (SSH key)"])
    assert (login["type"], login["fields"]) == ("login", {"password": "web"})
    assert (key["type"], key["fields"]["private-key"]) == ("ssh", file)
    assert key["fields"]["confirm"] == "yes"


def test_a_key_named_by_its_path_is_taken_only_if_the_entry_knows_its_passphrase(vault):
    (vault.home / "keys").mkdir()
    publics = {}
    for name, phrase in [("home", PHRASE), ("near", PHRASE), ("other", "other"), ("open", "")]:
        file, publics[name] = keygen(vault, phrase=phrase)
        vault.write(f"keys/{name}", file)
    taken = ["~/keys/home", "keys/near"]
    left = ["keys/other", f"{vault.home}/keys/open", "keys/gone", "keys/"]
    entries = [
        entry({"Title": str(number), "Password": PHRASE}, settings(path))
        for number, path in enumerate(taken + left)
    ]
    warnings = json.dumps(bring(vault, database(*entries))["warnings"])
    assert all(f"'{path}'" in warnings for path in taken + left)
    assert served(vault) == sorted([publics["home"], publics["near"]])
    assert items(vault)["2"]["fields"] == {"password": PHRASE}


def test_a_key_that_cannot_be_served_is_kept_and_the_cause_is_named(vault):
    file, locked = keygen(vault)[0].encode(), keygen(vault, phrase=PHRASE)[0]
    cases = {
        "not switched on": settings("id", AllowUseOfSshKey="false") | {"id": file},
        "PuTTYgen": settings("id.ppk") | {"id.ppk": b"PuTTY-User-Key-File-3: ssh-ed25519\n"},
        "which it lacks": settings("id") | {"other": file},
        "are damaged": {"KeeAgent.settings": b"<EntrySettings>", "id": file},
    }
    for cause, files in cases.items():
        (warning,) = bring(vault, database(entry({"Title": cause[::-1]}, files)))["warnings"]
        assert cause in str(warning)
        assert attached(items(vault)[cause[::-1]]) == files
    wrong = entry({"Title": "Wrong", "Password": "no"}, settings("id") | {"id": locked.encode()})
    assert "passphrase does not open" in str(bring(vault, database(wrong))["warnings"])
    vault.run("ssh-add", "-L", code=1)
    vault("edit", "Wrong", "passphrase", input=PHRASE)
    assert len(served(vault)) == 1


def came_back(vault, *source):
    """Each item beside what an import of `source` makes of it."""
    before = items(vault)
    assert vault.json("import", *source, "--to", "Back")["warnings"] == []
    after = items(vault)
    for path, item in before.items():
        # Another program gets a key as `get` prints it, which may not be the form that is stored.
        if item["type"] == "ssh":
            item["fields"]["private-key"] = vault("get", path).text
        for key in ["type", "fields", "kinds"]:
            assert (path, after[f"Back/{path}"].get(key)) == (path, item.get(key))
        assert attached(after[f"Back/{path}"]) == attached(item)
    assert counts(vault.json("import", *source)) == (0, len(before), 0)


def test_keys_go_into_a_database_for_keepassxcs_agent_and_come_back(vault):
    keys = assorted(vault)
    store(vault, keys, ed25519={"confirm": "yes", "password": "for sudo"})
    vault("edit", "ed25519", "--attach", vault.write("ssh-key", "not the key"))
    source = export_database(vault)
    with KeePassXCAgent(vault.home / "out.kdbx", len(keys)) as agent:
        for name, (_, public, _) in keys.items():
            vault.write("public", public)
            # With no way to ask, OpenSSH's agent refuses a key that has to be confirmed.
            vault.run("ssh-add", "-T", "public", env=agent.env, code=int(name == "ed25519"))
    came_back(vault, *source)


def test_keys_go_into_cxf_as_ssh_keys(vault):
    keys = assorted(vault)
    store(vault, keys, ed25519={"confirm": "yes"})
    vault("export", "--format=cxf", "-o", "out", WITH_PASSWORD)
    for item in json.loads((vault.home / "out").read_text())["accounts"][0]["items"]:
        credential, (_, public, _) = item["credentials"][0], keys[item["title"]]
        # This checks all the numbers of an RSA key.
        key = serialization.load_der_private_key(websafe_decode(credential["privateKey"]), None)
        assert (credential["type"], credential["keyType"]) == ("ssh-key", public.split()[0])
        assert line_of(key) == public
    came_back(vault, "out")


def test_every_key_of_a_cxf_item_is_served(vault):
    keys = [second_version(), keygen(vault, "rsa -b 1024 -m PKCS8"), second_version()]
    first, *others = (
        {
            "type": "ssh-key",
            "keyComment": "work",
            "privateKey": base64url(b64decode("".join(file.splitlines()[1:-1]))),
        }
        for file, _ in keys
    )
    login = {"type": "basic-auth", "password": {"fieldType": "concealed-string", "value": "web"}}
    account = [
        {"id": "AQ", "title": "Forge", "credentials": [login, first]},
        {"id": "Ag", "title": "Two", "credentials": others},
    ]
    bring(vault, json.dumps({"items": account}))
    assert served(vault) == sorted(public for _, public in keys)
    assert items(vault)["Forge"]["fields"] == {"password": "web"}
    assert loaded(vault, vault("get", "Two").out) == keys[1][1]
    assert vault("get", "Two", "public-key").text == f"{keys[1][1]} work"
