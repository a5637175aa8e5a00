import { button, div, h, iconButton, note, span } from "../core/dom.js";
import { changed, hidden, news } from "../core/events.js";
import { isInside } from "../core/format.js";
import { icon } from "../core/icons.js";
import { keepOpen } from "../core/presence.js";
import { call, isRefusal, messageOf } from "../core/server.js";
import { exposedFolders } from "../core/stamp.js";
import { raiseToasts, toast } from "./toast.js";

/**
 * What becomes of a dialog when something locks.
 * @typedef {object} Fate
 * @property {(folders: string[]) => boolean} [survives]
 * @property {() => string[]} [about] The ids of things that it shows. A draft names its own.
 * @property {string} [farewell]
 * @property {Draft} [draft]
 * @property {Promise<unknown>} [work] What it is in the middle of. That goes on if it closes.
 * @property {Promise<unknown>} [withheld] The result of that work may name what a folder holds, and
 *   waits for this.
 */

/** @type {WeakMap<Element, Fate>} */
const fates = new WeakMap();

/** The `survives` of a dialog that shows nothing of any locked folder. */
export const always = () => true;

/** That of one which is about a path. @type {(path: () => string) => (folders: string[]) => boolean} */
export const outside = (path) => (folders) => !folders.some((folder) => isInside(path(), folder));

/**
 * Shows a dialog, which takes itself out of the page when it closes.
 * @param {HTMLDialogElement} dialog
 * @param {Fate & { isFleeting?: boolean }} options A fleeting one closes when the tab is hidden.
 * @returns {AbortSignal} It ends when the dialog closes.
 */
export function present(dialog, { isFleeting, ...fate } = {}) {
  fates.set(dialog, fate);
  const life = new AbortController();
  dialog.addEventListener("close", () => {
    life.abort();
    dialog.remove();
    raiseToasts();
  });
  if (isFleeting) hidden.on(() => dialog.close(), life.signal);
  document.body.append(dialog);
  dialog.showModal();
  raiseToasts();
  return life.signal;
}

const openDialogs = () => [...document.querySelectorAll("dialog")].filter(({ open }) => open);

/** @param {Fate} [fate] */
const subjectsOf = (fate) => (fate?.about ?? fate?.draft?.about)?.() ?? [];

/** The ids of what the open dialogs are about. */
export const dialogSubjects = () => openDialogs().flatMap((each) => subjectsOf(fates.get(each)));

/** Closes whatever may show the contents of folders that have just been locked.
 * @param {string[]} folders */
export const closeDialogsAbout = (folders) =>
  closeDialogs((fate) => !fate?.survives?.(folders), folders);

/** The same for things that have come under a lock, wherever they were. @param {string[]} ids */
export function closeDialogsAboutIds(ids) {
  const away = new Set(ids);
  closeDialogs((fate) => !fate?.survives || subjectsOf(fate).some((id) => away.has(id)));
}

/** It says so.
 * @param {(fate?: Fate) => boolean} mustClose @param {string[]} folders Those that have locked. */
function closeDialogs(mustClose, folders = []) {
  const foremost = openDialogs().at(-1);
  const closing = openDialogs().filter((dialog) => mustClose(fates.get(dialog)));
  const fate = closing.map((dialog) => fates.get(dialog));
  const kept = fate.filter((each) => each?.draft?.setAside());
  for (const dialog of closing) dialog.close();
  // A draft is announced when the server has it.
  if (closing.length === 0 || kept.length > 0) return;
  const farewell = fate.find((each) => each?.farewell)?.farewell;
  const busy = foremost && !foremost.open ? fates.get(foremost) : undefined;
  if (!busy?.work) return void say(farewell ?? "A dialog was closed, because a folder locked.");
  const closed = folders.filter((each) => !busy.survives?.([each]));
  const unfinished = "A folder locked, and what you had started did not finish.";
  busy.withheld = busy.work.then(
    async () => {
      const message = say("What you had started has ended. Unlock its folder to see how.");
      await reopened(closed);
      message.remove();
    },
    () => say(farewell ?? `${unfinished} Unlock the folder, and do that again.`),
  );
}

