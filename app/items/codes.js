import { button, div, empty, longList, page } from "../core/dom.js";
import { navigate } from "../core/events.js";
import { compareNames } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call } from "../core/server.js";
import { searchBox } from "../parts/fields.js";
import { importFiles } from "../parts/import.js";
import { row, summary } from "../parts/rows.js";
import { liveCode } from "./code.js";
import { openEditor } from "./editor.js";

/** @type {(a: Item, b: Item) => number} */
const asShown = (a, b) => compareNames(a.title, b.title) || compareNames(summary(a), summary(b));

/** @type {View} */
export function codes(place, signal) {
  const body = div("scroll narrow");
  const add = () => openEditor({ type: "otp" });
  const refresh = keepFilled(body, signal, async (shown) => {
    const items = await call("codes", { query: place.query });
    if (items.length === 0 && place.query)
      return [empty("search", "No codes match", "Try fewer words.")];
    if (items.length === 0) {
      const text =
        "Add a site's setup key or a picture of its QR code, or bring your codes from another app.";
      const actions = [
        button("Add a code", add, { kind: "primary" }),
        button("Import", importFiles),
      ];
      return [empty("otp", "Two-factor codes, always at hand", text, ...actions)];
    }
    // A search gives the best first.
    if (!place.query) items.sort(asShown);
    /** @param {Item} item */
    const draw = (item) => {
      const open = () => navigate.tell({ name: "items", place: { id: item.id } });
      return div("line", row(item, summary(item), open), liveCode(item, shown));
    };
    return [div("card", longList(items, draw))];
  });
  const search = searchBox("Search codes", place.query ?? "", (query) => {
    place.query = query;
    refresh();
  });
  return page("Codes", [search, button("Add", add, { icon: "add", kind: "primary" })], body);
}
