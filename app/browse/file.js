import { button, div, h, iconButton, note, span } from "../core/dom.js";
import { day, parentOf, pathName, size } from "../core/format.js";
import { address } from "../core/server.js";
import { openViewer } from "../gallery/viewer.js";
import { badges, commonChoices, favoriteButton, rename, save } from "../parts/actions.js";
import { menu } from "../parts/dialog.js";
import { avatar } from "../parts/rows.js";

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
  const more = menu(() => [
    { label: "Rename…", icon: "edit", run: () => rename(item) },
    ...commonChoices(item),
  ]);
  const kind = !item.mimeType ? "File" : item.milliseconds === undefined ? "Photo" : "Video";
  const place = [kind, pathName(parentOf(item.path))].filter(Boolean).join(" in ");
  const download = button("Download", () => save(item), { icon: "download" });
  download.dataset.main = "";
  const picture = h("img", { src: address("thumbnail", { id: item.id }), alt: "" });
  return [
    div(
      "item-head",
      span("on-phone", iconButton("back", "Back to the list", back)),
      !item.mimeType && avatar(item),
      div("words", h("h2", {}, item.title), span("note", place)),
      div("actions", favoriteButton(item), download, iconButton("more", "More", more)),
    ),
    div("badges", ...badges(item), ...(item.tags ?? []).map((tag) => span("badge", tag))),
    item.mimeType &&
      h("button", { type: "button", class: "glance", "aria-label": "View", click: view }, picture),
    note(`${size(item.size ?? 0)} · Dated ${day(item.date ?? item.modified)}`),
  ];
}
