"""What the tests of importing and exporting share."""

import base64
import io
import zipfile

from harness import WITH_PASSWORD

SEED = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
APRIL_30 = 1935273600  # 2031, at midnight in UTC


def exported(device, *options):
    """Every item, with every field and its history."""
    return device("export", "--format", "json", WITH_PASSWORD, *options).json


def items(device):
    """What is not a folder, by its path."""
    return {item["path"]: item for item in exported(device) if item["type"] != "folder"}


def counts(report):
    return report["imported"], report["duplicates"], len(report["failed"])


def attached(item):
    return {file["name"]: base64.b64decode(file["content"]) for file in item["attachments"]}


def passwords(item):
    """Oldest first."""
    return [version["fields"].get("password") for version in [*item["history"], item]]


def bring(device, content, *options, code=0):
    """Imports a file with that content, and returns the report."""
    return device.json("import", device.write("in", content), *options, code=code)


def with_file_password(device, password):
    return "--file-password-file", device.write("file-password", password)


def new_key(device):
    """A private key on P-256, as PKCS #8 in PEM."""
    options = ("-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256")
    return device.run("openssl", "genpkey", *options).text


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def der(pem):
    return base64.b64decode("".join(pem.splitlines()[1:-1]))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def folders(device):
    return {item["path"] for item in exported(device) if item["type"] == "folder"}


def seed(item):
    """Takes the one-time code from its fields, and returns the secret."""
    return item["fields"].pop("otp").split("secret=")[1].split("&")[0]
