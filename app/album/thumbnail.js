import { h, span } from "../core/dom.js";
import { icon } from "../core/icons.js";

/**
 * A picture's thumbnail, turned as the person has turned it. Its frame has to be square.
 * @param {Addresser} address
 * @param {Pick<Thing, "id" | "turn" | "cannotBeShown"> & { title?: string }} thing
 * @param {Parameters<typeof h>[1]} [attributes]
 * @returns {HTMLElement}
 */
export function thumbnail(address, { id, turn, cannotBeShown, title }, attributes) {
  if (cannotBeShown) {
    return span("unshown", icon("photo"), span("name", title), span("", "Cannot be shown"));
  }
  const src = address("thumbnail", { id });
  const picture = h("img", { alt: "", draggable: "false", ...attributes, src });
  if (turn) picture.style.rotate = `${turn}deg`;
  return picture;
}
