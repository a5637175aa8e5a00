import { button, div, h, note } from "../core/dom.js";
import { call } from "../core/server.js";
import { show } from "../parts/dialog.js";

/** The code holds the password, so it is shown only on request. @param {Revision} item */
export function joinButton({ id, type, fields }) {
  if (type !== "wifi" || !fields.network) return undefined;
  async function showCode() {
    const lines = await call("wifiCode", { id });
    show("Join this network", drawn(lines), note("Point a phone's camera at it."));
  }
  return div("", button("Show a QR code for guests", showCode, { icon: "wifi" }));
}

/** Each character is two marks, one above the other. Its blocks are the light ones.
 * @param {string[]} lines */
function drawn(lines) {
  const width = lines[0]?.length ?? 0;
  const attributes = { class: "qr", width, height: width, role: "img", "aria-label": "QR code" };
  const canvas = h("canvas", attributes);
  const pen = canvas.getContext("2d");
  for (const [row, line] of lines.entries()) {
    for (const [column, marks] of [...line].entries()) {
      if (!"█▀".includes(marks)) pen?.fillRect(column, 2 * row, 1, 1);
      if (!"█▄".includes(marks)) pen?.fillRect(column, 2 * row + 1, 1, 1);
    }
  }
  return canvas;
}
