import { button, div, fill, h, note, span } from "../core/dom.js";
import { fieldLabel, moment } from "../core/format.js";
import { call } from "../core/server.js";
import { change } from "../parts/actions.js";
import { ask, show } from "../parts/dialog.js";
import { proven } from "../parts/proof.js";
import { toast } from "../parts/toast.js";
import { textOf } from "./kinds.js";

/** @param {Item} item */
export async function showHistory(item) {
  const { id } = item;
  const label = (/** @type {string} */ name) => fieldLabel(item.type, name);
  const list = div("stack");

  /** @param {Revision} revision @param {number} age */
  function draw(revision, age) {
    async function revert() {
      await change("revert", { id, revision: revision.revision });
      dialog.close();
      toast("Restored. What it replaced is in the history too.");
    }
    const values = [
      ["username", revision.username],
      ["urls", revision.urls?.join("\n")],
      ...Object.entries(revision.fields).map(([name, value]) => [
        name,
        value === null ? "••••••••" : textOf(value),
      ]),
    ].flatMap(([name = "", value]) =>
      value ? [h("dt", {}, label(name)), h("dd", {}, value)] : [],
    );
    const what =
      revision.revision === 1 ? "Added" : `Changed: ${revision.changed.map(label).join(", ")}`;
    const words = div("words", span("name", moment(revision.modified)), span("note", what));
    const action = age === 0 ? span("badge", "Current") : button("Restore", revert);
    return div("card revision", div("setting", words, action), h("dl", {}, ...values));
  }

  /** @param {Revision[]} revisions */
  const drawAll = (revisions) => fill(list, ...revisions.reverse().map(draw));
  const revisions = await call("history", { id });
  drawAll(revisions);
  const forget = () =>
    ask({
      title: `Forget the history of “${item.title}”?`,
      text: "Its earlier values and files are erased, and what it holds now stays. Your other devices keep a copy in their trash for 30 days, and older backups still have it all.",
      action: "Forget",
      danger: true,
      submit: async () => {
        await change("forgetHistory", { id });
        dialog.close();
        toast("The earlier values are erased.");
      },
    });
  const reveal = button(
    "Reveal the secrets",
    async () => drawAll(await proven((proof) => call("history", { id, reveal: true, ...proof }))),
    { icon: "eye" },
  );
  const dialog = show(
    "History",
    note(`Each version of “${item.title}”, the newest first.`),
    div("actions", reveal, revisions.length > 1 && button("Forget earlier values", forget)),
    list,
  );
}
