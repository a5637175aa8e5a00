import { button, div, iconButton } from "../core/dom.js";
import { isInside, label } from "../core/format.js";
import { call, isRefusal, Refusal, send } from "../core/server.js";
import { change } from "../parts/actions.js";
import { ask } from "../parts/dialog.js";
import { ensureFading } from "../parts/fading.js";
import {
  checkbox,
  input,
  keeping,
  labelled,
  meterOf,
  revealer,
  secretInput,
  textarea,
} from "../parts/fields.js";
import { folderChoice } from "../parts/places.js";
import { proven } from "../parts/proof.js";
import { askForPassword } from "./generator.js";
import { kindsOf } from "./kinds.js";

/**
 * A box and what it began with. Only a box that differs from that is saved, so a form that has
 * been open for long reverts nothing, and bytes that a box cannot hold stay as they are.
 * @typedef {object} Slot
 * @property {HTMLElement} element
 * @property {HTMLInputElement | HTMLTextAreaElement} box
 * @property {string} first
 * @property {() => string} name
 */

/** @type {(name: string, box: Slot["box"], ...beside: Child[]) => Slot} */
const slot = (name, box, ...beside) => ({
  element: labelled(label(name), box, ...beside),
  box,
  first: box.value,
  name: () => name,
});

/** @param {Slot} each */
const isChanged = ({ box, first }) => box.value !== first;

/**
 * Edits an item, or makes one of a type.
 * @param {{ type: string, id?: string }} subject
 */
export async function openEditor({ type, id }) {
  const item = id
    ? await proven((proof) => call("item", { id, reveal: true, ...proof }))
    : undefined;
  const values = new Map(Object.entries(item?.fields ?? {}));
  const hasAccount = ["login", "otp"].includes(type);
  const title = slot("title", input(item?.title, { required: true }));
  const username = slot("username", input(item?.username));
  const urls = slot(
    "urls",
    textarea(item?.urls?.join("\n"), { rows: 2, placeholder: "One to a line" }),
  );
  const tags = slot("tags", input(item?.tags?.join(", "), { placeholder: "With commas between" }));
  const kinds = await kindsOf(type, item?.fields ?? {});
  const sealed = kinds.map((kind) => sealedSlot(kind, values.get(kind.name)));
  const slots = [title, username, ...sealed];

  const custom = div("stack");
  const addField = () => {
    const added = customSlot();
    slots.push(added);
    custom.append(added.element);
    added.element.querySelector("input")?.focus();
  };
  const [place, kept] = item ? [] : [await folderChoice(""), keeping()];
  const holding =
    type === "card"
      ? checkbox("holdsCode", "Forget the security code when the vault locks")
      : undefined;
  const unchecking = checkbox("unchecked", "The phrase is not BIP39: store it unchecked");
  unchecking.element.hidden = true;

  async function submit() {
    await checkNames(
      slots.slice(2 + sealed.length).map((each) => each.name()),
      kinds,
    );
    const code = holding?.read().holdsCode
      ? sealed.find((each) => each.name() === "code")
      : undefined;
    const edited = slots.filter((each) => each !== code && isChanged(each));
    const set = edited.filter((each) => each.box.value !== "" && (item || each !== title));
    const now = id ? await call("item", { id }) : undefined;
    const present = [...Object.keys(now?.fields ?? {}), "username"];
    const [addURL, removeURL] = difference(urls, /\n/, now?.urls);
    const [addTag, removeTag] = difference(tags, /,/, now?.tags);
    const changes = {
      ...unchecking.read(),
      set: set.map((each) => each.name()),
      to: set.map((each) => each.box.value),
      clear: edited
        .filter((each) => each.box.value === "" && present.includes(each.name()))
        .map((each) => each.name()),
      heldCode: code?.box.value || undefined,
      ...{ addURL, removeURL, addTag, removeTag },
    };
    if (id) return (await change("edit", { id, ...changes }))[0];
    const { folder, title: newFolder = [] } = place?.read() ?? {};
    const where = { folder, title: [...newFolder, title.box.value] };
    await ensureFading(kept?.read());
    return change("add", { type, ...where, ...kept?.read(), ...changes });
  }

  /** @param {unknown} error @returns {never} */
  function offerUnchecked(error) {
    if (isRefusal(error, "notAPhrase")) unchecking.element.hidden = false;
    throw error;
  }

  const discard = { title: "Discard your changes?", action: "Discard", cancel: "Keep editing" };
  return ask({
    title: item
      ? `Edit “${item.title}”`
      : `New ${label(type).replace(/^.(?![A-Z])/, (first) => first.toLowerCase())}`,
    parts: [
      title.element,
      (hasAccount || item?.username) && username.element,
      ...sealed.map(({ element }) => element),
      holding,
      custom,
      div("", button("Add a field", addField, { icon: "add", kind: "plain" })),
      (type === "login" || Boolean(item?.urls?.length)) && urls.element,
      tags.element,
      place,
      kept,
      unchecking,
    ],
    action: "Save",
    submit: () => submit().catch(offerUnchecked),
    // People switch tabs to fetch what they are entering.
    survives(folders) {
      const path = item?.path ?? place?.read().folder ?? "";
      return !folders.some((folder) => isInside(path, folder));
    },
    mayLeave: async () =>
      ![...slots, urls, tags].some(isChanged) ||
      Boolean(await ask({ ...discard, danger: true, submit() {} })),
  });
}

