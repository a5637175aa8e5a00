import { button, div, group, h, note, setting } from "../core/dom.js";
import { count, pathName } from "../core/format.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { ask, problemCallout, show } from "../parts/dialog.js";
import { checkbox, control, newPassword, password, secretInput } from "../parts/fields.js";
import { diskPlace } from "../parts/places.js";

export const backupGroup = () =>
  group(
    "Backup",
    setting(
      "backup",
      "Back up",
      "The whole vault in one encrypted file",
      button("Back up", backUp),
    ),
    setting(
      "history",
      "Restore",
      "Brings back what has been deleted since",
      button("Restore", restore),
    ),
  );

async function backUp() {
  const answer = await ask({
    title: "Back up the vault",
    text: "The file has a password of its own, which alone opens all that is in it. Fading items are left out.",
    parts: [
      diskPlace("to", "Folder", "folder"),
      password("password", "The vault's password"),
      newPassword("filePassword", "A password for the backup"),
      checkbox("deviceOnly", "Include what is kept on this device only"),
    ],
    action: "Back up",
    submit: (values) => call("backUp", values),
  });
  if (!answer) return;
  const { file, sound } = answer.result;
  show(
    sound ? "The backup is made" : "The backup is incomplete",
    !sound && div("callout", "The store is damaged, and so is this copy. Keep your older backups."),
    h("p", { class: "mono" }, file),
    note("It has been read back. Keep a copy away from this computer."),
  );
}

async function restore() {
  const answer = await ask({
    title: "Restore a backup",
    text: "Nothing newer is lost. Items that were deleted since come back in the folder Restored.",
    parts: [
      diskPlace("from", "Backup file", "file"),
      password("filePassword", "The backup's password"),
      password("password", "The vault's password"),
      optional("Look into a locked folder too", "folderPassword", "Folder password"),
      optional("It is of another vault", "new", "A new password for that vault"),
    ],
    action: "Restore",
    submit: (values) => change("restore", values),
  });
  if (!answer) return;
  const done = answer.result;
  const isWhole = done.failed.length === 0 && done.unchecked.length === 0;
  const added = "Its vault is in this store now. Lock Coffer, and unlock it with the new password.";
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
