// The settings that decide what opens the vault.

import { button, div, group, setting } from "../core/dom.js";
import { address, call, download, forget, Refusal } from "../core/server.js";
import { change } from "../parts/actions.js";
import { ask, problemCallout, show, valuesOf } from "../parts/dialog.js";
import { checkbox, newPassword, password, wordList } from "../parts/fields.js";
import { toast } from "../parts/toast.js";

/** The words, and the way to the sheet that has them. */
export async function secretKey() {
  const save = () => download(address("sheet"), "Coffer emergency sheet.pdf");
  const sheet = button("Download the emergency sheet", save, { icon: "download" });
  return [wordList(await call("words")), div("stack", sheet)];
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
    submit: () => submit({ ...current.read(), ...valuesOf(parts) }),
  });
  if (answer) toast(done);
}

const changePassword = () =>
  ask({
    title: "Change the password",
    text: "Copies of the store that exist already still open with the old one.",
    parts: [
      password("password", "The vault's password"),
      newPassword("new", "New password"),
      checkbox("rotate", "Someone knows the old one: replace the vault's key too, and lock"),
    ],
    action: "Change",
    async submit({ rotate, ...passwords }) {
      if (rotate) return replaceKey(passwords);
      await change("changePassword", passwords);
      toast("The password is changed.");
    },
  });

/** The server syncs first, and goes on after a sync with problems only if told to.
 * @param {Calls["changePassword"]["takes"]} passwords */
async function replaceKey(passwords) {
  const { problems } = await call("rotate", passwords);
  if (problems.length === 0) return forget();
  const replaced = await ask({
    title: "Not everything is synced",
    text: "Changes that have not arrived will come only if their device is given the new password. Replace the key?",
    parts: problems.map(problemCallout),
    action: "Replace the key",
    danger: true,
    submit: () => call("rotate", { ...passwords, anyway: true }),
  });
  if (!replaced) throw new Refusal("declined", "The password and the key are as they were.");
  forget();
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

async function setPhrase() {
  const words = await call("newPhrase");
  await withPassword(
    {
      title: "Make a recovery phrase",
      text: "Write these words down before you go on. They open the vault with no password and no Secret Key, and replace any earlier phrase.",
      parts: [wordList(words)],
      action: "I have written it down",
    },
    (values) => change("setPhrase", { ...values, words: words.join(" ") }),
    "The recovery phrase is set.",
  );
}

const dropPhrase = () =>
  withPassword(
    { title: "Revoke the recovery phrase", parts: [], action: "Revoke", danger: true },
    (values) => change("setPhrase", values),
    "No recovery phrase opens this store now.",
  );

/** @param {QuickWay[]} ways */
export function keyGroups(ways) {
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
        : button("Set up", () => call("checkDevice", { way }).then(setUp)),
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
        button("Show", showKey),
      ),
      setting(
        "history",
        "Recovery phrase",
        "Stands in for a forgotten password",
        button("Revoke", dropPhrase, { kind: "plain" }),
        button("Make one", setPhrase),
      ),
    ),
  ];
}
