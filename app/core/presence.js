// Whether somebody is at the page. The vault locks when it is unused, so what the page asks for by
// itself must stop when they leave, and looking without asking must count as use.

import { call, visit } from "./server.js";

let lastSeen = Date.now();
let lastTold = Date.now();

export const isPresent = () => Date.now() - lastSeen < 60_000;

export function watchPresence() {
  // A film that plays is being watched.
  for (const name of ["pointerdown", "pointermove", "keydown", "wheel", "timeupdate"]) {
    addEventListener(name, seen, { capture: true, passive: true });
  }
}

function seen() {
  lastSeen = Date.now();
  keepOpen();
}

/** Says that the vault is in use. The agent counts long work only when it begins and ends. */
export function keepOpen() {
  if (!visit || Date.now() - lastTold < 15_000) return;
  lastTold = Date.now();
  call("touch");
}
