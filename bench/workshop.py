"""A throw-away folder in which data is made and commands are run."""

import os
import random
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

PASSWORD = "gravel tundra pixel oboe lantern"
MIB = 1 << 20
GIB = 1 << 30


class BenchError(Exception):
    """A command failed, or gave a wrong result."""


class Workshop:
    """Commands are bash, run in this folder with nothing of the user's own in their environment."""

    def __init__(self, folder: Path, programs: Path, scale: float) -> None:
        self.folder = folder
        self.scale = scale
        self.random = random.Random(0)
        (folder / "password").write_text(PASSWORD + "\n")
        (folder / "run").mkdir(mode=0o700)
        self.environment = {
            "PATH": f"{programs}:{os.environ['PATH']}",
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder / "run"),
            "LC_ALL": "C.UTF-8",
            "COFFER_STORE": "store",
            "COFFER_PASSWORD_FILE": "password",
            "COFFER_KEYSTORE": "file",
            # The machine's own TPM and buses are out of reach, so no screen lock ends an agent.
            "COFFER_TCTI": f"swtpm:path={folder}/run/no-tpm",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={folder}/run/no-bus",
            "RESTIC_REPOSITORY": "restic",
            "RESTIC_PASSWORD_FILE": "password",
        }

    def scaled(self, amount: int) -> int:
        return max(1, round(amount * self.scale))

    def run(self, command: str, under: Sequence[str] = ()) -> None:
        log = self.folder / "log"
        with log.open("wb") as errors:
            status = subprocess.call(
                [*under, "bash", "-o", "pipefail", "-ec", command],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
        if status != 0:
            message = log.read_text(errors="replace")
            raise BenchError(f"`{command}` ended with {status}.\n{message}")

    def peak_memory(self, command: str) -> int:
        """Runs a command, and returns the most bytes that one of its processes held."""
        # A child of this process would count this one's memory as its own.
        self.run(command, under=["time", "--format=%M", "--output=kibibytes"])
        return int((self.folder / "kibibytes").read_text()) * 1024

    def make_file(self, name: str, size: int) -> None:
        """Writes random bytes, which like photos and video do not compress."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self.folder).free < 2 * size:
            raise BenchError("The disk is too full. Use --scale or --folder.")
        with path.open("wb") as file:
            for start in range(0, size, MIB):
                file.write(self.random.randbytes(min(MIB, size - start)))
