// The parts of the editor. Each gives only what differs from how it began, so a form that has been
// open for long reverts nothing, and bytes that a box cannot hold stay as they are.

import { div, fill, h, iconButton, span } from "../core/dom.js";
import { label } from "../core/format.js";
import { Refusal } from "../core/server.js";
import { input, labelled, select } from "../parts/fields.js";
import { boxOfKind } from "./boxes.js";

/**
 * @typedef {object} Edit
 * @property {string} [clear] A field that goes.
 * @property {[name: string, value: string]} [set]
 * @property {[name: string, kind: FieldKind]} [kind]
 */

/** `edit` is given the item as it is now, when it is about to be saved.
 * @typedef {{ element: HTMLElement, edit: (now?: Revision) => Edit | undefined }} Slot */

/** @type {(name: string, title: string, boxed: import("./boxes.js").Boxed) => Slot} */
export function ownSlot(name, title, { box, beside, below }) {
  const first = box.value;
  const element = labelled(title, box, ...beside);
  if (below) element.append(below);
  element.dataset.field = name;
  /** @returns {Edit | undefined} */
  function edit() {
    if (box.value === first) return undefined;
    return box.value === "" ? { clear: name } : { set: [name, box.value] };
  }
  return { element, edit };
}

/** A field that is `yes`, or absent. @type {(name: string, title: string, isOn: boolean) => Slot} */
export function switchSlot(name, title, isOn) {
  const box = input("on", { type: "checkbox", role: "switch", checked: isOn });
  /** @returns {Edit | undefined} */
  function edit() {
    if (box.checked === isOn) return undefined;
    return box.checked ? { set: [name, "yes"] } : { clear: name };
  }
  return { element: h("label", { class: "check" }, box, span("", title)), edit };
}

/** In the order in which they are offered. @type {[kind: FieldKind, label: string, icon: string][]} */
export const fieldKinds = [
  ["text", "Text", "note"],
  ["secret", "Secret", "lock"],
  ["email", "Email", "email"],
  ["phone", "Phone", "phone"],
  ["url", "Website", "browser"],
  ["date", "Date", "calendar"],
];

/**
 * A field whose name and kind are the person's to choose.
 * @param {FieldKind} firstKind
 * @param {string} [firstName] Left out for a new one.
 * @param {Value} firstValue
 * @param {CustomChange} [earlier] What was done to it in an editor that is resumed.
 * @returns {Slot & { name: () => string | undefined, isNewName: () => boolean,
 *   isRenamed: () => boolean, change: () => CustomChange }}
 */
export function customSlot(firstKind, firstName, firstValue = "", earlier = undefined) {
  const isText = typeof firstValue === "string";
  const naming = input(firstName, {
    "aria-label": "Field name",
    placeholder: "Field name",
    readonly: !isText,
  });
  const firstTyped = naming.value;
  naming.value = earlier?.name ?? firstTyped;
  const kinds = select(
    fieldKinds.map(([kind, text]) => [kind, text]),
    earlier?.kind ?? firstKind,
    { "aria-label": "Kind of field", change: drawBox },
  );
  const kind = () => fieldKinds[kinds.selectedIndex]?.[0] ?? "secret";
  /** What has been typed, if anything has. */
  let typed = earlier?.typed;
  const value = () => typed ?? firstValue;
  const holder = div("beside");
  function drawBox() {
    const { box, beside } = boxOfKind(kind(), value());
    box.ariaLabel = firstName === undefined ? "Value" : label(firstName);
    box.addEventListener("input", () => {
      typed = box.value;
    });
    fill(holder, box, ...beside);
  }
  let isRemoved = earlier?.isRemoved ?? false;
  const remove = iconButton("trash", `Remove ${firstName ?? "this field"}`, () => {
    isRemoved = true;
    element.remove();
  });
  const element = div("custom", div("beside", naming, kinds, remove), holder);
  drawBox();

  const isGone = () => isRemoved || typed === "" || (firstName === undefined && value() === "");
  const typedName = () => (naming.value === firstTyped ? (firstName ?? "") : naming.value.trim());
  const name = () => (isGone() ? undefined : typedName());
  const isNewName = () => !isGone() && typedName() !== firstName;
  const isRenamed = () => firstName !== undefined && isNewName();
  /** The field as it is stored, which is nothing once it has been removed elsewhere.
   * @param {Revision} [now] */
  function stored(now) {
    if (!now || firstName === undefined) return { value: firstValue, kind: firstKind };
    if (!Object.hasOwn(now.fields, firstName)) return undefined;
    const kinds = new Map(Object.entries(now.kinds ?? {}));
    return { value: now.fields[firstName], kind: kinds.get(firstName) ?? "secret" };
  }
  /** @param {Revision} [now] @returns {Edit | undefined} */
  function edit(now) {
    const [to, present] = [name(), stored(now)];
    if (to === undefined) return firstName === undefined ? undefined : { clear: firstName };
    const newText = typed === firstValue ? undefined : typed;
    const newKind = kind() === firstKind ? undefined : kind();
    if (!present && newText === undefined) return undefined;
    if (isNewName() || !present) {
      const text = newText ?? present?.value;
      if (typeof text !== "string") {
        throw new Refusal("invalid", `“${firstName}” no longer holds text, so it keeps its name.`);
      }
      return { clear: firstName, set: [to, text], kind: [to, newKind ?? present?.kind ?? kind()] };
    }
    /** @type {Edit} */
    const edit = {};
    if (newText !== undefined) edit.set = [to, newText];
    if (newKind) edit.kind = [to, newKind];
    return edit.set || edit.kind ? edit : undefined;
  }
  const change = () => ({
    firstName,
    name: naming.value === firstTyped ? undefined : naming.value,
    kind: firstName !== undefined && kind() === firstKind ? undefined : kind(),
    typed,
    isRemoved,
  });
  return { element, edit, name, isNewName, isRenamed, change };
}

/**
 * A box that holds a list, such as an item's tags.
 * @param {string} title
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {RegExp} separator
 * @param {string[]} first What the item has. The box may begin with more.
 */
export function listSlot(title, box, separator, first) {
  /** @param {string} text */
  const split = (text) => text.split(separator).flatMap((part) => part.trim() || []);
  const [before, firstTyped] = [first.flatMap(split), box.value];
  return {
    element: labelled(title, box),
    isChanged: () => box.value !== firstTyped,
    added: () => split(box.value).filter((each) => !before.includes(each)),
    /** What the person took from it that is still there. @param {string[]} now */
    removed(now = []) {
      const after = split(box.value);
      /** @param {string} part */
      const isTakenOut = (part) => before.includes(part) && !after.includes(part);
      return now.filter((each) => split(each).some(isTakenOut));
    },
  };
}
