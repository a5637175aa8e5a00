// The viewer, with all that can be done to a picture at the computer.

import { showViewer } from "../album/viewer.js";
import { iconButton, span } from "../core/dom.js";
import { address, call } from "../core/server.js";
import { commonChoices, favor, favoriteButton, rename, save, trash } from "../parts/actions.js";
import { menu, present } from "../parts/dialog.js";
import { addToAlbum, memberChoices } from "./collecting.js";
import { changePictures, correctDate, editCaption, tileIds, turnChoices } from "./corrections.js";
import { details } from "./details.js";

/**
 * @param {import("../album/viewer.js").Source} source
 * @param {number} start
 * @param {{ closed?: (index: number) => unknown, isSlideshow?: boolean, album?: string }} options
 */
export function openViewer(source, start, { album, ...options } = {}) {
  /** The one that is shown, once its details have come. @type {Promise<Item> | undefined} */
  let coming;
  /** @param {Thing} [thing] */
  async function choices(thing) {
    const item = await coming;
    if (!item || item.id !== thing?.id) return [];
    return [
      { label: "Add to an album…", icon: "album", run: () => addToAlbum([item]) },
      ...(album ? memberChoices([item], album) : []),
      { label: "Caption…", icon: "note", run: () => editCaption(item) },
      { label: "Change the date…", icon: "calendar", run: () => correctDate([item]) },
      ...turnChoices([item]),
      { label: "Rename…", icon: "edit", run: () => rename(item) },
      ...commonChoices(item),
    ];
  }
  /** @type {(thing: Thing | undefined, turn: 90 | 270) => unknown} */
  const rotate = (thing, turn) => thing && changePictures([thing], { turn });
  showViewer(source, start, {
    address,
    prepare: (id) => call("preview", { id }),
    save,
    present: (dialog, about) => present(dialog, { isFleeting: true, about }),
    async facts({ id }) {
      coming = call("item", { id });
      return details(await coming, (version) => viewItems([version], 0));
    },
    caption: ({ id }) => call("caption", { id }),
    star: favoriteButton,
    tools: (settled) => [
      span(
        "roomy",
        iconButton("turnRight", "Rotate right", () => rotate(settled(), 90)),
      ),
      iconButton(
        "more",
        "More",
        menu(() => choices(settled())),
      ),
    ],
    keys: {
      a: (thing) => addToAlbum([thing]),
      c: (thing) => editCaption(thing),
      d: (thing) => correctDate([thing]),
      f: (thing) => favor([thing], !thing.favorite),
      r: (thing) => rotate(thing, 90),
      R: (thing) => rotate(thing, 270),
      Delete: (thing, event) => event.repeat || trash([thing]),
    },
    ...options,
  });
}

/** Opens the viewer on a few files, for as long as they are in sight.
 * @param {Item[]} first @param {number} start */
export function viewItems(first, start) {
  let items = first;
  async function refreshed() {
    ({ items } = await call("locate", { id: tileIds(first) }));
  }
  openViewer({ count: () => items.length, at: async (index) => items[index], refreshed }, start);
}
