// The frame around the screens, and what happens when the tab is hidden.

import { button, div, fill, h, isTyping, root, span } from "../core/dom.js";
import { changed, hidden, navigate } from "../core/events.js";
import { icon } from "../core/icons.js";
import { call, forget } from "../core/server.js";
import { photos } from "../gallery/photos.js";
import { audit } from "../items/audit.js";
import { codes } from "../items/codes.js";
import { generator } from "../items/generator.js";
import { items } from "../items/items.js";
import { closeDialogsAbout, menu } from "../parts/dialog.js";
import { uploadTray } from "../parts/uploads.js";
import { answerBrowsers } from "./approvals.js";
import { folders } from "./folders.js";
import { watchHiding } from "./hiding.js";
import { watchCopies } from "./notices.js";
import { safety } from "./safety.js";
import { settings } from "./settings.js";
import { trash } from "./trash.js";

const first = { name: "photos", label: "Photos", icon: "photo", view: photos };
const screens = [
  first,
  { name: "items", label: "Items", icon: "login", view: items },
  { name: "codes", label: "Codes", icon: "otp", view: codes },
  { name: "folders", label: "Folders", icon: "folder", view: folders },
  { name: "generator", label: "Generator", icon: "dice", view: generator },
  { name: "health", label: "Password health", icon: "health", view: audit },
  { name: "backup", label: "Backup and sync", icon: "backup", view: safety },
  { name: "trash", label: "Trash", icon: "trash", view: trash },
  { name: "settings", label: "Settings", icon: "settings", view: settings },
];
/** So many fit the bar of a phone. */
const inBar = 4;

/** @type {Map<string, Place>} */
const places = new Map();
const main = h("main");
let life = new AbortController();

export function showShell() {
  const links = screens.map(({ name, label, icon: picture }, index) =>
    h(
      "a",
      { href: `#${name}`, class: index < inBar ? "" : "roomy" },
      icon(picture),
      span("label", label),
    ),
  );
  const more = menu(() => [
    ...screens
      .slice(inBar)
      .map(({ name, label, icon }) => ({ label, icon, run: () => navigate.tell({ name }) })),
    { label: "Lock", icon: "lock", run: lock },
  ]);
  const nav = h(
    "nav",
    { class: "sidebar", "aria-label": "Screens" },
    div("brand roomy", h("img", { src: "/icon.svg", alt: "", width: 30, height: 30 }), "Coffer"),
    ...links,
    h("button", { class: "on-phone more", click: more }, icon("menu"), span("label", "More")),
    watchHiding(),
    watchCopies(),
    button("Lock", lock, { icon: "lock", kind: "roomy" }),
  );
  fill(root, div("shell", nav, main, uploadTray));

  addEventListener("hashchange", () => {
    draw();
    main.querySelector("h1")?.focus();
  });
  navigate.on(({ name, place }) => {
    if (place) places.set(name, place);
    if (location.hash === `#${name}`) draw();
    else location.hash = name;
  });
  addEventListener("keydown", shortcut);
  document.addEventListener("visibilitychange", followVisibility);
  answerBrowsers();
  if (document.hidden) followVisibility();
  else draw();
  // Files that were stored without a thumbnail get one, once the first screen is there.
  setTimeout(async () => (await call("catchUp")) > 0 && changed.tell(), 2000);
}

function draw() {
  const { name, view } = screens.find((each) => location.hash === `#${each.name}`) ?? first;
  const place = places.get(name) ?? {};
  places.set(name, place);
  life.abort();
  life = new AbortController();
  fill(main, view(place, life.signal));
  for (const link of root.querySelectorAll("nav.sidebar a:not(.concern)")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
}

async function lock() {
  document.documentElement.classList.add("covered");
  try {
    await call("lock");
    forget();
  } finally {
    document.documentElement.classList.remove("covered");
  }
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (event.key.toLowerCase() === "l" && event.altKey) lock();
  if (event.key !== "/" || isTyping(event) || document.querySelector("dialog")) return;
  event.preventDefault();
  if (!main.querySelector("[type=search]")) {
    history.pushState(null, "", "#items");
    draw();
  }
  /** @type {HTMLElement | null} */ (main.querySelector("[type=search]"))?.focus();
}

let hiding = Promise.resolve();

/** The cover lifts only once the agent has dropped its folder keys and previews. */
async function followVisibility() {
  const { classList } = document.documentElement;
  if (document.hidden) {
    classList.add("covered");
    life.abort();
    fill(main);
    hidden.tell();
    hiding = hiding.then(() => call("hide")).then(forgetFolders, () => forgetFolders([""]));
    return;
  }
  await hiding;
  if (document.hidden) return;
  draw();
  classList.remove("covered");
}

/** @param {string[]} locked The folders that were open. */
function forgetFolders(locked) {
  if (locked.length === 0) return;
  places.clear();
  closeDialogsAbout(locked);
}
