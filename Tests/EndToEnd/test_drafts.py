"""What `extract` and `export` leave when they are killed, or race with another program."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from disks import mounted
from harness import finish, injecting, tree, wait_until

LINES = {
    "extract": lambda folder: ["extract", "note", "-o", folder],
    "export": lambda folder: ["export", "--format=json", "-o", folder / "note"],
}
RENAME = "?rename,?renameat"


@pytest.fixture
def noted(new_device, empty_original):
    device = new_device().become(empty_original)
    device.write("note", "plain text")
    device("put", "note")
    return device


@pytest.fixture(params=["share", "exfat"])
def disk(root, request):
    with mounted(request.param) as top:
        # The guardian must take no part of a path for an option, a pattern or a separator.
        (folder := top / "-a b'$x[").mkdir()
        yield folder


@pytest.fixture(params=LINES)
def line(request):
    return LINES[request.param]


def children(process_id):
    lists = Path(f"/proc/{process_id}/task").glob("*/children")
    return [int(word) for path in lists for word in path.read_text().split()]


def drafts(folder):
    return list(folder.glob(".coffer-draft-*"))


@contextmanager
def stopped_before_naming(device, arguments, folder):
    """The command, stopped when the file system has said that it lacks RENAME_NOREPLACE."""
    tracer = device.start(*arguments, under=injecting("renameat2", "error=EINVAL:signal=STOP"))
    try:
        wait_until(lambda: any(draft.stat().st_size for draft in drafts(folder)))
        yield tracer
    finally:
        if tracer.poll() is None:
            os.killpg(tracer.pid, signal.SIGKILL)
        tracer.communicate()


def resume(tracer, code):
    def has_ended():
        os.killpg(tracer.pid, signal.SIGCONT)
        return tracer.poll() is not None

    wait_until(has_ended)
    return finish(tracer, code=code)


def test_killing_the_whole_job_leaves_no_draft(noted, disk, line):
    with stopped_before_naming(noted, line(disk), disk) as tracer:
        os.killpg(tracer.pid, signal.SIGKILL)
    wait_until(lambda: not os.listdir(disk))


def test_a_kill_while_an_empty_file_holds_the_name_leaves_nothing(root, noted, line):
    # Newer drivers of exFAT have RENAME_NOREPLACE, and then no empty file is needed.
    under = [
        *injecting(f"{RENAME},renameat2", "signal=KILL"),
        "-e",
        "inject=renameat2:error=EINVAL",
    ]
    with mounted("exfat") as top:
        noted(*line(top), under=under, code=-signal.SIGKILL)
        wait_until(lambda: not os.listdir(top))


def test_a_kill_while_replacing_leaves_the_old_file_alone(noted, line):
    folder = noted.write("out/note", "old").parent
    noted(*line(folder), "--force", under=injecting(RENAME, "signal=KILL"), code=-signal.SIGKILL)
    assert tree(folder) == {"note": b"old"}


def test_a_draft_that_outlived_its_guardian_goes_at_the_next_run(noted, disk, line):
    with stopped_before_naming(noted, line(disk), disk) as tracer:
        [command] = children(tracer.pid)
        [guardian] = children(command)
        os.killpg(guardian, signal.SIGKILL)
    [left] = drafts(disk)
    wait_until(lambda: subprocess.run(["flock", "--nonblock", left, "true"]).returncode == 0)
    (disk / ".coffer-draft-notes").write_text("mine")
    noted(*line(disk))
    wait_until(lambda: sorted(os.listdir(disk)) == [".coffer-draft-notes", "note"])


def test_a_draft_in_use_is_left_to_its_writer(noted, disk):
    with stopped_before_naming(noted, LINES["extract"](disk), disk) as tracer:
        noted("export", "--format=json", "-o", disk / "other")
        resume(tracer, code=0)
    assert (disk / "note").read_text() == "plain text"


def test_a_file_that_appears_at_the_last_moment_is_kept(noted, disk, line):
    with stopped_before_naming(noted, line(disk), disk) as tracer:
        (disk / "note").write_text("theirs")
        assert "file exists" in resume(tracer, code=None).err
        assert tracer.returncode > 0
    wait_until(lambda: os.listdir(disk) == ["note"])
    assert (disk / "note").read_text() == "theirs"


def test_a_look_that_misses_the_other_file_does_not_lead_to_overwriting_it(noted, disk, line):
    # Each call answers as it would have a moment before the other file was made.
    (disk / "note").write_text("theirs")
    blind = injecting("%%stat,renameat2", "error=ENOENT", when="1+")
    blind += ["-e", "inject=renameat2:error=EINVAL", "-P", disk / "note"]
    result = noted(*line(disk), under=blind, code=None)
    assert result.code > 0
    assert "file exists" in result.err
    assert (disk / "note").read_text() == "theirs"
