import { div, fill, h, iconButton, isTyping, span } from "../core/dom.js";
import { changed } from "../core/events.js";
import { timeOf } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { Gestures } from "./gestures.js";
import { Slideshow } from "./slideshow.js";
import { clear, playLive, put, putNeighbours } from "./stage.js";
import { moves } from "./tile.js";
import { Zoom } from "./zoom.js";

/**
 * @typedef {object} Source
 * @property {() => number} count
 * @property {(index: number) => Promise<Thing | undefined>} at
 * @property {() => Promise<unknown>} refreshed Settles once it has caught up with the last change.
 * @property {(thing: Thing) => Promise<number | undefined>} [find] Where a change has put it.
 */

/**
 * What the computer's page and the phone's each bring.
 * @typedef {object} Host
 * @property {Addresser} address
 * @property {(id: string) => Promise<unknown>} prepare Fails with the reason why there is no preview.
 * @property {(thing: Thing) => void} save
 * @property {(dialog: HTMLDialogElement, about: () => string[]) => AbortSignal} present
 * @property {(thing: Thing, shown: AbortSignal) => Promise<Child[]>} facts
 * @property {(index: number) => unknown} [closed]
 * @property {(thing: Thing) => HTMLElement} [star]
 * @property {(settled: () => Thing | undefined) => HTMLElement[]} [tools]
 * @property {(thing: Thing) => Promise<string>} [caption]
 * @property {boolean} [isSlideshow] Whether it begins as one.
 * @property {Record<string, (thing: Thing, event: KeyboardEvent) => unknown>} [keys]
 */

/** How far a picture is looked for, after others have come or gone. */
const searched = 1000;

