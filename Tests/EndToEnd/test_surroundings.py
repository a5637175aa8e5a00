"""Odd things that a process can inherit: a umask, and preloaded libraries."""

SETS_A_VARIABLE = """
#include <stdlib.h>
__attribute__((constructor)) static void start(void) { setenv("SOME_NAME", "1", 1); }
"""


def test_arguments_survive_a_library_that_sets_a_variable(new_device, empty_original):
    device = new_device().become(empty_original)
    device.run("gcc", "-shared", "-fPIC", "-o", "early.so", "-xc", "-", input=SETS_A_VARIABLE)
    device.env["LD_PRELOAD"] = str(device.home / "early.so")
    device("add", "Bank", input="secret")
    assert device.unlock()("get", "Bank").text.strip() == "secret"
