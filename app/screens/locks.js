// Folders with a password of their own.

import { parentOf, pathName } from "../core/format.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { always, ask, outside } from "../parts/dialog.js";
import { newPassword, password } from "../parts/fields.js";
import { keepingToasts } from "../parts/toast.js";

/** A folder may move, and two locked ones may have one path. @param {Item} folder */
const naming = (folder) => ({ folder: folder.id });

/** The other locked folders that have a folder's path. @param {Item} folder @param {Item[]} all */
export const twinsOf = (folder, all) =>
  all.filter((each) => each.protected && each.path === folder.path && each.id !== folder.id);

/** Makes a folder the one that its path leads to, and tells whether it is. @param {Item} folder */
export async function openFolder(folder) {
  if (!folder.protected) return true;
  // It may have been locked or opened since it was drawn.
  const all = await call("folders");
  const { locked } = all.find(({ id }) => id === folder.id) ?? folder;
  if (locked && !(await unlockFolder(folder))) return false;
  for (const twin of twinsOf(folder, locked ? await call("folders") : all)) {
    if (!twin.locked) await change("lockFolder", naming(twin));
  }
  return true;
}

/** Asks for a password that a folder got on another device, or no longer has, and that hides items.
 * @param {string} path @param {{ isFormer: boolean }} which */
export const enterOtherPassword = (path, { isFormer }) =>
  ask({
    title: `Show what is hidden in “${pathName(path)}”`,
    survives: always,
    text: isFormer
      ? "Enter the password that the folder used to have. The items will then open with the vault."
      : "Enter the password that the folder got on your other device.",
    parts: [password("password", "Folder password")],
    action: "Show the items",
    submit: (values) =>
      isFormer
        ? change("unprotect", { folder: path, ...values })
        : change("unlockFolder", { folder: path, ...values }),
  });

/** @param {Item} folder */
export const unlockFolder = (folder) =>
  ask({
    title: `Unlock “${folder.title}”`,
    survives: always,
    text: "It locks again when you leave this tab.",
    parts: [password("password", "Folder password")],
    action: "Unlock",
    submit: (values) => change("unlockFolder", { ...naming(folder), ...values }),
  });

/** @param {Item} folder @returns {Choice[]} */
export function lockChoices(folder) {
  const protect = () =>
    ask({
      title: `Lock “${folder.title}” with a password`,
      survives: outside(() => parentOf(folder.path)),
      text: "Neither the vault's password nor the recovery phrase opens it. If you forget this one, what it holds is lost.",
      parts: [newPassword("password", "Folder password")],
      action: "Lock the folder",
      submit: (values) => keepingToasts(change("protect", { ...naming(folder), ...values })),
    });
  const changePassword = () =>
    ask({
      title: `Change the password of “${folder.title}”`,
      survives: always,
      parts: [password("password", "Current password"), newPassword("new", "New password")],
      action: "Change",
      submit: (values) => change("folderPassword", { ...naming(folder), ...values }),
    });
  const unprotect = () =>
    ask({
      title: `Remove the password of “${folder.title}”`,
      survives: always,
      text: "What it holds will open with the vault.",
      parts: [password("password", "Folder password")],
      action: "Remove the password",
      submit: (values) => change("unprotect", { ...naming(folder), ...values }),
    });
  if (!folder.protected) return [{ label: "Lock with a password…", icon: "lock", run: protect }];
  return [
    folder.locked
      ? { label: "Unlock…", icon: "unlock", run: () => unlockFolder(folder) }
      : { label: "Lock now", icon: "lock", run: () => change("lockFolder", naming(folder)) },
    { label: "Change its password…", icon: "login", run: changePassword },
    { label: "Remove its password…", icon: "close", run: unprotect },
  ];
}
