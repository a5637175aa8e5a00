"""Two devices that share a vault, and what one of them can do to the other."""

from harness import PASSWORD

FOLDER_PASSWORD = "mantle orchid quiver basalt ferry"
OTHER_PASSWORD = "cobalt meadow trellis anvil juniper"
WITH_FOLDER = "--folder-password-file=folder"
WITH_OTHER = "--folder-password-file=other"
ITEMS = {"Bank": "bank", "Mail": "mail", "Work/Git": "git", "Work/Wiki": "wiki"}
PIN = "2468"


def pair_up(here, there):
    """Fills the empty vault of `there`, and has `here` join it. Neither syncs by itself."""
    for path, secret in ITEMS.items():
        there("add", path, input=secret)
    there("remote", "add", remote := there.home / "remote", "--manual")
    there("sync")
    here.use_password(PASSWORD)
    here("join", remote, "--words-file", here.write("words", there.words), "--manual")
    for device in (here, there):
        device.write("folder", FOLDER_PASSWORD)
        device.write("other", OTHER_PASSWORD)
    return here, there


def sync(*devices):
    for device in devices:
        device("sync")


def kept(device, *options):
    """Why the device's own trash keeps each item, by path."""
    rows = device.json("trash", "-r", *options)
    return {row["path"]: row.get("keptBecause") for row in rows if row["type"] != "folder"}


def lock_work(here, there):
    """`there` locks the folder Work under a password that `here` has not seen."""
    there("folder", "protect", "Work", WITH_FOLDER)
    sync(there, here)


def make_twins(here, there):
    """Each makes a locked folder called Safe. Returns their ids: that of `here` first."""
    ids = []
    for device, title, option in [(here, "Ours", WITH_FOLDER), (there, "Theirs", WITH_OTHER)]:
        device("folder", "protect", "Safe", "--create", option)
        device("add", f"Safe/{title}", option, input=title)
        ids.append(device.json("show", "Safe")["id"])
    sync(here, there, here)
    return ids


def set_pin(device, tpm):
    """The device has its password file set. The PIN is in its file `pin` afterwards."""
    device.env.pop("COFFER_KEYSTORE")
    device.env |= tpm.env
    device("keystore", "move", "tpm")
    tpm.set_lockout_password()
    device("pin", "--pin-file", device.write("pin", PIN))
