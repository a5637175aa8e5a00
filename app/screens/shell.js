// The frame around the screens, and what happens when the tab is hidden.

import { addItem } from "../browse/adding.js";
import { allItems, favorites, filed, recentItems, tagged } from "../browse/lists.js";
import { labelSearch, results, searchBar, searchInput } from "../browse/search.js";
import { button, div, fill, h, iconButton, isTyping, root, span } from "../core/dom.js";
import { hidden, locked, lockedAway, navigate, searched } from "../core/events.js";
import { isInside } from "../core/format.js";
import { leased } from "../core/lease.js";
import { call, forget } from "../core/server.js";
import { exposedFolders, followChanges, takeStamp } from "../core/stamp.js";
import { phoneAndFamily } from "../family/screen.js";
import { albums, oneAlbum } from "../gallery/albums.js";
import { duplicates } from "../gallery/duplicates.js";
import { photos } from "../gallery/photos.js";
import { audit } from "../items/audit.js";
import { codes } from "../items/codes.js";
import { generator } from "../items/generator.js";
import { chordOf } from "../parts/chords.js";
import {
  closeDialogsAbout,
  closeDialogsAboutIds,
  dialogSubjects,
  viewedPicture,
} from "../parts/dialog.js";
import { isUploading, uploadTray } from "../parts/uploads.js";
import { answerBrowsers } from "./approvals.js";
import { followDrafts } from "./drafts.js";
import { folders } from "./folders.js";
import { showKeys } from "./help.js";
import { home } from "./home.js";
import { openFolder } from "./locks.js";
import { followUnlocking, mayName, noteReturn, offerReturn, outsideOf } from "./returning.js";
import { safety } from "./safety.js";
import { settings } from "./settings.js";
import { Sidebar } from "./sidebar.js";
import { trash } from "./trash.js";

/** @type {Place} */
const wholeList = { filter: "", isShut: true };

/** By their names in the address. Some show nothing without a part of their place, and some `reset`
 * a part when their link is pressed. One that `searches` itself has these words in the search box.
 * @type {[string, { view: View, needs?: keyof Place, reset?: Place, searches?: string }][]} */
const screenList = [
  ["home", { view: home }],
  ["items", { view: allItems, reset: wholeList }],
  ["favourites", { view: favorites, reset: wholeList }],
  ["recent", { view: recentItems, reset: wholeList }],
  ["tag", { view: tagged, needs: "tag" }],
  ["folder", { view: filed, needs: "folder" }],
  ["search", { view: results, needs: "query" }],
  ["codes", { view: codes }],
  ["photos", { view: (...given) => photos(...given, openFolder), searches: "Search photos" }],
  ["albums", { view: albums }],
  ["album", { view: oneAlbum, needs: "album", searches: "Search this album" }],
  ["duplicates", { view: duplicates }],
  ["folders", { view: folders }],
  ["generator", { view: generator }],
  ["health", { view: audit }],
  ["backup", { view: safety }],
  ["phones", { view: phoneAndFamily }],
  ["trash", { view: trash }],
  ["settings", { view: settings }],
];
const screens = new Map(screenList);

/** @type {Map<string, Place>} */
const places = new Map();
const main = h("main");
/** @type {Sidebar} */
let sidebar;
let life = new AbortController();
let [current, beforeSearch] = ["home", "home"];
/** Whether the item that is shown was reached from Password health. */
let isFromHealth = false;
/** Whether the search box searches the screen that is shown, and not everything. */
let searchesHere = false;

export function showShell() {
  followChanges(
    () => isUploading() || Boolean(document.querySelector("dialog")),
    () => dialogSubjects().concat(places.get(current)?.id ?? []),
  );
  lockedAway.on(closeDialogsAboutIds);
  locked.on(leaveFolders);
  sidebar = new Sidebar();
  const top = h(
    "header",
    { class: "top" },
    searchBar,
    span("roomy", iconButton("keyboard", "Keyboard shortcuts", showKeys)),
    button("Lock", lock, { icon: "lock" }),
  );
  fill(root, div("shell", sidebar.element, top, main, uploadTray));

  addEventListener("hashchange", arrive);
  navigate.on(({ name, place }) => {
    if (name === "search") beforeSearch = current;
    places.set(name, place ?? { ...places.get(name), ...screens.get(name)?.reset });
    isFromHealth = current === "health" && Boolean(place?.id);
    setAddress(name);
    arrive();
  });
  searchInput.addEventListener("input", followSearch);
  searchInput.addEventListener("blur", () => searchInput.value || document.hidden || showSearch());
  hidden.on(() => {
    searchInput.value = "";
  });
  addEventListener("keydown", shortcut);
  document.addEventListener("visibilitychange", followVisibility);
  answerBrowsers();
  followDrafts();
  followUnlocking(goBack);
  if (document.hidden) followVisibility();
  else draw();
}

/** Unlike setting the hash, this lets the screen be there before the next key. @param {string} name */
function setAddress(name) {
  if (location.hash !== `#${name}`) history.pushState(null, "", `#${name}`);
}

