"""`run --env-file` and `inject`."""

import json

import pytest

from stock import NOTE, SECRET

SHOW = ["--", "/usr/bin/python3", "-c", "import json, os; print(json.dumps(dict(os.environ)))"]
ENV = """\
# A comment, with coffer://Nowhere
export PASSWORD=coffer://Work/GitHub
 USER = coffer://Work/GitHub:username  # hers

NOTE="coffer://Home/Café"
URL=postgres://{{ coffer://Work/GitHub:username }}:{{coffer://Work/GitHub}}@db/#1
PLAIN='$HOME \\n # kept'
LINES="one\\n\\"two\\"
three"
EMPTY=
LAST=file
"""


@pytest.mark.parametrize("text", [ENV, "\ufeff" + ENV.replace("\n", "\r\n").rstrip()])
def test_a_file_of_variables(stocked, text):
    file = stocked.write(".env", text)
    seen = json.loads(stocked("run", "--env-file", file, "-e", "LAST=Work/GitHub:url", *SHOW).out)
    assert seen.items() >= {
        ("PASSWORD", SECRET),
        ("USER", "ann"),
        ("NOTE", NOTE),
        ("URL", f"postgres://ann:{SECRET}@db/#1"),
        ("PLAIN", "$HOME \\n # kept"),
        ("LINES", 'one\n"two"\nthree'),
        ("EMPTY", ""),
        ("LAST", "https://github.com"),
    }
    assert "COFFER_PASSWORD_FILE" not in seen


def test_a_bad_line_starts_nothing_and_is_not_repeated(unlocked):
    for line, code in {
        "B=coffer://Work/Nothing": 3,
        "B=coffer://github": 3,
        "B=coffer://Work/GitHub:pin": 3,
        "B=coffer://Work/GitHub #2": 2,
        "hunter2": 2,
        'B="hunter2': 2,
        'B="hunter2" more': 2,
        "B=hunter2coffer://Work/GitHub": 2,
        "B=hunter2{{ coffer://Work/GitHub": 2,
    }.items():
        file = unlocked.write(".env", f"A=coffer://Work/GitHub\n{line}\n")
        refused = unlocked("run", "--env-file", file, "--", "touch", "started", code=code)
        assert "Line 2:" in refused.err
        assert "hunter2" not in refused.err
    assert not (unlocked.home / "started").exists()


def test_a_template_is_filled_once_and_otherwise_kept(stocked):
    stocked("add", "Trick", input="{{ coffer://Work/GitHub }}")
    template = b"a: {{ coffer://Work/GitHub }}\r\n{{ .Values }} \xff {{{coffer://Trick}}}"
    filled = f"a: {SECRET}\r\n{{{{ .Values }}}} ".encode() + b"\xff {{{ coffer://Work/GitHub }}}"
    assert stocked("inject", input=template).out == filled
    assert stocked("inject", stocked.write("t", template)).out == filled


def test_a_template_that_cannot_be_filled_prints_nothing(unlocked):
    good = "x" * 100_000 + "{{ coffer://Work/GitHub }}\n"
    for template, code, cause in (
        (good + "{{ coffer://Nowhere }}", 3, "Line 2:"),
        (good + "{{ coffer://Work/GitHub\n}}", 2, "Line 2:"),
        (good.encode("utf-16"), 2, "UTF-16"),
    ):
        refused = unlocked("inject", input=template, code=code)
        assert (refused.out, cause in refused.err) == (b"", True)
