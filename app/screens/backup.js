import { button, div, group, h, iconButton, note, setting } from "../core/dom.js";
import { count, moment, pathName } from "../core/format.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { always, ask, menu, problemCallout, show } from "../parts/dialog.js";
import {
  checkbox,
  control,
  input,
  labelled,
  newPassword,
  password,
  secretInput,
  select,
  textarea,
} from "../parts/fields.js";
import { diskPlace } from "../parts/places.js";

const opening = "It opens with the vault's password and the 12 words, or with a recovery phrase.";

/** How fresh the copies are, and what is amiss. @param {Copies} copies */
export function copiesGroup({ lastSync, lastBackup, lastBackupFile, concerns, notes }) {
  const backup = [lastBackup ? moment(lastBackup) : "Never", lastBackupFile].filter(Boolean);
  return div(
    "stack",
    ...concerns.map(({ message }) => problemCallout(message)),
    div(
      "card",
      setting("sync", "Last sync", lastSync ? moment(lastSync) : "Never"),
      setting("backup", "Last backup", backup.join(" · ")),
    ),
    ...notes.map((text) => note(text)),
  );
}

export async function backupGroup() {
  const { autoBackup } = await call("copies");
  return group(
    "Backup",
    autoBackup
      ? scheduleRow(autoBackup)
      : setting(
          "fade",
          "Automatic backups",
          "Into a folder, best on another disk",
          button("Set up", () => schedule()),
        ),
    setting(
      "backup",
      "Back up",
      "The whole vault in one encrypted file",
      button("Back up", backUp),
      iconButton(
        "more",
        "More ways to back up",
        menu(() => [{ label: "With a password of its own…", icon: "lock", run: backUpApart }]),
      ),
    ),
    setting(
      "history",
      "Restore",
      "Brings back what has been deleted since",
      button("Restore", restore),
    ),
  );
}

/** "Every 12 hours". @param {number} seconds */
function every(seconds) {
  /** @type {[number, string][]} */
  const units = [
    [604_800, "week"],
    [86_400, "day"],
    [3600, "hour"],
    [60, "minute"],
  ];
  const [size, unit] = units.find(([size]) => seconds % size === 0) ?? [1, "second"];
  return `Every ${seconds === size ? unit : count(seconds / size, unit)}`;
}

/** @param {AutoBackup} current */
function scheduleRow(current) {
  const { folder, everySeconds, keep, next } = current;
  const more = menu(() => [
    { label: "Change…", icon: "settings", run: () => schedule(current) },
    { label: "Turn off", icon: "close", danger: true, run: () => change("stopBackups") },
  ]);
  const when = next ? `Next: ${moment(next)}` : "One is due";
  return setting(
    "fade",
    `Automatic backups to ${folder}`,
    `${every(everySeconds)}, keeping ${keep} · ${when}`,
    iconButton("more", "More for automatic backups", more),
  );
}

/** @param {AutoBackup} [current] */
export async function schedule(current) {
  const seconds = current?.everySeconds ?? 86_400;
  const times = [...new Set([3600, 86_400, 604_800, seconds])].sort((a, b) => a - b);
  const often = select(
    times.map((time) => [`${time}`, every(time)]),
    `${seconds}`,
  );
  const keep = input(`${current?.keep ?? 7}`, {
    type: "number",
    min: 1,
    max: 1000,
    required: true,
  });
  const place = diskPlace("to", "Folder", "folder");
  Object.assign(place.element.querySelector("input") ?? {}, { value: current?.folder ?? "" });
  const answer = await ask({
    title: "Back up automatically",
    survives: always,
    text: "A backup is made now, and again when one is due and the vault is unlocked. Each is read back before the oldest is deleted. A disk that is unplugged is waited for.",
    parts: [place, labelled("How often", often), labelled("Backups to keep", keep)],
    action: "Start",
    submit: ({ to }) =>
      change("startBackups", { to, seconds: Number(often.value), keep: Number(keep.value) }),
  });
  if (!answer) return;
  show(
    "The first backup is made",
    h("p", { class: "mono" }, answer.result.file),
    note(
      `${opening} Items that are kept on this device only, or destroy themselves, are left out.`,
    ),
    note("Print the emergency sheet anew, under Settings: it says where the backups are."),
  );
}

const withDeviceOnly = () => checkbox("deviceOnly", "Include what is kept on this device only");

