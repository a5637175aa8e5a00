"""Odd things that a process can inherit: a umask, and preloaded libraries."""

import stat

import pytest

from harness import PASSWORD, WITH_PASSWORD

SETS_A_VARIABLE = """
#include <stdlib.h>
__attribute__((constructor)) static void start(void) { setenv("SOME_NAME", "1", 1); }
"""


@pytest.mark.parametrize("mask", [0o177, 0o777, 0o000], ids=oct)
def test_what_is_made_is_private_and_usable_under_any_umask(device, mask):
    device.use_password(PASSWORD)
    device.write("in/sub/a", "text")
    device.drop_root()
    before = set(device.home.rglob("*"))
    for line in [
        "init",
        "put in",
        f"remote add {device.home}/remote",
        "sync",
        "extract in -o direct/deep",
        "export --format=json -o all.json",
        f"unlock {WITH_PASSWORD}",
        "backup --device vault.coffer",
    ]:
        device(*line.split(), umask=mask)
    device.forget_password()
    device("extract", "in", "-o", "by-agent", umask=mask)
    made = set(device.home.rglob("*")) - before
    assert {device.store, device.state, device.home / "run/coffer"} <= made
    assert {device.home / f"{top}/in/sub/a" for top in ("direct/deep", "by-agent")} <= made
    for path in made:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


def test_run_hands_on_the_umask_that_it_was_given(direct):
    ran = direct("run", "-e", "A=Work/GitHub", "--", "sh", "-c", "umask", umask=0o227)
    assert ran.text == "0227\n"


def test_arguments_survive_a_library_that_sets_a_variable(new_device, empty_original):
    device = new_device().become(empty_original)
    device.run("gcc", "-shared", "-fPIC", "-o", "early.so", "-xc", "-", input=SETS_A_VARIABLE)
    device.env["LD_PRELOAD"] = str(device.home / "early.so")
    device("add", "Bank", input="secret")
    assert device.unlock()("get", "Bank").text.strip() == "secret"
