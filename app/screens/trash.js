import { button, div, empty, iconButton, longList, note, page } from "../core/dom.js";
import { fromNow, parentOf } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call, isRefusal } from "../core/server.js";
import { change } from "../parts/actions.js";
import { ask } from "../parts/dialog.js";
import { control, input } from "../parts/fields.js";
import { describe } from "../parts/rows.js";
import { toast } from "../parts/toast.js";

const warning = "It is erased with its history, and cannot be brought back.";

/** @type {View} */
export function trash(_, signal) {
  const body = div("scroll narrow");
  const emptyAll = button("Empty the trash", () =>
    ask({
      title: "Empty the trash?",
      text: warning.replace("It is", "Everything in it is"),
      action: "Erase everything",
      danger: true,
      submit: () => change("emptyTrash"),
    }),
  );
  keepFilled(body, signal, async () => {
    /** @type {Item[]} */
    const items = await call("trash");
    emptyAll.disabled = items.length === 0;
    if (items.length === 0)
      return [empty("trash", "The trash is empty", "What you remove waits here for 30 days.")];
    items.sort((a, b) => `${b.trashed}`.localeCompare(`${a.trashed}`));
    return [
      note("Items are erased 30 days after they come here."),
      div("card", longList(items, draw)),
    ];
  });
  return page("Trash", [emptyAll], body);
}

/** @param {Item} item */
function draw(item) {
  const erase = () =>
    ask({
      title: `Erase “${item.title}”?`,
      text: warning,
      action: "Erase",
      danger: true,
      submit: () => change("remove", { id: item.id, purge: true }),
    });
  return div(
    "line",
    div("row", ...describe(item, `Removed ${fromNow(item.trashed ?? "")}`)),
    button("Restore", () => restore(item)),
    iconButton("trash", `Erase ${item.title}`, erase),
  );
}

/** @param {Item} item */
async function restore({ id, path, title }) {
  try {
    await change("untrash", { id });
    toast(`Restored “${title}”.`);
  } catch (error) {
    if (!isRefusal(error, "conflict")) throw error;
    await ask({
      title: "That name is taken now",
      parts: [control("title", "Restore it as", input(`${title} (restored)`, { required: true }))],
      action: "Restore",
      submit: (values) => change("untrash", { id, folder: parentOf(path), ...values }),
    });
  }
}
