"""Real file systems, some of which lack what a Linux disk has. Mounting them needs root."""

import subprocess
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

GIB = 1 << 30
# Twelve blocks of 1 KiB, and those behind one, two and three levels of 256 pointers.
LARGEST_ON_EXT2 = (12 + 256 + 256**2 + 256**3) * 1024


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def mount_share(backing, top):
    """Its files belong to another user. It has hard links, as NFS does."""
    backing.mkdir()
    run("bindfs", "--force-user=1234", "--force-group=1234", "--perms=a+rwX", backing, top)


def mount_exfat(backing, top):
    run("truncate", f"--size={GIB}", backing)
    run("/sbin/mkfs.exfat", backing)
    loop = run("/sbin/losetup", "--find", "--show", backing)
    try:
        run("/sbin/mount.exfat-fuse", loop, top)
    finally:
        # The kernel puts this off until it is unmounted.
        run("/sbin/losetup", "--detach", loop)


def mount_fat32(backing, top):
    run("truncate", f"--size={6 * GIB}", backing)
    run("/sbin/mkfs.vfat", "-F", "32", backing)
    run("fusefat", "-o", "rw+", backing, top)


def mount_ext2(backing, top):
    """As with FAT32 in the kernel, the kernel knows its largest file: LARGEST_ON_EXT2."""
    run("truncate", "--size=64M", backing)
    run("/sbin/mkfs.ext2", "-b", "1024", backing)
    run("mount", "-o", "loop", backing, top)


def mount_linux(kind, backing, top):
    run("truncate", f"--size={GIB}", backing)
    run(f"/sbin/mkfs.{kind}", backing)
    run("mount", "-o", "loop", backing, top)


def mount_tmpfs(_, top):
    """It takes only the memory that it uses, and its size can be changed."""
    run("mount", "-t", "tmpfs", "-o", "size=2g", "none", top)


MOUNT = {
    "share": mount_share,
    "exfat": mount_exfat,
    "fat32": mount_fat32,
    "ext2": mount_ext2,
    "ext4": partial(mount_linux, "ext4"),
    "btrfs": partial(mount_linux, "btrfs"),
    "tmpfs": mount_tmpfs,
}


@contextmanager
def mounted(kind):
    """The top of a new file system. Those through FUSE lack O_TMPFILE and RENAME_NOREPLACE."""
    with tempfile.TemporaryDirectory(prefix="coffer-disk-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        (top := folder / "top").mkdir()
        MOUNT[kind](folder / "backing", top)
        try:
            assert top.is_mount()
            yield top
        finally:
            run("umount", "--lazy", top)
