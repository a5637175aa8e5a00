import { thumbnail } from "../album/thumbnail.js";
import { monogram } from "../core/avatar.js";
import { div, h, iconButton, span } from "../core/dom.js";
import { count, label, parentOf, pathName, size, webAddress } from "../core/format.js";
import { icon } from "../core/icons.js";
import { address } from "../core/server.js";
import { badges } from "./actions.js";

/** @param {Item} item */
export function avatar(item) {
  if (!item.mimeType) return monogram(item);
  const mark = item.milliseconds !== undefined && span("marks", icon("play"));
  return span("avatar", thumbnail(address, item, { loading: "lazy" }), mark);
}

/** @param {Item} item */
export function summary(item) {
  if (item.size !== undefined) return size(item.size);
  return item.username ?? webAddress(item.urls?.[0] ?? "")?.host ?? label(item.type);
}

/** @param {Item} item */
export const whereabouts = (item) =>
  [summary(item), pathName(parentOf(item.path))].filter(Boolean).join(" · ");

/** @type {(item: Item, text: string) => Child[]} */
export const describe = (item, text) => [
  avatar(item),
  span("words", span("name", item.title), span("note", text)),
  ...badges(item),
  item.favorite &&
    h("span", { class: "starred", role: "img", "aria-label": "Favourite" }, icon("star")),
];

/** @type {(item: Item, text: string, click: () => unknown) => HTMLButtonElement} */
export const row = (item, text, click) =>
  h("button", { type: "button", class: "row", click }, ...describe(item, text));

/**
 * What stands over a screen's heading while something is selected.
 * @param {number} number
 * @param {() => unknown} clear
 * @param {Choice[]} choices
 * @param {{ hasWords?: boolean }} look With words, the first few are named where there is room.
 */
export function selectionBar(number, clear, choices, { hasWords } = {}) {
  const words = h("strong", { role: "status" }, `${count(number, "item")} selected`);
  const tools = choices.map(({ icon, label, run }) => {
    const tool = iconButton(icon, label, run);
    if (hasWords && !["hidden", "trash"].includes(icon)) tool.append(span("label", label));
    return tool;
  });
  return div("selection", iconButton("close", "Clear the selection", clear), words, ...tools);
}

/** One of several ways to go on.
 * @type {(name: string, title: string, text: string, click: () => unknown) => HTMLElement} */
export const way = (name, title, text, click) =>
  h(
    "button",
    { type: "button", class: "row", click },
    span("avatar", icon(name)),
    span("words", span("name", title), span("note", text)),
    icon("next"),
  );
