import { button, div, group, note, page, setting } from "../core/dom.js";
import { count, size } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { show, working } from "../parts/dialog.js";
import { importFiles } from "../parts/import.js";
import { toast } from "../parts/toast.js";
import { backupGroup } from "./backup.js";
import { exportVault } from "./export.js";
import { syncGroups } from "./sync.js";

/** @type {View} */
export function safety(_, signal) {
  const body = div("scroll narrow");
  keepFilled(body, signal, async () => [
    ...(await syncGroups()),
    backupGroup(),
    group(
      "Other apps",
      setting(
        "download",
        "Import",
        "From a password manager or an authenticator",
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
      "Upkeep",
      setting(
        "health",
        "Check for damage",
        "Reads everything in the vault",
        button("Check", () => verify("verify")),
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

/** @param {"verify" | "repair"} name */
async function verify(name) {
  const answer = await working(name === "verify" ? "Checking the vault" : "Repairing", () =>
    call(name),
  );
  if (!answer) return;
  /** @type {{ items: number, bytes: number, problems: string[], repairable: boolean }} */
  const { items, bytes, problems, repairable } = answer.result;
  if (problems.length === 0)
    return toast(`All is well: read ${count(items, "item")}, ${size(bytes)}.`);
  const repair = button("Repair what has a second copy", () => [dialog.close(), verify("repair")], {
    kind: "primary",
  });
  const dialog = show(
    "The store is damaged",
    div("callout", "What cannot be repaired can come back from a backup or a synced copy."),
    ...problems.slice(0, 500).map((problem) => note(problem)),
    repairable && repair,
  );
}

async function compact() {
  const answer = await working("Freeing up space", () => change("compact"));
  if (answer) toast(`Freed ${size(answer.result)}.`);
}
