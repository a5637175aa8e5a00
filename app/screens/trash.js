import { button, div, empty, h, iconButton, longList, note, page, setting } from "../core/dom.js";
import { changed } from "../core/events.js";
import { day, fromNow, parentOf, pathName } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call, isRefusal, Refusal } from "../core/server.js";
import { change } from "../parts/actions.js";
import { ask } from "../parts/dialog.js";
import { control, input, password } from "../parts/fields.js";
import { gridButton } from "../parts/grids.js";
import { pinned } from "../parts/places.js";
import { proven } from "../parts/proof.js";
import { describe } from "../parts/rows.js";
import { toast } from "../parts/toast.js";
import { forgetKept } from "./notices.js";

/** @type {Record<NonNullable<Item["keptBecause"]>, string>} */
const reasons = {
  purged: "Erased on another device",
  madeDeviceOnly: "Another device now keeps it for itself",
  madeFading: "Made to fade on another device",
  locked: "Locked on another device, with a password not yet entered here",
  contentPending: "Encrypted anew on another device, and still on its way here",
  forgotten: "As it was before another device forgot its history",
};

/** The server takes the vault's password as given for a minute. */
const proofLifetime = 61_000;

/** @type {View} */
export function trash(_, signal) {
  const body = div("scroll narrow");
  /** @type {Trash} */
  let shown = { items: [], withheld: false };
  const emptyAll = button("Empty the trash", () => emptyTrash(shown));
  keepFilled(body, signal, async () => {
    shown = await call("trash");
    forgetKept();
    const { items, withheld } = shown;
    emptyAll.disabled = items.length === 0 && !withheld;
    if (emptyAll.disabled)
      return [empty("trash", "The trash is empty", "What you remove waits here for 30 days.")];
    items.sort((a, b) => `${b.trashed}`.localeCompare(`${a.trashed}`));
    const kept = items.filter((item) => item.keptBecause);
    const removed = items.filter((item) => !item.keptBecause);
    return [
      (kept.length > 0 || withheld) && keptGroup(kept, withheld),
      removed.length > 0 &&
        div(
          "group",
          h("h2", {}, "Removed"),
          note("Items are erased 30 days after they come here."),
          div("card", longList(removed, draw)),
        ),
    ];
  });
  return page("Trash", [gridButton("trash", body), emptyAll], body);
}

/** @param {Item[]} items @param {boolean} withheld */
const keptGroup = (items, withheld) =>
  div(
    "group kept",
    h("h2", {}, "Kept on this device alone"),
    note(
      "A sync would have taken these from here. If you meant that, there is nothing to do. Restoring brings them back on all your devices.",
    ),
    withheld &&
      div(
        "card",
        setting(
          "lock",
          "Copies from a locked folder",
          "They show for a minute after you enter the vault's password.",
          button("Show", prove),
        ),
      ),
    items.length > 0 && div("card", longList(items, draw)),
    div("", button("Restore all", restoreAll, { icon: "history" })),
  );

/** @param {Item} item */
function draw(item) {
  const { keptBecause, expires = "", trashed = "", path } = item;
  const details = keptBecause
    ? [pathName(parentOf(path)), reasons[keptBecause], expires && `Kept until ${day(expires)}`]
    : [item.username, pathName(parentOf(path)), `Removed ${fromNow(trashed)}`];
  return div(
    "line",
    div("row", ...describe(item, details.filter(Boolean).join(" · "))),
    button("Restore", () => restore(item)),
    iconButton("trash", `Erase ${item.title}`, () => erase(item)),
  );
}

async function prove() {
  const answer = await ask({
    title: "Enter the vault's password",
    text: "This device keeps copies of what another device has put in a locked folder. Only the vault's password shows them.",
    parts: [password("password", "The vault's password")],
    action: "Confirm",
    submit: (values) => change("proveForTrash", values),
  });
  if (answer) setTimeout(() => changed.tell(), proofLifetime);
  return answer;
}

/** Changes the trash, with the vault's password if that turns out to be needed.
 * @type {Caller} */
