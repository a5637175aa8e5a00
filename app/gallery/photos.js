import { button, div, empty, fill, iconButton, note, page } from "../core/dom.js";
import { changed, navigate } from "../core/events.js";
import { pathName } from "../core/format.js";
import { icon } from "../core/icons.js";
import { call } from "../core/server.js";
import { menu } from "../parts/dialog.js";
import { select } from "../parts/fields.js";
import { acceptDrops, addingChoices, chooseFiles } from "../parts/uploads.js";
import { cameraChoice } from "./camera.js";
import { Library } from "./library.js";

/**
 * @param {Place} place
 * @param {AbortSignal} signal
 * @param {(folder: Item) => Promise<boolean>} openFolder Asks for its password, if it is locked.
 */
export function photos(place, signal, openFolder) {
  const destination = () => place.folder || "Photos";
  const library = new Library(place, signal, () => nothing(place, destination()));
  const scope = select([], undefined, { "aria-label": "Show", change: changeScope });
  const apart = div("apart");
  /** @type {Item[]} */
  let folders = [];

  function showScopes() {
    const { folder, favorites } = place;
    const current = folders.find(({ path, locked }) => path === folder && !locked)?.id;
    fill(
      scope,
      new Option("All photos", "all"),
      new Option("Favourites", "favorites"),
      ...folders.map(
        ({ id, path, locked }) => new Option(pathName(path) + (locked ? " (locked)" : ""), id),
      ),
      folder && !current && new Option(pathName(folder), "here"),
    );
    scope.value = folder ? (current ?? "here") : favorites ? "favorites" : "all";
    const open = folder ? [] : folders.filter((each) => each.protected && !each.locked);
    const ways = open.map(({ path }) =>
      button(`Show “${pathName(path)}”`, () => enter({ folder: path }), { kind: "plain" }),
    );
    fill(
      apart,
      ...(open.length > 0
        ? [icon("unlock"), note("A locked folder's photos are kept apart."), ...ways]
        : []),
    );
  }

  /** @param {Pick<Place, "folder" | "favorites">} wanted */
  function enter({ folder, favorites }) {
    Object.assign(place, { folder, favorites });
    library.restart();
    showScopes();
  }

  async function changeScope() {
    const folder = folders.find(({ id }) => id === scope.value);
    if (!folder) return enter({ favorites: scope.value === "favorites" });
    if (await openFolder(folder)) enter({ folder: folder.path });
    else showScopes();
  }

  let round = 0;
  async function listFolders() {
    const own = ++round;
    // The timeline shows any failure.
    const found = await call("folders").catch(() => []);
    if (own !== round) return;
    folders = found;
    showScopes();
  }
  changed.on(listFolders, signal);
  showScopes();
  listFolders();

  const adding = menu(() => [...addingChoices(destination()), cameraChoice(destination())]);
  const more = menu(() => [
    library.slideshowChoice,
    { label: "Albums", icon: "album", run: () => navigate.tell({ name: "albums" }) },
    { label: "Find duplicates", icon: "copy", run: () => navigate.tell({ name: "duplicates" }) },
  ]);
  const tools = [
    library.tally,
    library.zoomButtons,
    scope,
    button("Add", adding, { icon: "add", kind: "primary" }),
    iconButton("more", "More for photos", more),
  ];
  const element = page("Photos", tools, apart, ...library.parts);
  acceptDrops(element, destination);
  return element;
}

/** @param {Place} place @param {string} folder */
function nothing(place, folder) {
  if (place.favorites) {
    return empty("star", "No favourites yet", "Open a photo and press the star to find it here.");
  }
  return empty(
    "photo",
    place.folder ? "No photos in this folder" : "Your photos, for your eyes only",
    "Drop photos, videos or whole folders here. They are encrypted as they arrive.",
    button("Choose photos", () => chooseFiles({ folder }), { icon: "upload", kind: "primary" }),
    button("Use the camera", cameraChoice(folder).run, { icon: "camera" }),
  );
}
