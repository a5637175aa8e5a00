import { Timeline } from "../album/timeline.js";
import { button, div, empty, fill, page } from "../core/dom.js";
import { changed, locked } from "../core/events.js";
import { pathName } from "../core/format.js";
import { failure } from "../core/loading.js";
import { address } from "../core/server.js";
import { extract, favor, keep, move, otherVaultChoice, trash } from "../parts/actions.js";
import { menu } from "../parts/dialog.js";
import { select } from "../parts/fields.js";
import { folderOptions } from "../parts/places.js";
import { selectionBar } from "../parts/rows.js";
import { acceptDrops, addingChoices, chooseFiles } from "../parts/uploads.js";
import { cameraChoice } from "./camera.js";
import { Reel } from "./reel.js";
import { openViewer } from "./viewer.js";

/** @type {View} */
export function photos(place, signal) {
  const destination = () => place.folder || "Photos";
  const [bar, message] = [div(""), div("overlay")];
  const scope = select([], undefined, { "aria-label": "Show", change: changeScope });

  const timeline = new Timeline(
    {
      address,
      open(index) {
        const source = { count: () => timeline.reel.total, at: (i = 0) => timeline.reel.at(i) };
        openViewer({ ...source, refreshed: () => loading }, index, (last) =>
          timeline.activate(last),
        );
      },
      selected: () => fill(bar, timeline.selection.size > 0 && selectionTools(timeline)),
      scrolled(top) {
        place.scroll = top;
      },
    },
    signal,
  );

  /** @param {[string, string][]} folders */
  function listScopes(folders) {
    const current = place.folder ? `in ${place.folder}` : place.favorites ? "favorites" : "all";
    /** @type {[string, string][]} */
    const inFolders = folders.map(([path, name]) => [`in ${path}`, name]);
    const all = select([["all", "All photos"], ["favorites", "Favourites"], ...inFolders], current);
    fill(scope, ...all.options);
    scope.value = current;
  }

  function changeScope() {
    place.favorites = scope.value === "favorites";
    place.folder = scope.value.startsWith("in ") ? scope.value.slice(3) : "";
    place.scroll = 0;
    timeline.select([]);
    refresh();
  }

  let loading = Promise.resolve();
  function refresh() {
    const reel = new Reel({ folder: place.folder, favorites: place.favorites });
    timeline.awaitReel();
    const mine = reel.load(place.scroll ? timeline.first : 0).then(
      async () => {
        if (loading !== mine || signal.aborted) return;
        timeline.show(reel, place.scroll ?? 0);
        fill(message, reel.total === 0 && nothing(place, destination()));
        listScopes(await folderOptions());
      },
      (error) => {
        if (loading !== mine) return;
        timeline.show(new Reel({}));
        fill(message, failure(error, refresh));
      },
    );
    loading = mine;
  }
  changed.on(refresh, signal);
  locked.on(() => timeline.select([]), signal);
  listScopes(place.folder ? [[place.folder, pathName(place.folder)]] : []);
  refresh();

  const adding = menu(() => [...addingChoices(destination()), cameraChoice(destination())]);
  const add = button("Add", adding, { icon: "add", kind: "primary" });
  const element = page("Photos", [scope, add], bar, timeline.frame, message);
  acceptDrops(element, destination);
  return element;
}

/** @param {Timeline} timeline */
function selectionTools(timeline) {
  const tiles = [...timeline.selection.values()];
  const clear = () => [timeline.select([]), timeline.element.focus()];
  const isOn = !tiles.every((tile) => tile.favorite);
  return selectionBar(tiles.length, clear, [
    {
      label: isOn ? "Add to favourites" : "Remove from favourites",
      icon: "star",
      run: () => favor(tiles, isOn).then(clear),
    },
    { label: "Move…", icon: "move", run: async () => (await move(tiles)) && clear() },
    otherVaultChoice(tiles),
    { label: "Save to this computer…", icon: "download", run: () => extract(tiles) },
    {
      label: "Fade or keep on this device…",
      icon: "fade",
      run: async () => (await keep(tiles)) && clear(),
    },
    { label: "Move to the trash", icon: "trash", run: () => trash(tiles).then(clear) },
  ]);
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
