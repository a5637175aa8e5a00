// What protects this device: a plain sentence for each topic, with the technical text folded away.

import { div, h, note, setting } from "../core/dom.js";
import { call, Refusal } from "../core/server.js";
import { show } from "../parts/dialog.js";

/** @type {Map<string, { title: string } & Partial<Record<Finding["level"], string>>>} */
const topics = new Map(
  Object.entries({
    keystore: {
      title: "Where the Secret Key is kept",
      ok: "It is left to this computer's own safe place for keys.",
      warning: "It could be kept more safely on this computer.",
      problem: "Coffer cannot get at the keys that it keeps here.",
    },
    tpm: {
      title: "Security chip",
      ok: "The chip limits how often a PIN can be guessed.",
      warning: "No chip is ready to guard a PIN well.",
      problem: "A PIN is blocked, or no longer safe from guessing.",
    },
    swap: {
      title: "Memory on the disk",
      ok: "What is in memory stays off the disk, or is encrypted there.",
      problem: "What an open vault shows can end up on the disk, unencrypted.",
    },
    disk: {
      title: "Disk encryption",
      ok: "Coffer's files are on an encrypted disk.",
      warning: "Some of Coffer's files do not seem to be on a lasting, encrypted disk.",
    },
    memory: {
      title: "Keys in memory",
      ok: "Coffer can hold its keys in memory alone.",
      warning: "Some keys could be written to the disk when memory runs short.",
    },
    tracing: {
      title: "Other programs",
      ok: "Your programs cannot freely look into one another.",
      warning: "Your other programs could look into the browser that shows your secrets.",
    },
    fingerprint: {
      title: "Fingerprint reader",
      problem: "Unlocking with a fingerprint does not work.",
    },
    session: {
      title: "Locking with the screen",
      ok: "The vault locks when the computer sleeps, or reports a locked screen.",
      warning: "The vault may stay open when the computer sleeps. Lock it yourself first.",
    },
    fading: {
      title: "Items that destroy themselves",
      warning: "Such an item could be brought back after its day.",
    },
    "security-key": {
      title: "Security keys",
      ok: "Opening the vault here takes a security key, or the 12 words.",
    },
  }),
);

/** From best to worst: each level's icon, and its sentence for a topic that has none of its own. */
const levels = {
  ok: { icon: "check", plain: "Nothing needs doing." },
  unknown: { icon: "info", plain: "Coffer could not find this out." },
  warning: { icon: "warning", plain: "This could be safer." },
  problem: { icon: "warning", plain: "This does not work as it should." },
};

/** @param {string[]} texts */
const technical = (texts) =>
  h("details", { class: "technical" }, h("summary", {}, "Details"), ...texts.map((t) => note(t)));

/** The worst finding speaks for its topic. @param {Finding[]} alike */
function row(alike) {
  const ranks = Object.keys(levels);
  const worst = alike.reduce((a, b) => (ranks.indexOf(b.level) > ranks.indexOf(a.level) ? b : a));
  const [topic, { icon, plain }] = [topics.get(worst.topic), levels[worst.level]];
  const element = setting(icon, topic?.title ?? worst.topic, topic?.[worst.level] ?? plain);
  const texts = alike.map(({ finding, advice }) => `${finding} ${advice ?? ""}`);
  element.querySelector(".words")?.append(technical(texts));
  return element;
}

export async function showFindings() {
  /** @type {Map<string, Finding[]>} */
  const groups = new Map();
  for (const finding of await call("doctor")) {
    groups.set(finding.topic, [...(groups.get(finding.topic) ?? []), finding]);
  }
  show(
    "This device",
    note("What protects your keys here, and what could be better."),
    div("card", ...[...groups.values()].map(row)),
  );
}

const needs = {
  pin: "A PIN needs a security chip that limits guessing, and Coffer finds none that is ready.",
  fingerprint: "That needs a reader that knows your finger, and Coffer finds none that is ready.",
};

/** Whether a quick way of unlocking can be set up. If not, it says why. @param {QuickWay} way */
export async function isReadyFor(way) {
  try {
    await call("checkDevice", { way });
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show("This computer is not ready for that", note(needs[way]), technical([error.message]));
    return false;
  }
}