const provenChange = async (name, ...values) => {
  try {
    return await change(name, ...values);
  } catch (error) {
    if (!isRefusal(error, "passwordNeeded")) throw error;
  }
  if (!(await prove())) throw new Refusal("declined", "That needs the vault's password.");
  return change(name, ...values);
};

/**
 * Restores, with a folder's password too if that turns out to be needed.
 * @template Reply
 * @param {(opening: InTrash) => Promise<Reply>} attempt
 * @returns {Promise<Reply>}
 */
async function bringBack(attempt) {
  try {
    return await attempt({});
  } catch (error) {
    if (!isRefusal(error, "locked", "folderLocked")) throw error;
  }
  const answer = await ask({
    title: "That needs a folder's password",
    text: "What is kept was in a locked folder. Enter the password that the folder had on this device.",
    parts: [password("folderPassword", "Folder password")],
    action: "Restore",
    submit: attempt,
  });
  if (!answer) throw new Refusal("declined", "Nothing was restored.");
  return answer.result;
}

/** @param {Item} item */
async function restore({ id, path, title, locked }) {
  try {
    // A row that stands for a locked folder gives way to its items once that is open.
    const [back] = await bringBack((opening) =>
      provenChange("untrash", { id: locked && opening.folderPassword ? path : id, ...opening }),
    );
    const folder = parentOf(back?.path ?? path);
    const place = pathName(folder) || "the top of the vault";
    toast(`Restored “${title}”${locked || folder === parentOf(path) ? "" : ` to ${place}`}.`);
  } catch (error) {
    if (!isRefusal(error, "conflict")) throw error;
    const folder = await pinned(parentOf(path));
    await ask({
      title: "That name is taken now",
      parts: [control("title", "Restore it as", input(`${title} (restored)`, { required: true }))],
      action: "Restore",
      submit: (values) =>
        bringBack((opening) => provenChange("untrash", { id, folder, ...values, ...opening })),
    });
  }
}

async function restoreAll() {
  const answer = await ask({
    title: "Restore all that this device has kept?",
    text: "It comes back on all your devices. What another device has locked comes back in the folder Restored, with no lock. A folder's earlier password comes back only if you restore that folder by itself.",
    action: "Restore all",
    submit: () => bringBack((opening) => provenChange("untrashKept", opening)),
  });
  if (!answer) return;
  const { items, withheld } = await call("trash");
  const isLeft = withheld || items.some((item) => item.keptBecause);
  toast(isLeft ? "Part of it is restored. Restore the rest one by one." : "All of it is restored.");
}

/** What is to be said of other devices before items are erased. @param {Item[]} items */
async function copiesElsewhere(items) {
  const isShared = items.some((item) => !item.keptBecause && !item.deviceOnly && !item.fades);
  if (!isShared || (await call("remotes")).length === 0) return undefined;
  return note(
    "Each of your other devices keeps a copy in its own trash for 30 days. To erase that sooner, sync there and empty its trash.",
  );
}

const erasingLocked = "A locked folder is erased only just after you have done so.";

/** @param {Item} item */
const erase = async (item) =>
  ask({
    title: `Erase “${item.title}”?`,
    text: item.keptBecause
      ? "This device's copy is erased, and it may be the last one. Nothing changes on your other devices."
      : "It is erased with its history, and cannot be brought back here.",
    parts: [await copiesElsewhere([item])],
    action: "Erase",
    danger: true,
    submit: () =>
      proven((proof) => provenChange("erase", { id: item.id, ...proof }), erasingLocked),
  });

/** @param {Trash} shown */
const emptyTrash = async ({ items, withheld }) =>
  ask({
    title: "Empty the trash?",
    text: "Everything in it is erased with its history, and cannot be brought back here.",
    parts: [
      (withheld || items.some((item) => item.keptBecause)) &&
        div(
          "callout",
          "That includes what this device alone has kept, which may be the last copy.",
        ),
      await copiesElsewhere(items),
    ],
    action: "Erase everything",
    danger: true,
    submit: () => proven((proof) => provenChange("emptyTrash", proof), erasingLocked),
  });
