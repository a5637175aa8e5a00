import { compareNames, fieldLabel, label } from "../core/format.js";

const plurals = new Map([
  ["identity", "Identities"],
  ["otp", "Codes without a login"],
  ["wifi", "Wi-Fi networks"],
]);

/** What several of a type are called. @param {string} type */
export const plural = (type) => plurals.get(type) ?? `${label(type)}s`;

/** What a field is called inside a sentence. @param {Item} item @param {string} field */
export const fieldName = ({ type }, field) =>
  fieldLabel(type, field).replace(/^.(?![A-Z]|i-Fi)/, (first) => first.toLowerCase());

/** @param {Tally[]} tallies */
export const byName = (tallies) => tallies.toSorted((a, b) => compareNames(a.name, b.name));

/** The most numerous first. @param {Tally[]} tallies */
export const byCount = (tallies) => byName(tallies).sort((a, b) => b.count - a.count);

/** Tells two accounts of one site apart. @param {Item} item */
export const fullName = ({ title, username }) => (username ? `${title} (${username})` : title);
