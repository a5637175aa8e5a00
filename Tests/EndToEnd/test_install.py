"""`make install`, `make demo`, the set-up script, the manual and the completions."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from harness import PROGRAM, REPOSITORY, finish, tree, wait_until


def run(device, *command, code=0, **env):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(command, cwd=device.home, env=device.env | env, **streams)
    return finish(process, code=code)


def make(device, *arguments):
    """Runs make on the programs under test, and builds nothing."""
    built = ["--old-file=.build/release.stamp", f"RELEASE={PROGRAM.parent}"]
    return run(device, "make", "-C", REPOSITORY, *built, *arguments)


@pytest.fixture
def prefix(device):
    folder = device.home / "prefix"
    make(device, "install", f"PREFIX={folder}")
    device.env["PATH"] = f"{folder}/bin:/usr/bin:/bin"
    device.program = folder / "bin/coffer"
    return folder


def test_the_installed_command_works_and_uninstall_leaves_the_vault(device, prefix):
    assert device.program.resolve() == prefix / "lib/coffer/coffer"
    device.create()("add", "a", input="x")
    make(device, "uninstall", f"PREFIX={prefix}")
    assert [path for path in prefix.rglob("*") if not path.is_dir()] == []
    device.program = PROGRAM
    assert device("get", "a").out == b"x"


def test_the_rescue_program_is_installed_with_the_format(device, prefix):
    device.create()("put", device.write("letter", "Dear Ann"))
    secrets = ["--password-file=password", "--words-file", device.write("words", device.words)]
    device.run(sys.executable, prefix / "share/coffer/rescue", device.store, "out", *secrets)
    assert (device.home / "out/files/letter").read_text() == "Dear Ann"
    assert (prefix / "share/coffer/format.md").read_text().startswith("# The format")
    make(device, "uninstall", f"PREFIX={prefix}")
    assert not (prefix / "share/coffer").exists()


def test_the_advice_for_installing_the_fingerprint_helper_can_be_followed(device, prefix):
    advice = re.search("'sudo (.* install)'", device.create()("fingerprint", code=1).err)[1]
    (root := device.home / "root").mkdir(mode=0o755)
    device.run("sh", "-c", f"{advice} --root {root}")
    assert (root / "usr/local/libexec/coffer-fingerprint").is_file()


def test_systemd_starts_the_installed_timer_unasked(device):
    def starts():
        plan = device.run("/lib/systemd/systemd", "--test", "--user", env=env).text
        return "coffer-fade.timer -> start" in plan

    make(device, "install", f"PREFIX={device.home}/.local")
    units = device.home / ".local/share/systemd/user"
    checked = run(device, "systemd-analyze", "--user", "verify", *units.glob("coffer-fade.*"))
    assert "coffer-fade" not in checked.err
    # For someone who has never used Coffer, it makes nothing.
    before = tree(device.home)
    service = (units / "coffer-fade.service").read_text()
    run(device, "sh", "-c", re.search("^ExecStart=(.*)", service, re.MULTILINE)[1])
    assert tree(device.home) == before

    env = {"XDG_DATA_HOME": f"{device.home}/.local/share"}
    device.drop_root()
    assert starts()
    # With this variable systemctl makes the link itself, and asks no service manager.
    device.run("systemctl", "--user", "mask", "coffer-fade.timer", env={"SYSTEMD_OFFLINE": "1"})
    assert not starts()


def test_the_desktop_entry_starts_the_installed_app(device, prefix, start_app):
    entry = prefix / "share/applications/coffer.desktop"
    run(device, "desktop-file-validate", entry)
    program, command, *options = shlex.split(re.search("Exec=(.*)", entry.read_text())[1])
    assert (program, command) == (str(device.program), "app")
    assert start_app(device, *options).enter().request("GET", "/core/dom.js").status == 200


def test_a_staged_install_can_be_moved(device):
    make(device, "install", f"DESTDIR={device.home}/a stage", "PREFIX=/opt/x")
    (device.home / "a stage/opt/x").rename(device.home / "moved")
    assert run(device, "moved/bin/coffer", "--version").text.startswith("coffer ")


def test_the_manual_has_every_command_and_no_warnings(device, prefix):
    page = run(
        device, "man", "--warnings", "-l", prefix / "share/man/man1/coffer.1", MANWIDTH="100"
    )
    assert page.err == ""
    commands = re.findall(r"^  ([a-z][a-z-]+)  ", device("help").text, re.MULTILINE)
    assert {"init", "put", "secret-key"} <= set(commands)
    assert [name for name in commands if f"coffer {name}" not in page.text] == []


SHELLS = {
    "bash": (["bash", "--norc"], "source prefix/share/bash-completion/completions/coffer"),
    "zsh": (
        ["zsh", "-f"],
        "fpath=(~/prefix/share/zsh/site-functions $fpath); autoload compinit; compinit -u -D",
    ),
    "fish": (["fish", "--no-config"], "source prefix/share/fish/vendor_completions.d/coffer.fish"),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(device, prefix, shell):
    command, load = SHELLS[shell]
    device.write("holiday.jpg", "")
    # It shows the line that it was run with, unless it is asked for completions.
    shim = f'[ "$1" = __complete ] && exec {device.program} "$@"\necho "got <$*>"\n'
    device.write("shim/coffer", "#!/bin/sh\n" + shim).chmod(0o755)
    path = {"PATH": f"{device.home}/shim:/usr/bin:/bin", "TERM": "dumb"}
    with device.terminal(command, env=path) as terminal:
        terminal.type(f"{load}; expr 1000 + 234\n")
        terminal.expect("1234")
        for typed, completed in {
            "extr": "extract",
            "trash emp": "trash empty",
            "add a --usern": "add a --username",
            "init --kdf scr": "init --kdf scrypt",
            "init --kdf=pb": "init --kdf=pbkdf2",
            "put holi": "put holiday.jpg",
        }.items():
            terminal.type(f"coffer {typed}\t\n")
            terminal.expect(f"got <{completed}>")


def test_the_demo_leaves_nothing_behind(device):
    shown = run(device, REPOSITORY / "scripts/demo", PROGRAM)
    assert "Every byte came back" in shown.text
    assert tree(device.home) == {}


def test_with_a_display_the_demo_opens_the_app(device):
    # The browser notes the address, and then the person presses Ctrl-C.
    device.write("fake/xdg-open", '#!/bin/sh\necho "$1" > ~/opened\n').chmod(0o755)
    env = device.env | {"DISPLAY": ":none", "PATH": f"{device.home}/fake:/usr/bin:/bin"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [REPOSITORY / "scripts/demo", PROGRAM]
    demo = subprocess.Popen(command, env=env, start_new_session=True, **streams)
    wait_until(lambda: (device.home / "opened").exists())
    os.killpg(demo.pid, signal.SIGINT)
    assert "It is deleted now" in finish(demo).text
    assert (device.home / "opened").read_text().startswith("http://127.0.0.1:")
    assert tree(device.home / "tmp") == {}


@pytest.fixture
def setup(device):
    """A copy of the set-up script, with stand-ins for apt-get and sudo that note their calls."""
    shutil.copytree(REPOSITORY / "scripts", device.home / "scripts")
    for name in ("apt-get", "sudo"):
        device.write(f"fake/{name}", f'#!/bin/sh\necho "{name} $*" >> ~/calls\n').chmod(0o755)
    device.env["PATH"] = f"{device.home}/fake:/usr/bin:/bin"

    def call(packages, user):
        device.write("scripts/packages/trial", packages)
        device.write("fake/id", f"#!/bin/sh\necho {user}\n").chmod(0o755)
        calls = device.write("calls", "")
        run(device, "scripts/setup", "trial")
        return calls.read_text().splitlines()

    return call


needs_dpkg = pytest.mark.skipif(not os.path.exists("/etc/debian_version"), reason="not Debian")


@needs_dpkg
def test_setup_does_nothing_when_all_is_there(setup):
    assert setup("bash\ndpkg\n", user=1000) == []


@needs_dpkg
@pytest.mark.parametrize(("user", "program"), [(0, "apt-get"), (1000, "sudo")])
def test_setup_installs_only_what_is_missing(setup, user, program):
    update, install = setup("absent\nbash\nabsent-too\n", user)
    assert re.fullmatch(f"{program} .* update", update)
    assert re.fullmatch(
        f"{program} .* satisfy --yes --no-install-recommends absent, absent-too", install
    )


@needs_dpkg
@pytest.mark.parametrize(
    ("line", "is_there"),
    [
        ("liba1", True),
        ("liba", True),
        ("lib", False),
        ("removed", False),
        ("libb1", False),
        ("absent | liba1t64", True),
        ("absent | liba1t64 (<< 1.16)", True),
        ("absent | liba1t64 (<< 1.9)", False),
        ("liba1 (>= 1.15)", True),
        ("liba (<< 1.16)", False),
    ],
)
def test_setup_knows_renamed_packages_and_alternatives(device, setup, line, is_there):
    packages = {
        "liba1t64": ("install ok installed", "liba, liba1 (= 1.15-1)"),
        "removed": ("deinstall ok config-files", "libb1"),
    }
    database = "".join(
        f"Package: {name}\nStatus: {status}\nVersion: 1.15-1\nProvides: {provided}\n"
        "Architecture: all\nMaintainer: Ann\nDescription: trial\n\n"
        for name, (status, provided) in packages.items()
    )
    device.env["DPKG_ADMINDIR"] = str(device.write("dpkg/status", database).parent)
    asked = [re.sub(".*(Timeout=300|recommends) ", "", call) for call in setup(line, user=1000)]
    assert asked == ([] if is_there else ["update", line])


@needs_dpkg
def test_setup_finds_nothing_missing_once_it_has_run(setup):
    """On a machine that builds and tests Coffer, whichever release it has."""
    lists = [(REPOSITORY / "scripts/packages" / name).read_text() for name in ("build", "test")]
    assert setup("".join(lists), user=1000) == []


@pytest.mark.skipif(not shutil.which("swift"), reason="Swift is not on the PATH")
def test_warnings_are_errors_only_when_asked_for(device):
    def strict_targets(**env):
        command = [shutil.which("swift"), "package", "--package-path", REPOSITORY]
        dumped = run(
            device, *command, "--scratch-path", device.home / "build", "dump-package", **env
        )
        targets = json.loads(dumped.text)["targets"]
        return {one["name"] for one in targets if "treatAllWarnings" in json.dumps(one["settings"])}

    assert strict_targets(CI="true") == set()
    assert strict_targets(COFFER_WARNINGS="errors") >= {"CofferKit", "coffer-films", "CVips"}
