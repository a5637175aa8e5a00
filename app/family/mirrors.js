// The mirrors that this device keeps, and what can be done with each.

import { button, div, group, iconButton, note, setting, span } from "../core/dom.js";
import { count, moment, pathName } from "../core/format.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { always, ask, menu, problemCallout, show } from "../parts/dialog.js";
import { checkbox, password } from "../parts/fields.js";
import { targetName } from "../parts/target.js";
import { toast } from "../parts/toast.js";
import { joinFile, mirrorForPhone, shareFolder } from "./adding.js";
import { fileKey, ownFileKey } from "./filekey.js";
import { fileName, showOpening } from "./opening.js";
import { listSeen, seenGroups } from "./seen.js";

export async function mirrorGroups() {
  const [mirrors, seen] = await Promise.all([call("mirrors"), seenGroups()]);
  return [
    ...seen,
    mirrors.length > 0 && group("Mirrors", ...mirrors.map(mirrorRow)),
    group(
      mirrors.length > 0 ? "Add a mirror" : "Passwords, also while this computer is off",
      setting(
        "login",
        "Passwords on your phone",
        "AutoFill, codes and passkeys, through a KeePass file that Coffer keeps in step",
        button("Set up", mirrorForPhone),
      ),
      setting(
        "people",
        "Share with your family",
        "One folder, with people who use Coffer, KeePassXC or only a phone",
        button("Join a file", joinFile, { kind: "plain" }),
        button("Share a folder", () => shareFolder()),
      ),
    ),
  ];
}

/** @param {Mirror} mirror */
function stateOf({ suspended, problems, waiting, behind }) {
  if (suspended) return "Suspended";
  if (problems.length > 0) return "Not in step";
  return waiting ? "Waiting for another device" : behind ? "Changes are waiting" : "In step";
}

/** @param {Mirror} mirror */
function mirrorRow(mirror) {
  const { file, folder, items, suspended, lastChanged, problems } = mirror;
  const name = fileName(file);
  const troubles = suspended
    ? ["A lost device may know its password. Nothing is read or written until it has a new one."]
    : problems;
  const facts = [
    stateOf(mirror),
    folder === null ? "Its folder is gone" : folder ? pathName(folder) : "The whole vault",
    count(items, "item"),
    lastChanged && `Last change ${moment(lastChanged)}`,
  ];
  const more = menu(() => [
    {
      label: "How to open it",
      icon: "phone",
      run: () => showOpening(`Opening ${name}`, file),
    },
    { label: "Show its password…", icon: "eye", run: () => showPassword(file) },
    { label: "Give it a new password…", icon: "dice", run: () => renew(file) },
    { label: "Its password was changed elsewhere…", icon: "login", run: () => follow(file) },
    mirror.waiting && {
      label: "Stop waiting for a lost device…",
      icon: "warning",
      run: () => stopWaiting(file),
    },
    { label: "End this mirror…", icon: "close", danger: true, run: () => end(file) },
  ]);
  const line = setting(
    troubles.length > 0 || folder === null ? "warning" : folder ? "people" : "phone",
    name,
    facts.filter(Boolean).join(" · "),
    suspended
      ? button("New password", () => renew(file), { kind: "primary" })
      : button("Sync now", () => sync(file)),
    iconButton("more", `More for ${name}`, more),
  );
  line.querySelector(".words")?.append(span("note", targetName(file)));
  return div("troubled", line, ...troubles.slice(0, 20).map(problemCallout));
}

/** @param {string} target */
async function sync(target) {
  const synced = await ask({
    title: `Syncing ${fileName(target)}`,
    survives: always,
    action: "Try again",
    isStarted: true,
    submit: () => change("sync", { target }),
  });
  const [report] = synced?.result.mirrors ?? [];
  if (report) tell(report);
}

