import { button, div, group, h, note, setting } from "../core/dom.js";
import { count } from "../core/format.js";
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
  const other = control("new", "A new password for that vault", secretInput());
  const answer = await ask({
    title: "Restore a backup",
    text: "Nothing newer is lost. Items that were deleted since come back in the folder Restored.",
    parts: [
      diskPlace("from", "Backup file", "file"),
      password("filePassword", "The backup's password"),
      password("password", "The vault's password"),
      {
        ...other,
        element: h("details", {}, h("summary", {}, "It is of another vault"), other.element),
      },
    ],
    action: "Restore",
    submit: (values) => change("restore", values),
  });
  if (!answer) return;
  /** @type {{ way: string, returned: string[], failed: string[] }} */
  const { way, returned, failed } = answer.result;
  const added = "Its vault is in this store now. Lock Coffer, and unlock it with the new password.";
  show(
    failed.length > 0 ? "Part of the backup is restored" : "The backup is restored",
    note(way === "added" ? added : `${count(returned.length, "deleted item")} came back.`),
    ...failed.map(problemCallout),
  );
}
