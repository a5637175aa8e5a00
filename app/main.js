import { hidden, lost } from "./core/events.js";
import { watchPresence } from "./core/presence.js";
import { call, forget, isRefusal, messageOf, Refusal, setVisit } from "./core/server.js";
import { takeStamp } from "./core/stamp.js";
import { watch } from "./core/watch.js";
import { importFiles } from "./parts/import.js";
import { toast } from "./parts/toast.js";
import { showEntrance, showStopped } from "./screens/entrance.js";
import { showNotices } from "./screens/notices.js";
import { showShell } from "./screens/shell.js";

// Whatever a handler does not deal with itself is shown, so that no action fails in silence.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) event.preventDefault();
  if (isRefusal(event.reason, "declined")) return;
  toast(messageOf(event.reason), { isError: true });
});

// A page that is left is emptied, and one that Back brings again starts afresh.
addEventListener("pagehide", () => document.body.replaceChildren());
addEventListener("pageshow", (event) => event.persisted && forget());

// A file that misses its target must not take the tab with it.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (event instanceof DragEvent && event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
    }
  });
}

const stop = (/** @type {string} */ message) => {
  setVisit("");
  hidden.tell();
  showStopped(message);
};

// The same is not drawn anew under the person's hands.
lost.on((message) => document.body.textContent?.includes(message) || stop(message));
showNotices();

try {
  const state = await call("state");
  setVisit(state.visit ?? "");
  watch(stop);
  watchPresence();
  const wish = state.visit ? undefined : await showEntrance(state);
  await takeStamp();
  showShell();
  if (wish === "import") importFiles();
} catch (error) {
  stop(messageOf(error));
}
