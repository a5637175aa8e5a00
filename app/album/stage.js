// What the viewer's stage shows: a picture or a film, between the thumbnails of its neighbours.
//
// Two events bubble from it: "shown" when a picture is there, or when anything has failed, and
// "played" when a film ends.

import { button, empty, fill, h } from "../core/dom.js";
import { messageOf } from "../core/refusal.js";
import { notUnderstood, play } from "./player.js";

/** @typedef {Pick<import("./viewer.js").Host, "address" | "prepare" | "save">} Host */

/** What ends the playing of each film. @type {WeakMap<Element, () => void>} */
const endings = new WeakMap();

/** The film that was on when the tab was left. It goes on from there. */
let interrupted = { id: "", time: 0 };

/** Takes pictures and films away, and ends what they were fetching. @param {Iterable<Element>} elements */
function drop(elements) {
  for (const element of elements) {
    endings.get(element)?.();
    element.remove();
    element.removeAttribute("src");
    if (element instanceof HTMLVideoElement) element.load();
  }
}

/** @param {HTMLElement} stage */
export const clear = (stage) => drop([...stage.children]);

/** @type {(stage: HTMLElement, name: "shown" | "played") => boolean} */
const tell = (stage, name) => stage.dispatchEvent(new Event(name, { bubbles: true }));

/** @type {(thing: Thing, attributes: Parameters<typeof h>[1]) => HTMLImageElement} */
const picture = ({ turn }, attributes) =>
  h("img", { alt: "", draggable: "false", "data-turn": turn || undefined, ...attributes });

/** @type {(thing: Thing, host: Host, name?: string) => HTMLImageElement} */
const thumbnail = (thing, host, name) =>
  picture(thing, { src: host.address("thumbnail", { id: thing.id }), class: name });

/** @type {(element: HTMLElement, thing: Thing) => boolean} */
const isOf = ({ dataset }, { id, turn }) =>
  dataset.id === id && Number(dataset.turn ?? 0) === (turn ?? 0);

/** The thumbnail stands in until the picture or the film is there.
 * @param {HTMLElement} stage @param {Thing} thing @param {Host} host */
export function put(stage, thing, host) {
  const { id } = thing;
  /** @param {string} reason */
  function fail(reason) {
    const action = button("Download", () => host.save(thing), { icon: "download" });
    drop([...stage.querySelectorAll(":scope > :not(.before, .after)")]);
    stage.append(empty("warning", "This cannot be shown", reason, action));
    queueMicrotask(() => tell(stage, "shown"));
  }
  // A neighbour's has been fetched already.
  const near = [...stage.querySelectorAll("img")].find((each) => isOf(each, thing));
  near?.remove();
  near?.removeAttribute("class");
  clear(stage);
  if (thing.cannotBeShown) {
    return fail(
      "It is damaged, too large, or in a form that cannot be decoded. It is stored whole.",
    );
  }
  const standIn = near ?? thumbnail(thing, host);
  const wait = h("div", { class: "wait", role: "status" }, "Preparing…");
  const ready = () => [wait.remove(), standIn.remove()];
  if (thing.milliseconds !== undefined) {
    const film = h("video", {
      controlslist: "nodownload",
      class: "full",
      controls: true,
      poster: !thing.turn && standIn.src,
      loadedmetadata: ready,
      ended: () => tell(stage, "played"),
    });
    fill(stage, standIn, film, wait);
    start(film, thing, host).catch((error) => fail(messageOf(error)));
    return;
  }
  const full = picture(thing, {
    class: "full",
    src: host.address("preview", { id }),
    alt: thing.title,
    load: () => full.isConnected && [ready(), tell(stage, "shown")],
    async error() {
      if (!full.isConnected) return;
      const reason = await host.prepare(id).then(() => notUnderstood, messageOf);
      if (full.isConnected) fail(reason);
    },
  });
  fill(stage, standIn, full, wait);
}

/** They lie beyond the edges, until a swipe brings one in.
 * @param {HTMLElement} stage @param {(Thing | undefined)[]} neighbours Before and after. @param {Host} host */
export function putNeighbours(stage, neighbours, host) {
  for (const [side, thing] of neighbours.entries()) {
    const name = side === 0 ? "before" : "after";
    const old = /** @type {HTMLElement | null} */ (stage.querySelector(`.${name}`));
    if (old && thing && isOf(old, thing)) continue;
    drop(old ? [old] : []);
    if (!thing || thing.cannotBeShown) continue;
    stage.appendChild(thumbnail(thing, host, name)).dataset.id = thing.id;
  }
}

/** Plays a Live Photo's film, or the one in a motion photo, once over its still.
 * @param {HTMLElement} stage @param {Thing} thing @param {Host} host */
export function playLive(stage, thing, host) {
  drop(stage.querySelectorAll(".live"));
  /** @type {HTMLVideoElement} */
  const film = h("video", { class: "live", ended: () => drop([film]) });
  stage.append(film);
  start(film, { id: thing.otherHalf ?? thing.id, turn: thing.turn }, host).catch((error) => {
    drop([film]);
    stage.append(h("div", { class: "live wait", role: "status" }, messageOf(error)));
  });
}

/** @param {HTMLVideoElement} element @param {import("./player.js").Film} film @param {Host} host */
function start(element, film, host) {
  const playing = new AbortController();
  endings.set(element, () => {
    if (document.hidden && !element.ended) interrupted = { id: film.id, time: element.currentTime };
    playing.abort();
  });
  const time = interrupted.id === film.id ? interrupted.time : 0;
  interrupted = { id: "", time: 0 };
  element.autoplay = true;
  element.setAttribute("playsinline", "");
  return play(element, film, host.address, playing.signal, time);
}
