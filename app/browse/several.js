// What can be done to a selection.

import { div, h, note, span } from "../core/dom.js";
import { count, day } from "../core/format.js";
import { call } from "../core/server.js";
import { change, favor, move, named, otherVaultChoice, trash } from "../parts/actions.js";
import { ask } from "../parts/dialog.js";
import { beginDraft } from "../parts/drafts.js";
import { input, labelled } from "../parts/fields.js";
import { describe, whereabouts } from "../parts/rows.js";
import { toast } from "../parts/toast.js";
import { byName } from "./words.js";

/** @param {Item[]} items @param {() => void} done @param {(kept: Item) => void} merged
 * @returns {Choice[]} */
export function choicesForSeveral(items, done, merged) {
  const isOn = !items.every((item) => item.favorite);
  const canMerge =
    items.length > 1 && items.length <= 50 && items.every((item) => item.type !== "file");
  return [
    { label: "Tag…", icon: "tag", run: async () => (await tag(items)) && done() },
    {
      label: isOn ? "Add to favourites" : "Remove from favourites",
      icon: "star",
      run: () => favor(items, isOn).then(done),
    },
    { label: "Move…", icon: "move", run: async () => (await move(items)) && done() },
    ...(canMerge ? [{ label: "Merge…", icon: "merge", run: () => merge(items, merged) }] : []),
    otherVaultChoice(items),
    { label: "Move to the trash", icon: "trash", run: () => trash(items).then(done) },
  ];
}

/** A tag that only some of them have is left as it is, unless its box is pressed.
 * @param {Item[]} items @param {Resumed} [resumed] */
export async function tag(items, resumed) {
  const boxes = byName((await call("counts")).tags).map(({ name }) => {
    const holders = items.filter((item) => item.tags?.includes(name)).length;
    const box = input("on", { type: "checkbox", checked: holders === items.length });
    box.indeterminate = holders > 0 && holders < items.length;
    const touched = { name, box, isTouched: false };
    box.addEventListener("change", () => {
      touched.isTouched = true;
    });
    return touched;
  });
  const fresh = input("", { placeholder: "With commas between" });
  /** @param {boolean} isOn */
  const set = (isOn) =>
    boxes.filter(({ box, isTouched }) => isTouched && box.checked === isOn).map(({ name }) => name);
  const parts = [
    labelled("New tags", fresh),
    boxes.length > 0 &&
      div(
        "choices",
        ...boxes.map(({ name, box }) => h("label", { class: "check" }, box, span("name", name))),
      ),
  ];
  const answer = await ask({
    title: `Tag ${named(items)}`,
    parts,
    draft: await beginDraft(parts, {
      form: () => ({ kind: "tag", items }),
      things: items.map(({ id }) => id),
      resumed,
    }),
    action: "Apply",
    async submit() {
      const typed = fresh.value.split(",").flatMap((each) => each.trim() || []);
      const [addTag, removeTag] = [[...set(true), ...typed], set(false)];
      if (addTag.length + removeTag.length === 0) return false;
      await change("tag", { id: items.map(({ id }) => id), addTag, removeTag });
      return true;
    },
  });
  if (answer?.result) toast(`Changed the tags of ${named(items)}.`);
  return answer;
}

/** @param {Item[]} items @param {(kept: Item) => void} merged */
async function merge(items, merged) {
  // A code or a note joins what it belongs to. Of the rest, the newest is likeliest to be right.
  const rank = (/** @type {Item} */ item) => ["otp", "note"].indexOf(item.type);
  const ranked = items.toSorted(
    (a, b) => rank(a) - rank(b) || b.modified.localeCompare(a.modified),
  );
  const best = Math.min(...items.map(rank));
  const options = ranked.map((item, index) => {
    const state = { checked: index === 0, disabled: rank(item) > best };
    return { item, box: input(item.id, { type: "radio", name: "kept", ...state }) };
  });
  const rows = options.map(({ item, box }) =>
    h(
      "label",
      { class: "row" },
      box,
      ...describe(item, `${whereabouts(item)} · changed ${day(item.modified)}`),
    ),
  );
  const answer = await ask({
    title: `Merge ${count(items.length, "item")} into one`,
    text: "Choose the one to keep. It gains all that the others have. Where two values differ, its own stays in use, and the other is kept in a field beside it.",
    parts: [
      h("div", { class: "card ways", role: "radiogroup", "aria-label": "Keep" }, ...rows),
      note("The others go to the trash as they are, where they stay for 30 days."),
    ],
    action: "Merge",
    about: () => items.map(({ id }) => id),
    submit() {
      const order = options.toSorted((a, b) => Number(b.box.checked) - Number(a.box.checked));
      return change("merge", { id: order.map(({ item }) => item.id) });
    },
  });
  if (!answer) return;
  toast(`Merged into “${answer.result.title}”.`);
  merged(answer.result);
}
