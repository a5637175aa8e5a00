import { div, fill, h, note } from "../core/dom.js";
import { count, pathName } from "../core/format.js";
import { call } from "../core/server.js";
import { always, ask, problemCallout, show } from "../parts/dialog.js";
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

/** What the formats are called, in the order in which they are offered. @type {[string, string][]} */
const formatLabels = [
  ["kdbx", "KeePass, encrypted"],
  ["bitwarden", "Bitwarden"],
  ["cxf", "Credential Exchange Format"],
  ["csv", "CSV, for browsers and other managers"],
  ["spreadsheet", "CSV, for a spreadsheet"],
  ["otpauth", "One-time codes, for an authenticator"],
  ["json", "JSON, with everything"],
];

export async function exportVault() {
  const [all, formats] = await Promise.all([call("folders"), call("exportFormats")]);
  const locked = all
    .filter((each) => each.protected)
    .map((each) => ({ ...each, box: secretInput() }));
  const answer = await ask({
    title: "Export for another app",
    survives: always,
    parts: [
      formatChoice(formats),
      diskPlace("to", "Folder", "folder"),
      password("password", "The vault's password"),
      locked.length > 0 && folderPasswords(locked),
    ],
    action: "Export",
    submit: async (values) => ({ ...(await call("export", values)), format: values.format }),
  });
  if (!answer) return;
  const { file, format, failed, notices, account } = answer.result;
  show(
    `Exported ${count(account.exported, "item")}`,
    h("p", { class: "mono" }, file),
    !formats[format]?.encrypted &&
      div("callout", "It is not encrypted. Delete it when you are done."),
    ...notices.map((notice) => div("callout", notice)),
    ...failed.slice(0, 500).map(problemCallout),
    ...account.omitted.map(({ what, items }) =>
      note(`Left out ${what} (${count(items.length, "item")}).`),
    ),
  );
}

/** The format, and a password if it takes one. @param {ExportFormats} formats */
function formatChoice(formats) {
  const box = select(formatLabels, "kdbx");
  const isEncrypted = () => formats[box.value]?.encrypted === true;
  const [format, key] = [
    control("format", "Format", box),
    newPassword("filePassword", "A password for the file"),
  ];
  const warning = div("callout", "Whoever gets this file can read it.");
  const slot = div("stack", key.element);
  box.addEventListener("change", () => fill(slot, isEncrypted() ? key.element : warning));
  return {
    element: div("stack", format.element, slot),
    read: () => ({ ...format.read(), ...(isEncrypted() && key.read()) }),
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
