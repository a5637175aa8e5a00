import { button, div, empty, group, longList, note, page, span } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { count, day, pathName } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call } from "../core/server.js";
import { ask } from "../parts/dialog.js";
import { row } from "../parts/rows.js";

/** @typedef {Audited & { reason: string }} Flagged */

/** @type {View} */
export function audit(_, signal) {
  const body = div("scroll narrow");
  /** The last audit that looked for breaches. Only a press asks the network again.
   * @type {Audit | undefined} */
  let lookup;
  const refresh = keepFilled(body, signal, async () => {
    const [audit, items] = await Promise.all([call("audit"), call("items")]);
    return report(audit, lookup ?? audit, items);
  });
  async function lookForBreaches() {
    const answer = await ask({
      title: "Look for breached passwords",
      text: "This asks Pwned Passwords over the internet. It is sent the first five characters of each password's hash, and never a password.",
      action: "Check",
      submit: () => call("audit", { breaches: true }),
    });
    lookup = answer?.result ?? lookup;
    await refresh();
  }
  return page(
    "Password health",
    [button("Check for breaches", lookForBreaches, { icon: "browser" })],
    body,
  );
}

/** @type {(audit: Audit, lookup: Audit, items: Item[]) => Child[]} */
function report({ checked, weak, reused, old, locked, failed }, lookup, items) {
  const caveats = [
    ...new Set([...failed, ...lookup.failed]),
    lookup.unchecked.length > 0 &&
      `The check for breaches failed for ${count(lookup.unchecked.length, "password")}.`,
    ...locked.map((path) => `“${pathName(path)}” is locked, and was not looked at.`),
  ].map((text) => text && div("callout", text));
  if (checked === 0) {
    return [
      ...caveats,
      empty("health", "No passwords to check", "Weak, reused and old passwords will show up here."),
    ];
  }
  const byID = new Map(items.map((item) => [item.id, item]));
  /** @type {[string, Flagged[] | undefined][]} */
  const kinds = [
    [
      "Breached",
      lookup.breached?.map((login) => ({
        ...login,
        reason: `Seen ${count(login.count, "time")} in breaches`,
      })),
    ],
    ["Weak", weak.map((login) => ({ ...login, reason: "Easy to guess" }))],
    [
      "Reused",
      reused.flatMap((logins) =>
        logins.map((login) => ({ ...login, reason: sharedWith(login, logins, byID) })),
      ),
    ],
    ["Old", old.map((login) => ({ ...login, reason: `Unchanged since ${day(login.changed)}` }))],
  ];
  const figures = kinds.map(([name, logins]) => {
    const level = !logins ? "" : logins.length > 0 ? "bad" : "good";
    return div(
      `card figure ${level}`,
      span("number", logins ? `${logins.length}` : "–"),
      span("note", name),
    );
  });
  const lists = kinds.map(([name, logins = []]) => {
    // A login may have been removed or locked away since it was looked at.
    const present = logins.flatMap(({ id, reason }) => {
      const item = byID.get(id);
      return item ? { item, reason } : [];
    });
    return present.length > 0 && group(name, longList(present, draw));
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

/** @param {{ item: Item, reason: string }} flagged */
const draw = ({ item, reason }) =>
  row(item, reason, () => navigate.tell({ name: "items", place: { id: item.id } }));

/** @param {Audited} login @param {Audited[]} logins @param {Map<string, Item>} byID */
function sharedWith(login, logins, byID) {
  const { id, path } = logins.find((each) => each !== login) ?? login;
  const other = byID.get(id)?.title ?? pathName(path);
  return `Same as ${other}${logins.length > 2 ? ` and ${count(logins.length - 2, "other")}` : ""}`;
}
