// Bringing files in, from a drop, the browser's picker or the camera.

import { button, div, fill, h, iconButton, note, span } from "../core/dom.js";
import { count, size } from "../core/format.js";
import { keepOpen } from "../core/presence.js";
import { isRefusal, messageOf, mindingRoom, send } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { ask, show } from "./dialog.js";
import { ensureFading } from "./fading.js";
import { input, keeping } from "./fields.js";
import { pinned } from "./places.js";
import { askAboutRoom, getRoom, isDiscreet } from "./room.js";
import { takeIn } from "./takein.js";
import { toast } from "./toast.js";

/**
 * @typedef {Keeping & { folder: string }} Destination
 * @typedef {{ file: File, folders: string[], values: Destination & Anyway }} Job
 */

const atOnce = 2;
const tally = () => ({ files: 0, done: 0, bytes: 0, sent: 0, identical: 0, renamed: 0 });

/** @type {Job[]} */
let waiting = [];
/** @type {{ job: Job, reason: string }[]} */
let failed = [];
let run = tally();
let running = 0;
let stop = new AbortController();
let lastShown = 0;
/** The question about room that this run has open, or has had answered with “anyway”.
 * @type {Promise<boolean> | undefined} */
let question;
/** Whether the person has chosen, since the page was loaded, to copy files and keep their originals. */
let keepsOriginals = false;

export const isUploading = () => running > 0;

const words = span("name");
const bar = h("progress", { "aria-label": "Adding files" });
export const uploadTray = h("aside", { class: "tray", hidden: true, "aria-label": "Uploads" });

addEventListener("beforeunload", (event) => {
  if (running > 0 && uploadTray.isConnected) event.preventDefault();
});

/** @param {Job[]} jobs */
export async function upload(jobs) {
  if (jobs.length === 0) return;
  const anyway = isDiscreet() && (await weigh(jobs));
  enqueue(jobs.map((job) => ({ ...job, values: { ...job.values, anyway } })));
}

/** Asks once for all of them, before any is stored. @param {Job[]} jobs */
async function weigh(jobs) {
  const bytes = [...waiting, ...jobs].reduce((sum, { file }) => sum + file.size, 0);
  if (bytes <= (await getRoom()).allowance) return false;
  const { grade, percent, wantedSize } = await getRoom(bytes);
  // What is not too much to hide, and still does not fit, would lie outside the room.
  return (
    wantedSize !== null && askAboutRoom({ percent: grade === "poor" ? percent : 100, wantedSize })
  );
}

/** Files take a little more than their size, so one may still be refused. @param {Shortage} shortage */
async function askForRun(shortage) {
  question ??= askAboutRoom(shortage);
  const anyway = await question;
  if (!anyway) question = undefined;
  return anyway;
}

/** @param {Job[]} jobs */
function enqueue(jobs) {
  if (running === 0) {
    [run, stop, question] = [tally(), new AbortController(), undefined];
    const cancel = iconButton("close", "Stop adding", () => stop.abort());
    fill(uploadTray, div("words", words, bar), cancel);
    uploadTray.hidden = false;
  }
  waiting = waiting.concat(jobs);
  run.files += jobs.length;
  run.bytes += jobs.reduce((sum, { file }) => sum + file.size, 0);
  showProgress();
  while (running < atOnce && waiting.length > 0) work();
}

async function work() {
  running += 1;
  for (let job = waiting.shift(); job; job = waiting.shift()) {
    try {
      if (!stop.signal.aborted) await store(job);
    } catch (error) {
      if (isRefusal(error, "declined")) stop.abort();
      if (!stop.signal.aborted) failed.push({ job, reason: messageOf(error) });
    }
  }
  running -= 1;
  if (running === 0) finish();
}

/** @param {Job} job */
async function store({ file, folders, values }) {
  let counted = 0;
  /** @param {number} sent */
  function progress(sent) {
    run.sent += sent - counted;
    counted = sent;
    showProgress();
  }
  const date = Math.max(0, Math.floor(file.lastModified / 1000));
  const all = { ...values, title: [...folders, file.name], date };
  const { identical, renamed } = await mindingRoom(
    (anyway) =>
      send("file", { ...all, anyway: anyway || all.anyway }, file, {
        progress,
        signal: stop.signal,
      }),
    askForRun,
  );
  if (identical) run.identical += 1;
  else if (renamed) run.renamed += 1;
  run.done += 1;
  progress(file.size);
  if (Date.now() - lastShown < 3000) return;
  lastShown = Date.now();
  showOwnChange();
}

function showProgress() {
  keepOpen();
  words.textContent = `Adding ${Math.min(run.done + 1, run.files)} of ${count(run.files, "file")} · ${size(run.bytes)}`;
  bar.value = (run.sent + run.done) / (run.bytes + run.files);
}

