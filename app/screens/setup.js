// Leading a person through making a hidden vault, or hiding the one that they have.

import { div, points } from "../core/dom.js";
import { size } from "../core/format.js";
import { call, forget } from "../core/server.js";
import { change } from "../parts/actions.js";
import { renew, requireNoUploads } from "../parts/crossing.js";
import { always, ask, working } from "../parts/dialog.js";
import { newPassword } from "../parts/fields.js";
import { roomChoice } from "../parts/room.js";
import { way } from "../parts/rows.js";

/** @param {Room} room */
export async function setUpHiding(room) {
  requireNoUploads();
  const chosen = new AbortController();
  /** @param {(room: Room) => unknown} next */
  const go = (next) => () => [chosen.abort(), next(room)];
  await ask({
    title: "A hidden vault",
    text: "A store can hold several vaults, and the password alone chooses which one opens. A hidden one lies in the store's room, where it passes for the random filler that every store has.",
    parts: [
      points([
        "It is for the day on which someone has your disk and the password of the vault that you show.",
        "It is no help against someone who has copies of the disk from two different times, or who watches this computer.",
      ]),
      div(
        "card ways",
        way("add", "Make a new, hidden vault", "This one stays as it is", go(makeHiddenVault)),
        room.standing !== "discreet" &&
          way("hidden", "Hide this vault", "Then make a new one to show", go(hideThisVault)),
      ),
    ],
    until: chosen.signal,
    submit() {},
  });
}

/** @param {Room} room @param {string} title @param {number} [wanted] What this vault would need. */
export async function chooseRoom(room, title, wanted) {
  const need = wanted ? ` This one needs a room of ${size(wanted)}.` : "";
  const choice = roomChoice(
    await call("roomSizes", { wanted }),
    (each) => `${each.size === room.size ? "as now, " : ""}enough to hide ${about(each.hides)}`,
    "Room takes that much of the disk for good. More can be added at any time.",
  );
  return ask({
    title,
    text: `A vault is well hidden while it is small beside the room. Logins and notes take next to nothing, and photos and files their own size.${need}`,
    parts: [choice],
    action: "Go on",
    submit: (values) => values.room > room.size && change("setRoom", values),
  });
}

/** @param {number} bytes */
const about = (bytes) =>
  bytes > 0 ? `${size(Math.round(bytes / 2 ** 20) * 2 ** 20)} of files` : "logins only";

/** @param {Room} room */
async function makeHiddenVault(room) {
  if (!(await chooseRoom(room, "Room for the hidden vault"))) return;
  await addVault(
    { title: "A password for the hidden vault", discreet: true },
    "The hidden vault is ready",
    [
      "To open it, lock Coffer and enter its password. Lock it again when you are done.",
      "To bring things over, choose “Move to another vault” here. For files on this computer, choose “Move in from this computer” there.",
      "What you download or save from it is not encrypted, and the browser lists its name.",
      "Go on using the vault that you show, and keep any PIN or fingerprint for that one.",
      "It has no backup yet. Whoever finds one, or a place that it syncs with, knows that it exists.",
    ],
  );
}

/** @param {Room} room */
async function hideThisVault(room) {
  if (!(await chooseRoom(room, "Room for this vault", room.wantedSize ?? undefined))) return;
  const hide = () => change("setDiscreet", { discreet: true });
  if (await working("Moving this vault into the room", hide)) await makeShownVault();
}

export async function makeShownVault() {
  requireNoUploads();
  await addVault(
    { title: "A password for the vault to show", discreet: false },
    "The vault to show is ready",
    [
      "To open it, lock Coffer and enter its password. Put things in it, and go on using it.",
      "A PIN or a fingerprint that you have set still opens this vault. Remove it here, under Settings, and set it for the other.",
      "This vault's backups, the places that it syncs with and your other devices still show that it exists.",
      "The disk shows that the new vault is younger than the store, and its free space may hold blocks that this one has left. A vault that is hidden from its first day leaves neither.",
    ],
  );
}

/** @param {{ title: string, discreet: boolean }} kind @param {string} done @param {string[]} advice */
async function addVault({ title, discreet }, done, advice) {
  const password = newPassword("new", "Its password");
  const made = await ask({
    title,
    text: "Nobody can reset it, and nothing will remind you that the vault exists. Make it unlike any other vault's. The Secret Key stays the same.",
    parts: [password],
    survives: always,
    action: "Create",
    submit: (values) => call("newVault", { ...values, discreet }),
  });
  const locked =
    made &&
    (await ask({
      title: done,
      parts: [points(advice)],
      action: "Lock now",
      cancel: "Stay here",
      isFleeting: true,
      submit: () => call("lock").then(forget),
    }));
  // Its strength is judged by the server, so even a password that was given up has been there.
  if (!locked && password.element.querySelector("input")?.value) await renew();
}
