// What can be done to items, files and folders, from any screen.

import { downloads, originalLabel } from "../album/giving.js";
import { h, iconButton, span } from "../core/dom.js";
import { count, fromNow, isInside, parentOf, pathName } from "../core/format.js";
import { icon } from "../core/icons.js";
import { address, call } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { moveToVault } from "./crossing.js";
import { ask, working } from "./dialog.js";
import { beginDraft } from "./drafts.js";
import { ensureFading } from "./fading.js";
import { checkbox, control, input, keeping } from "./fields.js";
import { diskPlace, folderChoice, pinned } from "./places.js";
import { toast } from "./toast.js";

/** Makes a call that changes the vault. Even one that fails may have done part of its work.
 * @type {Caller} */
export const change = (name, ...values) => call(name, ...values).finally(showOwnChange);

/** The files that share a tile go everywhere together. @param {Thing[]} things */
const idsOf = (things) => [
  ...new Set(
    things.flatMap(({ id, otherHalf = [], versions = [] }) => [id, otherHalf, versions].flat()),
  ),
];

/** @param {Thing[]} things */
export const named = (things) =>
  things.length === 1 ? `“${things[0]?.title}”` : count(things.length, "item");

/** @param {Thing[]} things */
export async function trash(things) {
  const id = idsOf(things);
  await change("remove", { id });
  const undo = () => change("undoRemoval", { id });
  const run = () => (id.length > 200 ? working(`Bringing back ${named(things)}`, undo) : undo());
  const action = { label: "Undo", run };
  toast(`Moved ${named(things)} to the trash.`, { action });
}

/** @param {Thing[]} things @param {boolean} isOn */
export const favor = (things, isOn) =>
  change("favor", { id: things.map(({ id }) => id), favorite: isOn });

/** @param {Thing} thing */
export function favoriteButton(thing) {
  const toggle = iconButton("star", "Favourite", () => favor([thing], !thing.favorite));
  toggle.ariaPressed = `${Boolean(thing.favorite)}`;
  return toggle;
}

/**
 * @param {Thing[]} things
 * @param {{ to?: string, resumed?: Resumed }} start
 * @returns {Promise<boolean>} Whether they have moved.
 */
export async function move(things, { to, resumed } = {}) {
  const id = idsOf(things);
  const homes = await homesOf(id);
  const place = await folderChoice(to ?? commonFolder(homes));
  const answer = await ask({
    title: `Move ${named(things)}`,
    parts: [place],
    draft: await beginDraft([place], {
      form: () => ({ kind: "move", things, to: place.isChosen() ? place.folder() : (to ?? "") }),
      things: things.map(({ id }) => id),
      folder: place.folder,
      resumed,
    }),
    action: "Move",
    submit: async (values) =>
      (await mayLeaveLocks(things, values.folder)) && change("move", { id, ...values }),
  });
  if (answer?.result) toast(`Moved ${named(things)}.`);
  return Boolean(answer?.result);
}

/** The paths of the folders that some things are in now. @param {string[]} id */
async function homesOf(id) {
  const { items } = await call("locate", { id });
  return [...new Set(items.map(({ path }) => parentOf(path)))];
}

/** The deepest that holds them all. @param {string[]} folders */
function commonFolder(folders) {
  let common = folders[0] ?? "";
  while (common && !folders.every((each) => isInside(each, common))) common = parentOf(common);
  return common;
}

/** Asks before anything loses a folder's password.
 * @param {Thing[]} things @param {string} destination A folder's id. */
async function mayLeaveLocks(things, destination) {
  const [homes, folders] = await Promise.all([homesOf(idsOf(things)), call("folders")]);
  const to = folders.find(({ id }) => id === destination)?.path ?? "";
  const left = folders
    .filter((folder) => folder.protected && !isInside(to, folder.path))
    .filter(({ path }) => homes.some((home) => isInside(home, path)))
    .map(({ path }) => `“${pathName(path)}”`);
  if (left.length === 0) return true;
  const agreed = await ask({
    title: `Move ${named(things)} out of a locked folder?`,
    text: `What leaves ${left.join(" and ")} will open without that folder's password, and so will its history.`,
    action: "Move out",
    danger: true,
    submit() {},
  });
  return Boolean(agreed);
}

/** @param {Thing[]} things @returns {Choice} */
export const otherVaultChoice = (things) => ({
  label: "Move to another vault…",
  icon: "hidden",
  run: () => moveToVault(idsOf(things), named(things)),
});

