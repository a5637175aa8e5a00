// What an import came to, and undoing it.

import { button, div, h, note, span } from "../core/dom.js";
import { count } from "../core/format.js";
import { call } from "../core/server.js";
import { change } from "./actions.js";
import { ask, show } from "./dialog.js";
import { toast } from "./toast.js";

/** @param {ImportReport} report */
export function showImported({ imported, duplicates, failed, warnings }) {
  const undo = async () => (await undoImport()) && dialog.close();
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
      imported > 0 && button("Undo the import", undo),
      button("Done", () => dialog.close(), { kind: "primary" }),
    ),
  );
}

/** Each reason once, under all that it is about. @type {(title: string, all: Remark[]) => Child} */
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
    const subject =
      names.length > 3 ? h("details", {}, summary, about) : span("name", names.join(", "));
    return div("setting", div("words", subject, span("", reason)));
  });
  return all.length > 0 && div("group", h("h2", {}, title), div("card", ...rows));
}

export async function undoImport() {
  const { removed, changed } = await call("undoImport", { dryRun: true });
  const kept =
    changed.length > 0 &&
    `What you have changed since then stays: ${changed.map((i) => i.title).join(", ")}.`;
  if (removed === 0) {
    toast(`Nothing of the last import is left to undo. ${kept || ""}`);
    return undefined;
  }
  const undone = await ask({
    title: "Undo the last import?",
    text: `This moves ${count(removed, "item")} to the trash.`,
    parts: [kept && note(kept)],
    action: "Undo the import",
    danger: true,
    submit: () => change("undoImport"),
  });
  if (undone) toast(`Moved ${count(undone.result.removed, "item")} to the trash.`);
  return undone;
}
