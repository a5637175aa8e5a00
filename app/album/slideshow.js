import { div, fill, iconButton } from "../core/dom.js";
import { icon } from "../core/icons.js";

/** In milliseconds: how long a picture stays. */
const stay = 5000;
/** Showing a picture is a use of the vault. So like a film, a show that nobody attends has an end. */
const longest = 3_600_000;

/**
 * @typedef {object} Viewer
 * @property {HTMLElement} main What fills the screen.
 * @property {HTMLElement} stage
 * @property {() => boolean} isOnFilm
 * @property {() => boolean} advance Steps on, and tells whether there was a next one.
 * @property {(isOn: boolean) => void} switched
 */

/** Steps through the viewer by itself. A picture stays for a while, and a film plays to its end. */
export class Slideshow {
  /** @type {"off" | "playing" | "paused"} */
  #state = "off";
  /** Whether what the stage was last given has arrived. */
  #hasArrived = false;
  #timer = 0;
  #attendedAt = 0;
  #pause = iconButton("pause", "Pause", () => this.togglePause());
  controls = div(
    "show-controls",
    this.#pause,
    iconButton("close", "End the slideshow", () => this.end()),
  );
  #viewer;

  /** @param {Viewer} viewer @param {AbortSignal} signal */
  constructor(viewer, signal) {
    this.#viewer = viewer;
    const { main, stage } = viewer;
    stage.addEventListener("shown", () => {
      this.#hasArrived = true;
      this.#wait();
    });
    stage.addEventListener("played", () => viewer.isOnFilm() && this.#advance());
    for (const name of ["keydown", "pointerdown", "pointermove"]) {
      main.addEventListener(name, () => this.#attend());
    }
    // There the browser keeps Escape to itself.
    main.addEventListener("fullscreenchange", () => document.fullscreenElement || this.end());
    signal.addEventListener("abort", () => this.end());
  }

  get isOn() {
    return this.#state !== "off";
  }

  begin() {
    this.#set("playing");
    this.#viewer.switched(true);
    this.#pause.focus();
    // Where it is refused, the window serves.
    this.#viewer.main.requestFullscreen?.().catch(() => {});
  }

  end() {
    if (!this.isOn) return;
    this.#set("off");
    this.#viewer.switched(false);
    if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
  }

  togglePause() {
    this.#set(this.#state === "playing" ? "paused" : "playing");
  }

  /** The stage is being given another picture. */
  awaitNext() {
    this.#hasArrived = false;
    clearTimeout(this.#timer);
  }

  /** @param {"off" | "playing" | "paused"} state */
  #set(state) {
    this.#state = state;
    const label = state === "paused" ? "Go on" : "Pause";
    Object.assign(this.#pause, { ariaLabel: label, title: label });
    fill(this.#pause, icon(state === "paused" ? "play" : "pause"));
    this.controls.classList.toggle("paused", state === "paused");
    if (state === "paused") this.#film?.pause();
    // One that the browser will not start by itself has its own controls.
    if (state === "playing") this.#film?.play().catch(() => {});
    this.#attend();
    this.#wait();
  }

  /** The controls fade while nobody touches anything. */
  #attend() {
    this.#attendedAt = Date.now();
    for (const fading of this.controls.getAnimations()) fading.currentTime = 0;
  }

  /** There is none if it cannot be played. */
  get #film() {
    return this.#viewer.isOnFilm() ? this.#viewer.stage.querySelector("video") : null;
  }

  #wait() {
    clearTimeout(this.#timer);
    if (this.#state !== "playing" || !this.#hasArrived || this.#film) return;
    this.#timer = setTimeout(() => this.#advance(), stay);
  }

  #advance() {
    if (this.#state !== "playing") return;
    if (Date.now() - this.#attendedAt > longest) this.#set("paused");
    else if (!this.#viewer.advance()) this.end();
  }
}
