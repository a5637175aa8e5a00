// The screens that list items: all of them, the favourites, the recent ones, a tag's and a folder's.

import { button, empty, fill, iconButton, page } from "../core/dom.js";
import { changed, navigate } from "../core/events.js";
import { pathName, steps } from "../core/format.js";
import { call } from "../core/server.js";
import { sharingButton } from "../family/sharing.js";
import { select } from "../parts/fields.js";
import { importFiles } from "../parts/import.js";
import { addItem, newButton } from "./adding.js";
import { Browser } from "./browser.js";
import { Listing } from "./listing.js";
import { recent } from "./used.js";
import { byCount, plural } from "./words.js";

/** It holds for every list, until the vault locks. @type {Order} */
let order = "title";

/** @type {View} */
export const allItems = (place, signal) =>
  screen({ title: "Items", scope: { noFiles: true }, nothing: welcome }, place, signal);

/** @type {View} */
export function favorites(place, signal) {
  const nothing = () =>
    empty("star", "No favourites yet", "Press the star on an item to find it here.");
  return screen({ title: "Favourites", scope: { favorites: true }, nothing }, place, signal);
}

/** @type {View} */
export function recentItems(place, signal) {
  const nothing = () =>
    empty("history", "Nothing recent", "What you use, add or change is listed here.");
  return screen({ title: "Recent", scope: recent(), nothing }, place, signal);
}

/** @type {View} */
export function tagged(place, signal) {
  const { tag = "" } = place;
  const nothing = () => empty("tag", "Nothing has this tag", "Select items, then press Tag.");
  return screen({ title: tag, scope: { tag }, nothing, start: { tags: [tag] } }, place, signal);
}

/** @type {View} */
export function filed(place, signal) {
  const { folder = "" } = place;
  const title = pathName(steps(folder).at(-1) ?? "");
  const nothing = () => empty("folder", "Nothing here yet", "Press New, or move items here.");
  const showPhotos = () => navigate.tell({ name: "photos", place: { folder } });
  const tools = [
    iconButton("photo", "Show this folder's photos", showPhotos),
    sharingButton(folder, signal),
  ];
  return screen({ title, scope: { folder }, nothing, start: { folder }, tools }, place, signal);
}

const welcome = () =>
  empty(
    "login",
    "A home for every secret",
    "Passwords, notes, cards, wallets and keys. Add one, or bring them all from another app.",
    button("Add a login", () => addItem("login"), { icon: "add", kind: "primary" }),
    button("Import", importFiles, { icon: "download" }),
  );

/**
 * @param {object} list
 * @param {string} list.title
 * @param {Scope & { order?: Order }} list.scope
 * @param {() => HTMLElement} list.nothing
 * @param {Parameters<typeof newButton>[0]} [list.start] What a new item starts with.
 * @param {Child[]} [list.tools]
 * @param {Place} place
 * @param {AbortSignal} signal
 */
function screen({ title, scope, nothing, start, tools: own = [] }, place, signal) {
  const noneOfType = () =>
    empty(place.filter ?? "", "None of this kind", "Choose “All kinds” to see the rest.");
  const browser = new Browser(
    title,
    () => (place.filter ? noneOfType() : nothing()),
    place,
    signal,
  );
  function source() {
    const chosen = { order, ...scope, type: place.filter || undefined };
    return (/** @type {string | undefined} */ seek) => Listing.of(chosen, seek);
  }
  browser.resume(source());

  const kinds = kindChoice(place, scope, signal);
  kinds.addEventListener("change", () => {
    place.filter = kinds.value;
    browser.load(source());
  });
  /** @type {[Order, string][]} */
  const orders = [
    ["title", "By title"],
    ["changed", "Last changed"],
    ["added", "Last added"],
  ];
  const sorting = select(orders, order, { "aria-label": "Sort" });
  sorting.addEventListener("change", () => {
    order = /** @type {Order} */ (sorting.value);
    browser.load(source());
  });
  const tools = [
    browser.tally,
    kinds,
    !scope.order && sorting,
    browser.selection.button,
    ...own,
    newButton(start),
  ];
  return page(title, tools, browser.selection.bar, browser.element);
}

/** Offers the kinds that the vault has. @param {Place} place @param {Scope} scope @param {AbortSignal} signal */
function kindChoice(place, scope, signal) {
  const box = select([], undefined, { "aria-label": "Show" });
  /** @param {string[]} types */
  function offer(types) {
    const all = new Set([...types, place.filter ?? ""].filter(Boolean));
    if (scope.noFiles) all.delete("file");
    fill(
      box,
      new Option("All kinds", ""),
      ...[...all].map((type) => new Option(plural(type), type)),
    );
    box.value = place.filter ?? "";
  }
  // The list shows any failure.
  const look = () =>
    call("counts").then(
      ({ types }) => offer(byCount(types).map(({ name }) => name)),
      () => {},
    );
  offer([]);
  look();
  changed.on(look, signal);
  return box;
}
