import { call } from "../core/server.js";

/** @type {Record<string, FieldKind[]> | undefined} */
let known;

/**
 * The fields of a type in their order, and any others that an item has. Notes come last.
 * @param {string} type
 * @param {Record<string, Value>} fields
 * @returns {Promise<(FieldKind & { isCustom?: boolean })[]>}
 */
export async function kindsOf(type, fields) {
  known ??= await call("types");
  const own = known?.[type] ?? [{ name: "notes", masked: true, multiline: true }];
  const custom = Object.keys(fields)
    .filter((name) => !own.some((kind) => kind.name === name))
    .map((name) => ({ name, masked: true, multiline: false, isCustom: true }));
  return [...own.slice(0, -1), ...custom, ...own.slice(-1)];
}

/** Bytes that are not text are shown as Base64. @param {Value | undefined} value */
export const textOf = (value) => (typeof value === "string" ? value : (value?.base64 ?? ""));
