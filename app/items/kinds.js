import { call } from "../core/server.js";

/** @type {Record<string, FieldKind[]> | undefined} */
let known;

async function fieldsByType() {
  known ??= await call("types");
  return known;
}

/** The types of item that can be added. */
export const addableTypes = async () => Object.keys(await fieldsByType());

/**
 * The fields of a type in their order, and any others that an item has. Notes come last.
 * @param {string} type
 * @param {Record<string, Value>} fields
 * @returns {Promise<FieldKind[]>}
 */
export async function kindsOf(type, fields) {
  const notes = { name: "notes", aliases: [], masked: true, multiline: true };
  const own = (await fieldsByType())[type] ?? [notes];
  const custom = Object.keys(fields)
    .filter((name) => !own.some((kind) => kind.name === name))
    .map((name) => ({ name, aliases: [], masked: true, multiline: false }));
  return [...own.slice(0, -1), ...custom, ...own.slice(-1)];
}

/** Bytes that are not text are shown as Base64. @param {Value | undefined} value */
export const textOf = (value) => (typeof value === "string" ? value : (value?.base64 ?? ""));
