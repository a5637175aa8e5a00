import { button, div, h, iconButton, span } from "../core/dom.js";
import { hidden } from "../core/events.js";
import { call } from "../core/server.js";

const toasts = h("div", { class: "toasts", role: "status", "aria-atomic": false });
hidden.on(() => toasts.replaceChildren());

/** Puts the messages in the foremost dialog, outside of which nothing can be pressed or heard. */
export function raiseToasts() {
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(toasts);
}
raiseToasts();

/**
 * @param {string} text
 * @param {{ isError?: boolean, undo?: () => unknown }} options An error stays until it is dismissed.
 */
export function toast(text, { isError, undo } = {}) {
  const dismiss = () => element.remove();
  const element = div(
    isError ? "toast error" : "toast",
    span("", text),
    undo && button("Undo", () => [dismiss(), undo()], { kind: "plain" }),
    isError && iconButton("close", "Dismiss", dismiss),
  );
  for (const [index, old] of [...toasts.children].reverse().entries()) {
    if (index >= 2 || old.textContent === element.textContent) old.remove();
  }
  toasts.append(element);
  if (!isError) setTimeout(dismiss, Math.max(undo ? 10_000 : 3500, 70 * text.length));
}

/** Coffer's own clipboard clears itself. The browser's serves where there is none.
 * @param {string} text */
export async function copy(text) {
  try {
    await call("copy", { text });
    toast("Copied. The clipboard clears in 30 seconds.");
  } catch {
    await navigator.clipboard.writeText(text);
    toast("Copied. It stays there until you copy something else.");
  }
}
