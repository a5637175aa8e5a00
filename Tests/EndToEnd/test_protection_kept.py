"""Nothing loses a password or an end in silence."""

from pairs import WITH_FOLDER, WITH_OTHER, lock_work, sync


def change_password(device, to):
    device("folder", "passwd", "Work", WITH_FOLDER, f"--new-password-file={to}")


def test_a_folders_old_password_returns_only_if_the_folder_is_named(two):
    here, there = two
    lock_work(here, there)
    here("ls", "Work", WITH_FOLDER)
    change_password(there, "other")
    there("rm", "--purge", "Mail")
    sync(there, here)

    here("trash", "restore", "/")
    sync(here, there)
    assert there("get", "Mail").text == "mail"
    there("get", "Work/Git", WITH_FOLDER, code=6)

    assert "opens it again, on every device" in here("trash", "restore", "Work").err
    here("get", "Work/Git", WITH_FOLDER, code=3)
    here("trash", "restore", "Work", WITH_FOLDER)
    sync(here)
    assert "More than one password opens 'Work'" in there("sync").err
    assert there("get", "Work/Git", WITH_FOLDER).text == "git"


def test_what_was_only_ever_locked_here_comes_back_locked(two):
    here, there = two
    lock_work(here, there)
    here("ls", "Work", WITH_FOLDER)
    there("folder", "unprotect", "Work", WITH_FOLDER)
    there("folder", "protect", "Work", WITH_OTHER)
    sync(there, here)

    here("trash", "restore", "/", WITH_FOLDER)
    sync(here, there)
    assert there.json("find", "Git") == []
    assert there("get", "Restored (locked)/Work/Git", WITH_FOLDER).text == "git"


def test_two_new_passwords_at_once_are_announced_until_one_is_left(two):
    here, there = two
    lock_work(here, there)
    here.write("third", "sorrel gantry pewter lagoon thimble")
    change_password(here, "third")
    change_password(there, "other")
    sync(there)
    assert "More than one password opens 'Work'" in here("sync").err

    here("folder", "passwd", "Work", WITH_OTHER, "--new-password-file=folder")
    assert "More than one" not in here("sync").err
    here("get", "Work/Git", "--folder-password-file=third", code=6)


def test_an_item_that_stops_fading_says_so(direct):
    direct("edit", "Work/GitHub", "--fade", "1d")
    assert "It no longer fades." in direct("edit", "Work/GitHub", "--device-only").err


def test_the_trash_is_not_called_empty_while_a_folder_is_locked(two):
    here, there = two
    lock_work(here, there)
    there("rm", "Work/Git", WITH_FOLDER)
    assert "waits until that is open" in there("trash", "empty", "--yes").err
    assert there("trash", WITH_FOLDER).text.strip() == "Work/Git"