/** @param {string} text */
const say = (text) => toast(text, { dismissed() {} });

/** Settles once the folders of some paths are all open, and never without any.
 * @param {string[]} paths @returns {Promise<void>} */
const reopened = (paths) =>
  new Promise((resolve) => {
    const waiting = new AbortController();
    changed.on(() => {
      const open = new Set(exposedFolders().map(({ path }) => path));
      if (paths.length === 0 || !paths.every((path) => open.has(path))) return;
      waiting.abort();
      resolve();
    }, waiting.signal);
  });

/** The id of the picture that the viewer shows, if it is open. */
export function viewedPicture() {
  const viewer = openDialogs().find((dialog) => dialog.matches(".viewer"));
  return viewer && subjectsOf(fates.get(viewer))[0];
}

/**
 * A form that shows its work, and stays with the error if that fails.
 * @param {(signal: AbortSignal) => unknown} submit
 * @param {Child[]} content
 * @param {Child[]} buttons
 */
export function workingForm(submit, content, buttons) {
  const problem = h("p", { class: "problem", role: "alert" });
  const bar = h("progress", { hidden: true, "aria-label": "Progress" });
  const form = h("form", { autocomplete: "off" }, ...content, problem, bar);
  form.append(div("actions", ...buttons));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!bar.hidden) return;
    const work = new AbortController();
    news.on(({ progress }) => {
      keepOpen();
      if (progress?.total) bar.value = progress.done / progress.total;
    }, work.signal);
    [problem.textContent, bar.hidden] = ["", false];
    form.classList.add("working");
    try {
      await submit(work.signal);
    } catch (error) {
      problem.textContent = messageOf(error);
      problem.scrollIntoView({ block: "nearest" });
      const secret = form.querySelector(".masked");
      if (isRefusal(error, "wrongPassword") && secret instanceof HTMLInputElement) secret.select();
    }
    work.abort();
    bar.hidden = true;
    bar.removeAttribute("value");
    form.classList.remove("working");
  });
  return form;
}

/** @type {(label: string, kind?: string) => HTMLButtonElement} */
export const submitButton = (label, kind = "primary") =>
  h("button", { class: `button ${kind}`, type: "submit" }, label);

/** @type {(part: Part) => part is Control<unknown>} */
const isControl = (part) => typeof part === "object" && part !== null && "read" in part;

/** @param {readonly Part[]} parts */
export const elementsOf = (parts) => parts.map((part) => (isControl(part) ? part.element : part));

/** @type {<const Parts extends readonly Part[]>(parts: Parts | undefined) => ValuesOf<Parts>} */
export function valuesOf(parts) {
  /** @type {readonly Part[]} */
  const all = parts ?? [];
  return Object.assign({}, ...all.filter(isControl).map((part) => part.read()));
}

/**
 * Asks for something, and does it.
 * @template Result
 * @template {readonly Part[]} [const Parts=[]]
 * @param {object} options
 * @param {string} options.title
 * @param {string} [options.text]
 * @param {Parts} [options.parts]
 * @param {string} [options.action] Without one, it is the parts that lead on.
 * @param {string | false} [options.cancel]
 * @param {Child[]} [options.others] More buttons.
 * @param {boolean} [options.isFleeting] Whether it closes when the tab is hidden.
 * @param {boolean} [options.danger]
 * @param {boolean} [options.isStarted] Whether the work begins without a press.
 * @param {(folders: string[]) => boolean} [options.survives]
 * @param {() => string[]} [options.about] It closes when one of these ids comes under a lock.
 * @param {string} [options.farewell] Said if it does not. It must name nothing in the folder.
 * @param {Draft} [options.draft] Keeps what is typed through a lock. The browser asks before a reload.
 * @param {() => Promise<boolean>} [options.mayLeave]
 * @param {AbortSignal} [options.until] Closes it.
 * @param {(values: ValuesOf<Parts>) => Result | Promise<Result>} options.submit
 * @returns {Promise<{ result: Result } | undefined>} Nothing if it was cancelled.
 */
