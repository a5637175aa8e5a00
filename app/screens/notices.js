// What the vault says unasked.

import { changed, navigate, news } from "../core/events.js";
import { count } from "../core/format.js";
import { toast } from "../parts/toast.js";
import { enterOtherPassword } from "./locks.js";

/** How many items syncs have put in this device's own trash, and the person has not acknowledged. */
let kept = 0;
/** @type {HTMLElement | undefined} */
let announcement;

export function showNotices() {
  news.on(({ notices }) => notices.forEach(hear));
  document.addEventListener("visibilitychange", announce);
}

/** Says that a sync has put items in this device's own trash, until the person has seen it.
 * @param {number} number */
export function announceKept(number) {
  if (number === 0) return;
  kept += number;
  announce();
}

export function forgetKept() {
  kept = 0;
  announcement?.remove();
}

function announce() {
  announcement?.remove();
  if (kept === 0 || document.hidden) return;
  const text = `Another device has erased, locked or taken for itself ${count(kept, "item")}. This device keeps ${kept === 1 ? "it" : "them"} in its trash for 30 days.`;
  announcement = toast(text, {
    action: { label: "Open the trash", run: () => navigate.tell({ name: "trash" }) },
    dismissed: forgetKept,
  });
}

/** @param {Notice} notice */
function hear(notice) {
  if (notice.kind === "kept") {
    announceKept(notice.count);
    return changed.tell();
  }
  if (document.hidden) return;
  switch (notice.kind) {
    case "trashWithheld":
      // The trash has a row of its own for that.
      return;
    case "formerPassword":
    case "otherPassword": {
      const isFormer = notice.kind === "formerPassword";
      const run = () => enterOtherPassword(notice.folder, { isFormer });
      return toast(notice.message, { action: { label: "Enter it", run }, dismissed: () => {} });
    }
    case "other":
      return toast(notice.message);
  }
}
