// Why an item needs care, in a list and on the item itself.

import { div, span } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { row } from "../parts/rows.js";

/** @param {Reason} reason */
const worded = ({ text, isUrgent }) => span(isUrgent ? "reason urgent" : "reason", text);

/** @type {(item: Item, text: string, reasons: Reason[], click: () => unknown) => HTMLElement} */
export function reasonRow(item, text, reasons, click) {
  const element = row(item, text, click);
  element.querySelector(".words")?.append(span("reasons", ...reasons.map(worded)));
  return element;
}

/** @type {(reasons: Reason[], more: Child, action: Child) => HTMLElement} */
export const concern = (reasons, more, action) =>
  div(
    reasons.some(({ isUrgent }) => isUrgent) ? "care urgent" : "care",
    icon("warning"),
    div("words", ...reasons.map(({ text }) => span("name", text)), more),
    action,
  );
