// The settings for keeping several vaults in one store.

import { button, div, group, setting } from "../core/dom.js";
import { size } from "../core/format.js";
import { call, forget } from "../core/server.js";
import { ask, working } from "../parts/dialog.js";
import { checkbox, control, input, newPassword, password } from "../parts/fields.js";
import { toast } from "../parts/toast.js";

export const hidingGroup = () =>
  group(
    "Hidden vaults",
    setting(
      "hidden",
      "Another vault",
      "Its own password opens it, and nothing lists it",
      button("Create", newVault),
    ),
    setting("dice", "Cover", "Filler that hides how much is stored", button("Add", addCover)),
    setting(
      "sync",
      "Shuffle",
      "Hides what was written when. Do it after using a hidden vault.",
      button("Shuffle", shuffle),
    ),
    setting(
      "trash",
      "Destroy this vault",
      "The other vaults of this store are not touched",
      button("Destroy", destroy),
    ),
  );

async function newVault() {
  const made = await ask({
    title: "Create a hidden vault",
    text: "It shares this store, and passes for filler to anyone without its password. To open it, lock Coffer and enter that password.",
    parts: [newPassword("new", "Its password")],
    action: "Create",
    submit: (values) => call("newVault", values),
  });
  if (made) toast("Created. Lock Coffer, and unlock it with the new password.");
}

async function addCover() {
  const amount = input("500", { type: "number", min: 1, max: 1 << 20, required: true });
  const added = await ask({
    title: "Add cover",
    text: "Filler cannot be told from a vault, so nothing can remove it later.",
    parts: [control("size", "Size in MiB", amount)],
    action: "Add",
    submit: (values) => call("cover", { size: Number(values.size) * 2 ** 20 }),
  });
  if (added) toast(`Added ${size(added.result)} of cover.`);
}

async function shuffle() {
  if (await working("Shuffling the store", () => call("shuffle"))) toast("The store is shuffled.");
}

const destroy = () =>
  ask({
    title: "Destroy this vault for good?",
    text: "Its backups and synced copies remain, and still open. The PIN and the fingerprint end for the whole store.",
    parts: [
      div("callout", "Every item, photo and file in it goes, and nothing can undo that."),
      password("password", "The vault's password"),
      checkbox("free", "Give back its space, in place of leaving it as cover"),
    ],
    action: "Destroy for good",
    danger: true,
    submit: (values) => call("destroy", values).then(forget),
  });
