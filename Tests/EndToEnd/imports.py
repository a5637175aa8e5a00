"""What the tests of importing and exporting share."""

import base64

from harness import WITH_PASSWORD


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
