// The ways to the screens. On a phone they are a bar at the bottom.

import { byName } from "../browse/words.js";
import { div, h, span } from "../core/dom.js";
import { changed, hidden, navigate } from "../core/events.js";
import { icon } from "../core/icons.js";
import { refill } from "../core/loading.js";
import { call } from "../core/server.js";
import { menu } from "../parts/dialog.js";
import { watchHiding } from "./hiding.js";
import { watchCopies } from "./notices.js";
import { folderTree, tagCloud } from "./shortcuts.js";

const lists = [
  { name: "home", label: "Home", icon: "home", isInBar: true },
  { name: "items", label: "Items", icon: "login", isInBar: true },
  { name: "favourites", label: "Favourites", icon: "star" },
  { name: "recent", label: "Recent", icon: "history" },
  { name: "codes", label: "Codes", icon: "otp", isInBar: true },
  { name: "photos", label: "Photos", icon: "photo", isInBar: true },
  { name: "albums", label: "Albums", icon: "album" },
  { name: "folders", label: "Folders", icon: "folder" },
];

/** @type {typeof lists} */
const tools = [
  { name: "health", label: "Password health", icon: "health" },
  { name: "generator", label: "Generator", icon: "dice" },
  { name: "backup", label: "Backup and sync", icon: "backup" },
  { name: "phones", label: "Phone and family", icon: "phone" },
  { name: "trash", label: "Trash", icon: "trash" },
  { name: "settings", label: "Settings", icon: "settings" },
];

export class Sidebar {
  #folders = div("shortcuts roomy");
  #tags = div("shortcuts tags roomy");
  /** Nothing while the tab is hidden. @type {{ folders: Item[], tags: Tally[] } | undefined} */
  #known;
  /** @type {Place} */
  #here = {};
  #round = 0;

  constructor() {
    const more = menu(() =>
      [...lists, ...tools]
        .filter(({ isInBar }) => !isInBar)
        .map(({ name, label, icon }) => ({ label, icon, run: () => navigate.tell({ name }) })),
    );
    this.element = h(
      "nav",
      { class: "sidebar", "aria-label": "Screens" },
      div("brand roomy", h("img", { src: "/icon.svg", alt: "", width: 26, height: 26 }), "Coffer"),
      ...lists.map(link),
      this.#folders,
      this.#tags,
      h("button", { class: "on-phone more", click: more }, icon("menu"), span("label", "More")),
      div("concerns roomy", watchHiding(), ...watchCopies()),
      div("upkeep roomy", ...tools.map(link)),
    );
    changed.on(() => this.#look());
    hidden.on(() => {
      this.#round++;
      this.#known = undefined;
      this.#draw();
    });
  }

  /** Marks where the person is. @param {string} name @param {Place} place */
  show(name, place) {
    const linked = { album: "albums", duplicates: "photos" }[name] ?? name;
    for (const each of this.element.querySelectorAll("a:not(.concern)")) {
      each.ariaCurrent = each.getAttribute("href") === `#${linked}` ? "page" : null;
    }
    this.#here = ["folder", "tag"].includes(name) ? place : {};
    this.#draw();
    this.#look();
  }

  async #look() {
    if (document.hidden) return;
    const round = ++this.#round;
    // The screen beside it shows any failure.
    const known = await Promise.all([call("folders"), call("counts")]).then(
      ([folders, { tags }]) => ({ folders, tags: byName(tags) }),
      () => undefined,
    );
    if (round !== this.#round || JSON.stringify(known) === JSON.stringify(this.#known)) return;
    this.#known = known;
    this.#draw();
  }

  #draw() {
    const { folders = [], tags = [] } = this.#known ?? {};
    refill(this.#folders, folders.length > 0 && folderTree(folders, this.#here));
    refill(this.#tags, tags.length > 0 && tagCloud(tags, this.#here));
  }
}

/** @param {(typeof lists)[number]} screen */
function link({ name, label, icon: picture, isInBar }) {
  /** @param {MouseEvent} event */
  function click(event) {
    if (event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    navigate.tell({ name });
  }
  const attributes = { href: `#${name}`, class: isInBar ? "" : "roomy", title: label, click };
  return h("a", attributes, icon(picture), span("label", label));
}
