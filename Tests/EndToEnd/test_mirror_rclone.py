"""A mirror on storage that rclone reaches."""

import shutil

import pytest

from drive import Drive
from harness import noise
from keepass import FILE_PASSWORD
from mirrors import WITH_FILE, Shared, find
from remotes import S3, WebDAV


@pytest.fixture(params=[WebDAV, S3])
def far(request, owner):
    """The server, the folder there, and a phone's copy of the mirror with a change in it."""
    with request.param() as place:
        target, name = place.new_target()
        owner.env |= place.env
        owner("add", "Bank", input="bank")
        owner.write("file-password", FILE_PASSWORD)
        owner("mirror", "add", f"{target}/My.kdbx", WITH_FILE)
        phone = Shared(owner.home / "fetched.kdbx")
        place.rclone("copyto", f"{name}/My.kdbx", phone.path)
        phone.edit("Bank", notes="From the phone.", icon="7")
        owner("edit", "Bank", input="second")
        yield place, name, phone


def check_has_both(place, name, phone):
    place.rclone("copyto", "--ignore-times", f"{name}/My.kdbx", phone.path)
    entry = find(phone.open(), "Bank")
    assert (entry.password, entry.notes) == ("second", "From the phone.")


def test_a_conflict_copy_is_taken_in(owner, far):
    place, name, phone = far
    place.rclone("copyto", phone.path, f"{name}/My (conflicted copy).kdbx")
    owner("sync")
    check_has_both(*far)
    assert place.files(name) == ["My (conflicted copy).kdbx", "My.kdbx"]
    assert not owner.json("sync")[0]["written"]


def test_a_save_after_the_last_look_is_taken_in(owner, far):
    place, name, phone = far
    real = shutil.which("rclone")
    save = f"{real} moveto --ignore-times {phone.path} '{name}/My.kdbx'"
    script = f'[ "$1" = moveto ] && [ -e {phone.path} ] && {save}\nexec {real} "$@"'
    owner.write("bin/rclone", f"#!/bin/sh\n{script}\n")
    (owner.home / "bin/rclone").chmod(0o700)
    owner.env["PATH"] = f"{owner.home}/bin:{owner.env['PATH']}"
    owner("sync")
    assert not phone.path.exists()
    check_has_both(*far)
    assert (place.files(name), find(phone.open(), "Bank").icon) == (["My.kdbx"], "7")


def test_on_drive_the_file_keeps_its_id(owner):
    with Drive() as drive:
        owner.env |= drive.env
        owner("add", "Bank", input="bank")
        shared = Shared(owner.home / "fetched.kdbx").create()
        node = drive.add("My.kdbx", drive.add("Keys").id, shared.path.read_bytes())
        owner.write("file-password", FILE_PASSWORD)
        owner("mirror", "add", "rclone:far:Keys/My.kdbx", WITH_FILE)
        shared.path.write_bytes(node.content)
        shared.edit("Bank", notes="From the phone.")
        node.content = shared.path.read_bytes()
        owner("edit", "Bank", input="second")
        owner("sync")
        shared.path.write_bytes(node.content)
        entry = find(shared.open(), "Bank")
        assert (entry.password, entry.notes) == ("second", "From the phone.")
        assert drive.children(node.parent) == [node]

        shared.edit("Bank", username="anna")
        twin = drive.add("My.kdbx", node.parent, shared.path.read_bytes())
        assert "two files of one name" in owner("sync", code=4).err
        twin.name = "My (1).kdbx"
        owner("sync")
        assert owner.json("show", "Bank")["username"] == "anna"

        # A save lands while the file is fetched for the last time before it is written.
        shared.path.write_bytes(node.content)
        shared.edit("Bank", notes="At the last moment. " + noise(200).hex())
        saves = [shared.path.read_bytes(), None]

        def after_download(_):
            if saves and (saved := saves.pop()):
                node.content = saved

        drive.after_download = after_download
        owner("edit", "Bank", "--username", "berta")
        owner("sync")
        assert owner("get", "Bank", "notes").text.startswith("At the last moment.")

        # A file that cannot be fetched is not taken for missing.
        before = node.content
        drive.refuses_download = lambda _: True
        owner("edit", "Bank", input="third")
        owner("sync", code=1)
        assert (node.content, drive.duplicates(), drive.other_hosts) == (before, set(), [])
