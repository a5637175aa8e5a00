// What an import came to, and undoing it.

import { button, div, h, note, span } from "../core/dom.js";
import { count } from "../core/format.js";
import { show } from "./dialog.js";

/** @param {ImportReport} report */
export function showImported({ imported, duplicates, failed, warnings }) {
  /** @type {HTMLDialogElement} */
  const dialog = show(
    `Imported ${count(imported, "item")}`,
    duplicates > 0 && note(`Left out ${count(duplicates, "item")} that the vault has already.`),
    failed.length > 0
      ? div("callout", `${count(failed.length, "item")} could not be imported. Keep the export.`)
      : note("If the export is not encrypted, delete it once you have checked your items."),
    remarks("Not imported", failed),
    remarks("Worth a look", warnings),
    div(
      "actions ending",
      button("Done", () => dialog.close(), { kind: "primary" }),
    ),
  );
}

/** Each reason once, with all that it is about. @type {(title: string, all: Remark[]) => Child} */
function remarks(title, all) {
  /** @type {Map<string, string[]>} */
  const subjects = new Map();
  for (const { title, place, file, reason } of all) {
    if (!subjects.has(reason)) subjects.set(reason, []);
    subjects.get(reason)?.push(title ? `${title}${place ? ` (${place})` : ""}` : (place ?? file));
  }
  const rows = [...subjects].map(([reason, names]) => {
    const about = span("note", names.join(", "));
    const summary = h("summary", {}, count(names.length, "item"));
    const words = [span("", reason), names.length > 4 ? h("details", {}, summary, about) : about];
    return div("setting", div("words", ...words));
  });
  return all.length > 0 && div("group", h("h2", {}, title), div("card", ...rows));
}
