import { div, h, iconButton, span } from "../core/dom.js";
import { parentOf, pathName } from "../core/format.js";
import { badges, commonChoices, favoriteButton } from "../parts/actions.js";
import { menu } from "../parts/dialog.js";
import { avatar } from "../parts/rows.js";

/**
 * The top of the pane, for an item or a file.
 * @param {Item} item
 * @param {object} own
 * @param {string} own.what Such as "Login" or "Photo".
 * @param {HTMLElement} own.action
 * @param {Choice[]} own.choices They come before those of every item.
 * @param {() => unknown} own.back
 */
export function paneHead(item, { what, action, choices, back }) {
  const more = menu(() => [...choices, ...commonChoices(item)]);
  const place = [what, pathName(parentOf(item.path))].filter(Boolean).join(" in ");
  return [
    div(
      "item-head",
      span("on-phone", iconButton("back", "Back to the list", back)),
      !item.mimeType && avatar(item),
      div("words", h("h2", {}, item.title), span("note", place)),
      div("actions", favoriteButton(item), action, iconButton("more", "More", more)),
    ),
    div("badges", ...badges(item), ...(item.tags ?? []).map((tag) => span("badge", tag))),
  ];
}
