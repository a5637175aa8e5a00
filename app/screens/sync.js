import { button, div, fill, group, iconButton, setting, span } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { count, label, moment, pathName } from "../core/format.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { ask, menu, problemCallout, show, working } from "../parts/dialog.js";
import { checkbox, password } from "../parts/fields.js";
import { diskPlace } from "../parts/places.js";
import { toast } from "../parts/toast.js";
import { unlockFolder } from "./locks.js";
import { announceKept } from "./notices.js";

export async function syncGroups() {
  const [remotes, conflicts, trash] = await Promise.all([
    call("remotes"),
    call("conflicts"),
    call("trash"),
  ]);
  const hasKept = trash.withheld || trash.items.some((item) => item.keptBecause);
  const add = button("Add a place", addRemote);
  const text = "A folder, a drive or cloud storage. It sees only encrypted blocks.";
  return [
    conflicts.length > 0 && group("Changed on two devices at once", ...conflicts.map(conflictRow)),
    group(
      "Sync",
      ...remotes.map(remoteRow),
      hasKept &&
        setting(
          "trash",
          "This device has kept copies",
          "Of what another device erased, locked or took for itself",
          button("See them", () => navigate.tell({ name: "trash" })),
        ),
      remotes.length === 0
        ? setting("sync", "Sync with your other devices", text, add)
        : setting(
            "sync",
            "Exchange changes",
            "",
            add,
            button("Sync now", sync, { kind: "primary" }),
          ),
    ),
  ];
}

/** @param {Remote} remote */
function remoteRow({ target, automatic, behind }) {
  const more = menu(() => [
    {
      label: automatic ? "Sync only when I ask" : "Sync automatically",
      icon: "sync",
      run: () => change("automatic", { target, automatic: !automatic }),
    },
    {
      label: "Stop syncing with it…",
      icon: "close",
      danger: true,
      run: () =>
        ask({
          title: "Stop syncing with this place?",
          text: "What it holds stays there, and still opens.",
          action: "Stop syncing",
          danger: true,
          submit: () => change("removeRemote", { target }),
        }),
    },
  ]);
  const state = `${behind ? "Changes are waiting to be sent" : "Everything is sent"} · ${automatic ? "Automatic" : "On request"}`;
  return setting("folder", target, state, iconButton("more", `More for ${target}`, more));
}

async function addRemote() {
  const added = await ask({
    title: "Add a place to sync with",
    text: "Whoever finds it can tell that this vault exists and how large it is, and nothing of what it holds.",
    parts: [
      diskPlace("target", "Folder, or rclone:NAME:PATH", "folder"),
      password("password", "The vault's password"),
      checkbox("automatic", "Sync automatically while the vault is unlocked", true),
    ],
    action: "Add",
    submit: (values) => change("addRemote", values),
  });
  if (added) await sync();
}

async function sync() {
  const synced = await working("Syncing", () => change("sync"));
  if (synced) await conclude(synced.result);
}

/** Says what a sync came to, or asks for what it needs.
 * @param {SyncReport[]} reports @returns {Promise<unknown>} */
async function conclude(reports) {
  announceKept(reports.reduce((sum, report) => sum + report.kept, 0));
  const followed = reports.some((report) => report.needsNewPassword) && (await follow());
  if (followed) return conclude(followed.result);
  const problems = reports.flatMap((report) => report.failed);
  if (problems.length > 0) {
    return show("Not everything is synced", ...problems.map(problemCallout));
  }
  const changed = reports.reduce((sum, report) => sum + report.changed, 0);
  const isQuiet = reports.every((report) => report.kept === 0 && report.conflicts.length === 0);
  if (changed > 0) toast(`Synced. ${count(changed, "item")} changed here.`);
  else toast(isQuiet ? "Synced. Nothing changed here." : "Synced.");
}

const follow = () =>
  ask({
    title: "The password was changed on another device",
    parts: [password("password", "The new password")],
    action: "Use it here too",
    cancel: "Later",
    submit: (values) => change("follow", values),
  });

/** @param {Conflict} conflict */
function conflictRow(conflict) {
  const isLockedFolder = conflict.values.length === 0;
  return setting(
    isLockedFolder ? "lock" : "warning",
    pathName(conflict.path),
    isLockedFolder
      ? "This locked folder may hold conflicts. Unlock it to see."
      : label(conflict.field),
    isLockedFolder
      ? button("Unlock", () => unlockFolder(conflict))
      : button("Choose", () => settle(conflict)),
  );
}

/** @param {Conflict} conflict */
function settle({ id, field, title, values }) {
  const list = div("card");
  /** @param {Conflict["values"]} values */
  function draw(values) {
    const rows = values.map(({ time, value, note }, index) => {
      const keep = () =>
        change("resolve", { id, field, choice: index + 1 }).then(() => dialog.close());
      const when = `${moment(time)}${index === 0 ? " · In use" : ""}`;
      const words = div("words", div("value", note ?? value ?? "••••••••"), span("note", when));
      return div("setting", words, button("Keep this", keep));
    });
    fill(list, ...rows);
  }
  async function reveal() {
    const all = await call("conflicts", { reveal: true });
    draw(all.find((each) => each.id === id && each.field === field)?.values ?? []);
    revealing.remove();
    list.querySelector("button")?.focus();
  }
  const revealing = div("", button("Reveal the values", reveal, { icon: "eye" }));
  draw(values);
  const isMasked = values.some(({ value, note }) => value === null && note === null);
  /** @type {HTMLDialogElement} */
  const dialog = show(
    `${label(field)} of “${title}”`,
    span("note", "The value that you do not keep stays in the item's history."),
    list,
    isMasked && revealing,
  );
}
