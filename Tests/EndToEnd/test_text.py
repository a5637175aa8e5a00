"""The text in pictures, and the agent's catching up, through the command."""

import re
import shutil

import pytest

from harness import PROGRAM, wait_until
from rescuing import SECRETS, rescue


def sign(device):
    device.run("vips", "text", "a.v", "Invoice from Harbour Bakery", "--dpi", "240")
    device.run("vips", "embed", "a.v", "b.v", "50", "150", "1200", "400")
    device.run("vips", "invert", "b.v", "sign.png")
    return (device.home / "sign.png").read_bytes()


def test_the_agent_catches_up_by_itself_and_the_rescue_reads_the_result(direct):
    picture = sign(direct)
    direct.program = shutil.copy(PROGRAM, direct.home)
    direct("put", "sign.png")
    direct.program = PROGRAM
    direct.unlock()
    wait_until(lambda: "sign.png" in direct("find", "harbour", "bakery").text)
    assert re.search(r"width +1200\n", direct("show", "sign.png").text)
    direct("lock")
    rescue(direct, *SECRETS)
    assert [path.read_bytes() for path in direct.home.glob("out/**/sign.png")] == [picture]


def test_text_is_read_on_request_if_its_worker_is_there(direct):
    sign(direct)
    direct("put", "sign.png")
    assert direct("thumbnails").err == "0 thumbnails made. Text found in 1 file.\n"
    assert "sign.png" in direct("find", "invoice").text
    direct("show", "--search", "bakery", code=3)
    direct.program = shutil.copy(PROGRAM, direct.home)
    assert direct("thumbnails").err == "0 thumbnails made.\n"
    assert "Install the package coffer-text" in direct("thumbnails", "--text", code=1).err


@pytest.mark.usefixtures("root")  # Nobody else may look into a process that forbids tracing.
def test_its_worker_shuts_itself_in_before_it_reads(direct):
    sign(direct)
    direct("put", "sign.png")
    calls = "trace=execve,seccomp,landlock_restrict_self,recvfrom,openat"
    direct("thumbnails", under=["strace", "-ff", "-v", "-o", "trace", "-e", calls])
    traces = [path.read_text() for path in direct.home.glob("trace.*")]
    [trace] = [text for text in traces if re.match(r'execve\("[^"]*coffer-text', text)]
    assert set(re.findall(r'"(\w+)=', trace.splitlines()[0])) == {"LANG", "OMP_THREAD_LIMIT"}
    before, after = re.split(r"seccomp\(.*filter=.*= 0\n", trace)
    assert "landlock_restrict_self" in before
    assert "recvfrom" not in before
    assert "recvfrom" in after
    assert not re.search(r"openat.*= \d", after)
