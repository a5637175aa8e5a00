"""The same made-up logins, in a form for each program."""

import csv
from typing import NamedTuple
from xml.etree.ElementTree import Element, ElementTree, SubElement

from bench.workshop import Workshop


class Login(NamedTuple):
    path: str
    username: str
    password: str
    url: str


def write(shop: Workshop, count: int) -> list[Login]:
    """Writes `logins.tsv` for bench-fill, `logins.xml` for KeePassXC, and `logins.csv`."""
    logins = [
        Login(
            f"group{number % 50}/site{number}",
            f"user{number}@example.org",
            shop.random.randbytes(10).hex(),
            f"https://site{number}.example.org/login",
        )
        for number in range(count)
    ]
    (shop.folder / "logins.tsv").write_text("".join("\t".join(login) + "\n" for login in logins))
    ElementTree(keepass_xml(logins)).write(shop.folder / "logins.xml")
    with (shop.folder / "logins.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["folder", "name", "username", "password", "url"])
        table.writerows([*path.split("/"), *values] for path, *values in logins)
    return logins


def keepass_xml(logins: list[Login]) -> Element:
    def group(parent: Element, name: str) -> Element:
        element = SubElement(parent, "Group")
        SubElement(element, "Name").text = name
        return element

    document = Element("KeePassFile")
    top = group(SubElement(document, "Root"), "Root")
    groups: dict[str, Element] = {}
    for path, *values in logins:
        folder, title = path.split("/")
        if folder not in groups:
            groups[folder] = group(top, folder)
        entry = SubElement(groups[folder], "Entry")
        for key, value in zip(
            ("Title", "UserName", "Password", "URL"), (title, *values), strict=True
        ):
            string = SubElement(entry, "String")
            SubElement(string, "Key").text = key
            SubElement(string, "Value").text = value
    return document
