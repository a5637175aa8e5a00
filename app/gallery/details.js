// All that is known of a picture, for beside it in the viewer.

import { factList } from "../album/viewer.js";
import { button, div, h, iconButton, span } from "../core/dom.js";
import { duration, moment, parentOf, pathName, size, timeOf } from "../core/format.js";
import { call } from "../core/server.js";
import { badges, save } from "../parts/actions.js";
import { addToAlbum, showAlbum } from "./collecting.js";
import { correctDate, editCaption } from "./corrections.js";

/** @type {Record<NonNullable<Media["takenFrom"]> | "file", string>} */
const origins = {
  correction: "As you set it",
  camera: "From the camera",
  xmp: "From the file's XMP data",
  sidecar: "From the sidecar that came with it",
  container: "From the video's header",
  gps: "From its GPS time",
  name: "From the file's name",
  lastEdit: "When it was last edited",
  file: "The file's own date",
};

/** @param {Item} item */
export const folderName = (item) => pathName(parentOf(item.path)) || "Top of the vault";

/** @param {Media} media */
export const pixels = ({ width, height }) => width && `${width} × ${height}`;

/** @param {Item} item @param {(version: Item) => unknown} open @returns {Promise<Child[]>} */
export async function details(item, open) {
  const id = item.versions ?? [];
  const [caption, versions] = await Promise.all([
    call("caption", { id: item.id }),
    id.length > 0 ? call("locate", { id }).then(({ items }) => items) : [],
  ]);
  return [
    ...factList({
      Name: item.title,
      Caption: fact(
        caption,
        caption ? "" : "None",
        iconButton("edit", "Edit the caption", () => editCaption(item)),
      ),
      Date: fact(
        timeOf(item),
        origins[item.takenFrom ?? "file"],
        iconButton("edit", "Change the date", () => correctDate([item])),
      ),
      Camera: item.camera,
      Place: item.place,
      Position: position(item),
      Albums: albums(item),
      "Other versions":
        versions.length > 0 && div("", ...versions.map((each) => version(each, open))),
      Folder: folderName(item),
      Dimensions: pixels(item),
      Length: item.milliseconds && duration(item.milliseconds),
      File: `${size(item.size ?? 0)} · ${item.mimeType}`,
      Added: moment(item.created),
    }),
    ...badges(item),
  ];
}

/** @type {(text: string, remark: string, ...tools: Child[]) => HTMLElement} */
const fact = (text, remark, ...tools) =>
  div("fact", span("words", span("", text), span("note", remark)), ...tools);

/** @param {Media} media */
function position({ latitude, longitude }) {
  if (latitude === undefined || longitude === undefined) return undefined;
  /** @type {(degrees: number, sides: string) => string} */
  const angle = (degrees, sides) =>
    `${Math.abs(degrees).toFixed(5)}° ${sides[degrees < 0 ? 1 : 0]}`;
  return `${angle(latitude, "NS")}, ${angle(longitude, "EW")}`;
}

/** @param {Item} item */
function albums(item) {
  const links = (item.albums ?? []).map((name) =>
    h("button", { type: "button", class: "badge", click: () => showAlbum(name) }, name),
  );
  return div(
    "fact",
    div("badges", ...links, links.length === 0 && span("note", "None")),
    iconButton("add", "Add to an album", () => addToAlbum([item])),
  );
}

/** @param {Item} item @param {(version: Item) => unknown} open */
const version = (item, open) =>
  div(
    "fact",
    span(
      "words",
      button(item.title, () => open(item), { kind: "plain" }),
      span("note", [pixels(item), size(item.size ?? 0)].filter(Boolean).join(" · ")),
    ),
    iconButton("download", `Download ${item.title}`, () => save(item)),
  );
