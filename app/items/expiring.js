// Cards and documents that have expired, or soon will.

import { button, group, longList, span } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { calendarDate, count } from "../core/format.js";
import { call } from "../core/server.js";
import { whereabouts } from "../parts/rows.js";
import { concern, reasonRow } from "./reasons.js";

/** "Expires in 5 weeks". @param {Expiry} expiring */
function expiryWords({ daysLeft }) {
  if (daysLeft < 0) return "Expired";
  if (daysLeft < 2) return daysLeft === 0 ? "Expires today" : "Expires tomorrow";
  if (daysLeft < 61) return `Expires in ${count(daysLeft, "day")}`;
  return `Expires in ${count(Math.floor(daysLeft / 30.4), "month")}`;
}

/** @param {Expiry} expiring @returns {Reason} */
export const expiryReason = (expiring) => ({
  text: `${expiryWords(expiring)} · ${calendarDate(expiring.expiry)}`,
  isUrgent: expiring.daysLeft < 0,
});

/** @type {(item: Item, expiring: Expiry, edit: () => unknown) => HTMLElement} */
export function expiryConcern({ type }, expiring, edit) {
  const isTravelling = type === "passport" && expiring.daysLeft >= 0;
  return concern(
    [{ ...expiryReason(expiring), text: expiryWords(expiring) }],
    isTravelling && span("note", "Many countries want six months left on a passport."),
    button("Enter the new date", edit),
  );
}

/** For the first screen. It is left out if there is nothing. @returns {Promise<Child>} */
export async function expiringGroup() {
  const all = await call("expiring");
  /** @param {Expiring} each */
  const draw = (each) =>
    reasonRow(each.item, whereabouts(each.item), [expiryReason(each)], () =>
      navigate.tell({ name: "items", place: { id: each.item.id } }),
    );
  // What can still be renewed in time comes first, and then what has only just expired.
  const [soon, past] = [
    all.filter((each) => each.daysLeft >= 0),
    all.filter((each) => each.daysLeft < 0),
  ];
  const shown = [...soon, ...past.reverse()].slice(0, 5);
  const rest = () => navigate.tell({ name: "health", place: { filter: "Expiring" } });
  return (
    all.length > 0 &&
    group(
      "Expired or expiring soon",
      longList(shown, draw),
      all.length > shown.length && button(`See all ${all.length}`, rest, { kind: "plain see-all" }),
    )
  );
}
