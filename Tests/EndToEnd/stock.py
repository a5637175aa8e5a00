"""What the stocked vault holds."""

from harness import MIB, noise

SECRET = "s3cret-of-ann"
NOTE = "Knead well.\n"
FILES = {"film.bin": noise(3 * MIB + 17), "notes/empty": b"", "notes/list.txt": b"milk\neggs\n"}
PATHS = sorted(["Home/Café", "Work/GitHub", *(f"Docs/{name}" for name in FILES)])


def stock(coffer):
    options = ["--username", "ann", "--url", "https://github.com", "--tag", "code"]
    coffer("add", "Work/GitHub", *options, input=SECRET)
    coffer("add", "Home/Café", "--type", "note", input=NOTE)
    for name, content in FILES.items():
        coffer.write(f"Docs/{name}", content)
    coffer("put", "Docs")
    return coffer
