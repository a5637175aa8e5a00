// Leaving the tab locks every folder, and closes the dialogs about what those hold.

import { div } from "../core/dom.js";
import { isInside } from "../core/format.js";
import { call } from "../core/server.js";

/** Whether a dialog about a path stays when these folders lock.
 * @type {(path: string, folders: string[]) => boolean} */
export const outlasts = (path, folders) => !folders.some((folder) => isInside(path, folder));

/** Says so beforehand, while the path is in a folder with a password.
 * @param {() => string} path @param {string} advice */
export async function leavingWarning(path, advice) {
  const locking = (await call("folders")).flatMap((each) => (each.protected ? each.path : []));
  const element = div("callout", `Leaving this tab locks the folder and closes this. ${advice}`);
  function follow() {
    element.hidden = outlasts(path(), locking);
  }
  follow();
  return { element, follow };
}