/** @param {Item} item @param {Resumed} [resumed] */
export async function rename(item, resumed) {
  const name = control("title", "Name", input(item.title, { required: true }));
  return ask({
    title: "Rename",
    parts: [name],
    draft: await beginDraft([name], {
      form: () => ({ kind: "rename", item }),
      things: [item.id],
      resumed,
    }),
    action: "Rename",
    submit: async ({ title }) =>
      title !== item.title &&
      (await mayReplaceTitle(item, title)) &&
      change("rename", { id: item.id, title }),
  });
}

/** Asks if it has been given another meanwhile. @param {Item} item @param {string} wanted */
async function mayReplaceTitle({ id, title }, wanted) {
  const [now] = (await call("locate", { id })).items;
  if (!now || now.title === title) return true;
  if (now.title === wanted) return false;
  const agreed = await ask({
    title: "Renamed elsewhere meanwhile",
    text: `It is called “${now.title}” now.`,
    action: "Use my name",
    cancel: "Keep the newer name",
    submit() {},
  });
  return Boolean(agreed);
}

/** @param {string} parent The path or id of that in which to make it. @param {Resumed} [resumed] */
export async function newFolder(parent, resumed) {
  const folder = await pinned(parent);
  const name = control("title", "Name", input("", { required: true }));
  return ask({
    title: "New folder",
    parts: [name],
    draft: await beginDraft([name], {
      form: () => ({ kind: "newFolder", folder }),
      folder: () => folder,
      resumed,
    }),
    action: "Create",
    submit: (values) => change("makeFolder", { folder, ...values }),
  });
}

/** @param {Thing[]} things @param {Item} [current] */
export const keep = (things, current) =>
  ask({
    title: `How to keep ${named(things)}`,
    text: "Its history goes with it. What you bind to this device leaves any others, which keep a copy in their trash for 30 days. Older backups still have it as it was.",
    parts: [keeping(current)],
    action: "Apply",
    async submit(values) {
      await ensureFading(values);
      return change("keep", { id: idsOf(things), ...values });
    },
  });

export const saving = downloads({ address, prepare: (which) => call("prepareCopy", which), toast });

/** @param {Thing} file */
export const save = ({ id, title }) => saving.usual({ id }, title);

/** Writes files and whole folders to the disk. @param {Thing[]} things */
export async function extract(things) {
  const written = await ask({
    title: `Save ${named(things)} to this computer`,
    text: "The copies are not encrypted. Nothing that is there already is overwritten. Photos and videos lose their location, unless you ask for the originals.",
    parts: [
      diskPlace("to", "Folder", "folder"),
      checkbox("originals", "Save the originals, with their location"),
    ],
    action: "Save",
    submit: (values) => call("extract", { id: idsOf(things), ...values }),
  });
  if (!written) return;
  const { saved, withoutLocation, renamed } = written.result;
  const copies =
    withoutLocation === 1
      ? "1 is a copy without its location, not the original."
      : `${withoutLocation.toLocaleString()} are copies without their location, not the originals.`;
  const said = [
    `Saved ${count(saved, "file")}.`,
    withoutLocation > 0 && copies,
    renamed > 0 && `${renamed.toLocaleString()} got a new name.`,
  ];
  // It stays, so that nobody takes these for a backup.
  toast(said.filter(Boolean).join(" "), withoutLocation > 0 ? { dismissed() {} } : {});
}

/** @param {Thing} file @returns {Choice} */
const originalChoice = ({ id, title }) => ({
  label: originalLabel,
  icon: "download",
  run: () => saving.original({ id }, title),
});

/** The choices that every menu of an item ends with. @param {Item} item @returns {Choice[]} */
export const commonChoices = (item) => [
  ...(item.mimeType ? [originalChoice(item)] : []),
  { label: "Move…", icon: "move", run: () => move([item]) },
  otherVaultChoice([item]),
  ...(item.type === "folder"
    ? []
    : [{ label: "Fade or keep on this device…", icon: "fade", run: () => keep([item], item) }]),
  { label: "Move to the trash", icon: "trash", danger: true, run: () => trash([item]) },
];

/** What is special about an item. @param {Item} item */
export function badges(item) {
  /** @type {(name: string, text: string) => HTMLElement} */
  const badge = (name, text) =>
    h(
      "span",
      { class: `badge ${name}`, role: "img", "aria-label": text, title: text },
      icon(name),
      span("label", text),
    );
  return [
    item.fades && badge("fade", `Fades ${fromNow(item.fades)}`),
    !item.fades && item.deviceOnly && badge("device", "This device only"),
    item.protected && (item.locked ? badge("lock", "Locked") : badge("unlock", "Open")),
    item.shared && badge("people", "Shared"),
    item.conflicts && badge("warning", "Conflict"),
  ];
}
