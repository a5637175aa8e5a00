import { addItem } from "../browse/adding.js";
import { viewAmong } from "../browse/file.js";
import { button, div, empty, fill, h, iconButton, longList, page } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { dateOf, moment, pathName, steps } from "../core/format.js";
import { icon } from "../core/icons.js";
import { keepFilled } from "../core/loading.js";
import { call } from "../core/server.js";
import { sharingChoice } from "../family/sharing.js";
import { cameraChoice } from "../gallery/camera.js";
import {
  commonChoices,
  extract,
  move,
  newFolder,
  otherVaultChoice,
  rename,
  save,
  trash,
} from "../parts/actions.js";
import { keepWhileAway, takeViewed } from "../parts/away.js";
import { menu } from "../parts/dialog.js";
import { input } from "../parts/fields.js";
import { gridButton } from "../parts/grids.js";
import { row, selectionBar, summary } from "../parts/rows.js";
import { acceptDrops, addingChoices, chooseFiles } from "../parts/uploads.js";
import { lockChoices, openFolder, twinsOf } from "./locks.js";

/** So many rows of a folder are fetched at first. */
const firstRows = 2000;

/** @type {View} */
export function folders(place, signal) {
  const here = () => place.folder ?? "";
  const [body, bar] = [div("scroll"), div("")];
  const trail = h("nav", { class: "trail", "aria-label": "Path" });
  /** @type {Map<string, Item>} */
  const selection = new Map();
  /** @type {Promise<Item[]>} */
  let listing;
  let isWhole = (place.drawn?.rows ?? 0) > firstRows;
  keepWhileAway(place, signal, () => selection.keys());
  const drawn = () => ({ rows: body.querySelectorAll("li").length, scroll: body.scrollTop });
  signal.addEventListener("abort", () => {
    place.drawn = document.hidden ? (place.drawn ?? drawn()) : undefined;
  });

  /** Brings back the scrolling and the picture that hiding the tab took away.
   * @param {Item[]} items @returns {number} How many rows are to be drawn at least. */
  function resume(items) {
    const [before, picture] = [place.drawn, takeViewed(place, items)];
    place.drawn = undefined;
    if (picture) open(picture);
    if (before) requestAnimationFrame(() => body.scrollTo(0, before.scroll));
    return (before ?? drawn()).rows;
  }

  /** @param {string} folder */
  async function enter(folder) {
    [place.folder, isWhole] = [folder, false];
    fill(body);
    await refresh();
    (body.querySelector("button") ?? trail.querySelector("button"))?.focus();
  }

  /** @param {Item} item */
  async function open(item) {
    if (item.type === "folder") return (await openFolder(item)) && enter(item.path);
    if (item.type !== "file") return navigate.tell({ name: "items", place: { id: item.id } });
    if (!item.mimeType) return save(item);
    return viewAmong(item, () => listing);
  }

  function showSelection() {
    const chosen = [...selection.values()];
    const clear = () => {
      for (const box of body.querySelectorAll("input")) box.checked = false;
      selection.clear();
      showSelection();
    };
    const choices = [
      { label: "Move…", icon: "move", run: () => move(chosen) },
      otherVaultChoice(chosen),
      { label: "Save to this computer…", icon: "download", run: () => extract(chosen) },
      { label: "Move to the trash", icon: "trash", run: () => trash(chosen) },
    ];
    fill(bar, chosen.length > 0 && selectionBar(chosen.length, clear, choices));
  }

  /** @param {Item} item @param {Item[]} all */
  function draw(item, all) {
    const box = input("", { type: "checkbox", "aria-label": `Select ${item.title}` });
    box.checked = selection.has(item.id);
    box.addEventListener("change", () => {
      if (!selection.delete(item.id)) selection.set(item.id, item);
      showSelection();
    });
    const text = `${summary(item)} · ${dateOf(item)}`;
    const isTwin = item.protected && twinsOf(item, all).length > 0;
    const origin = isTwin ? ` · Shares its name, made ${moment(item.created)}` : "";
    const more = iconButton(
      "more",
      `More for ${item.title}`,
      menu(() => choicesFor(item)),
    );
    return div(
      "line",
      box,
      row(item, text + origin, () => open(item)),
      more,
    );
  }

  const refresh = keepFilled(body, signal, async (shown, isUnasked) => {
    if (!isUnasked) {
      fill(trail, ...trailTo(here(), enter));
      selection.clear();
      showSelection();
    }
    listing = call("list", { folder: here(), limit: isWhole ? undefined : firstRows });
    const items = await listing;
    if (shown.aborted) return [];
    const ids = new Set(items.map(({ id }) => id));
    const gone = [...selection.keys()].filter((id) => !ids.has(id));
    for (const id of gone) selection.delete(id);
    const earlier = new Set(place.selected);
    for (const item of items) if (earlier.has(item.id)) selection.set(item.id, item);
    place.selected = undefined;
    if (gone.length + earlier.size > 0) showSelection();
    const rows = resume(items);
    const drawRow = (/** @type {Item} */ item) => draw(item, items);
    const showRest = () => {
      isWhole = true;
      refresh();
    };
    if (items.length > 0) {
      return [
        div("card", longList(items, drawRow, rows)),
        !isWhole && items.length === firstRows && button("Show the rest", showRest),
      ];
    }
    const choose = button("Choose files", () => chooseFiles({ folder: here() }), {
      icon: "upload",
      kind: "primary",
    });
    return [
      empty("folder", "Nothing here yet", "Drop files or folders of any kind and size.", choose),
    ];
  });

  const adding = menu(() => [
    { label: "New folder…", icon: "add", run: () => newFolder(here()) },
    { label: "New login…", icon: "login", run: () => addItem("login", { folder: here() }) },
    ...addingChoices(here()),
    cameraChoice(here()),
  ]);
  const add = button("Add", adding, { icon: "add", kind: "primary" });
  const showPhotos = iconButton("photo", "Show this folder's photos", () => photosOf(here()));
  const element = page("Folders", [showPhotos, gridButton("folders", body), add], bar, trail, body);
  acceptDrops(element, here);
  return element;
}

/** @param {string} folder @param {(folder: string) => unknown} enter */
function trailTo(folder, enter) {
  const all = steps(folder);
  return ["Vault", ...all].flatMap((step, depth) => {
    const crumb = button(pathName(step), () => enter(all.slice(0, depth).join("/")), {
      kind: "plain",
    });
    if (depth === all.length) crumb.ariaCurrent = "location";
    return [depth > 0 && icon("next"), crumb];
  });
}

/** @param {string} folder */
const photosOf = (folder) => navigate.tell({ name: "photos", place: { folder } });

/** @param {Item} item */
async function choicesFor(item) {
  const isOpenFolder = item.type === "folder" && !item.locked;
  return [
    isOpenFolder && { label: "Show its photos", icon: "photo", run: () => photosOf(item.path) },
    isOpenFolder && {
      label: "Save to this computer…",
      icon: "download",
      run: () => extract([item]),
    },
    item.type === "file" && { label: "Download", icon: "download", run: () => save(item) },
    isOpenFolder && (await sharingChoice(item)),
    ...(item.type === "folder" ? lockChoices(item) : []),
    { label: "Rename…", icon: "edit", run: () => rename(item) },
    ...commonChoices(item),
  ];
}
