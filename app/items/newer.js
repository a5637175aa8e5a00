// Values that were changed elsewhere while the person was changing them in the editor.

import { div } from "../core/dom.js";
import { fieldLabel } from "../core/format.js";
import { Refusal } from "../core/server.js";
import { ask } from "../parts/dialog.js";
import { labelled, select } from "../parts/fields.js";
import { boxOfKind } from "./boxes.js";
import { textOf } from "./kinds.js";

/** @typedef {import("./slots.js").Edit} Edit */

/** @param {Revision} item @returns {Map<string, string>} */
function textsOf({ title, username, fields }) {
  const all = Object.entries({ ...fields, title, username });
  return new Map(all.map(([name, value]) => [name, textOf(value)]));
}

/** The SHA-256 of each value, so that a draft holds no stored secret. @param {Revision} item */
export async function digestsOf(item) {
  /** @type {Map<string, string>} */
  const digests = new Map();
  for (const [name, text] of textsOf(item)) {
    const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
    digests.set(name, btoa(String.fromCharCode(...new Uint8Array(digest))));
  }
  return digests;
}

/** The field whose value an edit replaces or removes. @param {Edit} edit */
export const targetOf = ({ clear, set }) => clear ?? set?.[0] ?? "";

/**
 * The values that some edits would replace, and that the person has not seen.
 * @param {Edit[]} edits @param {Revision} now @param {Map<string, string>} seen Digests.
 */
export async function newerValues(edits, now, seen) {
  const [texts, digests] = [textsOf(now), await digestsOf(now)];
  return edits.flatMap((edit) => {
    const name = targetOf(edit);
    const [text, digest] = [texts.get(name), digests.get(name)];
    const isNewer = text && digest && digest !== seen.get(name) && text !== edit.set?.[1];
    return isNewer ? { name, text, digest } : [];
  });
}

/** Gives the names of those that are to stay.
 * @param {Revision} item @param {{ name: string, text: string }[]} newer */
export async function askWhichStay(item, newer) {
  const rows = newer.map(({ name, text }) => {
    const isPlain =
      ["title", "username", "notes"].includes(name) || Object.hasOwn(item.kinds ?? {}, name);
    const { box, beside } = boxOfKind(isPlain ? "text" : "secret", text);
    box.readOnly = true;
    const choice = select(
      [
        ["", "Choose one"],
        ["newer", "Keep the newer value"],
        ["mine", "Use my change"],
      ],
      "",
      { required: true },
    );
    const title = name === "username" ? "User name" : fieldLabel(item.type, name);
    const parts = [labelled(`${title}, as it is now`, box, ...beside), labelled(title, choice)];
    return { name, choice, element: div("stack", ...parts) };
  });
  const answer = await ask({
    title: "Changed elsewhere meanwhile",
    text: "You have changed something that has a newer value now. If you use your change, that value stays in the item's history.",
    parts: rows.map(({ element }) => element),
    action: "Save",
    cancel: "Keep editing",
    submit: () => rows.filter(({ choice }) => choice.value === "newer").map(({ name }) => name),
  });
  if (!answer) throw new Refusal("declined", "Nothing was saved.");
  return answer.result;
}
