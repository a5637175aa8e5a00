import { button, div, h, iconButton, span } from "../core/dom.js";
import { hidden, locked } from "../core/events.js";
import { call } from "../core/server.js";

const toasts = h("div", { class: "toasts", role: "status", "aria-atomic": false });
hidden.on(() => toasts.replaceChildren());
const clear = () => toasts.replaceChildren(...toasts.querySelectorAll(".lasting"));
let isKeeping = false;
locked.on(() => isKeeping || clear());

/** Keeps a change that locks a folder from clearing what is said of it. Older messages go at once.
 * @template Result @param {Promise<Result>} change */
export function keepingToasts(change) {
  clear();
  isKeeping = true;
  return change.finally(() => {
    isKeeping = false;
  });
}

/** Puts the messages in the foremost dialog, outside of which nothing can be pressed or heard. */
export function raiseToasts() {
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(toasts);
}
raiseToasts();

/**
 * @param {string} text
 * @param {object} options
 * @param {boolean} [options.isError] An error stays until it is dismissed.
 * @param {{ label: string, run: () => unknown }} [options.action]
 * @param {() => unknown} [options.dismissed] With this, it stays until it is dismissed, and newer
 *   messages do not push it out.
 */
export function toast(text, { isError, action, dismissed } = {}) {
  const stays = isError || Boolean(dismissed);
  const dismiss = () => [element.remove(), dismissed?.()];
  const element = div(
    isError ? "toast error" : dismissed ? "toast lasting" : "toast",
    span("", text),
    action && button(action.label, () => [dismiss(), action.run()], { kind: "plain" }),
    stays && iconButton("close", "Dismiss", dismiss),
  );
  for (const [index, old] of [...toasts.children].reverse().entries()) {
    const isPushedOut = index >= 2 && !old.matches(".lasting");
    if (isPushedOut || old.textContent === element.textContent) old.remove();
  }
  toasts.append(element);
  const leave = () => setTimeout(dismiss, Math.max(action ? 10_000 : 3500, 70 * text.length));
  // What ends while the person is away is told when they are back.
  if (!stays && document.hidden)
    document.addEventListener("visibilitychange", leave, { once: true });
  else if (!stays) leave();
  return element;
}

let latestCopy = 0;
let writing = Promise.resolve();

/**
 * Of texts that are still on their way, the last asked for ends up on the clipboard.
 * @param {string | Promise<string>} coming
 * @param {string | Promise<string>} [what] Names it, as in "the password of Mail".
 */
export async function copy(coming, what) {
  const turn = ++latestCopy;
  const [text, name] = await Promise.all([coming, what]);
  const write = async () => {
    if (turn === latestCopy)
      toast(`Copied${name ? ` ${name}` : ""}. ${await putOnClipboard(text)}`);
  };
  writing = writing.then(write, write);
  await writing;
}

/** Coffer's own clipboard clears itself. The browser's serves where there is none.
 * @param {string} text */
async function putOnClipboard(text) {
  try {
    await call("copy", { text });
    return "The clipboard clears in 30 seconds.";
  } catch {
    await navigator.clipboard.writeText(text);
    return "It stays there until you copy something else.";
  }
}
