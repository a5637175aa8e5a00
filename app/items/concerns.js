// What is wrong with a login's password, and changing it.

import { button, div, fill, h, span } from "../core/dom.js";
import { changed } from "../core/events.js";
import { count, day, websiteOf } from "../core/format.js";
import { icon } from "../core/icons.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { ask, outside } from "../parts/dialog.js";
import { copy, toast } from "../parts/toast.js";
import { recipe } from "./generator.js";
import { concern } from "./reasons.js";

/**
 * @param {Pick<Flagged, "item"> & Partial<Flagged>} login
 * @param {number} sharers How many others have its password.
 * @param {Item | null | undefined} other One of those.
 * @returns {Reason[]}
 */
export function passwordReasons({ item, breaches = 0, weak, oldSince }, sharers, other) {
  const account = other?.title === item.title && other.username ? ` (${other.username})` : "";
  const more = sharers > 1 ? ` and ${count(sharers - 1, "other")}` : "";
  return [
    breaches > 0 && { text: `Seen ${count(breaches, "time")} in breaches`, isUrgent: true },
    weak && { text: "Easy to guess", isUrgent: true },
    other && { text: `Same password as ${other.title}${account}${more}` },
    oldSince && { text: `Unchanged since ${day(oldSince)}` },
  ].flatMap((reason) => reason || []);
}

/** One login is looked at at a time. */
let looking = Promise.resolve();

/**
 * It is filled in later, since the first look has to read every other login. It depends on
 * those too, so it follows changes that leave the rest of the pane as it is.
 * @param {Revision} item
 * @param {AbortSignal} signal
 */
export function passwordConcerns(item, signal) {
  if (item.type !== "login" || !Object.hasOwn(item.fields, "password")) return undefined;
  const element = h("div", { class: "stack", "aria-busy": true });
  let shown = "[]";
  async function look() {
    if (signal.aborted) return;
    const audit = await call("auditLogin", { id: item.id }).catch(() => undefined);
    element.ariaBusy = null;
    const reasons = audit
      ? passwordReasons({ item, ...audit.flagged }, audit.sharers, audit.sharer)
      : [];
    if (JSON.stringify(reasons) === shown) return;
    shown = JSON.stringify(reasons);
    const fix = button("Change the password", () => changePassword(item));
    fill(element, reasons.length > 0 && concern(reasons, undefined, fix));
  }
  const queue = () => {
    looking = looking.then(look);
  };
  changed.on((where) => where === "elsewhere" && queue(), signal);
  queue();
  return element;
}

/** The new one is saved before the site gets it, so no lock in between can lose it.
 * @param {Item} item */
export async function changePassword(item) {
  const { id, title, path, username } = item;
  const survives = outside(() => path);
  const locking = (await call("folders")).flatMap((each) => (each.protected ? each.path : []));
  const warning =
    !survives(locking) &&
    div(
      "callout",
      "Leaving this tab locks the folder and closes this. Open the site in another window beside it.",
    );
  const present = () => call("value", { id, field: "password" });
  /** @param {string} password */
  const set = (password) => change("edit", { id, set: "password", to: password });
  const { element, text } = recipe();
  const saved = await ask({
    title: `A new password for “${title}”`,
    text: "First save it here, then change it at the site. The old one stays in the item's history.",
    parts: [warning, element],
    action: "Save it",
    survives,
    about: () => [id],
    async submit() {
      const [old, fresh] = [await present(), await text()];
      await set(fresh);
      return { old, fresh };
    },
  });
  if (!saved) return;
  const { old, fresh } = saved.result;
  const site = websiteOf(item);
  /** @type {(words: string, action: Child) => HTMLElement} */
  const step = (words, action) => h("li", {}, span("words", words), action);
  /** @type {(which: string, secret: string) => HTMLElement} */
  const copier = (which, secret) =>
    Object.assign(
      button("Copy", () => copy(secret, which), { icon: "copy" }),
      { ariaLabel: `Copy ${which}` },
    );
  const visit =
    site &&
    h(
      "a",
      { class: "button", href: site.href, target: "_blank", rel: "noreferrer noopener" },
      icon("external"),
      "Open",
    );
  const undone = new AbortController();
  /** @param {string} password */
  async function undo(password) {
    const isAsSaved = (await present()) === fresh;
    if (isAsSaved) await set(password);
    undone.abort();
    if (isAsSaved) return toast("It has its old password again.");
    return toast(
      "The password has been changed again since, so it stays as it is. The earlier ones are in the item's History.",
      { isError: true },
    );
  }
  await ask({
    title: `Now change it at ${site?.host ?? title}`,
    text: "Until you do, only the old password works there.",
    parts: [
      warning,
      div(
        "card",
        h(
          "ol",
          { class: "steps" },
          step(`Sign in${username ? ` as ${username}` : ""}.`, visit),
          typeof old === "string" &&
            step("Give the old password when it asks.", copier("the old password", old)),
          step(
            "In the account's settings, set the new password.",
            copier("the new password", fresh),
          ),
        ),
      ),
    ],
    others: [typeof old === "string" && button("Keep the old password", () => undo(old))],
    action: "Done",
    cancel: false,
    until: undone.signal,
    survives,
    about: () => [id],
    farewell:
      "The steps for changing a password were closed, because its folder locked. The new password is saved, and the old one is in the item's History. Unlock the folder to copy them.",
    submit() {},
  });
}
