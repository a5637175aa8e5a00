"""Fixtures. Stores are made once and copied, because each costs 60 MiB and a derivation."""

import os
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

pytest.register_assert_rewrite("apps", "harness", "mirrors", "releases", "terminal")

from apps import CHROMIUM, CONTEXT, FIREFOX, NOT_IN_FIREFOX, App, Tab  # noqa: E402
from delays import delay_calls  # noqa: E402
from harness import PROGRAM, Device  # noqa: E402
from mirrors import Shared  # noqa: E402
from pairs import pair_up, sync  # noqa: E402
from services import Reader  # noqa: E402
from stock import stock  # noqa: E402

# A background job and nohup ignore these. Commands would inherit that, and could not be stopped.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@contextmanager
def by_password_file(device):
    yield device


@contextmanager
def by_agent(device):
    yield device.unlock()


# The ways in which commands get at a vault. Each is given a device whose password file is set, and
# every test that takes `coffer` or `stocked` runs once for each.
ACCESS = {"password-file": by_password_file, "agent": by_agent}


@contextmanager
def temporary_device():
    # Not pytest's folders: an ordinary user has to reach this one, and a socket's path is short.
    home = Path(tempfile.mkdtemp(prefix="coffer-")).resolve()
    device = Device(home)
    try:
        yield device
    finally:
        device.shut_down()
        subprocess.run(["chmod", "-R", "u+rwX", home], check=True)
        subprocess.run(["rm", "-rf", home], check=True)


@pytest.fixture(scope="session")
def empty_original():
    # One room in twenty has so much filler that a second vault would soon be asked about.
    while True:
        with temporary_device() as device:
            if device.create().count_spares() >= 28:
                yield device
                return


@pytest.fixture(scope="session")
def stocked_original(empty_original):
    with temporary_device() as device:
        yield stock(device.become(empty_original))


@pytest.fixture
def new_device():
    """Makes devices that have no store."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(temporary_device())


@pytest.fixture
def device(new_device):
    """A device with no store."""
    return new_device()


@pytest.fixture(params=ACCESS)
def access(request):
    return ACCESS[request.param]


@pytest.fixture
def coffer(access, new_device, empty_original):
    """An empty vault, reached in each way."""
    with access(new_device().become(empty_original)) as device:
        yield device


@pytest.fixture
def empty(new_device, empty_original):
    """An empty vault, which an agent holds."""
    return new_device().become(empty_original).unlock()


@pytest.fixture
def stocked(access, new_device, stocked_original):
    """A vault with what `stock.py` puts in it, reached in each way."""
    with access(new_device().become(stocked_original)) as device:
        yield device


@pytest.fixture
def direct(new_device, stocked_original):
    """The stocked vault, which each command opens for itself with the password file."""
    return new_device().become(stocked_original)


@pytest.fixture
def locked(direct):
    """The stocked vault, with no password at hand."""
    direct.forget_password()
    return direct


@pytest.fixture
def unlocked(direct):
    """The stocked vault, which an agent holds."""
    return direct.unlock()


@pytest.fixture
def root():
    """For tests that need to be root. Under CI they have to run."""
    if os.geteuid() != 0 and "CI" not in os.environ:
        pytest.skip("it needs root")
    assert os.geteuid() == 0


@pytest.fixture
def reader(root):
    with Reader(PROGRAM.with_name("coffer-fingerprint")) as reader:
        reader.enroll("right-thumb", "ann")
        yield reader


@pytest.fixture
def samples():
    """The folder of real files. Under CI it has to be there."""
    if "COFFER_SAMPLES" not in os.environ and "CI" not in os.environ:
        pytest.skip("COFFER_SAMPLES is not set")
    return Path(os.environ["COFFER_SAMPLES"]).resolve(strict=True)


@pytest.fixture
def start_app(new_device):
    """Starts `coffer app` on a device. It ends before the device does."""
    with ExitStack() as stack:

        def start(device, *options):
            app = App(device, *options)
            stack.callback(app.end)
            return app

        yield start


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def chromium(playwright):
    return playwright.chromium.launch(**CHROMIUM)


@pytest.fixture(scope="session")
def firefox_esr(playwright):
    return playwright.firefox.launch(**FIREFOX)


# These cover what browsers do differently: keys, layout, media, files and the clipboard. The other
# tests of the app put the same dialogs before slow work of the server, so only
# `make test-firefox` runs them in Firefox.
IN_BOTH_BROWSERS = {
    "test_app_films",
    "test_app_finding",
    "test_app_gallery",
    "test_app_items",
    "test_app_privacy",
}
ALL_IN_FIREFOX = "COFFER_ALL_IN_FIREFOX" in os.environ


def pytest_generate_tests(metafunc):
    if "open_app" in metafunc.fixturenames:
        is_barred = metafunc.definition.get_closest_marker("chromium_only")
        is_wanted = metafunc.module.__name__ in IN_BOTH_BROWSERS or ALL_IN_FIREFOX
        names = ["chromium", "firefox_esr"] if is_wanted and not is_barred else ["chromium"]
        metafunc.parametrize("browser", names, indirect=True)


@pytest.fixture
def browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def open_app(browser, start_app, request):
    """Opens a device's app in a browser that has seen nothing else."""
    tabs = []

    def open(device, *flags, **options):
        options = CONTEXT | options
        if browser.browser_type.name == "firefox":
            options = {name: options[name] for name in options.keys() - NOT_IN_FIREFOX}
        context = browser.new_context(**options)
        if "COFFER_DELAYS" in os.environ:
            delay_calls(context, seed=f"{os.environ['COFFER_DELAYS']} {request.node.name}")
        tabs.append(Tab(context, start_app(device, *flags)))
        return tabs[-1]

    yield open
    for tab in tabs:
        tab.page.context.close()
    assert not [fault for tab in tabs for fault in tab.faults]


@pytest.fixture
def vault(new_device, empty_original):
    """An empty vault, which an agent holds."""
    return new_device().become(empty_original).unlock()


@pytest.fixture
def two(new_device, empty_original):
    """Two devices in step, with what `pairs.py` puts in their vault."""
    return pair_up(new_device(), new_device().become(empty_original))


@pytest.fixture
def kept(two):
    """A mirror of their whole vault, on both devices."""
    shared = Shared(two[0].home / "synced/Passwords.kdbx").create()
    for device in two:
        shared.join(device)
        sync(*two)
    return shared


@pytest.fixture
def owner(new_device, empty_original):
    """An empty vault with no agent, so that nothing syncs unasked."""
    return new_device().become(empty_original)


@pytest.fixture
def shared(owner):
    """The mirror of that vault, which has two logins now."""
    owner("add", "Bank", "--username", "ann", input="bank")
    owner("add", "Work/Git", "--url", "https://git.example", input="git")
    shared = Shared(owner.home / "synced/Passwords.kdbx").create()
    shared.join(owner)
    return shared
