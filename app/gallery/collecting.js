// What can be done to albums. One exists for as long as a picture is in it.

import { thumbnail } from "../album/thumbnail.js";
import { div, fill, h, longList, span } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { count } from "../core/format.js";
import { address, call } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { change, extract, named } from "../parts/actions.js";
import { ask } from "../parts/dialog.js";
import { beginDraft } from "../parts/drafts.js";
import { control, input } from "../parts/fields.js";
import { toast } from "../parts/toast.js";
import { changePictures, tileIds } from "./corrections.js";
import { Reel } from "./reel.js";

/** @param {string} album */
export function showAlbum(album) {
  for (const viewer of document.querySelectorAll("dialog")) {
    if (viewer.matches(".viewer")) viewer.close();
  }
  navigate.tell({ name: "album", place: { album } });
}

/** @param {Thing[]} things @param {Resumed} [resumed] @returns {Promise<boolean>} Whether it was done. */
export async function addToAlbum(things, resumed) {
  const albums = await call("albums");
  const box = input("", { required: true });
  const name = control(
    "album",
    albums.length > 0 ? "Find or name an album" : "Name of a new album",
    box,
  );
  const list = div("card album-picker");
  /** @param {Album} album */
  function draw(album) {
    function click() {
      box.value = album.name;
      box.form?.requestSubmit();
    }
    return h(
      "button",
      { type: "button", class: "row", click },
      span("avatar", thumbnail(address, album.cover, { loading: "lazy" })),
      span("words", span("name", album.name), span("note", count(album.count, "item"))),
    );
  }
  function offer() {
    const typed = box.value.trim().toLowerCase();
    const found = albums.filter((each) => each.name.toLowerCase().includes(typed));
    list.hidden = found.length === 0;
    fill(list, longList(found, draw));
  }
  box.addEventListener("input", offer);
  offer();
  const answer = await ask({
    title: `Add ${named(things)} to an album`,
    parts: [name, list],
    draft: await beginDraft([name], {
      form: () => ({ kind: "addToAlbum", things }),
      things: tileIds(things),
      resumed,
    }),
    action: "Add",
    async submit(values) {
      const album = values.album.trim();
      await changePictures(things, { album });
      return album;
    },
  });
  if (!answer) return false;
  const action = { label: "Show", run: () => showAlbum(answer.result) };
  toast(`Added ${named(things)} to “${answer.result}”.`, { action });
  return true;
}

/** What can be done with pictures that are seen in an album.
 * @param {Thing[]} things @param {string} album @param {() => unknown} [done] */
export function memberChoices(things, album, done) {
  async function leave() {
    await changePictures(things, { leave: album });
    done?.();
    const action = { label: "Undo", run: () => changePictures(things, { album }) };
    toast(`Removed ${named(things)} from “${album}”.`, { action });
  }
  async function makeCover() {
    await changePictures(things, { cover: album });
    done?.();
    toast(`${named(things)} is the cover of “${album}”.`);
  }
  return [
    { label: "Remove from the album", icon: "leave", run: leave },
    things.length === 1 && { label: "Make it the cover", icon: "photo", run: makeCover },
  ];
}

/** @param {Album} album @param {{ resumed?: Resumed, renamed?: (name: string) => unknown }} options */
export async function renameAlbum(album, { resumed, renamed } = {}) {
  const name = control("to", "Name", input(album.name, { required: true }));
  return ask({
    title: "Rename the album",
    text: "The name of another album makes one of the two.",
    parts: [name],
    draft: await beginDraft([name], {
      form: () => ({ kind: "renameAlbum", album }),
      things: [album.cover.id],
      resumed,
    }),
    action: "Rename",
    async submit(values) {
      const to = values.to.trim();
      if (to === album.name) return;
      // The screen has to know the name before it is drawn anew.
      await call("renameAlbum", { name: album.name, to })
        .then(() => renamed?.(to))
        .finally(showOwnChange);
    },
  });
}

/** @param {Album} album */
const removeAlbum = ({ name }) =>
  ask({
    title: `Remove the album “${name}”?`,
    text: "Its photos stay in the vault, and in any other albums.",
    action: "Remove the album",
    danger: true,
    submit: () => change("removeAlbum", { name }),
  });

/** @param {Album} album */
async function saveAlbum({ name }) {
  const reel = await new Reel({ album: name }).load(0);
  await extract(await reel.between(0, reel.total - 1));
}

/** @param {Album} album @param {(name: string) => unknown} [renamed] @returns {Choice[]} */
export const albumChoices = (album, renamed) => [
  { label: "Rename…", icon: "edit", run: () => renameAlbum(album, { renamed }) },
  { label: "Save to this computer…", icon: "download", run: () => saveAlbum(album) },
  { label: "Remove the album…", icon: "trash", danger: true, run: () => removeAlbum(album) },
];
