import { div, h, note } from "../core/dom.js";
import { underLease } from "../core/lease.js";
import { isRefusal, mindingRoom, Refusal, send } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { ask, outside } from "./dialog.js";
import { encodingChoice } from "./encodings.js";
import { input, labelled, revealer, secretInput } from "./fields.js";
import { showImported } from "./imported.js";
import { folderChoice } from "./places.js";
import { areTakeoutArchives, importTakeout } from "./takeout.js";

/** @type {[string, string][]} */
const tableFields = [
  ["title", "Title"],
  ["username", "User name"],
  ["password", "Password"],
  ["url", "Website"],
  ["notes", "Notes"],
];

export async function importFiles() {
  const columns = tableFields.map(([field, name]) => ({ field, name, box: input() }));
  const picker = input("", { type: "file", required: true, multiple: true });
  const [secret, keyFile] = [secretInput(), input("", { type: "file" })];
  const encoding = encodingChoice();
  picker.addEventListener("change", encoding.withdraw);
  const place = await folderChoice("");
  const answer = await ask({
    title: "Import from another app",
    survives: outside(place.path),
    about: () => [place.folder()],
    text: "Export your items from 1Password, Bitwarden, KeePass, a browser, an authenticator or the like, and choose that file. What the vault has already is left out, and you can undo it.",
    parts: [
      labelled("Exported file", picker),
      note("From Google Photos, choose all the ZIP archives of a Takeout. That has no undo."),
      labelled("The file's password, if it has one", secret, revealer(secret)),
      place,
      h(
        "details",
        {},
        h("summary", {}, "It has a key file"),
        div("stack", labelled("KeePass key file", keyFile)),
      ),
      h(
        "details",
        {},
        h("summary", {}, "It is a table"),
        div(
          "stack",
          note("If its columns are not recognised, give their headings or numbers."),
          ...columns.map(({ name, box }) => labelled(`${name} column`, box)),
        ),
      ),
      encoding,
    ],
    action: "Import",
    async submit(chosen) {
      const files = [...(picker.files ?? [])];
      if (await areTakeoutArchives(files)) {
        return underLease((lease) => importTakeout(files, { ...chosen, lease })).finally(
          showOwnChange,
        );
      }
      if (files.length > 1) throw new Refusal("invalid", "Choose one exported file at a time.");
      // Secrets stay out of the address: the body is the password, the key file and the export.
      const [password, key, file] = [
        new Blob([secret.value]),
        keyFile.files?.[0] ?? new Blob(),
        picker.files?.[0],
      ];
      const named = columns.filter(({ box }) => box.value.trim());
      const values = {
        ...chosen,
        name: file?.name ?? "",
        passwordSize: password.size,
        keySize: key.size,
        field: named.map(({ field }) => field),
        column: named.map(({ box }) => box.value.trim()),
      };
      try {
        return await underLease((lease) =>
          mindingRoom((anyway) =>
            send("import", { ...values, anyway, lease }, new Blob([password, key, file ?? ""])),
          ),
        );
      } catch (error) {
        if (isRefusal(error, "encodingNeeded")) encoding.offer();
        throw error;
      } finally {
        await showOwnChange();
      }
    },
  });
  if (typeof answer?.result === "function") answer.result();
  else if (answer) showImported(answer.result);
}
