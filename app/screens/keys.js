// The settings that decide what opens the vault.

import { button, div, group, setting } from "../core/dom.js";
import { address, call, download } from "../core/server.js";
import { change } from "../parts/actions.js";
import { always, ask, show, valuesOf } from "../parts/dialog.js";
import { newPassword, password, wordList } from "../parts/fields.js";
import { proven } from "../parts/proof.js";
import { toast } from "../parts/toast.js";
import { isReadyFor } from "./findings.js";
import { changePassword, phraseSetting, replaceSecretKey, shutOut } from "./rekey.js";

/** The words, and the way to the sheet that has them. */
export async function secretKey() {
  const why = "The Secret Key is shown only just after you have done so.";
  const words = () => proven((proof) => call("words", proof), why);
  const save = () => words().then(() => download(address("sheet"), "Coffer emergency sheet.pdf"));
  const sheet = button("Download the emergency sheet", save, { icon: "download" });
  return [wordList(await words()), div("stack", sheet)];
}

/**
 * Asks for the vault's password, which every change of keys takes.
 * @template {readonly Part[]} const Parts
 * @param {{ title: string, text?: string, parts: Parts, action: string, danger?: boolean }} form
 * @param {(values: { password: string } & ValuesOf<Parts>) => Promise<unknown>} submit
 * @param {string} done
 */
async function withPassword({ parts, ...form }, submit, done) {
  const current = password("password", "The vault's password");
  const answer = await ask({
    ...form,
    parts: [current, ...parts],
    survives: always,
    submit: () => submit({ ...current.read(), ...valuesOf(parts) }),
  });
  if (answer) toast(done);
}

const setPIN = () =>
  withPassword(
    {
      title: "Unlock with a PIN",
      text: "It works on this device only, and shows that this vault exists. Set none for a hidden vault.",
      parts: [newPassword("new", "New PIN", false)],
      action: "Set the PIN",
    },
    (values) => change("setPIN", values),
    "The PIN is set.",
  );

const setFingerprint = () =>
  withPassword(
    {
      title: "Unlock with a fingerprint",
      text: "It uses the prints that your system knows, and shows that this vault exists. You will be asked to touch the reader.",
      parts: [],
      action: "Turn on",
    },
    (values) => change("setFingerprint", values),
    "A touch unlocks the vault now.",
  );

/** @param {QuickWay[]} ways @param {Phrase[]} phrases */
export function keyGroups(ways, phrases) {
  /** @type {(way: QuickWay, name: string, setUp: () => unknown) => HTMLElement} */
  function quick(way, name, setUp) {
    const end = () =>
      withPassword(
        { title: `${name}: turn off`, parts: [], action: "Turn off" },
        (values) => change("endQuickUnlock", { ...values, way }),
        "It is off.",
      );
    const isOn = ways.includes(way);
    return setting(
      way,
      name,
      isOn ? "On" : "Off",
      isOn
        ? button("Turn off", end)
        : button("Set up", async () => (await isReadyFor(way)) && setUp()),
    );
  }
  const showKey = async () => show("Your Secret Key", ...(await secretKey()));
  return [
    group(
      "Unlocking",
      setting(
        "login",
        "Password",
        "Opens this vault, with the Secret Key",
        button("Change", changePassword),
      ),
      quick("pin", "PIN", setPIN),
      quick("fingerprint", "Fingerprint", setFingerprint),
    ),
    group(
      "If something is lost",
      setting(
        "note",
        "Secret Key",
        "The 12 words that another device needs",
        button("Replace", replaceSecretKey, { kind: "plain" }),
        button("Show", showKey),
      ),
      phraseSetting(phrases),
      setting(
        "device",
        "I lost a device",
        "Shut it out of all that comes after",
        button("Shut it out", shutOut),
      ),
    ),
  ];
}
