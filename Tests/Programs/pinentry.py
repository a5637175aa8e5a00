#!/usr/bin/python3
"""Stands in for pinentry. In ~/dialogs, it notes each dialog and waits for its answer."""

import fcntl
import json
import os
import sys
import time
from pathlib import Path
from urllib.parse import unquote

FOLDER = Path.home() / "dialogs"


def show(dialog):
    with open(FOLDER / "shown", "a+") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        log.seek(0)
        number = len(log.readlines())
        log.write(json.dumps(dialog | {"pid": os.getpid()}) + "\n")
    while not (answer := FOLDER / f"answer-{number}").exists():
        if not FOLDER.exists():
            sys.exit(1)
        time.sleep(0.02)
    return answer.read_text()


settings = {}
print("OK Pleased to meet you", flush=True)
for line in sys.stdin.buffer:
    assert len(line) <= 1001
    command, _, text = line.decode().removesuffix("\n").partition(" ")
    if command.startswith("SET"):
        settings[command.removeprefix("SET").lower()] = unquote(text)
        print("OK", flush=True)
    else:
        print(show(settings | {"command": command}), flush=True)
        settings.pop("error", None)
