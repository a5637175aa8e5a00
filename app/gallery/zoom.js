/** Zooms and pans a picture with the wheel, a double click, dragging and pinching. */
export class Zoom {
  #scale = 1;
  #x = 0;
  #y = 0;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  #stage;

  /**
   * @param {HTMLElement} stage Its pictures follow its `--zoom`.
   * @param {(step: number) => void} swipe Told of a swipe to either side while it is not zoomed.
   */
  constructor(stage, swipe) {
    this.#stage = stage;
    let start = 0;
    stage.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.by(Math.exp(-event.deltaY / 400), event);
    });
    stage.addEventListener("dblclick", (event) => this.by(this.#scale > 1 ? 0 : 2.5, event));
    stage.addEventListener("pointerdown", (event) => {
      if (!(event.target instanceof HTMLImageElement)) return;
      stage.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
      start = this.#pointers.size === 1 ? event.clientX : Number.NaN;
    });
    stage.addEventListener("pointermove", (event) => this.#drag(event));
    stage.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    stage.addEventListener("pointerup", (event) => {
      const moved = event.clientX - start;
      if (!this.#pointers.delete(event.pointerId)) return;
      if (this.#scale === 1 && Math.abs(moved) > 60) swipe(-Math.sign(moved));
    });
  }

  get isZoomed() {
    return this.#scale > 1;
  }

  /**
   * @param {number} factor Zero fits the picture again.
   * @param {{ clientX: number, clientY: number }} [point] It stays where it is.
   */
  by(factor, point) {
    const box = this.#stage.getBoundingClientRect();
    const x = point ? point.clientX - box.left - box.width / 2 : 0;
    const y = point ? point.clientY - box.top - box.height / 2 : 0;
    const scale = Math.max(1, Math.min(16, this.#scale * factor));
    const growth = scale / this.#scale - 1;
    this.#scale = scale;
    this.pan((this.#x - x) * growth, (this.#y - y) * growth);
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    /** @type {(offset: number, extent: number) => number} */
    const held = (offset, extent) => {
      const limit = (extent * (this.#scale - 1)) / 2;
      return Math.max(-limit, Math.min(limit, offset));
    };
    this.#x = held(this.#x + right, this.#stage.clientWidth);
    this.#y = held(this.#y + down, this.#stage.clientHeight);
    this.#stage.style.setProperty(
      "--zoom",
      `translate(${this.#x}px, ${this.#y}px) scale(${this.#scale})`,
    );
    this.#stage.classList.toggle("zoomed", this.isZoomed);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const other = [...this.#pointers.values()].find((each) => each !== before);
    this.#pointers.set(event.pointerId, event);
    if (!other) return this.pan(event.clientX - before.clientX, event.clientY - before.clientY);
    /** @param {PointerEvent} one */
    const reach = (one) =>
      Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    this.by(reach(event) / reach(before), other);
  }
}
