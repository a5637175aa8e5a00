"""Albums, dates, turns and duplicates, through the command."""

SHOWN = ("taken", "turn", "width", "albums")


def stock_pictures(device):
    (device.home / "Trip").mkdir()
    for name, width in {"IMG-20190504-WA0001.png": 30, "b.png": 40, "b copy.png": 40}.items():
        device.run("vips", "black", f"Trip/{name}", str(width), "20")
    device.write("Trip/ticket.txt", "one way")
    device("put", "Trip")


def shown(device, path):
    item = next(each for each in device.json("ls", "Trip") if each["path"] == path)
    return tuple(map(item.get, SHOWN))


def test_pictures_are_dated_turned_and_put_in_albums(coffer):
    stock_pictures(coffer)
    first = "Trip/IMG-20190504-WA0001.png"
    assert coffer.json("edit", "Trip", "--album", "May") == {"changed": 3}
    coffer("edit", first, "--taken", "-2h", "--rotate", "-90", "--cover", "Best")
    assert shown(coffer, first) == ("2019-05-04T10:00:00", 270, 20, ["Best", "May"])
    coffer("edit", first, "--taken", "found", "--remove-album", "May")
    coffer("album", "rename", "Best", "Wall")
    assert shown(coffer, first) == ("2019-05-04T12:00:00", 270, 20, ["Wall"])
    assert coffer("album").text == "May\nWall\n"
    assert coffer("album", "show", "Wall").text == f"{first}\n"
    assert (
        "not known to be a picture"
        in coffer("edit", "Trip/ticket.txt", "--rotate", "90", code=2).err
    )
    assert "2019-05-04" in coffer("edit", first, "--taken", "yesterday", code=2).err
    coffer("edit", "Trip", "--album", "May", "--favorite", code=2)

    assert coffer("duplicates").text == "Identical:\n  Trip/b.png\n  Trip/b copy.png\n"
    coffer("edit", "Trip/b copy.png", "--taken", "1985-06-01 14:30")
    assert coffer.json("duplicates", "--trash") == {"trashed": 1}
    assert shown(coffer, "Trip/b.png") == ("1985-06-01T14:30:00", None, 40, ["May"])


def test_an_export_carries_them_to_another_vault(owner, new_device, empty_original):
    stock_pictures(owner)
    owner("edit", "Trip/b.png", "--taken", "1985-06-01", "--rotate", "90", "--album", "A/B")
    other = new_device().become(empty_original)
    export = other.write("all.json", owner("export", "--format", "json").out)
    other("import", export)
    other("thumbnails")
    assert shown(other, "Trip/b.png") == ("1985-06-01T12:00:00", 90, 20, ["A/B"])
    other("import", export)
    assert len(other.json("ls", "Trip")) == 4