function finish() {
  showOwnChange();
  const sentences = [
    stop.signal.aborted && "Stopped.",
    `Added ${count(run.done - run.identical, "file")}.`,
    run.identical && `${run.identical} already in the vault.`,
    run.renamed && `${run.renamed} got a number, because the name was taken.`,
  ];
  if (run.done > 0 || failed.length === 0) toast(sentences.filter(Boolean).join(" "));
  uploadTray.hidden = failed.length === 0;
  const title = `${count(failed.length, "file")} could not be added`;
  const take = () => {
    const jobs = failed.map(({ job }) => job);
    [failed, uploadTray.hidden] = [[], true];
    return jobs;
  };
  const reasons = () =>
    failed.map(({ job, reason }) => note(h("b", {}, job.file.name), ` ${reason}`));
  fill(
    uploadTray,
    h("span", { class: "words", role: "alert" }, title),
    button("Why", () => show(title, ...reasons().slice(0, 500))),
    button("Retry", () => upload(take())),
    iconButton("close", "Dismiss", take),
  );
}

/** Runs `copy`. In a discreet vault it first offers the way that leaves no originals.
 * @param {Destination} values @param {() => unknown} copy */
function mindingOriginals(values, copy) {
  if (!isDiscreet() || keepsOriginals) return copy();
  const kept = new AbortController();
  const keep = () => {
    keepsOriginals = true;
    kept.abort();
    copy();
  };
  return ask({
    title: "The originals would stay on this computer",
    text: "A browser can only copy files, and the originals are not encrypted. Coffer can move them in itself, and delete each once its copy has been read back.",
    others: [button("Only copy", keep)],
    action: "Move them in…",
    until: kept.signal,
    submit() {},
  }).then((chosen) => chosen && takeIn(values));
}

/** @type {(values: Destination, isFolder?: boolean) => unknown} */
export const chooseFiles = (values, isFolder = false) =>
  mindingOriginals(values, () => openPicker(values, isFolder));

/** The browser's own. @type {(values: Destination, isFolder: boolean) => void} */
function openPicker(destination, isFolder) {
  const pinning = pinned(destination.folder);
  const picker = input("", { type: "file", multiple: true, webkitdirectory: isFolder });
  picker.addEventListener("change", async () => {
    const values = { ...destination, folder: await pinning };
    const folders = (/** @type {File} */ file) => file.webkitRelativePath.split("/").slice(0, -1);
    upload([...(picker.files ?? [])].map((file) => ({ file, folders: folders(file), values })));
  });
  picker.click();
}

/** The ways to add files to a folder. @param {string} folder @returns {Choice[]} */
export const addingChoices = (folder) => [
  { label: "Files…", icon: "upload", run: () => chooseFiles({ folder }) },
  { label: "A whole folder…", icon: "folder", run: () => chooseFiles({ folder }, true) },
  { label: "Move in from this computer…", icon: "move", run: () => takeIn({ folder }) },
  {
    label: "Files that fade or stay here…",
    icon: "fade",
    async run() {
      const id = await pinned(folder);
      await ask({
        title: "Add files that fade or stay here",
        parts: [keeping()],
        action: "Choose files",
        submit: (values) =>
          ensureFading(values).then(() => void chooseFiles({ folder: id, ...values })),
      });
    },
  },
];

/** Has a screen take dropped files and folders.
 * @param {HTMLElement} element @param {() => string} folder */
export function acceptDrops(element, folder) {
  element.addEventListener("dragover", (event) => {
    element.classList.toggle("dropping", event.dataTransfer?.types.includes("Files") ?? false);
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", async (event) => {
    element.classList.remove("dropping");
    const values = { folder: folder() };
    // The items are gone after the first await.
    const dropped = [...(event.dataTransfer?.items ?? [])].map(
      (item) => item.webkitGetAsEntry() ?? item.getAsFile(),
    );
    values.folder = await pinned(values.folder);
    /** @type {Job[]} */
    const jobs = [];
    for (const each of dropped) {
      if (each instanceof File) jobs.push({ file: each, folders: [], values });
      else if (each) await walk(each, [], (file, folders) => jobs.push({ file, folders, values }));
    }
    if (jobs.length > 0) mindingOriginals(values, () => upload(jobs));
  });
}

/** @type {(entry: FileSystemEntry, above: string[], found: (file: File, above: string[]) => void) => Promise<void>} */
async function walk(entry, above, found) {
  try {
    if (entry.isFile) {
      const file = /** @type {FileSystemFileEntry} */ (entry);
      return found(await new Promise((...settle) => file.file(...settle)), above);
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const batch = await new Promise((...settle) => reader.readEntries(...settle));
      if (batch.length === 0) return;
      for (const inner of batch) await walk(inner, [...above, entry.name], found);
    }
  } catch {
    toast(`“${entry.name}” cannot be read, and was left out.`, { isError: true });
  }
}
