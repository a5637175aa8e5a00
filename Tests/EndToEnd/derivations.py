"""Spares the tests from deriving one key from one password again and again."""

import atexit
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "Programs/kept_derivations.c"


@cache
def keeper():
    """The library to preload. Every user can read it, and add to what it keeps."""
    folder = Path(tempfile.mkdtemp(prefix="coffer-derivations-"))
    atexit.register(shutil.rmtree, folder)
    folder.chmod(0o755)
    (kept := folder / "kept").mkdir()
    kept.chmod(0o777)
    library = folder / "keeper.so"
    command = ["cc", "-shared", "-fPIC", f'-DKEPT="{kept}"', "-o", library, SOURCE, "-lsodium"]
    subprocess.run(command, check=True)
    return str(library)