/** Refuses a new field that would be taken for something else, and overwrite it.
 * @param {string[]} added @param {FieldKind[]} kinds The fields that the form has anyway. */
async function checkNames(added, kinds) {
  if (added.length === 0) return;
  const own = kinds.flatMap(({ name, aliases }) => [name, ...aliases]);
  const taken = new Set(
    [...(await call("reservedFields")), ...own].map((name) => name.toLowerCase()),
  );
  for (const name of added.map((each) => each.toLowerCase())) {
    if (name === "" || taken.has(name)) {
      throw new Refusal("invalid", "Each new field needs a name that no other field has.");
    }
    taken.add(name);
  }
}

/** What the person added to a list, and what they took from it that is still there.
 * @type {(list: Slot, separator: RegExp, now?: string[]) => [string[], string[]]} */
function difference({ box, first }, separator, now = []) {
  /** @param {string} text */
  const split = (text) => text.split(separator).flatMap((part) => part.trim() || []);
  const [before, after] = [split(first), split(box.value)];
  /** @param {string} each */
  const isRemoved = (each) =>
    split(each).some((part) => before.includes(part) && !after.includes(part));
  return [after.filter((each) => !before.includes(each)), now.filter(isRemoved)];
}

/** @param {FieldKind} kind @param {Value | undefined} value */
function sealedSlot({ name, masked, multiline }, value = "") {
  if (typeof value !== "string") {
    return slot(name, input("", { placeholder: "Not text. It stays unless you type here." }));
  }
  if (multiline || name === "address" || /[\r\n]/.test(value)) {
    return slot(
      name,
      textarea(value, { class: ["notes", "address"].includes(name) ? "" : "mono" }),
    );
  }
  if (!masked) return slot(name, input(value));
  const box = secretInput(value);
  /** @param {string | undefined} text */
  const enter = (text) => {
    box.value = text ?? box.value;
    box.dispatchEvent(new Event("input"));
  };
  if (name === "otp") {
    box.placeholder = "Setup key or otpauth:// address";
    const picker = input("", { type: "file", accept: "image/*" });
    picker.addEventListener("change", async () =>
      enter(await send("qr", {}, picker.files?.[0] ?? new Blob())),
    );
    return slot(
      name,
      box,
      revealer(box),
      iconButton("photo", "Read a picture of a QR code", () => picker.click()),
    );
  }
  if (name !== "password") return slot(name, box, revealer(box));
  const generate = iconButton("dice", "Generate a password", async () =>
    enter(await askForPassword()),
  );
  const made = slot(name, box, revealer(box), generate);
  made.element.append(meterOf(box));
  return made;
}

/** @returns {Slot} */
function customSlot() {
  const [name, box] = [input(), secretInput()];
  const element = div("pair", labelled("Field name", name), labelled("Value", box, revealer(box)));
  return { element, box, first: "", name: () => name.value.trim() || (box.value ? "" : box.id) };
}