/** @param {string} target */
async function stopWaiting(target) {
  const taken = await ask({
    title: "Is the other device lost?",
    text: `What it has written into ${fileName(target)} waits here until it has synced. If it never will, Coffer takes those entries in as edits of this device. Should it sync after all, they bring back what it has since deleted, replaced or forgotten.`,
    survives: always,
    parts: [checkbox("putBack", "Also share again what it took out of the file")],
    action: "Take them in",
    danger: true,
    submit: (values) => change("stopWaiting", { target, ...values }),
  });
  if (!taken) return;
  const { report, notices } = taken.result;
  if (notices.length === 0) return tell(report);
  show("They are taken in", ...[...notices, ...report.failed].map(problemCallout));
}

/** @param {MirrorReport} report */
function tell(report) {
  if (!report.ok) show("It is not in step", ...report.failed.map(problemCallout));
  else if (report.changed > 0) toast(`Synced. ${count(report.changed, "item")} changed here.`);
  else toast("Synced.");
}

const vaultPassword = () => password("password", "The vault's password");

/** @param {string} target */
async function showPassword(target) {
  const shown = await ask({
    title: `Show the password of ${fileName(target)}`,
    survives: always,
    parts: [vaultPassword()],
    action: "Show it",
    submit: (values) => call("mirrorPassword", { target, ...values }),
  });
  if (!shown) return;
  const text = shown.result ? undefined : "It has no password. Its key file alone opens it.";
  showOpening(`Opening ${fileName(target)}`, target, { password: shown.result, text });
}

/** @param {string} target */
const renew = (target) =>
  setPassword(target, ownFileKey(), {
    title: `Give ${fileName(target)} a new password`,
    text: "Whoever is not told the new one sees no further change. Each phone and person that is to keep the file needs it.",
    action: "Change it",
  });

/** @param {string} target */
function follow(target) {
  return setPassword(target, fileKey("The file's password"), {
    title: `Enter the new password of ${fileName(target)}`,
    text: "The one that it was given in another app, or by another person.",
    action: "Use it",
    onlyFollow: true,
  });
}

/** @param {string} target @param {Control<MirrorKey>} key
 * @param {{ title: string, text: string, action: string, onlyFollow?: boolean }} purpose */
async function setPassword(target, key, { onlyFollow, ...words }) {
  const set = await ask({
    ...words,
    survives: always,
    parts: [key, vaultPassword()],
    submit: (values) => change("setMirrorPassword", { target, onlyFollow, ...values }),
  });
  if (!set) return;
  const { followed, password, report, notices } = set.result;
  const problems = [...report.failed, ...notices];
  const taken = "Coffer opens the file with that password now.";
  if (followed)
    return problems.length > 0 ? show(taken, ...problems.map(problemCallout)) : toast(taken);
  const title = report.written ? "The file has a new password" : "The file is not in step yet";
  const text = "Give it to each phone and person that is to keep the file.";
  showOpening(title, target, { text, password, problems });
  listSeen(fileName(target), await call("seenInMirror", { target }));
}

/** @param {string} target */
async function end(target) {
  const name = fileName(target);
  const before = await call("seenInMirror", { target });
  const known = before.ids.length + before.more;
  const instead = new AbortController();
  const ended = await ask({
    title: `End the mirror ${name}?`,
    text: "Your items stay in the vault. The file stays as it is, and its password still opens it. To shut one person out and go on with the others, it needs only a new password.",
    survives: always,
    parts: [
      known > 0 &&
        note(
          `Whoever has its password may know the secrets of ${count(known, "item")}. Either way, they are listed next.`,
        ),
    ],
    others: [button("New password instead", () => instead.abort())],
    until: instead.signal,
    action: "End it",
    danger: true,
    async submit() {
      const seen = await call("seenInMirror", { target });
      const removed = await change("removeMirror", { target });
      listSeen(name, seen);
      return removed;
    },
  });
  if (instead.signal.aborted) return renew(target);
  if (!ended) return;
  const elsewhere = ended.result.keptElsewhere
    ? " here. Another of your devices still keeps it"
    : "";
  toast(`${name} is no longer a mirror${elsewhere}.`);
}
