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

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

const stopped = () =>
  new Refusal("stopped", "Coffer is not running at this address. Start it again.");

/** Names this unlocking of the vault. Empty while it is locked. */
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

/**
 * The one place where a reply is taken to be what calls.d.ts says.
 * @template Reply
 * @param {number} status
 * @param {string} text
 * @returns {Reply}
 */
function understand(status, text) {
  if (status === 200) return JSON.parse(text);
  if (!text.startsWith("{")) throw stopped();
  /** @type {{ kind: ServerRefusalKind, message: string }} */
  const { kind, message } = JSON.parse(text);
  if (kind === "over" && visit) forget();
  throw new Refusal(kind, message);
}

/** @type {(name: keyof Calls | keyof Streams, values?: Arguments) => Promise<Response>} */
const post = (name, values = {}) =>
  fetch(`/api/${name}`, {
    method: "POST",
    headers: headers(),
    body: encode(values),
    // A tab that is being closed is hidden first.
    keepalive: name === "hide",
  });

/** @type {((message: string) => Promise<void>) | undefined} */
let askForKeyPIN;

/** Has a call that lacks a security key's PIN wait for `ask`, and try again.
 * @param {(message: string) => Promise<void>} ask */
export function onKeyPINNeeded(ask) {
  askForKeyPIN = ask;
}

/** @type {Caller} */
export const call = async (name, ...[values]) => {
  try {
    return await callOnce(name, values);
  } catch (error) {
    if (!visit || !askForKeyPIN || !isRefusal(error, "keyPINNeeded")) throw error;
    await askForKeyPIN(messageOf(error));
    return callOnce(name, values);
  }
};

/** @type {<Reply>(name: keyof Calls, values?: Arguments) => Promise<Reply>} */
const callOnce = async (name, values) => {
  const [status, text] = await post(name, values)
    .then(async (response) => /** @type {const} */ ([response.status, await response.text()]))
    .catch(() => Promise.reject(stopped()));
  return understand(status, text);
};

/**
 * Hears a stream to its end.
 * @template {keyof Streams} Name
 * @param {Name} name
 * @param {(line: Streams[Name]["gives"]) => void} hear
 * @returns {Promise<boolean>} Whether the server began it.
 */
export async function listen(name, hear) {
  const response = await post(name);
  if (!response.ok || !response.body) return false;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) hear(understand(response.status, line));
  }
  return true;
}

/**
 * Sends a file, which the browser reads as it goes. The arguments are in the address, so none may
 * be a secret.
 * @type {Sender}
 */
export const send = async (name, values, body, { progress, signal } = {}) => {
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
};

/** Where an element or a link finds something. @type {Addresser} */
export const address = (name, ...[values]) => `/get/${name}?${encode({ ...values, visit })}`;

/** Has the browser save something. @type {(from: string, name: string) => void} */
export function download(from, name) {
  Object.assign(document.createElement("a"), { href: from, download: name }).click();
}
