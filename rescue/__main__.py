"""Recovers a Coffer vault without Coffer, from a store, a remote's folder or an archive.

It writes everything out UNENCRYPTED, and changes nothing in the source. Secrets that no option
gives are asked for at the terminal. The format is in format.md.
"""

import json
import resource
import signal
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import Any

try:
    from archive import open_archive
    from asking import Secrets
    from envelopes import Opener
    from folders import beside, open_folders
    from items import Items, date
    from output import Output
    from problems import DAMAGED, PARTLY_DONE, USAGE, Damaged, Failure, Problems
    from records import FOLDER_KEY
    from store import open_store
    from tree import Tree
    from vault import local_records, read_shared
except ModuleNotFoundError as missing:
    sys.exit(f"{missing}. Install python3-cryptography, python3-mnemonic and python3-nacl.")


def parse_options() -> Namespace:
    parser = ArgumentParser(prog="rescue", description=__doc__, allow_abbrev=False)
    parser.add_argument("source", type=Path, help="a store, a remote's folder or an archive")
    parser.add_argument("output", type=Path, help="a new or an empty folder")
    for option, help in {
        "--words-file": "the Secret Key's 12 words, or the recovery phrase's 24",
        "--password-file": "the vault's password, or an archive's own if it has one",
        "--device-key-file": "the device's key, for device-only items and device archives",
    }.items():
        parser.add_argument(option, type=Path, metavar="FILE", help=help)
    parser.add_argument(
        "--folder-password-file",
        type=Path,
        metavar="FILE",
        action="append",
        default=[],
        help="a locked folder's password (may be repeated)",
    )
    parser.add_argument(
        "--own-trash",
        action="store_true",
        help="also write out what this device kept when others purged or locked it",
    )
    parser.add_argument(
        "--earlier-passwords",
        action="store_true",
        help="also merge what a remote holds under an earlier password, which may be a thief's",
    )
    return parser.parse_args()


def write_json(items: list[dict[str, Any]], name: bytes, output: Output) -> int:
    """Returns how many of them are not folders."""
    with output.drafting() as file:
        document = json.dumps(items, indent=2, ensure_ascii=False) + "\n"
        file.write(document.encode(errors="backslashreplace"))
        output.keep(file, [name])
    return sum(item["type"] != "folder" for item in items)


def rescue(options: Namespace) -> int:
    if options.output.resolve().is_relative_to(options.source.resolve()):
        raise Failure("The output is not encrypted. Name a folder outside the source.", USAGE)
    problems, output, secrets = Problems(), Output(options.output), Secrets(options)
    open_source = open_store if options.source.is_dir() else open_archive
    vault = open_source(options.source, secrets, problems)
    ledger = read_shared(vault, problems, options.earlier_passwords)
    shared, local = ledger.records(), local_records(vault, ledger, secrets.device_key, problems)
    own_trash = ledger.own_trash()
    copies = [copy.record for copy in own_trash] if options.own_trash else []

    opener = Opener(vault.keys.vault_id, ledger.blocks, problems)
    # The own trash has the wraps that another device has replaced, too.
    keys = [record for record in [*shared.values(), *copies] if record.type == FOLDER_KEY]
    unlock = partial(open_folders, opener=opener, records=keys, secrets=secrets, problems=problems)
    tree = unlock(lambda: Tree(opener.view(shared, local), shared))
    kept = unlock(lambda: Tree(beside(opener.own_trash(copies), tree.view), shared))

    if not output.create():
        problems.note("The output folder could not be made private. Others may be able to read it.")
    items = Items(vault.keys, tree, output, problems)
    found = [items.recover(tree.records[id]) for id in sorted(tree.records, key=tree.titles)]
    count = write_json(found, b"items.json", output)
    if options.own_trash:
        items = Items(vault.keys, kept, output, problems, own_trash=True)
        reasons = {
            copy.record.id: {"kept": date(copy.since), "because": copy.cause} for copy in own_trash
        }
        ids = sorted(opener.own_trash(copies).records, key=kept.titles)
        found = [items.recover(kept.records[id]) | reasons[id] for id in ids]
        count += write_json(found, b"own-trash.json", output)
    elif own_trash:
        problems.note("This device's own trash is not written out. Add --own-trash to have it too.")

    print(f"Items recovered: {count}. They are NOT encrypted.", file=sys.stderr)
    if problems.named:
        print("What is damaged or left out is named above.", file=sys.stderr)
    return PARTLY_DONE if problems.named else 0


def main() -> int:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        return rescue(parse_options())
    except Failure as error:
        message, code = str(error), error.code
    except Damaged as error:
        message, code = f"The source is too damaged to open: {error}.", DAMAGED
    except OSError as error:
        message, code = f"{error}.", 1
    except MemoryError:
        message, code = "There is not enough memory.", 1
    except KeyboardInterrupt:
        message, code = "Interrupted.", 128 + signal.SIGINT
    print(message, file=sys.stderr)
    return code


sys.exit(main())