export function ask({ title, text, parts, action, danger, submit, ...options }) {
  return new Promise((resolve) => {
    async function leave() {
      if (form.classList.contains("working")) await call("stop");
      else if ((await options.mayLeave?.()) ?? true) dialog.close();
    }
    const cancel = options.cancel !== false && button(options.cancel ?? "Cancel", leave);
    const form = workingForm(
      async () => {
        const fate = fates.get(dialog) ?? {};
        const work = Promise.resolve(submit(valuesOf(parts)));
        fate.work = work;
        const result = await work.finally(() => delete fate.work);
        await fate.withheld;
        resolve({ result });
        dialog.close();
      },
      [h("h2", {}, title), div("content", text && note(text), ...elementsOf(parts ?? []))],
      [
        cancel,
        ...(options.others ?? []),
        action && submitButton(action, danger ? "danger" : "primary"),
      ],
    );
    const dialog = h("dialog", { class: "sheet", "aria-label": title }, form);
    dialog.addEventListener("cancel", (event) => {
      // A file input's own cancel event rises to here.
      if (event.target !== dialog) return;
      event.preventDefault();
      leave();
    });
    options.until?.addEventListener("abort", () => dialog.close());
    const signal = present(dialog, options);
    signal.addEventListener("abort", () => {
      const { work, withheld } = fates.get(dialog) ?? {};
      if (withheld) work?.catch(() => resolve(undefined));
      else resolve(undefined);
    });
    // A lock takes the dialog out of the page before it reloads, so nothing holds that up.
    const hold = (/** @type {Event} */ event) =>
      dialog.isConnected && options.draft?.isChanged() && event.preventDefault();
    if (options.draft) addEventListener("beforeunload", hold, { signal });
    options.draft?.follow(dialog, signal);
    if (!options.isStarted) return;
    form.classList.add("started");
    form.requestSubmit();
  });
}

/** Runs long work, with its progress and a way to stop it.
 * @type {<Result>(title: string, submit: () => Promise<Result>) => Promise<{ result: Result } | undefined>} */
export const working = (title, submit) =>
  ask({ title, action: "Try again", isStarted: true, submit });

/** One of the failures that the vault reports. @param {string} message */
export const problemCallout = (message) => div("callout", message);

/** Shows something until it is closed or the tab is hidden.
 * @type {(title: string, ...content: Child[]) => HTMLDialogElement} */
export function show(title, ...content) {
  const close = iconButton("close", "Close", () => dialog.close());
  const head = h("header", {}, h("h2", {}, title), close);
  const body = h("div", { class: "content", tabindex: 0 }, ...content);
  const dialog = h("dialog", { class: "sheet", "aria-label": title }, head, body);
  present(dialog, { isFleeting: true });
  return dialog;
}

/** @typedef {(Choice | false | undefined)[]} Choices */

/**
 * Has a button open a menu.
 * @param {() => Choices | Promise<Choices>} choices
 * @returns {(event: MouseEvent) => void}
 */
export const menu = (choices) => async (event) => {
  const anchor = /** @type {HTMLElement} */ (event.currentTarget).getBoundingClientRect();
  const entries = (await choices())
    .flatMap((choice) => choice || [])
    .map(({ label, icon: name, danger, run }) => {
      const click = () => [dialog.close(), run()];
      const attributes = { role: "menuitem", class: danger ? "danger" : "", click };
      return h("button", attributes, icon(name), span("", label));
    });
  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const index = entries.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
    if (step) entries.at((index + step) % entries.length)?.focus();
  }
  const list = h("div", { role: "menu", keydown }, ...entries);
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "menu", "aria-label": "Menu" }, list);
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  present(dialog, { isFleeting: true });
  const [width, height] = [dialog.offsetWidth, dialog.offsetHeight];
  const isBelow = anchor.bottom + height + 12 < innerHeight;
  dialog.style.left = `${Math.max(8, anchor.right - width)}px`;
  dialog.style.top = `${Math.max(8, isBelow ? anchor.bottom + 6 : anchor.top - height - 6)}px`;
};