function arrive() {
  draw();
  const start = main.querySelector(".listbox") ?? main.querySelector("h1");
  if (start instanceof HTMLElement) start.focus();
}

function draw() {
  if (document.hidden) return;
  const wanted = location.hash.slice(1);
  const screen = screens.get(wanted);
  const canShow = screen && (!screen.needs || places.get(wanted)?.[screen.needs]);
  current = canShow ? wanted : "home";
  const place = places.get(current) ?? {};
  places.set(current, place);
  showSearch();
  life.abort();
  life = new AbortController();
  fill(main, (canShow ? screen.view : home)(place, life.signal));
  sidebar.show(current, place);
}

/** Has the search box show what it searches on this screen, and the words for that. */
function showSearch() {
  const { searches } = screens.get(current) ?? {};
  searchesHere = Boolean(searches);
  labelSearch(searches);
  const query = ((searches || current === "search") && places.get(current)?.query) || "";
  if (searchInput.value.trim() !== query) searchInput.value = query;
}

/** Unless the screen searches itself, the results take its place while the box has any words. */
function followSearch() {
  const query = searchInput.value.trim();
  const place = places.get(current);
  if (searchesHere && place) {
    if (query === (place.query ?? "")) return;
    place.query = query;
    return searched.tell();
  }
  if (Boolean(query) === (current === "search")) return;
  if (query) beforeSearch = current;
  places.set("search", { query });
  if (query) setAddress("search");
  else history.replaceState(null, "", `#${beforeSearch}`);
  draw();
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
  const chord = chordOf(event);
  if (chord === "Alt+L") return lock();
  if (event.defaultPrevented || document.querySelector("dialog")) return;
  const isPlain = !isTyping(event) && !event.ctrlKey && !event.altKey && !event.metaKey;
  if (isPlain && /^[\p{L}\p{N}]$/u.test(event.key)) {
    // The letter goes on to the box, and begins a new search.
    return startSearch();
  }
  const isFree =
    event.target === searchInput || !main.querySelector(".selection, .pane:focus-within");
  const action = {
    "Ctrl+K": searchEverything,
    "Ctrl+F": startSearch,
    "Alt+N": () => addItem("login", startHere()),
    Escape: isFree ? wayBack() : undefined,
    ...(isPlain && { "/": startSearch, "?": showKeys }),
  }[isPlain ? event.key : chord];
  if (!action) return;
  event.preventDefault();
  action();
}

/** What a new item starts with on this screen. */
function startHere() {
  const { folder, tag } = places.get(current) ?? {};
  return { folder, tags: tag ? [tag] : undefined };
}

function wayBack() {
  if (current === "search" || (searchesHere && searchInput.value)) return endSearch;
  if (current !== "items" || !isFromHealth) return undefined;
  return () => navigate.tell({ name: "health" });
}

function startSearch() {
  searchInput.focus();
  searchInput.select();
}

function searchEverything() {
  if (searchesHere) searchInput.value = "";
  searchesHere = false;
  labelSearch();
  startSearch();
}

function endSearch() {
  searchInput.value = "";
  followSearch();
  searchInput.focus();
}

let hiding = Promise.resolve();

/** The cover lifts only once the agent has closed its folders and dropped its previews. */
async function followVisibility() {
  const { classList } = document.documentElement;
  if (document.hidden) {
    classList.add("covered");
    const [screen, place, folders] = [current, places.get(current) ?? {}, exposedFolders()];
    place.viewed = viewedPicture() ?? place.viewed;
    life.abort();
    fill(main);
    hidden.tell();
    hiding = hiding
      .then(() => leased)
      .then(() => call("hide"))
      .then(forgetFolders, () => forgetFolders([""]))
      .then(() => noteReturn(screen, place, folders).catch(() => {}))
      .then(takeStamp);
    return;
  }
  await hiding;
  if (document.hidden) return;
  draw();
  classList.remove("covered");
  offerReturn();
}

/** @param {string[]} closed The folders that were open. */
function forgetFolders(closed) {
  if (closed.length === 0) return;
  for (const [name, place] of [...places]) {
    if (!mayName(place, closed)) continue;
    places.set(name, name === "folders" ? outsideOf(place, closed) : {});
  }
  closeDialogsAbout(closed);
}

/** @type {(name: string, place: Place, isAsked: boolean) => void} */
function goBack(name, place, isAsked) {
  if (isAsked || name === current) navigate.tell({ name, place });
  else places.set(name, place);
}

/** Leaves each place that may be named after something in them. @param {string[]} closed */
function leaveFolders(closed) {
  closeDialogsAbout(closed);
  for (const [name, { tag, folder = "" }] of [...places]) {
    if (!tag && !closed.some((each) => isInside(folder, each))) continue;
    places.set(name, name === "folders" ? outsideOf({ folder }, closed) : {});
    if (name === current) draw();
  }
}
