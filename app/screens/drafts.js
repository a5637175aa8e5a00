// Bringing back the forms that a lock has closed.

import { showSaved } from "../browse/adding.js";
import { tag } from "../browse/several.js";
import { changed, hidden, setAside } from "../core/events.js";
import { call, visit } from "../core/server.js";
import { addToAlbum, renameAlbum } from "../gallery/collecting.js";
import { correctDate, editCaption } from "../gallery/corrections.js";
import { openEditor } from "../items/editor.js";
import { move, newFolder, rename } from "../parts/actions.js";
import { always, ask } from "../parts/dialog.js";
import { readDraft } from "../parts/drafts.js";
import { password } from "../parts/fields.js";
import { toast } from "../parts/toast.js";
import { openFolder } from "./locks.js";

/** The message about each draft that waits. @type {Map<string, HTMLElement>} */
const offers = new Map();
/** A draft opens by itself once, so that one that fails does not stand in the way.
 * @type {Set<string>} */
const tried = new Set();
let isWaiting = false;
let isResuming = false;
let round = 0;

export function followDrafts() {
  changed.on(look);
  setAside.on(look);
  hidden.on(() => offers.clear());
  document.addEventListener("close", () => isWaiting && look(), { capture: true });
  // A draft ends with the server, and that may end with the page.
  addEventListener("beforeunload", (event) => isWaiting && visit && event.preventDefault());
  document.addEventListener("visibilitychange", look);
  look();
}

async function look() {
  if (!visit) return;
  const own = ++round;
  // The screen shows any failure.
  const drafts = await call("drafts").catch(() => undefined);
  if (!drafts || own !== round) return;
  isWaiting = drafts.length > 0;
  if (document.hidden || isResuming) return;
  const ready = drafts.filter((draft) => "key" in draft).find(({ id }) => !tried.has(id));
  for (const [id, offer] of offers) {
    if (id !== ready?.id && drafts.some((draft) => draft.id === id)) continue;
    offer.remove();
    offers.delete(id);
  }
  if (ready) return document.querySelector("dialog") ? undefined : resume(ready);
  for (const draft of drafts) if (!offers.has(draft.id)) offers.set(draft.id, offer(draft));
}

/** @param {OpenedDraft | LockedDraft} draft */
function offer(draft) {
  const folder = "folder" in draft ? draft.folder : undefined;
  async function run() {
    try {
      tried.delete(draft.id);
      if (folder) await openFolder(folder);
      else if (!("key" in draft)) await resumeByFormerPassword(draft.id);
    } finally {
      offers.delete(draft.id);
      look();
    }
  }
  const text = folder
    ? `What you typed is kept, and locked with “${folder.title}”. It is not saved yet.`
    : "What you typed is kept. It is not saved yet.";
  const label = folder ? "Unlock and go on" : "Go on";
  return toast(text, { action: { label, run }, dismissed() {} });
}

/** @param {string} id */
async function resumeByFormerPassword(id) {
  const answer = await ask({
    title: "Unlock what you typed",
    text: "Enter the password that its folder had then.",
    parts: [password("password", "Folder password")],
    action: "Unlock",
    survives: always,
    submit: (values) => call("openDraft", { id, ...values }),
  });
  if (answer?.result && "key" in answer.result) await resume(answer.result);
}

/** @param {OpenedDraft} draft */
async function resume(draft) {
  tried.add(draft.id);
  isResuming = true;
  try {
    const resumed = await readDraft(draft);
    if (resumed.fileNames.length > resumed.files.length) {
      const names = resumed.fileNames.map((name) => `“${name}”`).join(", ");
      toast(`Attach these again: ${names}.`, { isError: true });
    }
    await reopen(resumed.form, resumed);
  } finally {
    isResuming = false;
    look();
  }
}

/** @param {Form} form @param {Resumed} resumed */
async function reopen(form, resumed) {
  if (form.kind === "editor") return openEditor(form.subject, { resumed }).then(showSaved);
  const id = idsIn(form);
  const { items } = await call("locate", { id });
  if (id.length > 0 && items.length === 0) return offerToDiscard(resumed);
  const left = new Set(items.map(({ id }) => id));
  switch (form.kind) {
    case "rename":
      return rename(form.item, resumed);
    case "newFolder":
      return newFolder(form.folder, resumed);
    case "move":
      return move(
        form.things.filter(({ id }) => left.has(id)),
        { to: form.to, resumed },
      );
    case "tag":
      return tag(items, resumed);
    case "caption":
      return editCaption(form.things[0], resumed);
    case "date":
      return correctDate(items, resumed);
    case "addToAlbum":
      return addToAlbum(items, resumed);
    case "renameAlbum":
      return renameAlbum(form.album, { resumed });
  }
}

/** What a small dialog cannot do without. @param {Exclude<Form, { kind: "editor" }>} form */
function idsIn(form) {
  if (form.kind === "newFolder") return [form.folder].filter(Boolean);
  if (form.kind === "rename") return [form.item.id];
  if (form.kind === "renameAlbum") return [form.album.cover.id];
  return (form.kind === "tag" ? form.items : form.things).map(({ id }) => id);
}

/** @param {Resumed} resumed */
const offerToDiscard = ({ id }) =>
  ask({
    title: "What you were changing is gone",
    text: "To go on with what you typed, restore it from the trash.",
    action: "Discard",
    cancel: "Keep for now",
    danger: true,
    submit: () => call("dropDraft", { id }),
  });
