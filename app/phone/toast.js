import { button, div, fill, h, span } from "../core/dom.js";

const toasts = h("div", { class: "toasts", role: "status" });
document.body.append(toasts);

export const clearToasts = () => fill(toasts);

/** Says something for a few seconds, over the foremost dialog.
 * @param {string} text @param {{ isError?: boolean, action?: { label: string, run: () => unknown } }} options */
export function toast(text, { isError, action } = {}) {
  const host = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (toasts.parentNode !== host) host.append(toasts);
  /** @type {HTMLElement} */
  const element = div(
    isError ? "toast error" : "toast",
    span("", text),
    action && button(action.label, () => [element.remove(), action.run()], { kind: "plain" }),
  );
  fill(toasts, element);
  setTimeout(
    () => element.remove(),
    Math.max(action ? 10_000 : isError ? 8000 : 3000, 70 * text.length),
  );
  return element;
}
