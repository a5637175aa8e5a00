// Files go to the server many to a request, since each request is a commit.

import { encode } from "../core/requests.js";
import { sealedStart, send } from "../core/server.js";

/**
 * @typedef {Keeping & { folder: string }} Destination
 * @typedef {object} Job
 * @property {File} file
 * @property {string[]} folders Those between the destination and the file.
 * @property {Destination & Anyway} values The files of one batch have the very same.
 * @property {boolean} [isAlone] Whether it gets a request of its own.
 */

/** A batch is sealed whole, with its list. Only a single file may be larger. */
const most = { files: 200, bytes: sealedStart - (1 << 20) };

/** @param {Job[]} jobs */
export const sizeOf = (jobs) => jobs.reduce((sum, { file }) => sum + file.size, 0);

/** Takes the first jobs that can go together. @param {Job[]} waiting */
export function takeBatch(waiting) {
  let bytes = 0;
  const end = waiting.slice(0, most.files).findIndex((job, index) => {
    const [first] = waiting;
    bytes += job.file.size;
    const fits = bytes <= most.bytes && job.values === first?.values && !first.isAlone;
    return index > 0 && !fits;
  });
  return waiting.splice(0, end < 0 ? most.files : end);
}

/**
 * Stores all of them, or none.
 * @param {Job[]} batch
 * @param {Destination & Anyway & Leased} values
 * @param {{ progress: (sent: number) => void, signal: AbortSignal }} options
 */
export function sendBatch(batch, values, options) {
  const form = encode({
    path: batch.map(({ file, folders }) => [...folders, file.name].join("/")),
    date: batch.map(({ file }) => `${Math.max(0, Math.floor(file.lastModified / 1000))}`),
    size: batch.map(({ file }) => `${file.size}`),
  });
  const list = new Blob([`${form}`]);
  const body = new Blob([list, ...batch.map(({ file }) => file)]);
  return send("files", { ...values, list: list.size }, body, options);
}
