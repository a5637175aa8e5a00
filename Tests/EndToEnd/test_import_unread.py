"""Formats that are not read are called by their names."""

from imports import bring, exported, zipped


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
