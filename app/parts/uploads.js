// Bringing files in, from a drop, the browser's picker or the camera.

import { button, div, fill, h, iconButton, note, span } from "../core/dom.js";
import { count, size } from "../core/format.js";
import { underLease } from "../core/lease.js";
import { keepOpen } from "../core/presence.js";
import { call, isRefusal, messageOf, mindingRoom } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { sendBatch, sizeOf, takeBatch } from "./batches.js";
import { ask, show } from "./dialog.js";
import { ensureFading } from "./fading.js";
import { input, keeping } from "./fields.js";
import { pinned } from "./places.js";
import { askAboutRoom, getRoom, isDiscreet } from "./room.js";
import { takeIn } from "./takein.js";
import { applySidecars, expectSidecars } from "./takeout.js";
import { toast } from "./toast.js";

/**
 * @typedef {import("./batches.js").Destination} Destination
 * @typedef {import("./batches.js").Job} Job
 */

const atOnce = 2;
/** So many pictures share a set of workers, and come into sight together. */
const examinedAtOnce = 200;
const tally = () => ({ files: 0, done: 0, bytes: 0, sent: 0, identical: 0, renamed: 0 });

/** @type {Job[]} */
let waiting = [];
/** @type {{ job: Job, reason: string }[]} */
let failed = [];
/** The ids of stored pictures that have no thumbnails yet. @type {string[]} */
let unexamined = [];
/** Settles once none is left. @type {Promise<void> | undefined} */
let examining;
let run = tally();
let sending = 0;
/** How many uploads have not ended. Each sends whatever waits. */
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

/** Settles when it has ended. @param {Job[]} jobs */
export const upload = (jobs) =>
  underLease(async (lease) => {
    if (jobs.length === 0) return;
    const anyway = isDiscreet() && (await weigh(jobs));
    for (const { values } of jobs) values.anyway = anyway;
    await enqueue(jobs, lease);
  });

/** Asks once for all of them, before any is stored. @param {Job[]} jobs */
async function weigh(jobs) {
  const bytes = sizeOf(waiting) + sizeOf(jobs);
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

/** @param {Job[]} jobs @param {string} lease */
async function enqueue(jobs, lease) {
  if (running++ === 0) {
    [run, stop, question] = [tally(), new AbortController(), undefined];
    const cancel = iconButton("close", "Stop adding", () => stop.abort());
    fill(uploadTray, div("words", words, bar), cancel);
    uploadTray.hidden = false;
  }
  expectSidecars(jobs);
  waiting = waiting.concat(jobs);
  run.files += jobs.length;
  run.bytes += sizeOf(jobs);
  showProgress();
  await Promise.all(Array.from({ length: atOnce - sending }, () => work(lease)));
  await examining;
  if (running === 1) await applySidecars(lease);
  if (--running === 0) finish();
}

/** @param {string} lease */
async function work(lease) {
  sending += 1;
  while (waiting.length > 0) {
    const batch = takeBatch(waiting);
    try {
      if (!stop.signal.aborted) await store(batch, lease);
    } catch (error) {
      if (isRefusal(error, "declined")) stop.abort();
      if (!stop.signal.aborted) noteFailure(batch, error);
    }
  }
  sending -= 1;
}

/** One file can fail a whole batch, so each then has a try of its own.
 * @param {Job[]} batch @param {unknown} error */
function noteFailure(batch, error) {
  if (batch.length > 1) waiting.unshift(...batch.map((job) => ({ ...job, isAlone: true })));
  else failed.push(...batch.map((job) => ({ job, reason: messageOf(error) })));
}

/** @param {Job[]} batch @param {string} lease */
async function store(batch, lease) {
  const values = { folder: "", ...batch[0]?.values, lease };
  let counted = 0;
  /** @param {number} sent */
  function progress(sent) {
    run.sent += sent - counted;
    counted = sent;
    showProgress();
  }
  const options = { progress, signal: stop.signal };
  const stored = await mindingRoom(
    (anyway) => sendBatch(batch, { ...values, anyway: anyway || values.anyway }, options),
    askForRun,
  ).finally(() => progress(0));
  for (const { id, fate, isMedia } of stored) {
    if (fate !== "added") run[fate] += 1;
    if (isMedia) unexamined.push(id);
  }
  run.done += batch.length;
  progress(sizeOf(batch));
  if (unexamined.length > 0) examining ??= examine(lease);
  showNow();
}

/** It runs beside the sending. @param {string} lease */
async function examine(lease) {
  try {
    while (unexamined.length > 0) {
      await call("examine", { id: unexamined.splice(0, examinedAtOnce), lease });
      showProgress();
      showNow();
    }
  } catch (error) {
    unexamined = [];
    toast(`The files are stored, but not all have thumbnails. ${messageOf(error)}`, {
      isError: true,
    });
  }
  examining = undefined;
}

/** Shows what has come so far, unless it has just done so. */
function showNow() {
  if (Date.now() - lastShown < 3000) return;
  lastShown = Date.now();
  showOwnChange();
}

function showProgress() {
  keepOpen();
  words.textContent =
    run.done === run.files
      ? "Making thumbnails…"
      : `Adding ${run.done + 1} of ${count(run.files, "file")} · ${size(run.bytes)}`;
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
    const jobs = failed.map(({ job }) => ({ ...job, isAlone: false }));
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
    underLease(async () => {
      values.folder = await pinned(values.folder);
      /** @type {Job[]} */
      const jobs = [];
      for (const each of dropped) {
        if (each instanceof File) jobs.push({ file: each, folders: [], values });
        else if (each)
          await walk(each, [], (file, folders) => jobs.push({ file, folders, values }));
      }
      if (jobs.length > 0) mindingOriginals(values, () => upload(jobs));
    });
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
