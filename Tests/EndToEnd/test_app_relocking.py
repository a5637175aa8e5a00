"""The server replaces its process at each lock. The page must not take that for its end."""

import pytest
from playwright.sync_api import expect

from harness import WITH_PASSWORD

ELSEWHERE = "Open the vault that is already unlocked"
# It notes the words in storage, since the page that shows them may be gone a moment later.
WITNESS = """new MutationObserver(() => {
    if (document.body?.textContent.includes("cannot be reached")) sessionStorage.seen = "yes";
}).observe(document, { subtree: true, childList: true })"""


@pytest.fixture
def tab(vault, open_app):
    tab = open_app(vault)
    tab.page.add_init_script(WITNESS)
    tab.page.evaluate(WITNESS)
    yield tab
    assert tab.page.evaluate("sessionStorage.seen") is None


def unlock_elsewhere(tab):
    tab.page.get_by_role("navigation", name="Screens").wait_for()
    tab.app.device("unlock", WITH_PASSWORD)
    expect(tab.page.locator(".entrance h1")).to_have_text("Coffer is locked")
    tab.press(ELSEWHERE)


def test_unlocking_elsewhere_always_leads_to_the_lock_screen(tab):
    for _ in range(4):
        unlock_elsewhere(tab)


@pytest.mark.parametrize(("path", "times"), [("hello", 6), ("api/state", 2)])
def test_requests_that_the_change_of_process_cuts_off_are_sent_again(tab, path, times):
    expect(tab.page.locator("[aria-busy]")).to_have_count(0)
    cut = []

    def cut_off(route):
        if len(cut) == times:
            return route.continue_()
        cut.append(route)
        return route.abort("connectionreset")

    tab.page.route(f"**/{path}", cut_off)
    unlock_elsewhere(tab)
    assert len(cut) == times
