import { Reel } from "../../album/reel.js";
import { Timeline } from "../../album/timeline.js";
import { factList, showViewer } from "../../album/viewer.js";
import { div, empty, fill, iconButton, page } from "../../core/dom.js";
import { changed } from "../../core/events.js";
import { duration, timeOf } from "../../core/format.js";
import { failure } from "../../core/loading.js";
import { originalButton, saving } from "../saving.js";
import { address, call } from "../server.js";
import { present } from "./layers.js";

/** @type {View} */
export function photos(place, signal) {
  const message = div("instead");
  const star = iconButton("star", "Only favourites", () => {
    [place.favorites, place.scroll] = [!place.favorites, 0];
    timeline.awaitReel();
    refresh();
  });

  const timeline = new Timeline(
    {
      address,
      open(index) {
        const source = { count: () => timeline.reel.total, at: (i = 0) => timeline.reel.at(i) };
        showViewer({ ...source, refreshed: () => loading }, index, {
          address,
          prepare: (id) => call("preview", { id }),
          save: ({ id, title }) => saving.usual({ id }, title),
          present: (dialog) => present(dialog, signal),
          facts: async (thing) => [...factsOf(thing), originalButton(thing)],
          closed: (last) => signal.aborted || timeline.activate(last),
        });
      },
      scrolled(top) {
        place.scroll = top;
      },
    },
    signal,
  );

  let loading = Promise.resolve();
  function refresh() {
    const { favorites } = place;
    star.ariaPressed = `${Boolean(favorites)}`;
    const reel = new Reel((range) => call("timeline", { favorites, ...range }));
    const mine = reel.load(place.scroll ? timeline.first : 0).then(
      () => {
        if (loading !== mine || signal.aborted) return;
        timeline.show(reel, place.scroll ?? 0);
        fill(message, reel.total === 0 && nothing(favorites));
      },
      (error) => {
        if (loading !== mine) return;
        timeline.show(Reel.empty);
        fill(message, failure(error, refresh));
      },
    );
    loading = mine;
  }
  changed.on(refresh, signal);
  refresh();
  return page("Photos", [star], timeline.frame, message);
}

/** @param {boolean} [favorites] */
const nothing = (favorites) =>
  favorites
    ? empty("star", "No favourites yet", "Photos that have a star at the computer are shown here.")
    : empty("photo", "No photos yet", "Send some from this phone, and they are shown here.");

/** @param {Thing} thing */
const factsOf = (thing) =>
  factList({
    Name: thing.title,
    Date: timeOf(thing),
    Camera: thing.camera,
    Place: thing.place,
    Dimensions: thing.width && `${thing.width} × ${thing.height}`,
    Length: thing.milliseconds && duration(thing.milliseconds),
    Format: thing.mimeType,
  });
