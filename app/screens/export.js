import { div, fill, h, note } from "../core/dom.js";
import { count, pathName } from "../core/format.js";
import { call } from "../core/server.js";
import { ask, problemCallout, show } from "../parts/dialog.js";
import {
  control,
  labelled,
  newPassword,
  password,
  revealer,
  secretInput,
  select,
} from "../parts/fields.js";
import { diskPlace } from "../parts/places.js";

/** @type {[string, string][]} */
const formats = [
  ["kdbx", "KeePass, encrypted"],
  ["bitwarden", "Bitwarden"],
  ["cxf", "Credential Exchange Format"],
  ["csv", "CSV, for browsers and other managers"],
  ["spreadsheet", "CSV, for a spreadsheet"],
  ["otpauth", "One-time codes, for an authenticator"],
  ["json", "JSON, with everything"],
];

export async function exportVault() {
  const all = await call("folders");
  const locked = all
    .filter((each) => each.protected)
    .map((each) => ({ ...each, box: secretInput() }));
  const answer = await ask({
    title: "Export for another app",
    parts: [
      formatChoice(),
      diskPlace("to", "Folder", "folder"),
      password("password", "The vault's password"),
      locked.length > 0 && folderPasswords(locked),
    ],
    action: "Export",
    submit: (values) => call("export", values),
  });
  if (!answer) return;
  const { file, failed, notices, account } = answer.result;
  show(
    `Exported ${count(account.exported, "item")}`,
    h("p", { class: "mono" }, file),
    !file.endsWith(".kdbx") && div("callout", "It is not encrypted. Delete it when you are done."),
    ...notices.map((notice) => div("callout", notice)),
    ...failed.slice(0, 500).map(problemCallout),
    ...locked.map(
      ({ path, box }) => !box.value && note(`Left out the locked folder “${pathName(path)}”.`),
    ),
    ...account.omitted.map(({ what, items }) =>
      note(`Left out ${what} (${count(items.length, "item")}).`),
    ),
  );
}

/** The format, and a password if it takes one. */
function formatChoice() {
  const box = select(formats, "kdbx");
  const [format, key] = [
    control("format", "Format", box),
    newPassword("filePassword", "A password for the file"),
  ];
  const warning = div("callout", "Whoever gets this file can read it.");
  const slot = div("stack", key.element);
  box.addEventListener("change", () => fill(slot, box.value === "kdbx" ? key.element : warning));
  return {
    element: div("stack", format.element, slot),
    read: () => ({ ...format.read(), ...(box.value === "kdbx" && key.read()) }),
  };
}

/** A folder with a lock is exported only with its password.
 * @param {(Item & { box: HTMLInputElement })[]} folders */
function folderPasswords(folders) {
  const fields = folders.map(({ path, box }) =>
    labelled(`The password of “${pathName(path)}”, to include it`, box, revealer(box)),
  );
  const read = () => ({
    id: folders.map(({ id }) => id),
    folderPassword: folders.map(({ box }) => box.value),
  });
  return { element: div("stack", ...fields), read };
}
