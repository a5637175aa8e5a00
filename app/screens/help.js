import { div, h, span } from "../core/dom.js";
import { keyCaps } from "../parts/chords.js";
import { show } from "../parts/dialog.js";

/** @type {Record<string, [chord: string, effect: string][]>} */
const keys = {
  Anywhere: [
    ["/", "Search, or just start typing"],
    ["Alt+N", "Add a login"],
    ["Alt+L", "Lock"],
    ["Esc", "Go back, or close"],
    ["?", "Show these keys"],
  ],
  "With an item chosen": [
    ["Ctrl+Shift+C", "Copy the password"],
    ["Ctrl+C", "Copy the user name"],
    ["Ctrl+Alt+C", "Copy the one-time code"],
    ["Ctrl+Enter", "Open the website"],
    ["Ctrl+E", "Edit"],
    ["Ctrl+D", "Add to favourites, or remove"],
  ],
  "In a list": [
    ["↑ ↓", "Move"],
    ["Enter", "Open. A second Enter copies the password"],
    ["Space", "Select"],
    ["Shift+↑ ↓", "Select a range"],
    ["Ctrl+A", "Select all"],
    ["Delete", "Move to the trash"],
  ],
  "Among photos": [
    ["/", "Search the photos"],
    ["Ctrl+K", "Search everything"],
    ["Shift+Space", "Select the whole day"],
  ],
  "In the viewer": [
    ["← →", "Previous, next"],
    ["I", "Details"],
    ["F", "Add to favourites, or remove"],
    ["A", "Add to an album"],
    ["C", "Caption"],
    ["D", "Change the date"],
    ["R", "Rotate right, or with Shift left"],
    ["S", "Slideshow. Space pauses it"],
  ],
};

export function showKeys() {
  const groups = Object.entries(keys).map(([title, rows]) =>
    div(
      "group",
      h("h2", {}, title),
      ...rows.map(([chord, effect]) => div("key-row", span("", effect), keyCaps(chord))),
    ),
  );
  show("Keyboard shortcuts", ...groups);
}