const backUp = () =>
  ask({
    title: "Back up the vault",
    survives: always,
    text: `${opening} Items that destroy themselves are left out.`,
    parts: [diskPlace("to", "Folder", "folder"), withDeviceOnly()],
    action: "Back up",
    submit: (values) => change("backUp", values),
  }).then(showBackup);

const backUpApart = () =>
  ask({
    title: "Back up with a password of its own",
    survives: always,
    text: "That password alone opens all that is in the file, so it has to be a strong one. Items that destroy themselves are left out.",
    parts: [
      diskPlace("to", "Folder", "folder"),
      password("password", "The vault's password"),
      newPassword("filePassword", "A password for the backup"),
      withDeviceOnly(),
      checkbox("evenIfWeak", "Take the password even if it is easy to guess"),
    ],
    action: "Back up",
    submit: (values) => change("backUp", values),
  }).then(showBackup);

/** @param {{ result: { file: string, sound: boolean } } | undefined} answer */
function showBackup(answer) {
  if (!answer) return;
  const { file, sound } = answer.result;
  show(
    sound ? "The backup is made" : "The backup is incomplete",
    !sound && div("callout", "The vault is damaged, and so is this copy. Keep your older backups."),
    h("p", { class: "mono" }, file),
    note("It has been read back. Keep a copy away from this computer."),
  );
}

async function restore() {
  const chosen = await ask({
    title: "Restore a backup",
    survives: always,
    text: "Nothing newer is lost. Items that were deleted since come back in the folder Restored.",
    parts: [diskPlace("from", "Backup file", "file")],
    action: "Next",
    submit: async ({ from }) => ({ from, needs: await call("archiveNeeds", { from }) }),
  });
  if (!chosen) return;
  const { from, needs } = chosen.result;
  const words = textarea("", { required: true, class: "mono" });
  const own = needs === "filePassword" ? password("filePassword", "The backup's password") : null;
  const present = needs === "words" ? secretInput() : secretInput("", { required: true });
  const answer = await ask({
    title: "Open the backup",
    survives: always,
    text:
      needs === "words"
        ? "It was made under another Secret Key. With a recovery phrase, leave the password empty and give the vault a new one."
        : undefined,
    parts: [
      own?.element,
      needs === "words" && labelled("Its 12 words, or its recovery phrase", words),
      control("password", "The vault's password", present),
      optional("Look into a locked folder too", "folderPassword", "Folder password"),
      optional("It is of another vault", "new", "A new password for that vault"),
    ],
    action: "Restore",
    submit: (values) => change("restore", { ...values, ...own?.read(), from, words: words.value }),
  });
  if (!answer) return;
  const done = answer.result;
  const isWhole = done.failed.length === 0 && done.unchecked.length === 0;
  const added =
    "Its vault is on this computer now. Lock Coffer, and unlock it with that vault's password.";
  show(
    isWhole ? "The backup is restored" : "Part of the backup is restored",
    ...(done.way === "added" ? [note(added)] : outcome(done)),
    ...done.failed.map(problemCallout),
  );
}

/** A password that few restores need, folded away.
 * @type {<Name extends string>(summary: string, name: Name, label: string) => Control<Record<Name, string>>} */
function optional(summary, name, label) {
  const { element, read } = control(name, label, secretInput());
  return { element: h("details", {}, h("summary", {}, summary), element), read };
}

/** What merging a backup came to. @param {Restoration} done */
function outcome({ returned, returnedLocked, unchecked, faded, kept, failed }) {
  /** @type {[number, string, string][]} */
  const counts = [
    [returned.length, "deleted item", "came back."],
    [returnedLocked, "item", "came back inside locked folders."],
    [faded, "item", "did not come back, having been made to fade since."],
    [kept, "item", "that the backup had as erased or locked went to this device's trash."],
  ];
  const lines = [
    ...counts
      .filter(([number]) => number > 0)
      .map(([number, noun, text]) => note(`${count(number, noun)} ${text}`)),
    ...unchecked.map((path) =>
      div(
        "callout",
        `“${pathName(path)}” is locked, and has changed since. To bring back what was removed from it, restore again and give its password under “Look into a locked folder too”.`,
      ),
    ),
  ];
  return lines.length + failed.length > 0 ? lines : [note("Nothing had been deleted since.")];
}
