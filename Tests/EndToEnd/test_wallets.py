"""Wallets, and a card's code that only the agent knows."""

import json

import pytest

from harness import NEW_PASSWORD, PASSWORD, WITH_PASSWORD, tree
from services import X11
from terminal import CTRL_D

PHRASE = "ozone drill grab fiber curtain grace pudding thank cruise elder eight picnic"
FROM_PAPER = "".join(f"{n}. {word.title()}\n" for n, word in enumerate(PHRASE.split(), 1))
ADD = ("add", "w", "--type", "wallet")
HOLD = ("edit", "card", "code", "--until-lock")
ROUTES = [
    ("get", "w"),
    ("show", "w", "--reveal"),
    ("history", "w", "--reveal"),
    ("run", "-e", "A=w", "-e", "B=w:passphrase", "printenv", "A"),
]


@pytest.fixture
def wallet(unlocked):
    extra = unlocked.write("extra", "the 13th word")
    unlocked(*ADD, f"--field-file=passphrase={extra}", input=FROM_PAPER)
    return unlocked


def test_a_phrase_is_checked_unless_that_is_waived(coffer):
    wrong = PHRASE.replace("fiber", "fibre")
    said = coffer(*ADD, input=wrong, code=2).err
    assert "Word 4" in said
    assert "'fiber'" in said
    assert "--unchecked" in said
    coffer(*ADD, "--generate", code=2)
    coffer("add", "w", "--unchecked", code=2)
    coffer(*ADD, "--unchecked", input=" Any  other\nscheme\n")
    assert coffer("get", "w", WITH_PASSWORD).text == " Any  other\nscheme"
    assert "Word 4" in coffer("edit", "w", input=wrong, code=2).err
    coffer("edit", "w", "phrase", input=FROM_PAPER)
    assert coffer("get", "w", WITH_PASSWORD).text == PHRASE
    coffer("edit", "w", "--unchecked", input=wrong)
    assert coffer("get", "w", WITH_PASSWORD).text == wrong


def test_the_published_vectors(unlocked, samples):
    vectors = json.loads((samples / "standards/bip39-vectors.json").read_text())["english"]
    assert vectors
    for number, (_, phrase, *_) in enumerate(vectors):
        unlocked("add", f"w{number}", "--type", "wallet", input=phrase.upper())
    wanted = [f"--env=W{number}=w{number}" for number in range(len(vectors))]
    shown = unlocked("run", WITH_PASSWORD, *wanted, "env").text.splitlines()
    assert {f"W{number}={vector[1]}" for number, vector in enumerate(vectors)} <= set(shown)


def test_a_wallet_is_typed_unseen(unlocked):
    with unlocked.at_terminal(*ADD) as terminal:
        terminal.expect("Ctrl-D")
        terminal.type(FROM_PAPER + CTRL_D)
        terminal.answer("Passphrase: ", "sesame")
        terminal.answer("Again", "sesame")
        shown = terminal.finish().lower()
    assert "curtain" not in shown
    assert "sesame" not in shown
    assert unlocked("get", "w", "passphrase", WITH_PASSWORD).text == "sesame"


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route[0])
def test_revealing_asks_once_even_when_unlocked(wallet, route):
    with wallet.at_terminal(*route) as terminal:
        terminal.answer("to reveal this: ", PASSWORD)
        assert PHRASE in terminal.finish()
    refused = wallet(*route, code=5)
    assert refused.out == b""
    assert "--password-file" in refused.err
    assert PHRASE in wallet(WITH_PASSWORD, *route).text
    wallet("lock")
    with wallet.at_terminal(*route) as terminal:
        terminal.answer("Vault password: ", PASSWORD)
        assert PHRASE in terminal.finish()
    wallet(*route, code=5)


def test_copying_asks_too(wallet):
    with X11() as desktop:
        wallet.env |= desktop.env
        wallet("get", "w", "passphrase", "-c", code=5)
        assert desktop.paste() == ""
        wallet("get", "w", "passphrase", "-c", WITH_PASSWORD)
        assert desktop.paste() == "the 13th word"


def test_another_vaults_password_reveals_nothing(wallet):
    wallet("vault", "new", "--new-password-file", wallet.write("new", NEW_PASSWORD))
    with wallet.at_terminal("get", "w") as terminal:
        terminal.answer("to reveal this: ", NEW_PASSWORD)
        assert "curtain" not in terminal.finish(code=6)
    assert "curtain" not in wallet("show", "w").text + wallet("history", "w", "--json").text


@pytest.fixture
def card(unlocked):
    unlocked("add", "card", "--type", "card", input="4111111111111111")
    return unlocked


def test_a_code_lasts_until_the_lock_and_is_written_nowhere(card):
    before = card.blocks()
    card(*HOLD, input="x7370x\n")
    assert card.blocks() == before
    assert card("get", "card", "cvv").text == "x7370x"
    assert "x7370x" in card("show", "card", "--reveal").text
    assert "code" in card("show", "card").text
    assert "x7370x" not in card("show", "card").text
    assert "x7370x" not in card("export", "--format", "json", "--yes", WITH_PASSWORD).text
    assert not any(b"x7370x" in content for content in tree(card.home).values())
    card("lock")
    assert "coffer unlock" in card(*HOLD, input="737", code=5).err
    card("unlock", WITH_PASSWORD)
    card("get", "card", "code", code=3)


def test_what_cannot_be_held_is_refused_and_not_saved(card):
    before = card.blocks()
    card("edit", "card", "pin", "--until-lock", input="737", code=2)
    card("edit", "Work/GitHub", "code", "--until-lock", input="737", code=2)
    card(*HOLD, "--tag", "bank", input="737", code=2)
    card(*HOLD, WITH_PASSWORD, input="737", code=2)
    card(*HOLD, code=2)
    assert card.blocks() == before
