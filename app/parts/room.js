// The store's room: how large it is to be, and asking before a discreet vault outgrows it.

import { button, span } from "../core/dom.js";
import { size } from "../core/format.js";
import { call, onRoomOutgrown, Refusal } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { ask } from "./dialog.js";
import { labelled, select } from "./fields.js";

/** Where this vault keeps its blocks, when that was last asked. @type {Room["standing"]} */
let standing = "ordinary";

export const isDiscreet = () => standing === "discreet";

export async function getStanding() {
  standing = await call("standing");
  return standing;
}

/** @param {number} [adding] As it would be with so many bytes more. */
export async function getRoom(adding) {
  const room = await call("room", { adding });
  standing = room.standing;
  return room;
}

/** @type {Record<Room["grade"], string>} */
export const gradeNames = {
  good: "Well hidden",
  fair: "Fairly well hidden",
  poor: "Poorly hidden",
};

/** @param {number} percent */
export const odds = (percent) =>
  `Someone with the disk and another vault's password could guess whether it is there ${percent} times in 100. A coin gets 50.`;

/**
 * @param {RoomSizes} sizes
 * @param {(choice: RoomSizes["choices"][number]) => string} describe
 * @param {string} text
 * @returns {Control<{ room: number }>}
 */
export function roomChoice({ choices, recommended }, describe, text) {
  const box = select(
    choices.map((choice) => {
      const facts = [describe(choice), choice.size === recommended && "recommended"];
      return [`${choice.size}`, [size(choice.size), ...facts].filter(Boolean).join(" · ")];
    }),
    `${recommended}`,
  );
  const element = labelled("Disk space to set aside", box);
  element.append(span("note", text));
  return { element, read: () => ({ room: Number(box.value) }) };
}

/**
 * @param {Shortage} shortage
 * @returns {Promise<boolean>} Whether to go on without more room. It fails if the person declines.
 */
export async function askAboutRoom({ percent, wantedSize }) {
  const waived = new AbortController();
  const grown = await ask({
    title: "This would leave the vault poorly hidden",
    text: `${odds(percent)} With ${size(wantedSize)} of room it would be well hidden. Room takes that much of the disk for good.`,
    others: [button("Store anyway", () => waived.abort())],
    action: `Grow to ${size(wantedSize)}`,
    until: waived.signal,
    submit: () => call("setRoom", { room: wantedSize }).finally(showOwnChange),
  });
  if (!grown && !waived.signal.aborted) throw new Refusal("declined", "It was not stored.");
  return !grown;
}

onRoomOutgrown(askAboutRoom);
