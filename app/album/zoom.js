/** @typedef {{ clientX: number, clientY: number }} Point */

/** How far a picture is zoomed, and where it is panned to. */
export class Zoom {
  #scale = 1;
  #x = 0;
  #y = 0;
  #stage;

  /** @param {HTMLElement} stage Its pictures follow its `--zoom`. */
  constructor(stage) {
    this.#stage = stage;
  }

  get isZoomed() {
    return this.#scale > 1;
  }

  /**
   * @param {number} factor Zero fits the picture again.
   * @param {Point} [point] It stays where it is.
   */
  by(factor, point) {
    const box = this.#stage.getBoundingClientRect();
    const x = point ? point.clientX - box.left - box.width / 2 : 0;
    const y = point ? point.clientY - box.top - box.height / 2 : 0;
    const scale = this.#picture ? Math.max(1, Math.min(16, this.#scale * factor)) : 1;
    const growth = scale / this.#scale - 1;
    this.#scale = scale;
    this.pan((this.#x - x) * growth, (this.#y - y) * growth);
  }

  /** @param {Point} point */
  toggle(point) {
    this.by(this.isZoomed ? 0 : 2.5, point);
  }

  /** It stops at the picture's edges. @param {number} right @param {number} down */
  pan(right, down) {
    const { clientWidth, clientHeight } = this.#stage;
    const sides = [this.#picture?.naturalWidth, this.#picture?.naturalHeight];
    if (Number(this.#picture?.dataset.turn) % 180 === 90) sides.reverse();
    const [width, height] = [sides[0] || clientWidth, sides[1] || clientHeight];
    const scale = this.#scale * Math.min(clientWidth / width, clientHeight / height) || 0;
    /** @type {(offset: number, excess: number) => number} */
    const held = (offset, excess) =>
      excess > 0 ? Math.max(-excess / 2, Math.min(excess / 2, offset)) : 0;
    this.#x = held(this.#x + right, width * scale - clientWidth);
    this.#y = held(this.#y + down, height * scale - clientHeight);
    this.#stage.style.setProperty(
      "--zoom",
      `translate(${this.#x}px, ${this.#y}px) scale(${this.#scale})`,
    );
    this.#stage.classList.toggle("zoomed", this.isZoomed);
  }

  /** A film is not zoomed. @returns {HTMLImageElement | null} */
  get #picture() {
    return this.#stage.querySelector("img.full");
  }
}
