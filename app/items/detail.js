import { button, div, h, note } from "../core/dom.js";
import { day, fieldLabel, label } from "../core/format.js";
import { call } from "../core/server.js";
import { attachmentRows, chooseAndAttach } from "./attachments.js";
import { liveCode } from "./code.js";
import { passwordConcerns } from "./concerns.js";
import { openEditor } from "./editor.js";
import { entry, fieldEntry, link, openEntry } from "./entries.js";
import { expiryConcern } from "./expiring.js";
import { paneHead } from "./head.js";
import { showHistory } from "./history.js";
import { asksFirst, specsOf } from "./kinds.js";
import { joinButton } from "./wifi.js";

/** @type {Review} */
const unreviewed = { expiring: null, doubts: {}, brand: null, lastFour: null };

/** @param {Child[]} rows */
const card = (...rows) => rows.some(Boolean) && div("card", ...rows);

/**
 * @param {Revision} item
 * @param {() => unknown} back
 * @param {AbortSignal} signal
 * @returns {Promise<Child[]>}
 */
export async function detail(item, back, signal) {
  const [{ own, custom, notes }, review] = await Promise.all([
    specsOf(item.type, item),
    // One damaged field must not keep the others out of sight.
    call("review", { id: item.id }).catch(() => unreviewed),
  ]);
  /** @param {FieldSpec[]} specs */
  const rows = (specs) =>
    Promise.all(
      specs
        .filter(({ name }) => Object.hasOwn(item.fields, name))
        .map(
          async (spec) =>
            (await specialEntry(item, spec, signal)) ?? fieldEntry(item, spec, review),
        ),
    );
  const passkeys = custom.filter(({ name }) => name === "passkey");
  return [
    ...head(item, review, back),
    item.conflicts &&
      div(
        "callout",
        "Two devices changed this at once. ",
        h("a", { href: "#backup" }, "Choose what to keep."),
      ),
    review.expiring &&
      expiryConcern(item, review.expiring, () => openEditor(item, { field: "expiry" })),
    card(
      item.username && openEntry("User name", item.username),
      ...(await rows([...own, ...passkeys])),
    ),
    joinButton(item),
    passwordConcerns(item, signal),
    card(...(item.urls ?? []).map(website)),
    card(...(await rows(custom.filter((spec) => !passkeys.includes(spec))))),
    card(...(await rows([notes]))),
    card(...attachmentRows(item)),
    note(`Changed ${day(item.modified)} · Added ${day(item.created)}`),
  ];
}

/** @type {(item: Revision, review: Review, back: () => unknown) => HTMLElement[]} */
const head = (item, { brand }, back) =>
  paneHead(item, {
    what: brand && !item.fields.brand ? `${brand} card` : label(item.type),
    action: button("Edit", () => openEditor(item), { icon: "edit" }),
    choices: [
      { label: "Attach a file…", icon: "attach", run: () => chooseAndAttach(item) },
      { label: "History", icon: "history", run: () => showHistory(item) },
    ],
    back,
  });

/** @param {string} url */
const website = (url) =>
  url.startsWith("!")
    ? openEntry("Never offered on", url.slice(1))
    : openEntry("Website", url, link(url));

/** For a field that is shown by what it does, and not by its value.
 * @type {(item: Revision, spec: FieldSpec, signal: AbortSignal) => Promise<HTMLElement | undefined>} */
async function specialEntry(item, { name }, signal) {
  const { id, type } = item;
  const title = fieldLabel(type, name);
  if (name === "otp") return entry(title, liveCode(item, signal));
  if (type === "ssh" && name === "confirm") {
    return entry(title, asksFirst(await call("value", { id, field: name })) ? "Yes" : "No");
  }
  if (name !== "passkey") return undefined;
  // A field of that name may hold anything.
  const passkey = await call("passkey", { id }).catch(() => undefined);
  return passkey && entry(title, [passkey.user, passkey.site].filter(Boolean).join(" at "));
}
