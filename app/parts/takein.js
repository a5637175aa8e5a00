// Taking in files from this computer, and removing the originals. A browser's own picker gives a
// page the bytes, and no way to delete anything.

import { button, div, fill, h, longList, note, span } from "../core/dom.js";
import { count } from "../core/format.js";
import { icon } from "../core/icons.js";
import { call, Refusal } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { ask, problemCallout, show } from "./dialog.js";
import { input } from "./fields.js";
import { pinned } from "./places.js";

const remains =
  "Deleting does not wipe. What the files held may be recovered from the disk's free space, and other programs may keep thumbnails, names or backups of them.";

/** @param {Keeping & { folder: string }} destination */
export async function takeIn(destination) {
  const folder = await pinned(destination.folder);
  const taken = await ask({
    title: "Move files in from this computer",
    text: "Each original is deleted once its copy has been read back from the vault.",
    parts: [await diskSelection(), note(remains)],
    action: "Move them in",
    submit: (values) =>
      call("takeIn", { ...destination, folder, ...values }).finally(showOwnChange),
  });
  if (!taken) return;
  const { removed, failed, sidecars } = taken.result;
  show(
    `Moved ${count(removed, "file")} in`,
    removed > 0 && note(`The originals are deleted. ${remains}`),
    ...sidecars.map((sentence) => note(sentence)),
    failed.length > 0 && note("These are still on this computer:"),
    ...failed.slice(0, 500).map(problemCallout),
  );
}

/** Some files and folders of one folder, so that all that is to be deleted is in sight. */
async function diskSelection() {
  /** @type {Set<string>} */
  const chosen = new Set();
  /** @type {string[]} */
  let files = [];
  const where = h("p", { class: "mono", "aria-live": "polite" });
  const tally = h("span", { class: "note", role: "status" });
  const list = div("card picker");
  const recount = () => {
    tally.textContent = `${chosen.size.toLocaleString()} selected`;
  };

  /** @param {DiskFolder["entries"][number]} entry */
  function draw({ name, path, icon: kind }) {
    const attributes = { type: "checkbox", "aria-label": `Select ${name}` };
    const box = input(path, { ...attributes, checked: chosen.has(path) });
    box.addEventListener("change", () => [chosen.delete(path) || chosen.add(path), recount()]);
    const click = () =>
      kind === "file" ? box.click() : open(path).then(() => list.querySelector("button")?.focus());
    const row = h(
      "button",
      { type: "button", class: "row", click },
      icon(kind),
      span("name", name),
    );
    return div("line", kind !== "back" && box, row);
  }

  /** @param {string} [path] */
  async function open(path) {
    const { path: folder, entries } = await call("disk", { path, files: true });
    files = entries.filter((entry) => entry.icon === "file").map((entry) => entry.path);
    where.textContent = folder;
    chosen.clear();
    recount();
    fill(list, longList(entries, draw));
  }

  const selectFiles = button(
    "Select all files",
    () => {
      for (const path of files) chosen.add(path);
      for (const box of list.querySelectorAll("input")) box.checked = chosen.has(box.value);
      recount();
    },
    { kind: "plain" },
  );
  await open();
  return {
    element: div("stack", where, list, div("beside", tally, selectFiles)),
    read() {
      if (chosen.size > 0) return { from: [...chosen] };
      throw new Refusal("invalid", "Tick the files or folders to move in.");
    },
  };
}
