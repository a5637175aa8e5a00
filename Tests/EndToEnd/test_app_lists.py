"""The app's sorted lists and their counts, through plain requests."""

import json
import random

from harness import NEW_PASSWORD


def load(vault, records):
    vault("import", vault.write("items.json", json.dumps(records)))


def login(path, **more):
    return {"path": path, "type": "login", "fields": {"password": f"of {path}"}} | more


def titles(app, **scope):
    page = app.call("page", **({"order": "title", "from": 0, "count": 1000} | scope))
    return [item["title"] for item in page["items"]]


def test_titles_are_sorted_as_people_count_and_dates_from_the_newest(vault, start_app):
    names = ["disk 10", "Éclair", "Disk 9", "apple", "Zoo"]
    days = [f"2020-01-0{day}T00:00:00Z" for day in range(1, 6)]
    dated = zip(names, days, strict=True)
    load(vault, [login(name, created=day, modified=day) for name, day in dated])
    app = start_app(vault).enter()
    assert titles(app) == ["apple", "Disk 9", "disk 10", "Éclair", "Zoo"]
    assert titles(app, order="added") == titles(app, order="changed") == names[::-1]
    vault("edit", "Éclair", "--tag=new")
    assert titles(app, order="added") == names[::-1]
    assert titles(app, order="changed")[:2] == ["Éclair", "Zoo"]
    used = [vault.json("show", name)["id"] for name in ("disk 10", "Zoo")]
    recent = titles(app, order="changed", recent=True, used=[*used, "f" * 32, "nonsense"])
    assert recent == ["disk 10", "Zoo", "Éclair", "apple", "Disk 9"]
    page = app.call("page", order="title", count=2, seek=used[1], **{"from": 4})
    assert (len(page["items"]), page["total"], page["position"]) == (1, 5, 4)
    app.call("page", 400, order="colour", count=1, **{"from": 0})


def test_every_list_follows_any_changes(vault, start_app):
    chance = random.Random(18)
    folders = ["A", "A/B", "C"]
    load(vault, [login(f"{folders[n % 3]}/Site {n:02}") for n in range(24)])
    app = start_app(vault).enter()
    for _ in range(25):
        items = [item for item in vault.json("ls", "-r") if item["type"] != "folder"]

        def having(condition, items=items):
            return sorted(item["title"] for item in items if condition(item))

        assert titles(app) == having(lambda _: True)
        assert sorted(titles(app, order="changed")) == having(lambda _: True)
        assert titles(app, favorites=True) == having(lambda item: item["favorite"])
        assert titles(app, folder="A") == having(lambda item: item["path"].startswith("A/"))
        tagged = having(lambda item: "red" in item["tags"])
        assert titles(app, tag="red") == tagged
        assert app.call("counts") == {
            "types": [{"name": "login", "count": len(items)}],
            "tags": [{"name": "red", "count": len(tagged)}] if tagged else [],
        }
        ids = [item["id"] for item in chance.sample(items, 3)]
        name, values = chance.choice(
            [
                ("tag", {"id": ids, "addTag": "red"}),
                ("tag", {"id": ids, "removeTag": "red"}),
                ("favor", {"id": ids, "favorite": True}),
                ("favor", {"id": ids}),
                ("move", {"id": ids, "folder": chance.choice(folders)}),
                ("remove", {"id": ids[0]}),
                ("merge", {"id": ids[:2]}),
            ]
        )
        app.call(name, **values)


def test_a_locked_folder_is_in_no_list_or_count(vault, start_app):
    load(vault, [login("Plain"), login("Private/Diary", tags=["secret"], favorite=True)])
    diary = vault.json("show", "Private/Diary")["id"]
    vault("folder", "protect", "Private", "--new-password-file", vault.write("new", NEW_PASSWORD))
    app = start_app(vault).enter()
    app.call("unlockFolder", folder="Private", password=NEW_PASSWORD)
    assert titles(app, tag="secret") == titles(app, folder="Private") == ["Diary"]
    app.call("hide")
    assert titles(app) == titles(app, recent=True, used=diary) == ["Plain"]
    assert app.call("counts") == {"types": [{"name": "login", "count": 1}], "tags": []}
    refusal = app.call("page", 423, folder="Private", order="title", count=1, **{"from": 0})
    assert refusal["kind"] == "folderLocked"


def test_reuse_codes_expiry_and_counts_follow_each_change(vault, start_app):
    def sharing():
        audit = app.call("auditLogin", id="Mail")
        return audit["sharers"], (audit["sharer"] or {}).get("path")

    def listed():
        counts = {each["name"]: each["count"] for each in app.call("counts")["types"]}
        codes = [item["path"] for item in app.call("codes")]
        return codes, [each["item"]["path"] for each in app.call("expiring")], counts["login"]

    same = {"password": "same"}
    # More than the agent reads at a time.
    many = [login(f"Shop {n:04}", fields=same) for n in range(1100)]
    load(vault, [login("Mail", fields=same), login("Private/Bank", fields=same), *many])
    app = start_app(vault).enter()
    assert (sharing(), listed()) == ((1101, "Private/Bank"), ([], [], 1102))
    dated = {"kindOf": "expiry", "kind": "date"}
    app.call("edit", id="Private/Bank", set=["otp", "expiry"], to=["A" * 16, "2001-01-01"], **dated)
    app.call("edit", id="Shop 0000", set="password", to="other")
    app.call("remove", id="Shop 0001")
    assert (sharing(), listed()) == ((1099, "Private/Bank"), (["Private/Bank"],) * 2 + (1101,))
    app.call("protect", folder="Private", password=NEW_PASSWORD)
    assert (sharing(), listed()) == ((1098, "Shop 0002"), ([], [], 1100))
    app.call("edit", id="Mail", set="password", to="other")
    assert sharing() == (1, "Shop 0000")
    app.call("edit", id="Mail", clear="password")
    assert sharing() == (0, None)
