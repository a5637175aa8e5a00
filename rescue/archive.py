"""Opening an archive. See "Archives" in format.md."""

from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from nacl.bindings import crypto_scalarmult, crypto_scalarmult_base
from nacl.exceptions import CryptoError

from asking import Secrets
from blocks import Heap
from encoding import Reader
from primitives import CHUNK, TAG, Kdf, derive, frame, mac, open_chunk, short_hash, unseal
from problems import DAMAGED, USAGE, WRONG_SECRET, Damaged, Failure, Problems, check_version
from store import Header, read_range, unlock
from vault import Keys, Vault

MAGIC = b"coffer-archive"
PREAMBLE = 128
FOR_DEVICE, OWN_PASSWORD, STANDARD = range(3)
SEALED_HEADER, WRAP = 136, 104
TABLE = SEALED_HEADER + 9 * WRAP


def read_preamble(path: Path, problems: Problems) -> bytes:
    offsets = (0, max(0, path.stat().st_size - PREAMBLE))
    ends = [read_range(path, offset, PREAMBLE) for offset in offsets]
    if not any(end.startswith(MAGIC) for end in ends):
        raise Failure("That file is not an archive of Coffer's.", USAGE)
    intact = [end for end in ends if short_hash(end[:112]) == end[112:]]
    if not intact:
        raise Failure("Both ends of the archive are damaged. Try another copy.", DAMAGED)
    if len(intact) < len(ends):
        problems.add("One end of the archive is damaged or cut off.")
    return intact[0]


def read_table(path: Path, digest: bytes, problems: Problems) -> bytes:
    offsets = (PREAMBLE, max(0, path.stat().st_size - PREAMBLE - TABLE))
    copies = [read_range(path, offset, TABLE) for offset in offsets]
    intact = [copy for copy in copies if short_hash(copy) == digest]
    if not intact:
        raise Failure("Both ends of the archive are damaged. Try another copy.", DAMAGED)
    if len(intact) < len(copies):
        problems.add("One copy of the archive's key table is damaged or cut off.")
    return intact[0]


def unwrap_key(table: bytes, salt: bytes, secrets: Secrets) -> bytes:
    words = secrets.words()
    if len(words) == 32:
        seed, wrong = words, "That recovery phrase does not open the archive."
    else:
        key = derive(words, b"archive-header-v1", salt=salt)
        try:
            sealed = unseal(key, table[:SEALED_HEADER], b"archive-header-v1")
        except Damaged:
            raise Failure("Those 12 words belong to another store.", WRONG_SECRET) from None
        header = Header.read(Reader(sealed).blob())
        framed = frame(b"vault-master-v1", header.salt, words, secrets.password())
        seed = derive(header.kdf.stretch(framed, header.salt[:16]), b"vault-archives-v1")
        wrong = "That is not the password that the vault had when the archive was made."
    private = derive(seed, b"recovery-x25519-v1")
    public = crypto_scalarmult_base(private)
    for start in range(SEALED_HEADER, TABLE, WRAP):
        ephemeral, wrapped = table[start : start + 32], table[start + 32 : start + WRAP]
        with suppress(Damaged, CryptoError):
            shared = crypto_scalarmult(private, ephemeral)
            kek = derive(shared, b"recovery-kek-v1", ephemeral, public)
            return unseal(kek, wrapped, b"archive-key-v1", salt)
    raise Failure(wrong, WRONG_SECRET)


class Archive:
    def __init__(self, path: Path, secrets: Secrets, problems: Problems) -> None:
        self.path, self.problems = path, problems
        preamble = read_preamble(path, problems)
        reader = Reader(preamble[len(MAGIC) :])
        check_version(reader.number())
        if (kind := reader.byte()) > STANDARD:
            raise Damaged("the archive is of no known kind")
        kdf = Kdf.read(reader) if kind == OWN_PASSWORD else None
        salt = reader.take(32)
        self.inventory_chunks, self.count = reader.number(), reader.number()
        self.start = PREAMBLE + (TABLE if kind == STANDARD else 0)
        if kind == STANDARD:
            key = unwrap_key(read_table(path, reader.take(16), problems), salt, secrets)
        elif kdf:
            framed = frame(b"archive-master-v1", salt, secrets.archive_password())
            key = kdf.stretch(framed, salt[:16])
        elif secrets.device_key:
            key = derive(secrets.device_key, b"archive-device-v1", salt=salt)
        else:
            raise Failure("This archive opens only with its device's --device-key-file.", USAGE)
        check = mac(derive(key, b"archive-auth-v1"), b"archive-preamble-v1", preamble[:96])
        if check != preamble[96:112]:
            if kind == STANDARD:
                raise Damaged("the archive has been altered")
            what = "password" if kdf else "device key"
            raise Failure(f"That {what} does not open the archive.", WRONG_SECRET)
        self.kek, self.key = derive(key, b"archive-kek-v1"), derive(key, b"archive-chunks-v1")
        self.chunk = lru_cache(maxsize=4)(self._chunk)

    def _chunk(self, index: int) -> bytes:
        sealed = read_range(self.path, self.start + index * (CHUNK + TAG), CHUNK + TAG)
        return open_chunk(1, self.key, index, index == self.count - 1, sealed)

    def inventory_chunk(self, index: int) -> bytes:
        try:
            return self.chunk(index)
        except (Damaged, OSError):
            self.problems.add("The first copy of the archive's inventory is damaged.")
            return self.chunk(self.count - self.inventory_chunks + index)

    def read_block(self, start: int, offset: int, length: int) -> bytes:
        first, skip = divmod(start + offset, CHUNK)
        last = (start + offset + length - 1) // CHUNK
        return b"".join(map(self.chunk, range(first, last + 1)))[skip : skip + length]


def open_archive(path: Path, secrets: Secrets, problems: Problems) -> Vault:
    archive = Archive(path, secrets, problems)
    inventory = Reader(b"".join(map(archive.inventory_chunk, range(archive.inventory_chunks))))
    header, names = Header.read(inventory.blob()), inventory.each(Reader.name)
    inventory.id()
    device_only = inventory.sealed() if inventory.byte() else None

    heap: Heap = {}
    for index, name in enumerate(names):
        start = archive.inventory_chunks * CHUNK + index * header.block_size
        heap.setdefault(name, []).append(partial(archive.read_block, start))
    if inventory.byte():
        inventory.blob()  # The Secret Key.
        keys = Keys.from_slot(Reader(inventory.blob()), archive.kek)
        vault = Vault(keys, heap, header.block_size)
    else:
        vault = unlock([header], heap, secrets, problems)
    if device_only:
        records = vault.keys.open(device_only, b"vault-catalog-v1", b"device-only-v1")
        vault.extra_records = Reader(records).each(Reader.blob)
    return vault
