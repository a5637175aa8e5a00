import { call } from "../core/server.js";

/** @type {Record<string, FieldSpec[]> | undefined} */
let known;

async function fieldsByType() {
  known ??= await call("types");
  return known;
}

/** The types of item that can be added. */
export const addableTypes = async () => Object.keys(await fieldsByType());

/** The field that is meant when none is named. Of an SSH key, that is the half which is handed out.
 * @param {Item} item */
export const mainField = async ({ type }) =>
  type === "ssh" ? "public-key" : ((await fieldsByType())[type]?.[0]?.name ?? "notes");

/** The fields that come before the main one. @type {Map<string, string[]>} */
const leading = new Map([
  ["bank", ["bank", "holder"]],
  ["card", ["holder"]],
  ["identity", ["name", "birthday"]],
  ["licence", ["name"]],
  ["passport", ["name"]],
  ["wifi", ["network"]],
]);

/** @type {FieldSpec} */
const notes = { name: "notes", kind: "secret", aliases: ["note"], multiline: true };

/**
 * The fields of a type in the order in which they are shown, and any others that an item has.
 * @param {string} type
 * @param {Pick<Revision, "fields" | "kinds">} [item]
 */
export async function specsOf(type, item) {
  const all = (await fieldsByType())[type] ?? [notes];
  const first = leading.get(type) ?? [];
  const own = [
    ...first.flatMap((name) => all.filter((spec) => spec.name === name)),
    ...all.filter(({ name }) => !first.includes(name) && name !== notes.name),
  ];
  const kinds = new Map(Object.entries(item?.kinds ?? {}));
  /** @type {FieldSpec[]} */
  const custom = Object.keys(item?.fields ?? {})
    .filter((name) => !all.some((spec) => spec.name === name))
    .map((name) => ({ name, kind: kinds.get(name) ?? "secret", aliases: [], multiline: false }));
  return { own, custom, notes };
}

/** Whether an SSH key's `confirm` field has it ask. @param {Value | undefined} value */
export const asksFirst = (value) =>
  !["", "no", "false", "off", "0"].includes(textOf(value).trim().toLowerCase());

/** Bytes that are not text are shown as Base64. @param {Value | undefined} value */
export const textOf = (value) => (typeof value === "string" ? value : (value?.base64 ?? ""));
