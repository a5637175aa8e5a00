// Pictures that are stored more than once, or look alike. Nothing goes further than the trash.

import { thumbnail } from "../album/thumbnail.js";
import {
  button,
  div,
  empty,
  fill,
  h,
  iconButton,
  longList,
  note,
  page,
  span,
} from "../core/dom.js";
import { locked, lockedAway, navigate } from "../core/events.js";
import { count, size, timeOf } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { keepOpen } from "../core/presence.js";
import { address, call } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { badges } from "../parts/actions.js";
import { ask } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";
import { tileIds } from "./corrections.js";
import { folderName, pixels } from "./details.js";
import { viewItems } from "./viewer.js";

const inherits =
  "The one that stays gets the others' albums, star, tags, caption and corrected date.";

/** @type {View} */
export function duplicates(_, signal) {
  const looking = () => note("Looking for duplicates…");
  const body = div("scroll duplicates", looking());
  // To look again may take a while, and what has locked must not wait for that.
  for (const lock of [locked, lockedAway]) lock.on(() => fill(body, looking()), signal);
  keepFilled(body, signal, async () => {
    const groups = await call("duplicates");
    if (groups.length === 0) {
      const text =
        "No photo is stored twice, and none look alike. Folders that are locked are not looked at.";
      return [empty("check", "No duplicates", text)];
    }
    const identical = groups.filter((group) => group.identical);
    const alike = groups.filter((group) => !group.identical);
    /** @param {DuplicateGroup[]} some */
    const list = (some) => longList(some, draw, body.querySelectorAll("li").length);
    return [
      identical.length > 0 &&
        div(
          "group",
          h("h2", {}, `Identical: ${count(identical.length, "group")}`),
          note(`These are the same, byte for byte. ${inherits}`),
          div(
            "",
            button("Keep one of each…", () => keepOneOfEach(identical), { kind: "primary" }),
          ),
          list(identical),
        ),
      alike.length > 0 &&
        div(
          "group",
          h("h2", {}, `Look alike: ${count(alike.length, "group")}`),
          note(
            "These may be copies in another size, or different photos of one moment. Look before you choose.",
          ),
          list(alike),
        ),
    ];
  });
  const element = page("Duplicates", [], body);
  const back = iconButton("back", "Back to Photos", () => navigate.tell({ name: "photos" }));
  element.querySelector("header")?.prepend(back);
  return element;
}

/** @param {DuplicateGroup} group */
function draw({ items }) {
  /** @param {Item} item @param {number} index */
  function copy(item, index) {
    const keep = button("Keep this one", () => keepOnly(item, items), {
      kind: index === 0 ? "primary" : "",
    });
    keep.ariaLabel = `Keep this one: ${item.title} in ${folderName(item)}`;
    const click = () => viewItems(items, index);
    return div(
      "copy",
      h(
        "button",
        { type: "button", class: "frame", "aria-label": `View ${item.title}`, click },
        thumbnail(address, item, { loading: "lazy" }),
      ),
      span(
        "words",
        span("name", item.title),
        span("note", folderName(item)),
        span("note", [pixels(item), size(item.size ?? 0)].filter(Boolean).join(" · ")),
        span("note", timeOf(item)),
      ),
      div("badges", ...badges(item)),
      keep,
    );
  }
  return div("card copies", ...items.map(copy));
}

/** @param {Item} kept @param {Item[]} all */
const dropOthers = (kept, all) =>
  call("keepOne", { keep: kept.id, id: tileIds(all.filter((each) => each !== kept)) });

/** @param {number} number */
const copies = (number) => (number === 1 ? "1 copy" : `${number.toLocaleString()} copies`);

/** @param {Item} kept @param {Item[]} all */
async function keepOnly(kept, all) {
  await dropOthers(kept, all).finally(showOwnChange);
  toast(`Kept “${kept.title}”, and moved ${copies(all.length - 1)} to the trash.`);
}

/** @param {DuplicateGroup[]} groups */
async function keepOneOfEach(groups) {
  const spare = groups.flatMap(({ items }) => items.slice(1));
  const bytes = spare.reduce((sum, item) => sum + (item.size ?? 0), 0);
  const life = new AbortController();
  const progress = note();
  const left = [...groups];
  let moved = 0;
  async function work() {
    while (!life.signal.aborted) {
      // One that fails is passed over when the button is pressed again.
      const [best, ...others] = left.shift()?.items ?? [];
      if (!best) return;
      await dropOthers(best, others);
      moved += others.length;
      progress.textContent = `${moved.toLocaleString()} of ${spare.length.toLocaleString()}`;
      keepOpen();
    }
  }
  await ask({
    title: "Keep one of each?",
    text: `The first of each group stays. That moves ${copies(spare.length)} (${size(bytes)}) to the trash, for 30 days. ${inherits}`,
    parts: [progress],
    cancel: false,
    others: [button("Cancel", () => life.abort())],
    until: life.signal,
    action: "Keep one of each",
    async submit() {
      await work().finally(showOwnChange);
      toast(`Moved ${copies(moved)} to the trash.`);
    },
  });
  life.abort();
}
