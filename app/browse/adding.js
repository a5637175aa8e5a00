import { button } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { label } from "../core/format.js";
import { openEditor } from "../items/editor.js";
import { addableTypes } from "../items/kinds.js";
import { menu } from "../parts/dialog.js";
import { importFiles } from "../parts/import.js";

/** Shows an item among all the others. @param {Awaited<ReturnType<typeof openEditor>>} saved */
export function showSaved(saved) {
  if (saved?.result) navigate.tell({ name: "items", place: { id: saved.result.id } });
}

/** @param {string} type @param {{ folder?: string, tags?: string[], title?: string }} start */
export const addItem = (type, start = {}) => openEditor({ type, ...start }).then(showSaved);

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
