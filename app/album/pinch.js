/** How much the fingers' distance has to change for one step. */
const ratio = 1.35;

/** How far the wheel has to turn for one. A touchpad's pinch comes as many small turns with Ctrl. */
const notch = 40;

/**
 * Tells of each step of a pinch, or of the wheel with Ctrl, on something that scrolls.
 * Pointer events would end with the scrolling.
 * @param {HTMLElement} element
 * @param {(step: 1 | -1, at: { clientX: number, clientY: number }) => void} pinched Apart is 1.
 */
export function onPinch(element, pinched) {
  let start = 0;
  /** @param {TouchEvent} event */
  function follow({ type, touches }) {
    const [one, other] = [touches[0], touches[1]];
    if (!one || !other) return;
    const reach = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    if (type === "touchmove") {
      if (reach < start * ratio && reach > start / ratio) return;
      pinched(reach > start ? 1 : -1, {
        clientX: (one.clientX + other.clientX) / 2,
        clientY: (one.clientY + other.clientY) / 2,
      });
    }
    start = reach;
  }
  let turned = 0;
  /** @param {WheelEvent} event */
  function turn(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    turned += event.deltaY;
    if (Math.abs(turned) < notch) return;
    pinched(turned < 0 ? 1 : -1, event);
    turned = 0;
  }
  element.addEventListener("wheel", turn, { passive: false });
  element.addEventListener("touchstart", follow, { passive: true });
  element.addEventListener("touchmove", follow, { passive: true });
}