/** @type {(source: Source, start: number, host: Host) => void} */
export function showViewer(source, start, host) {
  let index = start;
  /** Where `current` was, and among how many. */
  let [shownAt, total] = [start, 0];
  /** @type {Thing | undefined} */
  let current;
  /** Whether `current` is what was last asked for, as it is now. */
  let isSettled = false;
  const settled = () => (isSettled ? current : undefined);
  const stage = div("stage");
  const zoom = new Zoom(stage);
  new Gestures(stage, zoom, {
    has: (step) => index + step >= 0 && index + step < source.count(),
    step: (step) => go(index + step),
    close: () => dialog.close(),
    tapped: () => dialog.classList.toggle("bare"),
  });
  const title = h("div", { class: "words", "aria-live": "polite" });
  const caption = h("p", { class: "caption", dir: "auto" });
  const [star, live] = [span(""), span("")];
  const facts = h("aside", { class: "facts", hidden: true, "aria-label": "Details" });
  const previous = iconButton("back", "Previous", () => go(index - 1));
  const next = iconButton("next", "Next", () => go(index + 1));
  const info = iconButton("info", "Details", () => {
    facts.hidden = !facts.hidden;
    info.ariaExpanded = `${!facts.hidden}`;
  });
  const present = iconButton("slideshow", "Slideshow", () => slideshow.begin());
  const header = h(
    "header",
    {},
    iconButton("close", "Close", () => dialog.close()),
    title,
    live,
    span(
      "roomy",
      iconButton("zoomOut", "Zoom out", () => zoom.by(1 / 1.5)),
    ),
    span(
      "roomy",
      iconButton("zoomIn", "Zoom in", () => zoom.by(1.5)),
    ),
    present,
    star,
    iconButton("download", "Download", () => isSettled && current && host.save(current)),
    info,
    ...(host.tools?.(settled) ?? []),
  );
  const main = div("main", header, stage, caption, div("steps", previous, next));
  const dialog = h("dialog", { class: "viewer", "aria-label": "Viewer", keydown }, main, facts);
  const signal = host.present(dialog, () => (current ? [current.id] : []));
  const showFacts = keepFilled(facts, signal, async (shown) =>
    current ? host.facts(current, shown) : [],
  );
  const slideshow = new Slideshow(
    {
      main,
      stage,
      isOnFilm: () => current?.milliseconds !== undefined,
      advance: () => index + 1 < source.count() && Boolean(go(index + 1)),
      switched(isOn) {
        dialog.classList.toggle("presenting", isOn);
        zoom.by(0);
        if (!isOn) present.focus();
      },
    },
    signal,
  );
  main.append(slideshow.controls);

  /** @param {number} wanted */
  async function go(wanted) {
    const target = Math.max(0, Math.min(wanted, source.count() - 1));
    [index, isSettled] = [target, false];
    const thing = await source.at(target);
    if (index !== target || signal.aborted) return;
    if (!thing) return dialog.close();
    const isNew = thing.id !== current?.id || thing.turn !== current.turn;
    [current, isSettled, shownAt, total] = [thing, true, target, source.count()];
    const position = `${(index + 1).toLocaleString()} of ${source.count().toLocaleString()}`;
    const about = [position, timeOf(thing), thing.place].filter(Boolean).join(" · ");
    fill(title, span("name", thing.title), span("note", about));
    previous.ariaDisabled = `${index === 0}`;
    next.ariaDisabled = `${index === source.count() - 1}`;
    const hadFocus = star.contains(document.activeElement);
    fill(star, host.star?.(thing));
    if (hadFocus) star.querySelector("button")?.focus();
    showFacts();
    if (isNew) show(thing);
    showCaption(thing);
    showNeighbours(thing);
  }

  /** @param {Thing} thing */
  async function showCaption(thing) {
    // The details show any failure.
    const text = await host.caption?.(thing).catch(() => "");
    if (thing === current) fill(caption, text && span("", text));
  }

  /** @param {Thing} thing */
  function show(thing) {
    slideshow.awaitNext();
    fill(caption);
    if (live.contains(document.activeElement) || stage.contains(document.activeElement))
      next.focus();
    const play = () => playLive(stage, thing, host);
    fill(live, moves(thing) && iconButton("live", "Play the Live Photo", play));
    // A tap on a film is for its controls, so none would bring the header back.
    if (thing.milliseconds !== undefined) dialog.classList.remove("bare");
    zoom.by(0);
    put(stage, thing, host);
  }

  /** @param {Thing} thing */
  async function showNeighbours(thing) {
    /** One that fails is missed only once it is stepped to. @param {number} place */
    const at = (place) => (place < 0 ? undefined : source.at(place).catch(() => undefined));
    const neighbours = await Promise.all([at(index - 1), at(index + 1)]);
    if (thing !== current || signal.aborted) return;
    putNeighbours(stage, neighbours, host);
    const [, after] = neighbours;
    if (slideshow.isOn && after?.width && after.milliseconds === undefined) {
      // So it is ready in time. A failure is shown when its turn comes.
      host.prepare(after.id).catch(() => {});
    }
  }

  /** The picture stays, though others have come or gone before it. */
  async function followChange() {
    isSettled = false;
    await source.refreshed();
    const [from, growth] = [index, source.count() - total];
    for (let step = 0; step <= Math.min(Math.abs(growth), searched); step++) {
      const place = from + step * Math.sign(growth);
      const thing = place >= 0 && (await source.at(place));
      if (index !== from) break;
      if (thing && thing.id === current?.id && from === shownAt) return go(place);
    }
    const moved = current && from === shownAt ? await source.find?.(current) : undefined;
    return go(index === from ? (moved ?? index) : index);
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    if (isTyping(event) || event.ctrlKey || event.altKey || event.metaKey) return;
    const own = !slideshow.isOn && host.keys?.[event.key];
    const action =
      {
        ArrowLeft: () => (zoom.isZoomed ? zoom.pan(80, 0) : go(index - 1)),
        ArrowRight: () => (zoom.isZoomed ? zoom.pan(-80, 0) : go(index + 1)),
        ArrowUp: () => zoom.pan(0, 80),
        ArrowDown: () => zoom.pan(0, -80),
        "+": () => zoom.by(1.5),
        "=": () => zoom.by(1.5),
        "-": () => zoom.by(1 / 1.5),
        0: () => zoom.by(0),
        i: () => info.click(),
        s: () => (slideshow.isOn ? slideshow.end() : slideshow.begin()),
        ...(slideshow.isOn && {
          " ": () => slideshow.togglePause(),
          Escape: () => slideshow.end(),
        }),
      }[event.key] ??
      (own && (() => isSettled && current && own(current, event)));
    if (!action) return;
    event.preventDefault();
    stage.classList.remove("gliding");
    action();
  }

  changed.on(followChange, signal);
  signal.addEventListener("abort", () => [clear(stage), host.closed?.(index)]);
  go(start);
  if (host.isSlideshow) slideshow.begin();
}

/** The details of a picture. Those without a value are left out.
 * @param {Record<string, Child | 0>} facts */
export function factList(facts) {
  const rows = Object.entries(facts).flatMap(([name, value]) =>
    value ? [h("dt", {}, name), h("dd", {}, value)] : [],
  );
  return [h("h2", {}, "Details"), h("dl", {}, ...rows)];
}
