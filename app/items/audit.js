// Password health: a list to work through, which its tiles narrow.

import { button, div, empty, fill, h, longList, note, page, span } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { count, pathName } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call } from "../core/server.js";
import { ask } from "../parts/dialog.js";
import { whereabouts } from "../parts/rows.js";
import { changePassword, passwordReasons } from "./concerns.js";
import { openEditor } from "./editor.js";
import { expiryReason } from "./expiring.js";
import { reasonRow } from "./reasons.js";

/** @typedef {{ item: Item, reasons: Reason[], fix: () => HTMLElement }} Task */
/** @typedef {{ name: string, advice: string, tasks: Task[], isUnknown?: boolean }} Heap */

/** No row is lower than this many pixels. */
const rowHeight = 60;

/** @type {View} */
export function audit(place, signal) {
  const body = div("scroll narrow health");
  let isFirst = true;
  function notePlace() {
    if (body.isConnected && !isFirst) place.scroll = body.scrollTop;
  }
  body.addEventListener("scroll", notePlace);
  // The last scroll's event may not have come yet.
  signal.addEventListener("abort", notePlace);
  /** Why the last check for breaches was not whole. @type {string[]} */
  let failures = [];
  const refresh = keepFilled(body, signal, async () => {
    const found = await call("audit");
    if (isFirst) requestAnimationFrame(returnToPlace);
    isFirst = false;
    return report({ ...found, failed: [...found.failed, ...failures] }, place, lookForBreaches);
  });
  function returnToPlace() {
    body.scrollTop = place.scroll ?? 0;
    const last = body.querySelector("[aria-current=true]");
    if (last instanceof HTMLElement) last.focus({ preventScroll: true });
  }
  async function lookForBreaches() {
    const answer = await ask({
      title: "Look for breached passwords",
      text: "This asks Pwned Passwords, over the internet, whether yours have leaked. It is sent the first five characters of each password's hash, which are too few to tell the password.",
      action: "Check",
      submit: () => call("audit", { breaches: true }),
    });
    failures = answer?.result.failed ?? failures;
    await refresh();
  }
  const check = button("Check for breaches", lookForBreaches, { icon: "browser" });
  // A phone has room for its icon alone.
  check.ariaLabel = check.textContent;
  return page("Password health", [check], body);
}

/** @type {(audit: Audit, place: Place, lookForBreaches: () => unknown) => Child[]} */
function report(audit, place, lookForBreaches) {
  const { checked, unchecked, expiring, locked, failed } = audit;
  const caveats = [
    ...new Set(failed),
    ...locked.map((path) => `“${pathName(path)}” is locked, and was not looked at.`),
  ].map((text) => div("callout", text));
  if (checked === 0 && expiring.length === 0) {
    const text = "Weak, reused and old passwords will show up here, and cards that expire.";
    return [...caveats, empty("health", "No passwords to check", text)];
  }
  const heaps = sorted(audit);
  const list = div("group");
  const tiles = heaps.map(tile);

  /** @param {Heap} heap @returns {HTMLElement} */
  function tile({ name, tasks, isUnknown }) {
    function click() {
      if (isUnknown) return lookForBreaches();
      Object.assign(place, { filter: place.filter === name ? undefined : name, scroll: 0 });
      return showTasks();
    }
    const level = isUnknown ? "" : tasks.length > 0 ? "bad" : "good";
    return h(
      "button",
      { type: "button", class: `card figure ${level}`, "data-name": name, click },
      span("number", isUnknown ? "?" : tasks.length.toLocaleString()),
      span("note", name),
    );
  }

  /** @param {Task} task */
  function draw({ item, reasons, fix }) {
    const element = reasonRow(item, whereabouts(item), reasons, () => {
      place.id = item.id;
      navigate.tell({ name: "items", place: { id: item.id } });
    });
    element.ariaCurrent = `${item.id === place.id}`;
    return div("line", element, fix());
  }

  function showTasks() {
    const chosen = heaps.find(({ name }) => name === place.filter);
    for (const each of tiles) each.ariaPressed = `${each.dataset.name === chosen?.name}`;
    const tasks = chosen?.tasks ?? [...new Set(heaps.flatMap((heap) => heap.tasks))];
    if (tasks.length === 0) {
      const title = chosen
        ? `Nothing is ${chosen.name.toLowerCase()}`
        : "Nothing needs your attention";
      return fill(list, empty("check", title, ""));
    }
    fill(
      list,
      h("h2", {}, `${chosen?.name ?? "To look at"}: ${count(tasks.length, "item")}`),
      note(chosen?.advice ?? "The most urgent come first. Press a tile to see only its kind."),
      div("card", longList(tasks, draw, (place.scroll ?? 0) / rowHeight + 100)),
    );
  }

  showTasks();
  return [
    div("figures", ...tiles),
    note(
      `Looked at ${count(checked, "password")}.`,
      unchecked > 0 &&
        (unchecked < checked
          ? ` Not checked for breaches: ${unchecked.toLocaleString()}.`
          : " None has been checked for breaches."),
    ),
    ...caveats,
    list,
  ];
}

/** One task for each item, in every heap that it belongs to. @param {Audit} audit @returns {Heap[]} */
function sorted({ checked, unchecked, flagged, expiring }) {
  /** @type {Flagged[][]} */
  const groups = [];
  for (const login of flagged) {
    if (login.group === null) continue;
    groups[login.group] ??= [];
    groups[login.group]?.push(login);
  }
  /** @param {Flagged} login */
  function reasonsOf(login) {
    const group = groups[login.group ?? -1] ?? [login];
    return passwordReasons(login, group.length - 1, group.find((each) => each !== login)?.item);
  }
  const logins = flagged.map((login) => ({
    ...login,
    reasons: reasonsOf(login),
    fix: () =>
      fixer("Change", `the password of ${login.item.title}`, () => changePassword(login.item)),
  }));
  const dated = expiring.map((each) => ({
    item: each.item,
    reasons: [expiryReason(each)],
    fix: () => fixer("Edit", each.item.title, () => openEditor(each.item, { field: "expiry" })),
  }));
  return [
    {
      name: "Breached",
      advice: "These are in lists of leaked passwords, which thieves try first.",
      tasks: logins.filter(({ breaches }) => breaches > 0),
      isUnknown: checked > 0 && unchecked === checked,
    },
    {
      name: "Weak",
      advice: "A program could guess these.",
      tasks: logins.filter(({ weak }) => weak),
    },
    {
      name: "Reused",
      advice: "If one of these sites leaks its password, the others are open too.",
      tasks: logins
        .filter(({ group }) => group !== null)
        .sort((a, b) => (a.group ?? 0) - (b.group ?? 0)),
    },
    { name: "Expiring", advice: "These have expired, or soon will.", tasks: dated },
    {
      name: "Old",
      advice: "These are over a year old. A strong one that has not leaked can stay.",
      tasks: logins.filter(({ oldSince }) => oldSince),
    },
  ];
}

/** @type {(verb: string, what: string, click: () => unknown) => HTMLElement} */
const fixer = (verb, what, click) =>
  Object.assign(button(verb, click, { kind: "plain" }), { ariaLabel: `${verb} ${what}` });
