import { Timeline } from "../album/timeline.js";
import { button, div, empty, fill, h, iconButton, isTyping } from "../core/dom.js";
import { changed, navigate, searched } from "../core/events.js";
import { count } from "../core/format.js";
import { failure } from "../core/loading.js";
import { address, call } from "../core/server.js";
import { trash } from "../parts/actions.js";
import { keepWhileAway } from "../parts/away.js";
import { Reel } from "./reel.js";
import { selectionTools } from "./selection.js";
import { openViewer } from "./viewer.js";

/** The timeline of a screen's place, which follows the vault and the search box. */
export class Library {
  /** How many there are, for beside the screen's heading. */
  tally = h("span", { class: "note tally", role: "status" });
  #larger = iconButton("zoomIn", "Larger tiles", () => this.#timeline.zoom(1));
  #smaller = iconButton("zoomOut", "Smaller tiles", () => this.#timeline.zoom(-1));
  zoomButtons = div("actions zooming roomy", this.#smaller, this.#larger);
  #bar = div("");
  #message = div("instead");
  #loading = Promise.resolve();
  #timeline;
  #place;
  #signal;
  #nothing;

  /** @param {Place} place @param {AbortSignal} signal @param {() => Child} nothing For an empty one. */
  constructor(place, signal, nothing) {
    this.#place = place;
    this.#signal = signal;
    this.#nothing = nothing;
    this.#timeline = new Timeline(
      {
        address,
        open: (index) => this.#view(index),
        selected: () => this.#showSelection(),
        scrolled: (scroll) => Object.assign(place, { scroll }),
        arranged: () => {
          this.#larger.ariaDisabled = `${!this.#timeline.canZoom(1)}`;
          this.#smaller.ariaDisabled = `${!this.#timeline.canZoom(-1)}`;
        },
      },
      signal,
    );
    /** What goes below the screen's heading. */
    this.parts = [this.#bar, this.#timeline.frame, this.#message];
    keepWhileAway(place, signal, () => this.#timeline.selection.keys());
    addEventListener("keydown", (event) => this.#press(event), { signal });
    changed.on(() => this.#refresh(), signal);
    searched.on(() => this.restart(), signal);
    this.#refresh();
  }

  /** Shows the place from its top, after its scope has changed. */
  restart() {
    Object.assign(this.#place, { scroll: 0, selected: undefined });
    this.#timeline.select([]);
    this.#refresh();
  }

  /** @returns {Choice | false} */
  get slideshowChoice() {
    const run = () => this.#view(this.#timeline.first, true);
    return this.#timeline.reel.total > 0 && { label: "Slideshow", icon: "slideshow", run };
  }

  #refresh() {
    const [place, timeline] = [this.#place, this.#timeline];
    const reel = new Reel(place);
    timeline.awaitReel();
    // What has gone to the trash or behind a lock is not located.
    const id = place.selected ?? [...timeline.selection.keys()];
    const located = id.length > 0 ? call("locate", { id }) : { items: [] };
    const mine = Promise.all([located, reel.load(place.scroll ? timeline.first : 0)]).then(
      ([{ items }]) => {
        if (this.#loading !== mine || this.#signal.aborted) return;
        const { selected, viewed } = place;
        timeline.show(reel, place.scroll ?? 0);
        timeline.select(selected ? items : items.filter(({ id }) => timeline.selection.has(id)));
        if (viewed) this.#viewAgain(viewed);
        Object.assign(place, { selected: undefined, viewed: undefined });
        this.tally.textContent = reel.total > 0 ? count(reel.total, "item") : "";
        this.zoomButtons.hidden = reel.total === 0;
        fill(this.#message, reel.total === 0 && (place.query ? noMatch(place) : this.#nothing()));
      },
      (error) => {
        if (this.#loading !== mine) return;
        timeline.show(Reel.empty);
        timeline.select([]);
        this.tally.textContent = "";
        fill(
          this.#message,
          failure(error, () => this.#refresh()),
        );
      },
    );
    this.#loading = mine;
  }

  /** @param {string} id */
  async #indexOf(id) {
    const [now] = (await call("locate", { id })).items;
    return now && this.#timeline.reel.indexOf(now);
  }

  /** @param {string} id */
  async #viewAgain(id) {
    const index = await this.#indexOf(id);
    const isFree = !this.#signal.aborted && !document.querySelector("dialog");
    if (index !== undefined && isFree) this.#view(index);
  }

  /** @param {number} start */
  #view(start, isSlideshow = false) {
    const timeline = this.#timeline;
    const source = {
      count: () => timeline.reel.total,
      at: (index = 0) => timeline.reel.at(index),
      refreshed: () => this.#loading,
      find: (/** @type {Thing} */ { id }) => this.#indexOf(id),
    };
    /** @param {number} last */
    const closed = (last) => this.#signal.aborted || timeline.activate(last);
    openViewer(source, start, { closed, isSlideshow, album: this.#place.album });
  }

  #showSelection() {
    const timeline = this.#timeline;
    const things = [...timeline.selection.values()];
    const clear = () => [timeline.select([]), timeline.element.focus()];
    const buttons = () => [...this.#bar.querySelectorAll("button")];
    const focused = buttons().findIndex((each) => each.matches(":focus"));
    fill(this.#bar, things.length > 0 && selectionTools(things, clear, this.#place.album));
    if (focused >= 0) (buttons()[focused] ?? timeline.element).focus();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { element, selection } = this.#timeline;
    if (event.defaultPrevented || event.isComposing || document.querySelector("dialog")) return;
    const isInSearch = event.target instanceof Element && event.target.matches("[type=search]");
    if (isInSearch && ["Enter", "ArrowDown"].includes(event.key)) {
      event.preventDefault();
      this.#loading.then(() => element.focus());
    }
    if (isTyping(event) || selection.size === 0 || element.ariaBusy || event.repeat) return;
    if (event.key === "Delete") trash([...selection.values()]);
    if (event.key === "Escape") this.#timeline.select([]);
  }
}

/** @param {Place} place */
const noMatch = ({ query }) =>
  empty(
    "search",
    "No photo here matches",
    "Try a name, a caption, a date, a camera, a town or a country, or words that are in the picture. A locked folder's photos are searched only while it is the one shown.",
    button("Search everything", () => navigate.tell({ name: "search", place: { query } })),
  );
