// The screen of all albums, and that of one.

import { thumbnail } from "../album/thumbnail.js";
import { button, div, empty, h, iconButton, longList, page, span } from "../core/dom.js";
import { changed, navigate } from "../core/events.js";
import { count } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { address, call } from "../core/server.js";
import { menu } from "../parts/dialog.js";
import { albumChoices, showAlbum } from "./collecting.js";
import { Library } from "./library.js";

/** @type {View} */
export function albums(_, signal) {
  const body = div("scroll as-grid albums");
  keepFilled(body, signal, async () => {
    const all = await call("albums");
    if (all.length > 0) return [longList(all, draw, body.querySelectorAll("li").length)];
    return [
      empty(
        "album",
        "No albums yet",
        "Select some photos and press “Add to an album”. A photo can be in any number of them, and is stored once.",
        button("Go to Photos", () => navigate.tell({ name: "photos" }), { kind: "primary" }),
      ),
    ];
  });
  return page("Albums", [], body);
}

/** @param {Album} album */
const draw = (album) =>
  div(
    "line",
    h(
      "button",
      { type: "button", class: "row", click: () => showAlbum(album.name) },
      span("avatar", thumbnail(address, album.cover, { loading: "lazy" })),
      span("words", span("name", album.name), span("note", count(album.count, "item"))),
    ),
    iconButton(
      "more",
      `More for ${album.name}`,
      menu(() => albumChoices(album)),
    ),
  );

/** @type {View} */
export function oneAlbum(place, signal) {
  // Its name may have gone behind a lock with its last picture, so it is not shown before it is found.
  const title = span("", "Album");
  const library = new Library(place, signal, () => undefined);
  const back = () => navigate.tell({ name: "albums" });
  /** @type {Album | undefined} */
  let album;
  async function look() {
    const sought = place.album;
    // The timeline shows any failure.
    const all = await call("albums").catch(() => undefined);
    if (!all || signal.aborted || sought !== place.album) return;
    album = all.find(({ name }) => name === sought);
    if (album) title.textContent = album.name;
    else {
      place.album = undefined;
      back();
    }
  }
  changed.on(look, signal);
  look();
  const more = menu(() => [
    library.slideshowChoice,
    ...(album ? albumChoices(album, (name) => Object.assign(place, { album: name })) : []),
  ]);
  const tools = [
    library.tally,
    library.zoomButtons,
    iconButton("more", "More for the album", more),
  ];
  const element = page(title, tools, ...library.parts);
  element.querySelector("header")?.prepend(iconButton("back", "All albums", back));
  return element;
}
