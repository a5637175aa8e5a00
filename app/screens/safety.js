import { button, div, group, note, page, setting } from "../core/dom.js";
import { count, pathName, size } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { show, working } from "../parts/dialog.js";
import { importFiles } from "../parts/import.js";
import { undoImport } from "../parts/imported.js";
import { toast } from "../parts/toast.js";
import { backupGroup, copiesGroup } from "./backup.js";
import { exportVault } from "./export.js";
import { syncGroups } from "./sync.js";

/** @type {View} */
export function safety(_, signal) {
  const body = div("scroll narrow");
  keepFilled(body, signal, async () => [
    copiesGroup(await call("copies")),
    ...(await syncGroups()),
    await backupGroup(),
    group(
      "Other apps",
      setting(
        "download",
        "Import",
        "From a password manager or an authenticator",
        button("Undo the last", undoImport, { kind: "plain" }),
        button("Import", importFiles),
      ),
      setting(
        "upload",
        "Export",
        "To KeePass, Bitwarden, a browser or an authenticator",
        button("Export", exportVault),
      ),
    ),
    group(
      "Maintenance",
      setting(
        "health",
        "Check for damage",
        "Reads everything in the vault",
        button("Check", verify),
      ),
      setting(
        "trash",
        "Free up space",
        "Gives back what erased files took",
        button("Free up", compact),
      ),
    ),
  ]);
  return page("Backup and sync", [], body);
}

async function verify() {
  const answer = await working("Checking the vault", () => call("verify"));
  if (answer) showVerification(answer.result);
}

async function repair() {
  const answer = await working("Repairing", () => change("repair"));
  if (answer) showVerification(answer.result);
}

/** @param {Verification} verification */
function showVerification({ ok, items, bytes, catalogWhole, damaged, files, repaired }) {
  const mended = repaired.length > 0 ? `Repaired ${count(repaired.length, "file")}. ` : "";
  if (ok) return toast(`${mended}All is well: read ${count(items, "item")}, ${size(bytes)}.`);
  const problems = [
    ...(catalogWhole ? [] : ["Part of the list of items cannot be read, so some may be missing."]),
    ...damaged.map(({ path, part }) => `${pathName(path)}: its ${part} cannot be read.`),
    ...files.map(({ file, problem }) => `${file}: ${problem}`),
  ];
  const mend = button("Repair what has a second copy", () => [dialog.close(), repair()], {
    kind: "primary",
  });
  const dialog = show(
    "The vault is damaged",
    div(
      "callout",
      `${mended}What cannot be repaired can come back from a backup or a synced copy.`,
    ),
    ...problems.slice(0, 500).map((problem) => note(problem)),
    files.some(({ repairable }) => repairable) && mend,
  );
}

async function compact() {
  const answer = await working("Freeing up space", () => change("compact"));
  if (answer) toast(`Freed ${size(answer.result)}.`);
}
