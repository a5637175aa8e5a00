// Folders with a password of their own.

import { change } from "../parts/actions.js";
import { ask } from "../parts/dialog.js";
import { newPassword, password } from "../parts/fields.js";

/** @type {(folder: Item, name: string, form: { title: string, text?: string, parts: Control[], action: string }) => Promise<unknown>} */
const perform = ({ path }, name, form) =>
  ask({ ...form, submit: (values) => change(name, { folder: path, ...values }) });

/** @param {Item} folder */
export const unlockFolder = (folder) =>
  perform(folder, "unlockFolder", {
    title: `Unlock “${folder.title}”`,
    text: "It locks again when you leave this tab.",
    parts: [password("password", "Folder password")],
    action: "Unlock",
  });

/** @param {Item} folder @returns {Choice[]} */
export function lockChoices(folder) {
  const protect = () =>
    perform(folder, "protect", {
      title: `Lock “${folder.title}” with a password`,
      text: "Neither the vault's password nor the recovery phrase opens it. If you forget this one, what it holds is lost.",
      parts: [newPassword("password", "Folder password")],
      action: "Lock the folder",
    });
  const changePassword = () =>
    perform(folder, "folderPassword", {
      title: `Change the password of “${folder.title}”`,
      parts: [password("password", "Current password"), newPassword("new", "New password")],
      action: "Change",
    });
  const unprotect = () =>
    perform(folder, "unprotect", {
      title: `Remove the password of “${folder.title}”`,
      text: "What it holds will open with the vault.",
      parts: [password("password", "Folder password")],
      action: "Remove the password",
    });
  if (!folder.protected) return [{ label: "Lock with a password…", icon: "lock", run: protect }];
  return [
    folder.locked
      ? { label: "Unlock…", icon: "unlock", run: () => unlockFolder(folder) }
      : {
          label: "Lock now",
          icon: "lock",
          run: () => change("lockFolder", { folder: folder.path }),
        },
    { label: "Change its password…", icon: "login", run: changePassword },
    { label: "Remove its password…", icon: "close", run: unprotect },
  ];
}
