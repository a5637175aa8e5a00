"""Recovers a Coffer vault without Coffer, from a store, a remote's folder or an archive.

It writes everything out UNENCRYPTED, and changes nothing in the source. Secrets that no option
gives are asked for at the terminal. The format is in format.md.
"""

import json
import resource
import signal
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

try:
    from archive import open_archive
    from asking import Secrets
    from envelopes import open_envelopes
    from items import Items
    from output import Output
    from problems import DAMAGED, PARTLY_DONE, USAGE, Damaged, Failure, Problems
    from store import open_store
    from tree import Tree
    from vault import read_records
except ModuleNotFoundError as missing:
    sys.exit(f"{missing}. Install python3-cryptography, python3-mnemonic and python3-nacl.")


def parse_options() -> Namespace:
    parser = ArgumentParser(prog="rescue", description=__doc__, allow_abbrev=False)
    parser.add_argument("source", type=Path, help="a store, a remote's folder or an archive")
    parser.add_argument("output", type=Path, help="a new or an empty folder")
    for option, help in {
        "--words-file": "the Secret Key's 12 words, or the recovery phrase's 24",
        "--password-file": "the vault's password, or a portable archive's own",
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
    return parser.parse_args()


def rescue(options: Namespace) -> int:
    if options.output.resolve().is_relative_to(options.source.resolve()):
        raise Failure("The output is not encrypted. Name a folder outside the source.", USAGE)
    problems, output, secrets = Problems(), Output(options.output), Secrets(options)
    open_source = open_store if options.source.is_dir() else open_archive
    vault = open_source(options.source, secrets, problems)
    records = read_records(vault, secrets.device_key, problems)
    records.pop(vault.keys.vault_id, None)  # The settings are no item.
    records = open_envelopes(records, vault.keys.vault_id, secrets, problems)

    output.create()
    tree = Tree(records)
    items = Items(vault.keys, tree, output, problems)
    found = [items.recover(records[id]) for id in sorted(records, key=tree.titles)]
    with output.drafting() as file:
        document = json.dumps(found, indent=2, ensure_ascii=False) + "\n"
        file.write(document.encode(errors="backslashreplace"))
        output.keep(file, [b"items.json"])

    count = sum(item["type"] != "folder" for item in found)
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
