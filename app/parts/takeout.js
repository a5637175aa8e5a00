// Google Takeout, and other files that come with sidecars. Only the vault can tell what goes with what,
// and only once all of them are there.

import { div, note } from "../core/dom.js";
import { count } from "../core/format.js";
import { call, messageOf, mindingRoom, send } from "../core/server.js";
import { problemCallout, show } from "./dialog.js";
import { toast } from "./toast.js";

/** For each folder that sidecars are on their way to, when the first file set out.
 * @type {Map<string, number>} */
const arriving = new Map();

/** The vault counts whole seconds. @param {number} start */
const secondsSince = (start) => Math.ceil((Date.now() - start) / 1000) + 1;

/** @param {File} file */
async function isArchive(file) {
  // The name of a ZIP archive's first file begins at its thirtieth byte.
  const [mark, name] = await Promise.all([file.slice(0, 2).text(), file.slice(30, 38).text()]);
  return mark === "PK" && name === "Takeout/";
}

/** @param {File[]} files */
export const areTakeoutArchives = async (files) =>
  (await Promise.all(files.map(isArchive))).some(Boolean);

/** Each is sent by itself. What became of their sidecars is known after the last.
 * @param {File[]} files @param {{ folder: string, lease: string }} values */
export async function importTakeout(files, values) {
  const start = Date.now();
  /** @type {TakeoutPart[]} */
  const parts = [];
  const sum = (/** @type {"stored" | "identical" | "copies"} */ key) =>
    parts.reduce((all, part) => all + part[key], 0);
  const finish = () =>
    call("finishUploads", { ...values, seconds: secondsSince(start), copies: sum("copies") });
  try {
    for (const file of files) {
      const part = { ...values, name: file.name };
      parts.push(await mindingRoom((anyway) => send("takeout", { ...part, anyway }, file)));
    }
  } catch (error) {
    // Those that have come are put in order all the same.
    await finish().catch(() => {});
    throw error;
  }
  const [sentences, failed] = [await finish(), parts.flatMap((part) => part.failed)];
  return () =>
    show(
      `Imported ${count(sum("stored"), "file")}`,
      sum("identical") > 0 && note(`${count(sum("identical"), "file")} were there already.`),
      ...sentences.map((sentence) => note(sentence)),
      failed.length > 0 &&
        div("callout", `${count(failed.length, "file")} could not be imported. Keep the Takeout.`),
      ...failed.slice(0, 500).map(problemCallout),
    );
}

/** Before files are sent. @param {{ file: File, values: { folder: string } }[]} jobs */
export function expectSidecars(jobs) {
  for (const { file, values } of jobs) {
    if (/\.(json|xmp)$/i.test(file.name) && !arriving.has(values.folder)) {
      arriving.set(values.folder, Date.now());
    }
  }
  if (jobs.some(({ file }) => /^takeout-.*\.zip$/i.test(file.name))) {
    toast(
      "A Takeout's archive is stored as one file. To get its pictures, choose it under Import.",
    );
  }
}

/** Once no more are to come. @param {string} lease */
export async function applySidecars(lease) {
  for (const [folder, start] of arriving) {
    arriving.delete(folder);
    try {
      const seconds = secondsSince(start);
      const sentences = await call("finishUploads", { folder, seconds, lease });
      if (sentences.length > 0) show("Sidecars", ...sentences.map((sentence) => note(sentence)));
    } catch (error) {
      const text = `The files are stored, but their sidecars are not applied. ${messageOf(error)}`;
      toast(text, { isError: true });
    }
  }
}
