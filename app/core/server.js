// Every way in which the page reaches the server.
//
// A tab can outlive its server, and any program can then take the port. So the server has to answer
// a challenge before the page sends it anything or is loaded anew, and what is sent is sealed too,
// in case it ends in between.

import { lost } from "./events.js";
import { isRefusal, messageOf, Refusal } from "./refusal.js";
import { download, encode } from "./requests.js";
import { challenge, seal } from "./secret.js";

export { download, isRefusal, messageOf, Refusal };

/** How much of an upload is sealed. The rest goes straight from the disk. */
export const sealedStart = 24 << 20;

const stopped = () =>
  new Refusal("stopped", "Coffer is not running at this address. Start it again.");

const cutOff = () => new Refusal("cutOff", "The connection to Coffer was cut. Try again.");

/** The milliseconds between attempts. A browser has six connections that may each be dead. */
const pauses = [0, 0, 0, 0, 50, 100, 200, 400];

/**
 * At each lock the server replaces its process, and cuts off whatever is under way. So one failure
 * does not mean that it has gone. This is for requests that do no harm if they are repeated.
 * @template Reply
 * @param {() => Promise<Reply>} attempt
 */
async function patiently(attempt) {
  for (const pause of pauses) {
    try {
      return await attempt();
    } catch (error) {
      if (isRefusal(error, "stopped")) throw error;
    }
    // A hidden tab's timers are slow.
    if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
  }
  return attempt();
}

const unsent = () => new Refusal("failed", "It could not be read or sent. Try again.");

/** Names this unlocking of the vault. Empty while it is locked. */
export let visit = "";

/** @param {string} token */
export function setVisit(token) {
  visit = token;
}

let isReloading = false;

/** @type {() => Promise<void>} */
let handOver = async () => {};

/** Has the reload of `forget` wait for some work, which must not fail. @param {typeof handOver} work */
export function beforeForgetting(work) {
  handOver = work;
}

/** Empties the page at once, and loads it afresh, so that no script keeps anything. */
export function forget() {
  visit = "";
  document.body.replaceChildren();
  // The reload would cut a second greeting off, which would look as if the server had gone.
  if (isReloading) return;
  isReloading = true;
  handOver()
    .then(greet)
    .then(reload, (error) => {
      isReloading = false;
      lost.tell(messageOf(error));
    });
}

/** Once a reload has been cancelled, Firefox ignores `location.reload()`. So this comes to the page's
 * address from another, which takes a load too. */
function reload() {
  const { hash } = location;
  history.replaceState(null, "", "/?leaving");
  location.replace(`/${hash}`);
}

const headers = () => ({ "Coffer-Key": localStorage.getItem("key") ?? "", "Coffer-Visit": visit });

/** Fails unless the port is still the server's that let this page in. */
async function greet() {
  const { question, answer } = await challenge();
  const request = { method: "POST", headers: { ...headers(), "Coffer-Challenge": question } };
  const ask = () => fetch("/hello", request).then((response) => response.text());
  const reply = await patiently(ask).catch(() => Promise.reject(stopped()));
  if (reply === JSON.stringify(answer)) return;
  const text = "Coffer has ended, and another program has taken its address.";
  const refusal = new Refusal("stopped", `${text} Close this tab, and start Coffer again.`);
  lost.tell(refusal.message);
  throw refusal;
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
  /** @type {{ kind: ServerRefusalKind, message: string, shortage?: Shortage }} */
  const { kind, message, shortage } = JSON.parse(text);
  if (kind === "over" && visit) forget();
  throw new Refusal(kind, message, shortage);
}

/** @type {(name: keyof Calls | keyof Streams, values?: Arguments) => Promise<Response>} */
async function post(name, values = {}) {
  const path = `/api/${name}`;
  // A tab that is being closed is hidden first. That call says nothing, and cannot wait.
  if (name === "hide") return fetch(path, { method: "POST", headers: headers(), keepalive: true });
  const own = headers();
  const form = new TextEncoder().encode(`${encode(values)}`);
  const [sealing] = await Promise.all([seal(path, form), greet()]);
  return fetch(path, {
    method: "POST",
    headers: { ...own, ...sealing.headers },
    body: sealing.sealed,
  });
}

/** @type {((message: string) => Promise<void>) | undefined} */
let askForKeyPIN;

/** Has a call that lacks a security key's PIN wait for `ask`, and try again.
 * @param {(message: string) => Promise<void>} ask */
export function onKeyPINNeeded(ask) {
  askForKeyPIN = ask;
}

/** @typedef {(shortage: Shortage) => Promise<boolean>} RoomQuestion Gives whether to go on anyway. */

/** @type {RoomQuestion | undefined} */
let askAboutRoom;

/** @param {RoomQuestion} ask */
export function onRoomOutgrown(ask) {
  askAboutRoom = ask;
}

/**
 * Has work that would leave a discreet vault poorly hidden wait for `ask`, and try again.
 * @template Reply
 * @param {(anyway: boolean) => Promise<Reply>} attempt
 * @returns {Promise<Reply>}
 */
export async function mindingRoom(attempt, ask = askAboutRoom) {
  try {
    return await attempt(false);
  } catch (error) {
    if (!visit || !ask || !(error instanceof Refusal) || !error.shortage) throw error;
    return (await ask(error.shortage)) ? attempt(true) : mindingRoom(attempt, ask);
  }
}

/** @type {Caller} */
export const call = (name, ...[values]) =>
  name === "state" || name === "keepDraft"
    ? patiently(() => callOnce(name, values))
    : mindingRoom((anyway) => callWithKeyPIN(name, { ...values, anyway }));

/** @type {typeof callOnce} */
const callWithKeyPIN = async (name, values) => {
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
    .catch((error) => Promise.reject(error instanceof Refusal ? error : cutOff()));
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
  const [path, own] = [`/put/${name}`, headers()];
  const start = await body
    .slice(0, sealedStart)
    .arrayBuffer()
    .catch(() => Promise.reject(unsent()));
  const [sealing] = await Promise.all([seal(path, start), greet()]);
  if (signal?.aborted) throw new Refusal("cancelled", "Stopped.");
  const request = new XMLHttpRequest();
  request.open("POST", `${path}?${encode(values)}`);
  for (const [header, value] of Object.entries({ ...own, ...sealing.headers })) {
    request.setRequestHeader(header, value);
  }
  request.upload.onprogress = (event) => progress?.(Math.min(event.loaded, body.size));
  const abort = () => request.abort();
  signal?.addEventListener("abort", abort);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(new Blob([sealing.sealed, body.slice(sealedStart)]));
  });
  signal?.removeEventListener("abort", abort);
  if (signal?.aborted) throw new Refusal("cancelled", "Stopped.");
  if (request.status === 0) throw unsent();
  return understand(request.status, request.responseText);
};

/** Where an element or a link finds something. @type {Addresser} */
export const address = (name, ...[values]) => `/get/${name}?${encode({ ...values, visit })}`;
