"""Other programs that store the file or folder `data`, or logins."""

from bench.logins import Login
from bench.measure import Entrant

# Coffer's writes are durable when it returns. The others' are made so.
SYNC = "; sync --file-system ."
RCLONE = "rclone --config rclone.conf"

COPY = Entrant("cp", reset="rm -rf copy", timed="cp -r data copy" + SYNC, check="diff -r data copy")
AGE = Entrant(
    "age",
    setup="age-keygen -o age.key",
    reset="rm -f data.age",
    timed="age -e -i age.key -o data.age data" + SYNC,
    check="age -d -i age.key data.age | cmp - data",
)
RESTIC = Entrant(
    "restic",
    setup="restic init; mv restic restic.new",
    reset="rm -rf restic .cache/restic; cp -a restic.new restic",
    timed="restic backup data" + SYNC,
    check="restic dump latest /data | cmp - data",
)
CRYPT = Entrant(
    "rclone crypt",
    setup=f'{RCLONE} config create crypt crypt remote "$PWD/crypt" password "$(cat password)"',
    reset="rm -rf crypt",
    timed=f"{RCLONE} copyto data crypt:data" + SYNC,
    check=f"{RCLONE} cat crypt:data | cmp - data",
)


def keepassxc(wanted: Login) -> Entrant:
    """Gets one password from a locked database of the logins that were written last."""
    return Entrant(
        "keepassxc-cli",
        setup="cat password password | keepassxc-cli import -p logins.xml db.kdbx",
        timed=f"keepassxc-cli show -sa password db.kdbx {wanted.path} < password > answer",
        check=f'[[ $(cat answer) == "{wanted.password}" ]]; rm answer',
    )
