import { thumbnail } from "../album/thumbnail.js";
import { button, h, note } from "../core/dom.js";
import { dateOf, size } from "../core/format.js";
import { address } from "../core/server.js";
import { openViewer } from "../gallery/viewer.js";
import { paneHead } from "../items/head.js";
import { rename, save } from "../parts/actions.js";

/**
 * Opens the viewer on a picture, among the others of a list.
 * @param {Item} item
 * @param {() => Promise<Item[]>} list Gives the list as it is after the latest change.
 */
export async function viewAmong(item, list) {
  /** @type {Item[]} */
  let media = [];
  const refreshed = async () => {
    media = (await list()).filter((each) => each.mimeType);
  };
  await refreshed();
  const start = media.findIndex(({ id }) => id === item.id);
  const source = { count: () => media.length, at: async (index = 0) => media[index], refreshed };
  if (start >= 0) openViewer(source, start);
}

/**
 * What the pane shows of a file, a picture or a film.
 * @param {Item} item
 * @param {{ back: () => unknown, view: () => unknown }} ways
 * @returns {Child[]}
 */
export function filePane(item, { back, view }) {
  const choices = [{ label: "Rename…", icon: "edit", run: () => rename(item) }];
  const what = !item.mimeType ? "File" : item.milliseconds === undefined ? "Photo" : "Video";
  const download = button("Download", () => save(item), { icon: "download" });
  download.dataset.main = "";
  const picture = thumbnail(address, item);
  return [
    ...paneHead(item, { what, action: download, choices, back }),
    item.mimeType &&
      h("button", { type: "button", class: "glance", "aria-label": "View", click: view }, picture),
    note(`${size(item.size ?? 0)} · Dated ${dateOf(item)}`),
  ];
}
