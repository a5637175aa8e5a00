"""Whether the time that unlocking takes says how many vaults there are, or which one opened."""

from collections.abc import Iterator

from bench.measure import Entrant, Row, Same
from bench.workshop import PASSWORD, Workshop


def unlocking(name: str, store: str, number: int, setup: str = "") -> Entrant:
    coffer = f"coffer --store {store}"
    with_password = f"{coffer} --password-file password{number}"
    return Entrant(
        name,
        setup=f"{setup}\necho {number} | {with_password} add number",
        reset=f"{coffer} lock",
        timed=f"{with_password} unlock",
        check=f"[[ $(env -u COFFER_PASSWORD_FILE {coffer} get number) == {number} ]]",
        teardown=f"{coffer} lock",
    )


def unlock(shop: Workshop) -> Iterator[Row]:
    count = max(3, shop.scaled(50))
    for number in range(1, count + 1):
        (shop.folder / f"password{number}").write_text(f"{PASSWORD} {number}\n")
    # Both stores have the same filler, so they differ in nothing but the vaults.
    setup = f"""
        coffer init --store one --password-file password1
        cp -a one many
        for n in {{2..{count}}}; do
            coffer vault new --store many --new-password-file password$n
        done
    """
    yield Row(
        f"`unlock` with 1 vault, and with {count}",
        Same(0.1),
        unlocking("coffer", "one", 1, setup),
        [unlocking(f"vault {n} of {count}", "many", n) for n in (1, (count + 1) // 2, count)],
    )
