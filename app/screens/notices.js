// What the vault says unasked.

import { reworded } from "../core/advice.js";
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

/** @param {string} notice */
function hear(notice) {
  const number = notice.match(/^Another device has purged, locked or taken for itself (\d+) /)?.[1];
  if (number) {
    announceKept(Number(number));
    return changed.tell();
  }
  // The trash has a row of its own for what it withholds.
  if (document.hidden || notice.startsWith("This device's own trash also keeps ")) return;
  const former = notice.match(/^The password that '(.+)' used to have still hides /)?.[1];
  const folder = former ?? notice.match(/^A password that '(.+)' got on another device /)?.[1];
  if (!folder) return toast(reworded(notice));
  const run = () => enterOtherPassword(folder, { isFormer: Boolean(former) });
  toast(reworded(notice), { action: { label: "Enter it", run }, dismissed: () => {} });
}
