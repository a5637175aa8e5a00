"""A desktop whose pinentry is scripted, and the person in front of it."""

import json
import subprocess
from pathlib import Path

from harness import REPOSITORY, wait_until

CANCEL = "ERR 83886179 Operation cancelled <Pinentry>"


class Desktop:
    def __init__(self, device):
        self.folder = device.home / "dialogs"
        device.write("dialogs/shown", "")
        (self.folder / "pinentry").symlink_to(REPOSITORY / "Tests/Programs/pinentry.py")
        device.env |= {"DISPLAY": ":none", "PATH": f"{self.folder}:{device.env['PATH']}"}
        self._answered = 0

    @property
    def shown(self):
        lines = (self.folder / "shown").read_text().split("\n")
        return [json.loads(line) for line in lines[:-1]]

    def wait(self):
        """Returns the first dialog that has no answer, once it is there."""
        wait_until(lambda: len(self.shown) > self._answered)
        return self.shown[self._answered]

    def will_answer(self, *answers):
        """Answers the next dialogs, now or when they come."""
        for answer in answers:
            (draft := self.folder / "draft").write_text(answer)
            draft.rename(self.folder / f"answer-{self._answered}")
            self._answered += 1

    def will_type(self, *secrets):
        self.will_answer(*(f"D {secret.replace('%', '%25')}\nOK" for secret in secrets))

    def sees_it_close(self):
        """Leaves a dialog unanswered, which has to go by itself."""
        process = Path(f"/proc/{self.wait()['pid']}/cwd")
        wait_until(lambda: not process.exists())
        self._answered += 1


def begin(device, *command, env=None):
    """Starts another program, as a job of its own."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options = {"cwd": device.home, "env": device.env | (env or {})}
    return subprocess.Popen(command, start_new_session=True, **streams, **options)
