// Every way in which the page reaches the server.

/** The server's refusal, with a message for the person. */
export class Refusal extends Error {
  /** @param {RefusalKind} kind @param {string} message */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** @type {(error: unknown, ...kinds: RefusalKind[]) => boolean} */
export const isRefusal = (error, ...kinds) =>
  error instanceof Refusal && kinds.includes(error.kind);

const stopped = () =>
  new Refusal("stopped", "Coffer is not running at this address. Start it again.");

/** Names this unlocking of the vault. Empty at the door. */
export let visit = "";

/** @param {string} token */
export function setVisit(token) {
  visit = token;
}

/** Empties the page at once, and loads it afresh, so that no script keeps anything. */
export function forget() {
  visit = "";
  document.body.replaceChildren();
  location.reload();
}

const headers = () => ({ "Coffer-Key": localStorage.getItem("key") ?? "", "Coffer-Visit": visit });

/** @param {Arguments} values */
function encode(values) {
  const form = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined || value === false) continue;
    for (const each of [value].flat()) form.append(name, `${each}`);
  }
  return form;
}

/** @type {(status: number, text: string) => any} */
function understand(status, text) {
  if (status === 200) return JSON.parse(text);
  if (!text.startsWith("{")) throw stopped();
  const { kind, message } = JSON.parse(text);
  if (kind === "over" && visit) forget();
  throw new Refusal(kind, message);
}

/** @type {(name: string, values?: Arguments) => Promise<Response>} */
export const post = (name, values = {}) =>
  fetch(`/api/${name}`, {
    method: "POST",
    headers: headers(),
    body: encode(values),
    // A tab that is being closed is hidden first.
    keepalive: name === "hide",
  });

/** @type {(name: string, values?: Arguments) => Promise<any>} */
export async function call(name, values) {
  const [status, text] = await post(name, values)
    .then(async (response) => /** @type {const} */ ([response.status, await response.text()]))
    .catch(() => Promise.reject(stopped()));
  return understand(status, text);
}

/**
 * Sends a file, which the browser reads as it goes.
 * @param {string} name
 * @param {Arguments} values They are in the address, so none may be a secret.
 * @param {Blob} body
 * @param {{ progress?: (sent: number) => void, signal?: AbortSignal }} options
 * @returns {Promise<any>}
 */
export async function send(name, values, body, { progress, signal } = {}) {
  const request = new XMLHttpRequest();
  request.open("POST", `/put/${name}?${encode(values)}`);
  for (const [header, value] of Object.entries(headers())) request.setRequestHeader(header, value);
  request.upload.onprogress = (event) => progress?.(event.loaded);
  const abort = () => request.abort();
  signal?.addEventListener("abort", abort);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(body);
  });
  signal?.removeEventListener("abort", abort);
  if (signal?.aborted) throw new Refusal("cancelled", "Stopped.");
  if (request.status === 0) throw new Refusal("failed", "It could not be read or sent. Try again.");
  return understand(request.status, request.responseText);
}

/** Where an element or a link finds something. @type {(name: string, values?: Arguments) => string} */
export const address = (name, values = {}) => `/get/${name}?${encode({ ...values, visit })}`;

/** Has the browser save something. @type {(from: string, name: string) => void} */
export function download(from, name) {
  Object.assign(document.createElement("a"), { href: from, download: name }).click();
}
