// Hearing from the server: its news, and by the end of that stream, the lock.

import { news } from "./events.js";
import { call, forget, listen, messageOf, visit } from "./server.js";

// A browser has six connections to a server, so one tab listens for all.
const tabs = new BroadcastChannel("coffer");

/** @type {(message: string) => void} */
let onStop;

/** @param {typeof onStop} stopped Called if the server has gone, so that there is nothing to reload. */
export function watch(stopped) {
  onStop = stopped;
  tabs.onmessage = (event) => hear(event.data);
  navigator.locks.request("watch", async () => {
    for (;;) {
      const wasHeard = await listen("watch", share).catch(() => false);
      share(null);
      await new Promise((resolve) => setTimeout(resolve, wasHeard ? 50 : 2000));
    }
  });
}

/** Has the other tabs look whether the vault is still as they show it, locked or open. */
export const tellOtherTabs = () => tabs.postMessage("entered");

/** @param {News | null} message */
function share(message) {
  tabs.postMessage(message);
  hear(message);
}

/** @param {News | "entered" | null} message Null once the stream has ended. */
async function hear(message) {
  if (message === "entered") return visit || forget();
  if (message) return news.tell(message);
  if (!visit) return;
  const known = visit;
  try {
    if ((await call("state")).visit !== known) forget();
  } catch (error) {
    // Otherwise the page is being loaded afresh, which is what has cut the call off.
    if (visit === known) onStop(messageOf(error));
  }
}
