// Security keys: their settings, and what the lock screen asks for them.

import { button, group, setting } from "../core/dom.js";
import { day } from "../core/format.js";
import { call, onKeyPINNeeded, Refusal } from "../core/server.js";
import { change } from "../parts/actions.js";
import { always, ask } from "../parts/dialog.js";
import { checkbox, control, input, password, secretInput, textarea } from "../parts/fields.js";
import { toast } from "../parts/toast.js";

/** It may stay empty: which key is plugged in shows only later. @param {string} label */
const optionalPIN = (label) => control("keyPIN", label, secretInput());

/** What the lock screen has to ask for besides the password. @param {State} state */
export const keyPINField = (state) =>
  state.mayNeedKeyPIN ? optionalPIN("Security key's PIN") : undefined;

// If the vault was unlocked elsewhere, the first thing that takes the password takes the key too.
onKeyPINNeeded(async (text) => {
  const answer = await ask({
    title: "Use your security key",
    survives: always,
    text,
    parts: [password("keyPIN", "Security key's PIN")],
    action: "Go on",
    submit: (values) => call("touchSecurityKey", values),
  });
  if (!answer) throw new Refusal("declined", "That takes the security key.");
});

/** @param {SecurityKey[]} keys */
export function securityKeyGroup(keys) {
  return group(
    "Security keys",
    setting(
      "passkey",
      "Ask for a security key",
      "Such as a YubiKey. With one, your password alone opens nothing on this computer.",
      button("Add a key", () => add(keys.length === 0)),
    ),
    ...keys.map(({ name, pin, added }) =>
      setting(
        "passkey",
        name,
        `${pin ? "PIN and touch" : "Touch"}, added ${day(added)}`,
        button("Remove", () => remove(name, keys.length === 1)),
      ),
    ),
  );
}

/** @param {boolean} isFirst */
async function add(isFirst) {
  // The key that is there already is asked now, so that the new one can take its place.
  if (!isFirst) await call("touchSecurityKey");
  const paper = control(
    "words",
    "Secret Key (12 words)",
    textarea("", { required: true, class: "mono" }),
  );
  const answer = await ask({
    title: "Add a security key",
    survives: always,
    text: isFirst
      ? "If the key is lost, only your 12 words open the vault here, so type them from your emergency sheet. Unlocking by PIN or fingerprint ends, and can be set up again. Plug the key in; you will touch it more than once."
      : "Plug the new key in. You will touch it more than once.",
    parts: [
      control("name", "Name", input()),
      password("password", "The vault's password"),
      isFirst && paper,
      optionalPIN("The key's PIN, if it has one"),
      checkbox("noPIN", "Unlock with a touch alone, without the key's PIN"),
    ],
    action: "Add",
    submit: (values) => change("addSecurityKey", values),
  });
  if (!answer) return;
  if (!isFirst) return void toast("The security key is added.");
  toast(
    "The security key is added. Backups of this computer may still have the Secret Key; replacing it makes them useless.",
    { dismissed: () => {} },
  );
}

/** @param {string} name @param {boolean} isLast */
async function remove(name, isLast) {
  const answer = await ask({
    title: `Remove “${name}”`,
    survives: always,
    text: isLast
      ? "It is the last one. Afterwards your password alone opens the vault on this computer."
      : "It will no longer open the vault on this computer.",
    parts: [password("password", "The vault's password")],
    action: "Remove",
    danger: true,
    submit: (values) => change("removeSecurityKey", { ...values, name }),
  });
  if (answer) toast("The security key is removed.");
}
