import { div, fill, h, span } from "../core/dom.js";
import { monthName } from "../core/format.js";
import { Layout, monthOfDay } from "./layout.js";

/** In pixels, between the names of two years. */
const yearSpacing = 20;

/** The rail beside a timeline. It stands for all of it, and has the years written on it. */
export class Scrubber {
  #layout = new Layout([], 0, 1);
  /** The newest section of each month. @type {import("./layout.js").Section[]} */
  #months = [];
  /** Which of them is in sight. Several may share a row, so the scrolling alone does not tell. */
  #month = 0;
  #years = div("years");
  #knob = div("knob");
  #bubble = div("bubble");
  #scroller;

  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.#scroller = scroller;
    const attributes = {
      role: "slider",
      tabindex: 0,
      hidden: true,
      "aria-label": "Go to a month",
      "aria-orientation": "vertical",
      "aria-valuemin": 0,
    };
    const parts = [this.#years, this.#knob, this.#bubble];
    this.element = h("div", { class: "scrubber", ...attributes }, ...parts);
    this.element.addEventListener("keydown", (event) => this.#press(event));
    this.element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.element.setPointerCapture(event.pointerId);
      this.element.classList.add("held");
      this.#point(event);
    });
    this.element.addEventListener("pointermove", (event) => this.#point(event));
    this.element.addEventListener("lostpointercapture", () =>
      this.element.classList.remove("held"),
    );
    this.element.addEventListener("wheel", ({ deltaY }) => scroller.scrollBy(0, deltaY), {
      passive: true,
    });
  }

  /** How far the timeline can be scrolled. */
  get #reach() {
    return Math.max(0, this.#scroller.scrollHeight - this.#scroller.clientHeight);
  }

  /** @param {Layout} layout */
  show(layout) {
    this.#layout = layout;
    this.#months = firstOfEach(layout.sections, monthOfDay);
    const reach = this.#reach;
    this.element.hidden = reach === 0 || this.#months.length === 0;
    this.element.ariaValueMax = `${this.#months.length - 1}`;
    const length = this.element.clientHeight;
    const names = [];
    let free = 0;
    for (const { day, top } of firstOfEach(this.#months, yearOfDay)) {
      const y = (top / layout.height) * length;
      if (y < free) continue;
      free = y + yearSpacing;
      const name = span("", `${yearOfDay(day)}`);
      name.style.top = `${y}px`;
      names.push(name);
    }
    fill(this.#years, ...names);
  }

  /** Shows where the timeline is scrolled to. */
  follow() {
    const [{ scrollTop }, reach] = [this.#scroller, this.#reach];
    const share = reach && scrollTop / reach;
    const chosen = this.#months[this.#month];
    if (!chosen || Math.abs(Math.min(chosen.top, reach) - scrollTop) > 2) {
      this.#month = this.#monthAt(share);
    }
    this.#knob.style.top = `${100 * share}%`;
    // The newest month is at the top, where a slider has its greatest value.
    this.element.ariaValueNow = `${this.#months.length - 1 - this.#month}`;
    this.element.ariaValueText = this.#name(this.#month);
    if (!this.element.matches(":hover")) this.#tell(this.#month, share);
  }

  /** From the first tile to the last, though the last is never at the top. @param {number} share */
  #monthAt(share) {
    const index = this.#layout.indexAt(share < 0.999 ? 0 : Infinity, share * this.#layout.height);
    return Math.max(
      0,
      this.#months.findLastIndex(({ first }) => first <= index),
    );
  }

  /** @param {number} month */
  #name(month) {
    return monthName((this.#months[month]?.day ?? 0) * 86_400_000);
  }

  /** @param {number} month @param {number} share */
  #tell(month, share) {
    this.#bubble.textContent = this.#name(month);
    this.#bubble.style.top = `${100 * share}%`;
  }

  /** @param {PointerEvent} event */
  #point({ clientY, pointerId }) {
    const { top, height } = this.element.getBoundingClientRect();
    const share = Math.max(0, Math.min(1, (clientY - top) / height));
    if (this.element.hasPointerCapture(pointerId)) this.#scroller.scrollTop = share * this.#reach;
    this.#tell(this.#monthAt(share), share);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [from, last] = [this.#month, this.#months.length - 1];
    const years = this.#months.map(({ day }) => yearOfDay(day));
    const older = years.findIndex((year) => year < (years[from] ?? 0));
    const wanted = {
      ArrowUp: from - 1,
      ArrowRight: from - 1,
      ArrowDown: from + 1,
      ArrowLeft: from + 1,
      PageUp: years.indexOf(years[from - 1] ?? Number.NaN),
      PageDown: older < 0 ? last : older,
      Home: 0,
      End: last,
    }[event.key];
    if (wanted === undefined || event.altKey) return;
    event.preventDefault();
    this.#month = Math.max(0, Math.min(last, wanted));
    this.#scroller.scrollTop = Math.ceil(this.#months[this.#month]?.top ?? 0);
    this.follow();
  }
}

/** @param {number} day */
const yearOfDay = (day) => Math.floor(monthOfDay(day) / 12);

/** @template {Day} Each @param {Each[]} days @param {(day: number) => number} periodOf */
const firstOfEach = (days, periodOf) =>
  days.filter(({ day }, index) => periodOf(day) !== periodOf(days[index - 1]?.day ?? Number.NaN));
