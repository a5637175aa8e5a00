// An item's files: choosing them, sending them, and their rows.

import { button, div, h, iconButton, note, span } from "../core/dom.js";
import { count, size } from "../core/format.js";
import { icon } from "../core/icons.js";
import { underLease } from "../core/lease.js";
import { isRefusal, mindingRoom, send } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { change, saving } from "../parts/actions.js";
import { ask, outside } from "../parts/dialog.js";
import { input } from "../parts/fields.js";
import { textOf } from "./kinds.js";

/** Opens the browser's chooser. @param {(files: File[]) => unknown} chosen */
function chooseFiles(chosen) {
  const picker = input("", { type: "file", multiple: true });
  picker.addEventListener("change", () => chosen([...(picker.files ?? [])]));
  picker.click();
}

/** @type {(name: string, bytes: number, ...tools: Child[]) => HTMLElement} */
const fileRow = (name, bytes, ...tools) =>
  div(
    "entry file",
    icon("attach"),
    div("words", div("value", name), span("note", size(bytes))),
    ...tools,
  );

/** The files that a form is to attach, once its item is saved. */
export function fileChoice() {
  /** @type {Set<File>} */
  const files = new Set();
  const element = div("card files");
  /** @param {File[]} more */
  function add(more) {
    for (const file of more) {
      const leaveOut = () => [files.delete(file), row.remove(), adding.focus()];
      const row = fileRow(
        file.name,
        file.size,
        iconButton("close", `Remove ${file.name}`, leaveOut),
      );
      files.add(file);
      element.append(row);
    }
    element.scrollIntoView({ block: "nearest" });
  }
  const adding = button("Attach a file", () => chooseFiles(add), { icon: "attach", kind: "plain" });
  return { element, adding, add, files };
}

/**
 * Sends files to an item that is saved already. After a failure the rest can be tried again.
 * @param {Item} item
 * @param {File[]} files
 */
export async function attach({ id, title, path }, files) {
  const left = [...files];
  if (left.length === 0) return;
  const state = h("p", { role: "status" });
  /** @param {File} file @param {string} lease */
  async function sendNext(file, lease) {
    state.textContent = `Adding “${file.name}”…`;
    const date = Math.max(0, Math.floor(file.lastModified / 1000));
    await mindingRoom((anyway) =>
      send("attachment", { id, name: file.name, date, anyway, lease }, file),
    );
  }
  await ask({
    title: `Attaching ${count(files.length, "file")}`,
    parts: [state, note(`All else in “${title}” is saved.`)],
    action: "Try again",
    isStarted: true,
    survives: outside(() => path),
    about: () => [id],
    farewell:
      "The folder locked while files were being attached. The item is saved. Attach again any that it lacks.",
    submit: () =>
      underLease(async (lease) => {
        const errors = [];
        for (const file of [...left]) {
          try {
            await sendNext(file, lease);
            left.splice(left.indexOf(file), 1);
          } catch (error) {
            errors.push(error);
            if (isRefusal(error, "cancelled", "declined")) break;
          }
        }
        await showOwnChange();
        state.textContent = `Not attached: ${left.map(({ name }) => `“${name}”`).join(", ")}`;
        if (errors.length > 0) throw errors[0];
      }),
  });
}

/** @param {Item} item */
export const chooseAndAttach = (item) => chooseFiles((files) => attach(item, files));

/** @param {Item} item */
export function attachmentRows({ id, attachments = [] }) {
  return attachments.map((file) => {
    const name = textOf(file.name);
    const get = () => saving.usual({ id, attachment: name }, name);
    const detach = () =>
      ask({
        title: `Remove “${name}”?`,
        text: "It stays in the item's history.",
        action: "Remove",
        danger: true,
        submit: () => change("edit", { id, detach: name }),
      });
    return fileRow(
      name,
      file.size,
      iconButton("download", `Download ${name}`, get),
      iconButton("trash", `Remove ${name}`, detach),
    );
  });
}
