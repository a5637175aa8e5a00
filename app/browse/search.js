// The one search: its box, which is over every screen, and the screen of its results.

import { button, div, empty, note, page } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { count, pathName } from "../core/format.js";
import { icon } from "../core/icons.js";
import { keepFilled } from "../core/loading.js";
import { call } from "../core/server.js";
import { Reel } from "../gallery/reel.js";
import { keyCaps } from "../parts/chords.js";
import { input } from "../parts/fields.js";
import { addItem, newButton } from "./adding.js";
import { Browser } from "./browser.js";
import { Listing } from "./listing.js";

const label = "Search everything";

export const searchInput = input("", { type: "search", placeholder: label, "aria-label": label });

export const searchBar = div("search", icon("search"), searchInput, keyCaps("/"));

/** Has the box say what it searches. @param {string} [text] Without it, everything. */
export function labelSearch(text = label) {
  Object.assign(searchInput, { placeholder: text, ariaLabel: text });
}

/** The server matches and ranks. The best match is chosen, so that a key can copy from it at once.
 * A guess never is.
 * @type {View} */
export function results(place, signal) {
  function nothing() {
    const text =
      "Titles, user names, websites, tags, notes, the names of files and what is known of photos are searched. Locked folders and the trash are not.";
    const add = () => addItem("login", { title: place.query });
    return empty("search", "Nothing matches", text, button("Add it as a login", add));
  }
  const browser = new Browser("Results", nothing, place, signal);
  function source() {
    const { query = "" } = place;
    return (/** @type {string | undefined} */ seek) => Listing.matching(query, seek);
  }
  browser.resume(source(), { orFirst: true });
  const photos = div("");
  const countPhotos = keepFilled(photos, signal, async () => [await photosButton(place.query)]);
  function retype() {
    const query = searchInput.value.trim();
    if (query === place.query) return;
    place.query = query;
    browser.load(source(), { orFirst: true });
    countPhotos();
  }
  searchInput.addEventListener("input", retype, { signal });
  const tools = [browser.tally, photos, browser.selection.button, newButton()];
  return page("Results", tools, browser.selection.bar, browser.element, unsearched(signal));
}

/** Leads to the pictures that match, as a timeline. @param {string} [query] */
async function photosButton(query) {
  // The list shows any failure.
  const { total } = await new Reel({ query }).load(0).catch(() => Reel.empty);
  const show = () => navigate.tell({ name: "photos", place: { query } });
  return total > 0 && button(count(total, "photo"), show, { icon: "photo" });
}

/** Names the locked folders. @param {AbortSignal} signal */
function unsearched(signal) {
  const element = div("unsearched");
  keepFilled(element, signal, async () => {
    // The list shows any failure.
    const folders = await call("folders").catch(() => []);
    const names = folders.filter(({ locked }) => locked).map(({ path }) => `“${pathName(path)}”`);
    const list = names.length > 3 ? `${names.length} folders` : names.join(", ");
    return [names.length > 0 && note(`Locked, and not searched: ${list}.`)];
  });
  return element;
}
