import { button, div, empty, group, longList, note, page, span } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { count, day, pathName } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call } from "../core/server.js";
import { ask } from "../parts/dialog.js";
import { row } from "../parts/rows.js";

/**
 * @typedef {Item & { changed: string, seen?: number }} Login
 * @typedef {{ checked: number, weak: Login[], reused: Login[][], old: Login[], problems: string[], locked: string[] }} Audit
 */

/** @type {View} */
export function audit(_, signal) {
  const body = div("scroll narrow");
  /** @type {{ found: Login[], problem: string | null } | undefined} */
  let breaches;
  const refresh = keepFilled(body, signal, async () => report(await call("audit"), breaches));
  async function lookForBreaches() {
    const answer = await ask({
      title: "Look for breached passwords",
      text: "This asks Pwned Passwords over the internet. It is sent the first five characters of each password's hash, and never a password.",
      action: "Check",
      submit: () => call("breaches"),
    });
    breaches = answer?.result ?? breaches;
    await refresh();
  }
  return page(
    "Password health",
    [button("Check for breaches", lookForBreaches, { icon: "browser" })],
    body,
  );
}

/** @type {(audit: Audit, breaches?: { found: Login[], problem: string | null }) => Child[]} */
function report({ checked, weak, reused, old, problems, locked }, breaches) {
  const caveats = [
    ...problems,
    breaches?.problem,
    ...locked.map((path) => `“${pathName(path)}” is locked, and was not looked at.`),
  ].map((text) => text && div("callout", text));
  if (checked === 0) {
    return [
      ...caveats,
      empty("health", "No passwords to check", "Weak, reused and old passwords will show up here."),
    ];
  }
  const sharing = new Map(reused.flatMap((logins) => logins.map((login) => [login, logins])));
  /** @type {[string, Login[] | undefined, (login: Login) => string][]} */
  const kinds = [
    ["Breached", breaches?.found, ({ seen = 0 }) => `Seen ${count(seen, "time")} in breaches`],
    ["Weak", weak, () => "Easy to guess"],
    ["Reused", reused.flat(), (login) => sharedWith(login, sharing.get(login) ?? [])],
    ["Old", old, ({ changed }) => `Unchanged since ${day(changed)}`],
  ];
  const figures = kinds.map(([name, logins]) => {
    const isKnown = logins && (logins.length > 0 || name !== "Breached" || !breaches?.problem);
    const level = !isKnown ? "" : logins.length > 0 ? "bad" : "good";
    return div(
      `card figure ${level}`,
      span("number", isKnown ? `${logins.length}` : "–"),
      span("note", name),
    );
  });
  const lists = kinds.map(([name, logins, reason]) => {
    /** @param {Login} login */
    const draw = (login) =>
      row(login, reason(login), () => navigate.tell({ name: "items", place: { id: login.id } }));
    return logins && logins.length > 0 && group(name, longList(logins, draw));
  });
  const verdict = lists.some(Boolean)
    ? "Change these at their sites, then here."
    : "Nothing needs your attention.";
  return [
    div("figures", ...figures),
    note(`Looked at ${count(checked, "password")}. ${verdict}`),
    ...caveats,
    ...lists,
  ];
}

/** @param {Login} login @param {Login[]} logins */
function sharedWith(login, logins) {
  const other = logins.find((each) => each !== login)?.title;
  return `Same as ${other}${logins.length > 2 ? ` and ${count(logins.length - 2, "other")}` : ""}`;
}
