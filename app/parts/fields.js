// The parts of forms. With autocomplete off, a browser saves nothing that is typed into them, and
// with spell checking off it sends nothing away.

import { div, fill, h, iconButton, span } from "../core/dom.js";
import { hidden } from "../core/events.js";
import { icon } from "../core/icons.js";
import { call, Refusal } from "../core/server.js";

const discreet = { autocomplete: "off", spellcheck: "false", autocapitalize: "off" };
let serial = 0;

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

/** @type {(value?: string, attributes?: Parameters<typeof h>[1]) => HTMLInputElement} */
export const input = (value = "", attributes = {}) =>
  Object.assign(h("input", { ...discreet, ...attributes }), { value });

/** It is masked by style. A browser would offer to save what is in a field of the type "password".
 * @type {typeof input} */
export const secretInput = (value, attributes) =>
  input(value, { class: "mono masked", "aria-roledescription": "secret field", ...attributes });

/** @type {(value?: string, attributes?: Parameters<typeof h>[1]) => HTMLTextAreaElement} */
export const textarea = (value = "", attributes = {}) =>
  Object.assign(h("textarea", { rows: 3, ...discreet, ...attributes }), { value });

/**
 * @param {[value: string, label: string][]} options
 * @param {string | undefined} value
 * @param {Parameters<typeof h>[1]} attributes
 */
export function select(options, value, attributes = {}) {
  const element = h("select", { autocomplete: "off", ...attributes });
  for (const [each, text] of options) element.add(new Option(text, each, false, each === value));
  return element;
}

/** @type {(label: string, box: Box | HTMLSelectElement, ...beside: Child[]) => HTMLElement} */
export function labelled(label, box, ...beside) {
  box.id = `field-${++serial}`;
  return div("field", h("label", { for: box.id }, label), div("beside", box, ...beside));
}

/**
 * One argument. To tsc, an object with a computed key has every name.
 * @template {string} Name
 * @template Given
 * @param {Name} name
 * @param {Given} value
 */
export const argument = (name, value) => /** @type {Record<Name, Given>} */ ({ [name]: value });

/** @type {<Name extends string>(name: Name, label: string, box: Box | HTMLSelectElement) => Control<Record<Name, string>>} */
export const control = (name, label, box) => ({
  element: labelled(label, box),
  read: () => argument(name, box.value),
});

/** @type {<Name extends string>(name: Name, label: string, isOn?: boolean) => Control<Record<Name, boolean>>} */
export function checkbox(name, label, isOn = false) {
  const box = input("on", { type: "checkbox", checked: isOn });
  const element = h("label", { class: "check" }, box, span("", label));
  return { element, read: () => argument(name, box.checked) };
}

/** @type {(label: string, value: string, change: (query: string) => unknown) => HTMLElement} */
export function searchBox(label, value, change) {
  const box = input(value, { type: "search", placeholder: label, "aria-label": label });
  box.addEventListener("input", () => change(box.value.trim()));
  return div("search", icon("search"), box);
}

/** The button that shows what is in a password's box. @param {Box} box */
export function revealer(box) {
  const toggle = iconButton("eye", "Show", () => {
    const isShown = !box.classList.toggle("masked");
    toggle.ariaPressed = `${isShown}`;
    fill(toggle, icon(isShown ? "hidden" : "eye"));
  });
  toggle.ariaPressed = "false";
  toggle.classList.add("revealer");
  return toggle;
}

hidden.on(() => {
  for (const toggle of document.querySelectorAll(".revealer[aria-pressed=true]")) {
    /** @type {HTMLElement} */ (toggle).click();
  }
});

/** @type {<Name extends string>(name: Name, label: string) => Control<Record<Name, string>>} */
export function password(name, label) {
  const box = secretInput("", { required: true });
  return { element: labelled(label, box, revealer(box)), read: () => argument(name, box.value) };
}

/** A bar and a word for how hard something is to guess. */
export function meter() {
  const word = h("span", { "aria-live": "polite" });
  const element = div("meter", span("bar"), word);
  /** @param {Strength | null} strength */
  function set(strength) {
    const level = !strength ? "" : strength.weak ? "Weak" : strength.bits < 60 ? "Fair" : "Strong";
    element.dataset.level = level;
    element.style.setProperty("--share", `${strength ? Math.min(100, 5 + strength.bits) : 0}%`);
    word.textContent = level;
  }
  return { element, set };
}

/** A meter that follows a box. @param {Box} box */
export function meterOf(box) {
  const { element, set } = meter();
  async function judge() {
    const password = box.value;
    const strength = password ? await call("strength", { password }) : null;
    if (box.value === password) set(strength);
  }
  box.addEventListener("input", judge);
  judge();
  return element;
}

/** A password that nobody can reset, so it is typed twice.
 * @type {<Name extends string>(name: Name, label: string, hasMeter?: boolean) => Control<Record<Name, string>>} */
export function newPassword(name, label, hasMeter = true) {
  const box = secretInput("", { required: true });
  const again = secretInput("", { required: true });
  const first = labelled(label, box, revealer(box));
  if (hasMeter) first.append(meterOf(box));
  return {
    element: div("stack", first, labelled("Type it again", again)),
    read() {
      if (box.value === again.value) return argument(name, box.value);
      throw new Refusal("invalid", "The two do not match. Type them again.");
    },
  };
}

/** @param {string[]} words */
export const wordList = (words) =>
  h("ol", { class: "word-list" }, ...words.map((word) => h("li", {}, word)));

/** Where and how long something is kept. @param {Pick<Item, "deviceOnly" | "fades">} [item] */
export function keeping(item) {
  /** @type {[string, string][]} */
  const options = [
    ["usual", "Keep it, and sync it"],
    ["device", "Keep it on this device only"],
    ["3600", "Destroy it after an hour"],
    ["86400", "Destroy it after a day"],
    ["604800", "Destroy it after a week"],
    ["2592000", "Destroy it after 30 days"],
  ];
  const left = (Date.parse(item?.fades ?? "") - Date.now()) / 1000;
  const [period] = options.find(([seconds]) => Number(seconds) >= left) ?? ["2592000"];
  const box = select(options, item?.fades ? period : item?.deviceOnly ? "device" : "usual");
  const warning = span("note");
  const explain = () => {
    warning.textContent =
      box.value === "usual" ? "" : "It never leaves this device, and is lost if the device is.";
  };
  box.addEventListener("change", explain);
  explain();
  const element = labelled("How to keep it", box);
  element.append(warning);
  const read = () => ({ deviceOnly: box.value === "device", fade: Number(box.value) || undefined });
  return { element, read };
}
