// Moving things into another vault of the store. It is offered alike whether or not there is one.

import { note, points } from "../core/dom.js";
import { count } from "../core/format.js";
import { call, forget, Refusal } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { ask } from "./dialog.js";
import { labelled, password, revealer, secretInput } from "./fields.js";
import { isUploading } from "./uploads.js";

/** Has the server and the page start afresh in this vault, so that neither keeps another's password. */
export const renew = () => call("renew").then(forget);

/** Starting afresh would cut uploads short. */
export function requireNoUploads() {
  if (isUploading()) throw new Refusal("conflict", "Wait until the files have been added.");
}

/** @param {string[]} id @param {string} what */
export async function moveToVault(id, what) {
  requireNoUploads();
  const [copies, folders] = await Promise.all([call("lastingCopies"), call("folders")]);
  const folderPassword = secretInput();
  const [own, other] = [
    password("password", "This vault's password"),
    password("other", "The other vault's password"),
  ];
  /** @type {Promise<unknown> | undefined} */
  let work;
  const moved = await ask({
    title: `Move ${what} to another vault`,
    text: "It goes to the same place there, with its history. Once the copy has been read back, it is erased here, past the trash. That does not reach these:",
    parts: [
      points(copies, "callout"),
      own,
      other,
      folders.some((folder) => folder.protected) &&
        labelled(
          "The folder's password, if any of it is in a locked folder",
          folderPassword,
          revealer(folderPassword),
        ),
    ],
    action: "Move",
    submit(values) {
      const all = { id, ...values, folderPassword: folderPassword.value || undefined };
      const moving = call("moveToVault", all);
      work = moving.catch(() => {});
      return moving;
    },
  });
  // Hiding the tab can close the dialog before the work has ended.
  await work;
  if (work) await showOwnChange();
  if (moved) await conclude(moved.result, copies);
  if (work || other.read().other) await renew();
}

/** @param {Calls["moveToVault"]["gives"]} result @param {string[]} copies */
const conclude = ({ moved, renamed }, copies) =>
  ask({
    title: `Moved ${count(moved, "item")}`,
    text: "To see that vault, lock Coffer and enter its password.",
    parts: [
      renamed > 0 && note(`${renamed} got a number, because the name was taken there.`),
      points(copies, "callout"),
    ],
    action: "Done",
    cancel: false,
    isFleeting: true,
    submit() {},
  });
