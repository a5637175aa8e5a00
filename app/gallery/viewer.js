import { button, div, empty, fill, h, iconButton, isTyping, span } from "../core/dom.js";
import { changed } from "../core/events.js";
import { duration, moment, parentOf, pathName, size, wallClock } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { address, call, messageOf } from "../core/server.js";
import {
  badges,
  commonChoices,
  favor,
  favoriteButton,
  rename,
  save,
  trash,
} from "../parts/actions.js";
import { menu, present } from "../parts/dialog.js";
import { Zoom } from "./zoom.js";

/**
 * @typedef {object} Source
 * @property {() => number} count
 * @property {(index: number) => Promise<Thing | undefined>} at
 * @property {() => Promise<unknown>} refreshed Settles once it has caught up with the last change.
 */

/** @type {(source: Source, start: number, closed?: (index: number) => void) => void} */
export function openViewer(source, start, closed) {
  let index = start;
  /** @type {Thing | undefined} */
  let current;
  /** Whether `current` is what was last asked for, as it is now. */
  let isSettled = false;
  const stage = div("stage");
  const zoom = new Zoom(stage, (step) => go(index + step));
  const caption = h("div", { class: "words", "aria-live": "polite" });
  const [star, live] = [span(""), span("")];
  const facts = h("aside", { class: "facts", hidden: true, "aria-label": "Details" });
  const previous = iconButton("back", "Previous", () => go(index - 1));
  const next = iconButton("next", "Next", () => go(index + 1));
  const info = iconButton("info", "Details", () => {
    facts.hidden = !facts.hidden;
    info.ariaExpanded = `${!facts.hidden}`;
  });
  /** @type {Item | undefined} */
  let item;
  const choices = () => {
    const known = item;
    if (!known || !isSettled) return [];
    return [{ label: "Rename…", icon: "edit", run: () => rename(known) }, ...commonChoices(known)];
  };
  const header = h(
    "header",
    {},
    iconButton("close", "Close", () => dialog.close()),
    caption,
    live,
    span(
      "roomy",
      iconButton("zoomOut", "Zoom out", () => zoom.by(1 / 1.5)),
    ),
    span(
      "roomy",
      iconButton("zoomIn", "Zoom in", () => zoom.by(1.5)),
    ),
    star,
    iconButton("download", "Download", () => isSettled && current && save(current)),
    info,
    iconButton("more", "More", menu(choices)),
  );
  const main = div("main", header, stage, div("steps", previous, next));
  const dialog = h("dialog", { class: "viewer", "aria-label": "Viewer", keydown }, main, facts);
  const signal = present(dialog, { isFleeting: true, about: () => (current ? [current.id] : []) });
  const showFacts = keepFilled(facts, signal, async (shown) => {
    item = undefined;
    if (!current) return [];
    const found = await call("item", { id: current.id });
    if (!shown.aborted) item = found;
    return factsOf(found);
  });

  /** @param {number} wanted */
  async function go(wanted) {
    const target = Math.max(0, Math.min(wanted, source.count() - 1));
    [index, isSettled] = [target, false];
    const thing = await source.at(target);
    if (index !== target || signal.aborted) return;
    if (!thing) return dialog.close();
    const isNew = thing.id !== current?.id;
    [current, isSettled] = [thing, true];
    const position = `${(index + 1).toLocaleString()} of ${source.count().toLocaleString()}`;
    fill(caption, span("name", thing.title), span("note", position));
    previous.ariaDisabled = `${index === 0}`;
    next.ariaDisabled = `${index === source.count() - 1}`;
    const hadFocus = star.contains(document.activeElement);
    fill(star, favoriteButton(thing));
    if (hadFocus) star.querySelector("button")?.focus();
    showFacts();
    if (!isNew) return;
    const film = thing.milliseconds === undefined && thing.otherHalf;
    if (live.contains(document.activeElement) || stage.contains(document.activeElement))
      next.focus();
    fill(live, film && iconButton("live", "Play the Live Photo", () => playLive(stage, film)));
    zoom.by(0);
    put(stage, thing);
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    if (isTyping(event) || event.ctrlKey || event.altKey || event.metaKey) return;
    const action = {
      ArrowLeft: () => (zoom.isZoomed ? zoom.pan(80, 0) : go(index - 1)),
      ArrowRight: () => (zoom.isZoomed ? zoom.pan(-80, 0) : go(index + 1)),
      ArrowUp: () => zoom.pan(0, 80),
      ArrowDown: () => zoom.pan(0, -80),
      "+": () => zoom.by(1.5),
      "=": () => zoom.by(1.5),
      "-": () => zoom.by(1 / 1.5),
      0: () => zoom.by(0),
      i: () => info.click(),
      f: () => isSettled && current && favor([current], !current.favorite),
      Delete: () => isSettled && current && !event.repeat && trash([current]),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  changed.on(() => {
    isSettled = false;
    return source.refreshed().then(() => go(index));
  }, signal);
  signal.addEventListener("abort", () => [clear(stage), closed?.(index)]);
  go(start);
}

/** Empties the stage, and ends what it was fetching. @param {HTMLElement} stage */
function clear(stage) {
  const elements = [...stage.querySelectorAll("img, video")];
  fill(stage);
  for (const element of elements) {
    element.removeAttribute("src");
    if (element instanceof HTMLVideoElement) element.load();
  }
}

/** The thumbnail stands in until the picture or the film is there.
 * @param {HTMLElement} stage @param {Thing} thing */
function put(stage, thing) {
  clear(stage);
  const [src, poster] = [
    address("preview", { id: thing.id }),
    address("thumbnail", { id: thing.id }),
  ];
  const isFilm = thing.milliseconds !== undefined;
  const standIn = isFilm ? undefined : h("img", { src: poster, alt: "", draggable: "false" });
  const wait = h("div", { class: "wait", role: "status" }, "Preparing…");
  const ready = () => [wait.remove(), standIn?.remove()];
  async function error() {
    if (!element.isConnected) return;
    const reason = await call("preview", { id: thing.id }).then(
      () => "The browser does not understand it. The original is unharmed.",
      messageOf,
    );
    const action = button("Download", () => save(thing), { icon: "download" });
    if (element.isConnected) fill(stage, empty("warning", "This cannot be shown", reason, action));
  }
  const common = { src, error, class: "full" };
  const element = isFilm
    ? h("video", { ...common, poster, controls: true, autoplay: true, loadedmetadata: ready })
    : h("img", { ...common, alt: thing.title, draggable: "false", load: ready });
  fill(stage, standIn, element, wait);
}

/** @param {HTMLElement} stage @param {string} id */
function playLive(stage, id) {
  const end = () => film.remove();
  /** @type {HTMLVideoElement} */
  const film = h("video", {
    src: address("preview", { id }),
    autoplay: true,
    ended: end,
    error: end,
  });
  stage.append(film);
}

/** @param {Item} item @returns {Child[]} */
function factsOf(item) {
  const rows = Object.entries({
    Name: item.title,
    Taken: item.taken && wallClock(`${item.taken.slice(0, 19)}Z`),
    "File date": !item.taken && item.date && moment(item.date),
    Folder: pathName(parentOf(item.path)) || "Top of the vault",
    Dimensions: item.width && `${item.width} × ${item.height}`,
    Length: item.milliseconds && duration(item.milliseconds),
    Size: size(item.size ?? 0),
    Format: item.mimeType,
    Added: moment(item.created),
  }).flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []));
  return [h("h2", {}, "Details"), h("dl", {}, ...rows), ...badges(item)];
}
