import { button, div, empty, h, longList, page } from "../core/dom.js";
import { label } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call, isRefusal } from "../core/server.js";
import { menu } from "../parts/dialog.js";
import { searchBox, select } from "../parts/fields.js";
import { importFiles } from "../parts/import.js";
import { row, whereabouts } from "../parts/rows.js";
import { detail } from "./detail.js";
import { openEditor } from "./editor.js";
import { addableTypes } from "./kinds.js";

/** @type {View} */
export function items(place, signal) {
  const list = div("scroll list");
  const pane = h("section", { class: "scroll pane", tabindex: -1, "aria-label": "Item" });
  const split = div("split", list, pane);

  /** @param {string | undefined} id */
  async function choose(id) {
    const before = list.querySelector("[aria-current=true]");
    place.id = id;
    for (const each of list.querySelectorAll("button"))
      each.ariaCurrent = `${each.dataset.id === id}`;
    await showItem();
    // On a phone one takes the other's place.
    if (!id && before instanceof HTMLElement) before.focus();
    else if (!list.checkVisibility()) pane.focus();
  }

  /** @param {string} type */
  async function add(type) {
    const made = await openEditor({ type });
    if (made?.result) await choose(made.result.id);
  }

  const showItem = keepFilled(pane, signal, async (shown) => {
    const item = place.id ? await call("item", { id: place.id }).catch(noneIfGone) : undefined;
    const isLive = item !== undefined && !item.trashed;
    if (!shown.aborted) split.classList.toggle("chosen", isLive);
    if (isLive) return detail(item, choose, shown);
    return [empty("login", "Choose an item", "Press / to search, and the arrow keys to move.")];
  });

  const showList = keepFilled(list, signal, async (shown) => {
    const all = await call("items", { query: place.query });
    const found = all.filter(
      (item) =>
        !place.filter || (place.filter === "favorite" ? item.favorite : item.type === place.filter),
    );
    const order = new Intl.Collator([], { numeric: true });
    found.sort((a, b) => order.compare(a.title, b.title));
    const isBare = all.length === 0 && !place.query;
    if (!shown.aborted) split.classList.toggle("bare", isBare);
    if (isBare) return [welcome(() => add("login"))];
    if (found.length === 0) {
      return [
        empty(
          "search",
          "Nothing matches",
          "Titles, folders, user names, websites and tags are searched.",
        ),
      ];
    }
    /** @param {Item} item */
    function draw(item) {
      const element = row(item, whereabouts(item), () => choose(item.id));
      element.dataset.id = item.id;
      element.ariaCurrent = `${item.id === place.id}`;
      return element;
    }
    return [longList(found, draw, list.querySelectorAll("li").length)];
  });

  /** @param {Place} change */
  function narrow(change) {
    Object.assign(place, change);
    list.scrollTop = 0;
    showList();
    if (!list.checkVisibility()) choose(undefined);
  }

  const search = searchBox("Search items", place.query ?? "", (query) => narrow({ query }));
  search.addEventListener("keydown", (event) => {
    const first = list.querySelector("li button");
    if (!(first instanceof HTMLElement) || !["ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    first.focus();
    if (event.key === "Enter") first.click();
  });
  const filter = select(
    [
      ["", "Everything"],
      ["favorite", "Favourites"],
    ],
    place.filter,
    {
      "aria-label": "Show",
      change: () => narrow({ filter: filter.value }),
    },
  );
  addableTypes().then((types) => {
    for (const type of types)
      filter.add(new Option(label(type), type, false, type === place.filter));
  });
  const adding = menu(async () => [
    ...(await addableTypes()).map((type) => ({
      label: label(type),
      icon: type,
      run: () => add(type),
    })),
    { label: "Import…", icon: "download", run: importFiles },
  ]);
  return page(
    "Items",
    [search, filter, button("New", adding, { icon: "add", kind: "primary" })],
    split,
  );
}

/** @param {unknown} error @returns {undefined} */
function noneIfGone(error) {
  if (!isRefusal(error, "notFound")) throw error;
}

/** @param {() => unknown} add */
const welcome = (add) =>
  empty(
    "login",
    "A home for every secret",
    "Passwords, notes, cards, wallets and keys. Add one, or bring them all from another app.",
    button("Add a login", add, { icon: "add", kind: "primary" }),
    button("Import", importFiles, { icon: "download" }),
  );
