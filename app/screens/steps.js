// Where the first screen leads on to: the browser, a backup and a phone.

import { button, div, h, note, points, span } from "../core/dom.js";
import { day } from "../core/format.js";
import { icon } from "../core/icons.js";
import { call } from "../core/server.js";
import { ask } from "../parts/dialog.js";
import { schedule } from "./backup.js";
import { exportVault } from "./export.js";
import { serveBrowsers } from "./settings.js";

export async function nextSteps() {
  const [pairings, { autoBackup, lastBackup }] = await Promise.all([
    call("pairings"),
    call("copies"),
  ]);
  const isPaired = pairings.length > 0;
  const last = lastBackup ? `The last was on ${day(lastBackup)}.` : "";
  const steps = [
    step(
      "browser",
      "Fill in as you browse",
      isPaired
        ? "A browser is connected."
        : "The KeePassXC-Browser extension offers your logins and passkeys on each site.",
      !isPaired && button("Connect a browser", serveBrowsers),
    ),
    step(
      "backup",
      "Keep a backup",
      autoBackup
        ? `Backups are automatic. ${last}`
        : `Coffer can make one every day, best on another disk. ${last}`,
      !autoBackup && button("Set up backups", () => schedule()),
    ),
    step(
      "phone",
      "Passwords on your phone",
      "As an encrypted copy, for a KeePass app on iPhone or Android.",
      button("Show me how", toPhone),
    ),
  ];
  return {
    isBegun: isPaired || Boolean(autoBackup ?? lastBackup),
    element: div("group", h("h2", {}, "Next steps"), div("steps-ahead", ...steps)),
  };
}

/** One with no action has been taken.
 * @type {(name: string, title: string, text: string, action: Child) => HTMLElement} */
const step = (name, title, text, action) =>
  div("card step", icon(action ? name : "select"), span("name", title), note(text), action);

async function toPhone() {
  const agreed = await ask({
    title: "Passwords on your phone",
    text: "Coffer has no phone app, and cannot pair with a phone yet. What works today is a KeePass file.",
    parts: [
      points([
        "Export the vault as “KeePass, encrypted”, with a password for the file.",
        "Bring that file to the phone, by cable or through any cloud folder.",
        "Open it in a KeePass app, such as KeePassium or Strongbox on an iPhone, or KeePassDX or Keepass2Android on Android.",
      ]),
      div(
        "callout",
        "The file is a copy. Export again after you change a password here. What you change on the phone does not come back by itself.",
      ),
    ],
    action: "Export…",
    submit() {},
  });
  if (agreed) await exportVault();
}
