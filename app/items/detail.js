import { button, div, fill, h, iconButton, note, span } from "../core/dom.js";
import { day, label, parentOf, pathName, size, webAddress } from "../core/format.js";
import { icon } from "../core/icons.js";
import { address, call, download } from "../core/server.js";
import { badges, change, commonChoices, favoriteButton } from "../parts/actions.js";
import { ask, menu } from "../parts/dialog.js";
import { diskPlace } from "../parts/places.js";
import { proven } from "../parts/proof.js";
import { avatar } from "../parts/rows.js";
import { copy } from "../parts/toast.js";
import { liveCode } from "./code.js";
import { openEditor } from "./editor.js";
import { showHistory } from "./history.js";
import { kindsOf, textOf } from "./kinds.js";
import { spelled } from "./spelled.js";

const mask = "••••••••••••";

/**
 * @param {Revision} item
 * @param {(id: string | undefined) => unknown} choose
 * @param {AbortSignal} signal
 * @returns {Promise<Child[]>}
 */
export async function detail(item, choose, signal) {
  const more = menu(() => [
    { label: "Attach a file…", icon: "file", run: () => attach(item) },
    { label: "History", icon: "history", run: () => showHistory(item) },
    ...commonChoices(item),
  ]);
  const place = [label(item.type), pathName(parentOf(item.path))].filter(Boolean).join(" in ");
  const edit = button("Edit", () => openEditor(item), { icon: "edit" });
  const head = div(
    "item-head",
    span(
      "on-phone",
      iconButton("back", "Back to the list", () => choose(undefined)),
    ),
    avatar(item),
    div("words", h("h2", {}, item.title), span("note", place)),
    div("actions", favoriteButton(item), edit, iconButton("more", "More", more)),
  );
  const kinds = (await kindsOf(item.type, item.fields)).filter(({ name }) =>
    Object.hasOwn(item.fields, name),
  );
  const fields = kinds.map((kind) =>
    kind.name === "otp" ? entry(label("otp"), liveCode(item, signal)) : sealedEntry(item, kind),
  );
  const tags = (item.tags ?? []).map((tag) => span("badge", tag));
  /** @param {Child[]} rows */
  const card = (...rows) => rows.some(Boolean) && div("card", ...rows);
  return [
    head,
    div("badges", ...badges(item), ...tags),
    item.conflicts &&
      div(
        "callout",
        "Two devices changed this at once. ",
        h("a", { href: "#backup" }, "Choose what to keep."),
      ),
    card(item.username && openEntry("User name", item.username, item.username), ...fields),
    card(...(item.urls ?? []).map((url) => openEntry("Website", url, link(url)))),
    card(...(item.attachments ?? []).map((file) => attachment(item, textOf(file.name), file.size))),
    note(`Changed ${day(item.modified)} · Added ${day(item.created)}`),
  ];
}

/** @type {(name: string, value: Child, ...tools: Child[]) => HTMLElement} */
const entry = (name, value, ...tools) =>
  div("entry", div("words", span("note", name), div("value", value)), ...tools);

/** @type {(name: string, text: string, shown: Child) => HTMLElement} */
const openEntry = (name, text, shown) =>
  entry(
    name,
    shown,
    iconButton("copy", `Copy ${name}`, () => copy(text)),
  );

/** Anything but an address of the web stays text. @param {string} text */
function link(text) {
  const url = webAddress(text);
  return url
    ? h("a", { href: url.href, target: "_blank", rel: "noreferrer noopener" }, text)
    : text;
}

/** A secret is fetched when it is asked for, and not before. @param {Revision} item @param {FieldKind} kind */
function sealedEntry(item, kind) {
  const name = label(kind.name);
  const known = item.fields[kind.name];
  if (known !== null) return openEntry(name, textOf(known), textOf(known));
  const fetch = async () =>
    textOf(await proven((proof) => call("value", { id: item.id, field: kind.name, ...proof })));
  const value = span("", span("mask", mask));
  const reveal = iconButton("eye", `Reveal ${name}`, async () => {
    const isShown = reveal.ariaPressed !== "true";
    const text = isShown ? await fetch() : "";
    fill(value, !isShown ? span("mask", mask) : kind.name === "notes" ? text : spelled(text));
    fill(reveal, icon(isShown ? "hidden" : "eye"));
    reveal.ariaPressed = `${isShown}`;
  });
  reveal.ariaPressed = "false";
  // Opening a note is asking to read it.
  if (item.type === "note" && kind.name === "notes") reveal.click();
  return entry(
    name,
    value,
    reveal,
    iconButton("copy", `Copy ${name}`, async () => copy(await fetch())),
  );
}

/** @param {Item} item */
const attach = (item) =>
  ask({
    title: `Attach a file to “${item.title}”`,
    text: "The vault keeps a copy. The file itself stays where it is.",
    parts: [diskPlace("from", "File", "file")],
    action: "Attach",
    submit: (values) => change("attach", { id: item.id, ...values }),
  });

/** @param {Item} item @param {string} name @param {number} bytes */
function attachment(item, name, bytes) {
  const get = () => download(address("file", { id: item.id, attachment: name }), name);
  const detach = () =>
    ask({
      title: `Remove “${name}”?`,
      text: "It stays in the item's history.",
      action: "Remove",
      danger: true,
      submit: () => change("edit", { id: item.id, detach: name }),
    });
  const tools = [
    iconButton("download", `Download ${name}`, get),
    iconButton("trash", `Remove ${name}`, detach),
  ];
  return entry(`Attachment · ${size(bytes)}`, name, ...tools);
}
