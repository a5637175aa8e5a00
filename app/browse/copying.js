// Copying from an item that may be known only later. Each value is fetched by the item's id.

import { call, isRefusal, Refusal } from "../core/server.js";
import { mainField } from "../items/kinds.js";
import { proven } from "../parts/proof.js";
import { copy, toast } from "../parts/toast.js";
import { noteUse } from "./used.js";
import { fieldName, fullName } from "./words.js";

/** @typedef {Promise<Item | undefined>} Coming */

/** The search box, while its words are marked only because they have served.
 * @type {HTMLInputElement | undefined} */
export let spentBox;

/** Has the next letter begin a new search. */
function spendQuery() {
  const box = document.activeElement;
  if (!(box instanceof HTMLInputElement) || box.type !== "search") return;
  box.select();
  spentBox = box;
  box.addEventListener("input", forgetSpent, { once: true });
}

function forgetSpent() {
  spentBox = undefined;
}

/** @param {Coming} coming */
export const copyUsername = (coming) => copyFrom(coming, () => "username");

/** @param {Coming} coming */
export const copyCode = (coming) => copyFrom(coming, () => "otp");

/** The password, or whatever else an item is mainly kept for. @param {Coming} coming */
export const copyMain = (coming) => copyFrom(coming, mainField);

/** @param {Coming} coming @param {(item: Revision) => string | Promise<string>} fieldOf */
function copyFrom(coming, fieldOf) {
  spendQuery();
  const fetching = coming.then(async (chosen) => {
    if (!chosen) throw new Refusal("invalid", "Nothing was copied, since no item is chosen.");
    const item = await call("item", { id: chosen.id });
    const field = await fieldOf(item);
    const text = await fetchText(item, field);
    if (typeof text !== "string") {
      const lack = text
        ? `Its ${fieldName(item, field)} is not text`
        : `It has no ${fieldName(item, field)}`;
      throw new Refusal("invalid", `Nothing was copied from ${fullName(item)}. ${lack}.`);
    }
    noteUse(item.id);
    return { text, name: `the ${fieldName(item, field)} of ${fullName(item)}` };
  });
  return copy(
    fetching.then(({ text }) => text),
    fetching.then(({ name }) => name),
  ).catch((error) => {
    // A key for what an item lacks is an everyday slip, and its message need not be dismissed.
    if (!isRefusal(error, "invalid")) throw error;
    toast(error.message);
  });
}

/** @param {Revision} item @param {string} field */
function fetchText({ id, username, fields }, field) {
  if (field === "username") return username;
  if (!Object.hasOwn(fields, field)) return undefined;
  if (field === "otp") return call("code", { id });
  return proven((proof) => call("value", { id, field, ...proof }));
}
