// What others have seen in a mirror. Once that has ended the vault no longer knows, so the page
// remembers the ids, until they are put away or the vault locks.

import { button, div, group, longList, setting } from "../core/dom.js";
import { changed, navigate } from "../core/events.js";
import { count } from "../core/format.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { row, whereabouts } from "../parts/rows.js";
import { toast } from "../parts/toast.js";

const tag = "to change";

/** By the file's name. @type {Map<string, Seen & { since: number }>} */
const lists = new Map();

/** @param {string} name @param {Seen} seen */
export function listSeen(name, seen) {
  if (seen.ids.length + seen.more > 0) lists.set(name, { ...seen, since: Date.now() });
  changed.tell();
}

export const seenGroups = () =>
  Promise.all([...lists].map(([name, seen]) => seenGroup(name, seen)));

/** @param {string} name @param {Seen & { since: number }} seen */
async function seenGroup(name, seen) {
  const { ids, since } = seen;
  const { items } = await call("locate", { id: ids });
  const more = ids.length - items.length + seen.more;
  async function tagAll() {
    await change("tag", { id: items.map(({ id }) => id), addTag: [tag], removeTag: [] });
    toast(`Tagged ${count(items.length, "item")} “${tag}”.`);
  }
  const putAway = () => [lists.delete(name), changed.tell()];
  /** @param {Item} item */
  const draw = (item) =>
    row(
      item,
      whereabouts(item) + (Date.parse(item.modified) > since ? " · Edited since" : ""),
      () => navigate.tell({ name: "items", place: { id: item.id } }),
    );
  return group(
    `Seen by others in ${name}`,
    setting(
      "warning",
      "Change the secrets that they should not know",
      `${more > 0 ? `They have also seen ${count(more, "item")} now deleted, locked or in the file alone. ` : ""}This list goes when the vault locks. A tag stays.`,
      items.length > 0 && button("Tag them", tagAll),
      button("Done", putAway, { kind: "plain" }),
    ),
    items.length > 0 && div("seen", longList(items, draw)),
  );
}
