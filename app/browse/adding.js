import { button } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { label } from "../core/format.js";
import { openEditor } from "../items/editor.js";
import { addableTypes } from "../items/kinds.js";
import { menu } from "../parts/dialog.js";
import { importFiles } from "../parts/import.js";

/** Makes an item, and shows it among all the others.
 * @param {string} type @param {{ folder?: string, tags?: string[], title?: string }} start */
export async function addItem(type, start = {}) {
  const made = await openEditor({ type, ...start });
  if (made?.result) navigate.tell({ name: "items", place: { id: made.result.id } });
}

/** @param {Parameters<typeof addItem>[1]} [start] */
export function newButton(start) {
  const choices = menu(async () => [
    ...(await addableTypes()).map((type) => ({
      label: label(type),
      icon: type,
      run: () => addItem(type, start),
    })),
    { label: "Import…", icon: "download", run: importFiles },
  ]);
  return button("New", choices, { icon: "add", kind: "primary" });
}
