"""Secrets, from the files that the options name or else from the terminal."""

import getpass
import os
import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from mnemonic import Mnemonic

from primitives import normalised
from problems import MISSING_SECRET, USAGE, WRONG_SECRET, Failure

LONGEST_FILE = 1 << 16


def read_secret(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(LONGEST_FILE + 1)
    if len(data) > LONGEST_FILE:
        raise Failure(f"{str(path)!r} is too long to be a secret.", USAGE)
    return data


def read_password(path: Path) -> bytes:
    return normalised(re.sub(rb"\r?\n\Z", b"", read_secret(path)))


def ask(prompt: str) -> bytes | None:
    """What is typed, or None if there is no terminal."""
    try:
        os.close(os.open("/dev/tty", os.O_RDWR))
        return normalised(os.fsencode(getpass.getpass(f"{prompt}: ")))
    except (OSError, EOFError):
        return None
    except UnicodeError:
        raise Failure("That is not text in this locale. Give it in a file.", USAGE) from None


def obtain(path: Path | None, option: str, prompt: str) -> bytes:
    secret = read_password(path) if path else ask(prompt)
    if secret is None:
        raise Failure(f"Give {option}, or run this at a terminal.", MISSING_SECRET)
    return secret


def entropy(text: bytes) -> bytes:
    """The bytes that BIP39 words stand for. They may be in any case, and numbered."""
    english = Mnemonic("english")
    words = re.findall("[a-z]+", text.decode(errors="replace").lower())
    if len(words) not in (12, 24):
        raise Failure(f"There should be 12 or 24 words, not {len(words)}.", WRONG_SECRET)
    bits = 0
    for place, word in enumerate(words, 1):
        if word not in english.wordlist:
            raise Failure(f"Word {place} is not one of the BIP39 words.", WRONG_SECRET)
        bits = bits << 11 | english.wordlist.index(word)
    data = (bits >> len(words) // 3).to_bytes(len(words) // 3 * 4, "big")
    if english.to_mnemonic(data).split() != words:
        raise Failure("A word is wrong or out of order: the checksum fails.", WRONG_SECRET)
    return data


class Secrets:
    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.known = [read_password(path) for path in options.folder_password_file]
        self.device_key = read_secret(options.device_key_file) if options.device_key_file else None
        if self.device_key is not None and len(self.device_key) != 32:
            raise Failure("The file of a device key has exactly 32 bytes.", USAGE)

    def words(self) -> bytes:
        """The 16 bytes of the Secret Key, or the 32 of a recovery phrase."""
        prompt = "The Secret Key's 12 words, or the recovery phrase's 24"
        return entropy(obtain(self.options.words_file, "--words-file", prompt))

    def password(self) -> bytes:
        return obtain(self.options.password_file, "--password-file", "The vault's password")

    def archive_password(self) -> bytes:
        return obtain(self.options.password_file, "--password-file", "The archive's password")

    def folder_passwords(self, path: str) -> Iterator[bytes]:
        """Those from files and those typed before, then whatever is typed, until an empty line."""
        yield from self.known
        while typed := ask(f"The password of the folder {path} (Enter leaves it out)"):
            self.known.append(typed)
            yield typed
