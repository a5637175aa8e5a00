// The first screen: what the vault holds, what needs care, and what to do next.

import { thumbnail } from "../album/thumbnail.js";
import { addItem, newButton } from "../browse/adding.js";
import { recent } from "../browse/used.js";
import { byCount, byName, plural } from "../browse/words.js";
import { button, div, empty, h, longList, note, page, span } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { label } from "../core/format.js";
import { icon } from "../core/icons.js";
import { keepFilled } from "../core/loading.js";
import { address, call } from "../core/server.js";
import { Reel } from "../gallery/reel.js";
import { openViewer } from "../gallery/viewer.js";
import { expiringGroup } from "../items/expiring.js";
import { importFiles } from "../parts/import.js";
import { row, whereabouts } from "../parts/rows.js";
import { folderTree, tagCloud } from "./shortcuts.js";
import { nextSteps } from "./steps.js";

const rowsShown = 5;
const picturesShown = 8;

/** @type {View} */
export function home(_, signal) {
  const body = div("scroll narrow home");
  keepFilled(body, signal, async () => {
    const top = { from: 0, count: rowsShown };
    const [counts, reel, starred, latest, folders, steps, expiring] = await Promise.all([
      call("counts"),
      new Reel({}).load(0),
      call("page", { favorites: true, noFiles: true, order: "title", ...top }),
      call("page", { ...recent(), ...top }),
      call("folders"),
      nextSteps(),
      expiringGroup(),
    ]);
    if (counts.types.length + reel.total + folders.length === 0) return [welcome()];
    // A phone has no room for these in its bar.
    const isNarrow = matchMedia("(width <= 720px)").matches;
    return [
      holdings(counts.types, reel.total, folders),
      expiring && div("expiring", expiring),
      !steps.isBegun && steps.element,
      latest.total > 0 &&
        div(
          "columns",
          shortList("Favourites", "favourites", starred.items),
          shortList("Recent", "recent", latest.items),
        ),
      reel.total > 0 && section("Latest photos", "photos", await pictures(reel)),
      isNarrow &&
        folders.length > 0 &&
        section("In folders", "folders", div("card ways", folderTree(folders, {}))),
      isNarrow && counts.tags.length > 0 && section("Tags", "", tagCloud(byName(counts.tags), {})),
      steps.isBegun && steps.element,
    ];
  });
  return page("Home", [newButton()], body);
}

const welcome = () =>
  empty(
    "home",
    "Your vault is ready",
    "Bring your passwords from another app, or start with one. It keeps photos and files too.",
    button("Import passwords", importFiles, { icon: "download", kind: "primary" }),
    button("Add a login", () => addItem("login"), { icon: "add" }),
    button("Add photos", () => navigate.tell({ name: "photos" }), { icon: "photo" }),
  );

/** @param {Tally[]} types @param {number} photos @param {Item[]} folders */
function holdings(types, photos, folders) {
  const locked = folders.filter((folder) => folder.locked).length;
  const kinds = [
    ...byCount(types).map(({ name, count }) => ({
      count,
      picture: name,
      text: count === 1 ? label(name) : plural(name),
      to:
        name === "file"
          ? { name: "folders", place: {} }
          : { name: "items", place: { filter: name } },
    })),
    {
      count: photos,
      picture: "photo",
      text: photos === 1 ? "Photo" : "Photos",
      to: { name: "photos", place: {} },
    },
    {
      count: locked,
      picture: "lock",
      text: locked === 1 ? "Locked folder" : "Locked folders",
      to: { name: "folders", place: {} },
    },
  ];
  const list = longList(
    kinds.filter(({ count }) => count > 0),
    ({ count, picture, text, to }) =>
      h(
        "button",
        { type: "button", class: "holding", click: () => navigate.tell(to) },
        icon(picture),
        h("strong", {}, count.toLocaleString()),
        " ",
        span("", text),
      ),
  );
  list.classList.add("holdings");
  return list;
}

/** @param {string} title @param {string} screen The one that has all of it. @param {Child} content */
function section(title, screen, content) {
  const all = h("a", { href: `#${screen}`, "aria-label": `See all: ${title}` }, "See all");
  return div("group", div("caption", h("h2", {}, title), screen && all), content);
}

/** @param {string} title @param {string} name Of its screen. @param {Item[]} items */
function shortList(title, name, items) {
  /** @param {Item} item */
  const draw = (item) =>
    row(item, whereabouts(item), () => navigate.tell({ name, place: { id: item.id } }));
  const none = div("card unused", icon("star"), note("Press the star on an item to keep it here."));
  return section(title, name, items.length > 0 ? div("card", longList(items, draw)) : none);
}

/** @param {Reel} first */
async function pictures(first) {
  let reel = first;
  const source = {
    count: () => reel.total,
    at: (index = 0) => reel.at(index),
    async refreshed() {
      reel = await new Reel({}).load(0);
    },
  };
  const length = Math.min(picturesShown, reel.total);
  const tiles = await Promise.all(Array.from({ length }, (_, index) => reel.at(index)));
  const strip = longList(
    tiles.flatMap((tile) => tile ?? []),
    (tile, index) =>
      h(
        "button",
        { type: "button", click: () => openViewer(source, index) },
        thumbnail(address, tile, { alt: tile.title }),
      ),
  );
  strip.classList.add("strip");
  return strip;
}
