// The box in which a field's value is typed, by what the field holds.

import { iconButton, span } from "../core/dom.js";
import { isDay } from "../core/format.js";
import { call, send } from "../core/server.js";
import { input, meterOf, revealer, secretInput, textarea } from "../parts/fields.js";
import { askForPassword } from "./generator.js";

/** @typedef {{ box: HTMLInputElement | HTMLTextAreaElement, beside: Child[], below?: HTMLElement }} Boxed */

/** A box of the type "email" or "url" would refuse or change what does not fit it. */
const keyboards = { text: "text", email: "email", phone: "tel", url: "url", date: "text" };

const hints = new Map([
  ["card expiry", "MM/YY"],
  ["ssh passphrase", "If the key has one"],
  ["ssh public-key", "Filled in from the private key"],
  ["wifi security", "Such as WPA2 or WPA3"],
]);

/** Puts text in a box, as typing would. @type {(box: Boxed["box"], text: string | undefined) => void} */
export function enter(box, text) {
  box.value = text ?? box.value;
  box.dispatchEvent(new Event("input"));
}

/** @type {(kind: FieldKind, value: Value, isMultiline?: boolean) => Boxed} */
export function boxOfKind(kind, value, isMultiline = false) {
  if (typeof value !== "string") {
    return {
      box: input("", { placeholder: "Not text. It stays unless you type here." }),
      beside: [],
    };
  }
  const hasLines = isMultiline || /[\r\n]/.test(value);
  if (kind === "secret") {
    const box = hasLines ? textarea(value, { class: "mono masked" }) : secretInput(value);
    return { box, beside: [revealer(box)] };
  }
  if (hasLines) return { box: textarea(value), beside: [] };
  // A date that is written in another way stays as it is.
  if (kind === "date" && (value === "" || isDay(value))) {
    return { box: input(value, { type: "date", max: "9999-12-31" }), beside: [] };
  }
  return { box: input(value, { inputmode: keyboards[kind] }), beside: [] };
}

/** For one of a type's own fields. @type {(type: string, spec: FieldSpec, value: Value) => Boxed} */
export function boxOfField(type, { name, kind, multiline }, value) {
  const isCard = type === "card";
  // What is written out at length is typed in sight.
  const isProse = ["notes", "address", "phrase"].includes(name);
  const shown = isProse || (isCard && name === "expiry") ? "text" : kind;
  const boxed = boxOfKind(shown, value, multiline || isProse);
  const { box, beside } = boxed;
  box.placeholder ||= hints.get(`${type} ${name}`) ?? "";
  if (name === "phrase") box.classList.add("mono");
  if (isCard && ["number", "code", "pin"].includes(name)) box.inputMode = "numeric";
  if (name === "expiry" || (isCard && name === "number")) boxed.below = verdictOn(box, type, name);
  if (name === "otp") {
    box.placeholder ||= "The site's setup key, or a picture of its QR code";
    beside.push(qrReader(box));
  }
  if (name === "password") {
    const generate = async () => enter(box, await askForPassword());
    beside.push(iconButton("dice", "Generate a password", generate));
    boxed.below = meterOf(box);
  }
  return boxed;
}

/** @param {Boxed["box"]} box */
function qrReader(box) {
  const picker = input("", { type: "file", accept: "image/*" });
  picker.addEventListener("change", async () =>
    enter(box, await send("qr", {}, picker.files?.[0] ?? new Blob())),
  );
  return iconButton("photo", "Read a picture of a QR code", () => picker.click());
}

/** Names a card's brand as it is typed, and says what looks wrong once the typing stops.
 * @type {(box: Boxed["box"], type: string, field: string) => HTMLElement} */
function verdictOn(box, type, field) {
  const element = Object.assign(span("note"), { role: "status" });
  let pause = 0;
  /** @param {boolean} isFinished */
  async function judge(isFinished) {
    const { value } = box;
    const { doubt, brand } = await call("doubt", { type, field, value });
    if (box.value !== value) return;
    const isDoubted = isFinished && doubt !== null;
    element.className = isDoubted ? "doubt" : "note";
    element.textContent = isDoubted ? doubt : brand;
  }
  box.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(() => box.isConnected && judge(true), 1500);
    judge(false);
  });
  box.addEventListener("blur", () => box.value && judge(true));
  if (box.value) judge(true);
  return element;
}
