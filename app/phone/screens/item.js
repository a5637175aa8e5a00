import { monogram } from "../../core/avatar.js";
import { div, fill, h, iconButton, note, span } from "../../core/dom.js";
import { changed } from "../../core/events.js";
import { day, fieldLabel, label, parentOf, pathName, size } from "../../core/format.js";
import { failure, refill } from "../../core/loading.js";
import { saving } from "../saving.js";
import { call } from "../server.js";
import { codeEntry } from "./code.js";
import { entry, fieldEntry, openEntry, textOf, websiteEntry } from "./entries.js";
import { present } from "./layers.js";

/** @param {PhoneRow} row @param {AbortSignal} until */
export function openItem({ id }, until) {
  const body = div("scroll");
  const back = iconButton("back", "Back", () => dialog.close());
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "pane page", "aria-label": "Item" }, div("bar", back), body);
  const signal = present(dialog, until);
  let [drawn, turn, shown] = ["", 0, new AbortController()];
  /** What has been revealed stays so while other things change, as they do during sending. */
  async function refresh() {
    const asked = ++turn;
    const answer = await call("item", { id }).catch((/** @type {Error} */ error) => error);
    const now = answer instanceof Error ? answer.message : JSON.stringify(answer);
    if (asked !== turn || signal.aborted || now === drawn) return;
    shown.abort();
    [drawn, shown] = [now, new AbortController()];
    if (answer instanceof Error) return fill(body, failure(answer, refresh));
    refill(body, ...details(answer, AbortSignal.any([signal, shown.signal])));
  }
  changed.on(refresh, signal);
  refresh();
}

/** @param {Child[]} rows */
const card = (...rows) => rows.some(Boolean) && div("card", ...rows);

/** @param {Revision} item @param {AbortSignal} signal @returns {Child[]} */
function details(item, signal) {
  const { id, type, title, fields } = item;
  const place = [label(type), pathName(parentOf(item.path))].filter(Boolean).join(" in ");
  /** @param {string} name */
  function field(name) {
    if (name === "otp") return codeEntry(id, signal);
    if (!["passkey", "private-key"].includes(name)) return fieldEntry(item, name, signal);
    return entry(fieldLabel(type, name), note("It stays at the computer."));
  }
  const names = Object.keys(fields);
  const first = ["password", "otp"].filter((name) => names.includes(name));
  const others = names.filter((name) => !first.includes(name) && name !== "notes");
  return [
    div("title", monogram(item), div("words", h("h1", {}, title), span("note", place))),
    div("badges", ...(item.tags ?? []).map((tag) => span("badge", tag))),
    card(item.username && openEntry("User name", item.username), ...first.map(field)),
    card(...(item.urls ?? []).filter((url) => !url.startsWith("!")).map(websiteEntry)),
    card(...others.map(field)),
    card(names.includes("notes") && field("notes")),
    card(
      item.size !== undefined && fileEntry(title, item.size, { id }),
      ...(item.attachments ?? []).map(({ name, size }) =>
        fileEntry(textOf(name), size, { id, attachment: textOf(name) }),
      ),
    ),
    note(`Changed ${day(item.modified)}`),
  ];
}

/** @type {(name: string, bytes: number, which: Downloads["file"]["takes"]) => HTMLElement} */
const fileEntry = (name, bytes, which) =>
  entry(
    size(bytes),
    name,
    iconButton("download", `Download ${name}`, () => saving.usual(which, name)),
  );
