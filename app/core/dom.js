// Elements are built from nodes and text. Nothing is ever parsed as HTML, and the page's policy
// would refuse it.

import { icon } from "./icons.js";

export const root = /** @type {HTMLElement} */ (document.getElementById("root"));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | Listener>} attributes
 *   A function listens for the event of that name.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("aria-") && value !== undefined)
      element.setAttribute(name, `${value}`);
    else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : `${value}`);
    }
  }
  fill(element, ...children);
  return element;
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/** @type {(name: string, ...children: Child[]) => HTMLDivElement} */
export const div = (name, ...children) => h("div", { class: name }, ...children);

/** @type {(name: string, ...children: Child[]) => HTMLSpanElement} */
export const span = (name, ...children) => h("span", { class: name }, ...children);

/** @type {(...children: Child[]) => HTMLParagraphElement} */
export const note = (...children) => h("p", { class: "note" }, ...children);

/** @type {(texts: string[], kind?: string) => HTMLElement} */
export const points = (texts, kind = "") =>
  h("ul", { class: `points ${kind}` }, ...texts.map((text) => h("li", {}, text)));

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} click
 * @param {{ icon?: string, kind?: string }} look
 */
export function button(label, click, look = {}) {
  const attributes = { type: "button", class: `button ${look.kind ?? ""}`, click };
  return h("button", attributes, look.icon && icon(look.icon), span("label", label));
}

/** @type {(name: string, label: string, click: (event: MouseEvent) => unknown) => HTMLButtonElement} */
export function iconButton(name, label, click) {
  const attributes = { type: "button", class: "round", "aria-label": label, title: label, click };
  return h("button", attributes, icon(name));
}

/** What stands where there is nothing yet, or where something went wrong.
 * @type {(name: string, title: string, text: string, ...actions: Child[]) => HTMLElement} */
export function empty(name, title, text, ...actions) {
  const picture = span("emblem", icon(name));
  return div("empty", picture, h("h2", {}, title), note(text), div("actions", ...actions));
}

/** A screen: its heading with its tools, and what it shows.
 * @type {(title: Child, tools: Child[], ...content: Child[]) => HTMLElement} */
export function page(title, tools, ...content) {
  const header = h("header", {}, h("h1", { tabindex: -1 }, title), div("tools", ...tools));
  return h("section", { class: "page" }, header, ...content);
}

/** @type {(title: string, ...rows: Child[]) => HTMLElement} */
export const group = (title, ...rows) => div("group", h("h2", {}, title), div("card", ...rows));

/** A line of a card: what it is about, and what can be done.
 * @type {(name: string, title: string, text: string, ...actions: Child[]) => HTMLElement} */
export function setting(name, title, text, ...actions) {
  const words = div("words", span("name", title), text && span("note", text));
  return div("setting", icon(name), words, div("actions", ...actions));
}

/**
 * A list that draws more of its rows as its end comes near, so that its length costs nothing.
 * It is one stop for Tab.
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row, index: number) => HTMLElement} draw
 * @param {number} atLeast How many to draw at once.
 */
export function longList(rows, draw, atLeast = 0) {
  const list = h("ul", { class: "rows", keydown: stepThrough });
  list.addEventListener("focusin", (event) => stopOnlyAt(list, event.target));
  const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && more(100));
  /** @param {number} count */
  function more(count) {
    const start = list.childElementCount;
    observer.disconnect();
    for (const [index, row] of rows.slice(start, start + count).entries()) {
      list.append(h("li", {}, draw(row, start + index)));
    }
    stopOnlyAt(
      list,
      list.querySelector("[tabindex='0']") ?? list.querySelector("button, a, input"),
    );
    const nearEnd = list.children[list.childElementCount - 20];
    if (nearEnd && list.childElementCount < rows.length) {
      for (let row = /** @type {Element | null} */ (nearEnd); row; row = row.nextElementSibling) {
        observer.observe(row);
      }
    }
  }
  more(Math.max(100, atLeast));
  return list;
}

/** @param {Element} element @returns {HTMLElement[]} */
export const focusables = (element) => [
  .../** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("a, button, input, select")),
];

/** Has Tab stop at one control of a list, and pass over the others.
 * @param {Element} list @param {EventTarget | null | undefined} stop */
function stopOnlyAt(list, stop) {
  for (const control of focusables(list)) control.tabIndex = control === stop ? 0 : -1;
}

/** Up and down go from row to row, and left and right from control to control.
 * @param {KeyboardEvent} event */
function stepThrough(event) {
  const list = /** @type {Element} */ (event.currentTarget);
  const control = /** @type {HTMLElement} */ (event.target);
  // A row may have gained a control since the keyboard came.
  if (event.key === "Tab") return stopOnlyAt(list, control);
  if (event.altKey || event.ctrlKey || isTyping(event)) return;
  const row = control.closest("li");
  const all = focusables(list);
  /** @param {Element | null | undefined} other */
  const across = (other) =>
    row && other && (focusables(other)[focusables(row).indexOf(control)] ?? focusables(other)[0]);
  // A list that is drawn as a grid has several to a line.
  const rows = [...list.children];
  const line = getComputedStyle(list).gridTemplateColumns.split(" ").length;
  const index = row ? rows.indexOf(row) : 0;
  const find = {
    ArrowDown: () => across(rows[Math.min(index + line, rows.length - 1)]),
    ArrowUp: () => across(rows[index - line]),
    ArrowRight: () => all[all.indexOf(control) + 1],
    ArrowLeft: () => all[all.indexOf(control) - 1],
    Home: () => across(list.firstElementChild),
    End: () => across(list.lastElementChild),
  }[event.key];
  if (!find) return;
  event.preventDefault();
  find()?.focus();
}

/** Whether a key press is meant for a field. @param {KeyboardEvent} event */
export const isTyping = (event) =>
  event.target instanceof Element &&
  event.target.matches("input:not([type=checkbox]), textarea, select, video");
