// What browsers ask of the vault: to be paired, and to make or use a passkey.

import { news } from "../core/events.js";
import { call } from "../core/server.js";
import { showOwnChange } from "../core/stamp.js";
import { always, ask } from "../parts/dialog.js";
import { checkbox, control, select } from "../parts/fields.js";
import { proof } from "../parts/proof.js";

export function answerBrowsers() {
  /** @type {{ id: string, life: AbortController } | undefined} */
  let shown;
  /** @type {Set<string>} */
  const answered = new Set();
  news.on(async ({ requests }) => {
    if (shown && !requests.some(({ id }) => id === shown?.id)) shown.life.abort();
    const request = requests.find(({ id }) => !answered.has(id));
    if (shown || !request || document.hidden) return;
    shown = { id: request.id, life: new AbortController() };
    answered.add(request.id);
    try {
      const isAllowed = await consider(request, shown.life.signal);
      if (!isAllowed && !shown.life.signal.aborted) await call("deny", { request: request.id });
      if (isAllowed) await showOwnChange();
    } finally {
      shown = undefined;
    }
  });
}

/** @param {BrowserRequest} request @param {AbortSignal} until */
async function consider({ id, kind, browser, origin, accounts, verification }, until) {
  const account = accounts.length === 1 ? ` as “${accounts[0]}”` : "";
  const [title = "", text] = {
    pair: [
      "Pair a browser?",
      `“${browser}” wants to fill and save your logins. Allow it only if you have just asked for that.`,
    ],
    register: ["Make a passkey?", `${origin} wants to register you${account}.`],
    signIn: ["Sign in with a passkey?", `${origin} wants to sign you in${account}.`],
  }[kind];
  const parts = /** @type {const} */ ([
    accounts.length > 1 &&
      control(
        "account",
        "Account",
        select(
          accounts.map((name, index) => [`${index}`, name]),
          "0",
        ),
      ),
    kind === "register" && checkbox("deviceOnly", "Keep it on this device only"),
    verification === "required" && proof((await call("settings")).ways),
  ]);
  return until.aborted
    ? undefined
    : ask({
        title,
        text,
        parts,
        action: "Allow",
        cancel: "Deny",
        submit: ({ account = "0", ...values }) =>
          call("approve", { request: id, account: Number(account), ...values }),
        until,
        survives: always,
      });
}
