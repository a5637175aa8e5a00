import { div, fill, note } from "../core/dom.js";
import { call, isRefusal, Refusal } from "../core/server.js";
import { ask } from "./dialog.js";
import { labelled, password, select } from "./fields.js";

/** The password, or whichever of the PIN and a finger are set up.
 * @param {string[]} ways @returns {Control} */
export function proof(ways) {
  /** @type {Record<string, Control>} */
  const controls = {
    password: password("password", "Password"),
    pin: password("pin", "PIN"),
    fingerprint: {
      element: note("Press the button, then touch the reader."),
      read: () => ({ fingerprint: true }),
    },
  };
  /** @type {[string, string][]} */
  const all = [
    ["pin", "My PIN"],
    ["fingerprint", "My fingerprint"],
    ["password", "My password"],
  ];
  const way = select(
    all.filter(([name]) => name === "password" || ways.includes(name)),
    undefined,
  );
  const slot = div("stack", controls[way.value]?.element);
  way.addEventListener("change", () => fill(slot, controls[way.value]?.element));
  slot.querySelector("input")?.setAttribute("autofocus", "");
  return {
    element: div("stack", way.length > 1 && labelled("Use", way), slot),
    read: () => controls[way.value]?.read() ?? {},
  };
}

/**
 * Makes a call, and asks for proof if it reaches something guarded.
 * @type {(name: string, values: Arguments) => Promise<any>}
 */
export async function provenCall(name, values) {
  try {
    return await call(name, values);
  } catch (error) {
    if (!isRefusal(error, "proofNeeded")) throw error;
  }
  const answer = await ask({
    title: "Confirm that it is you",
    text: "A wallet's secrets are shown only just after you have done so.",
    parts: [proof((await call("settings")).ways)],
    action: "Confirm",
    submit: (given) => call(name, { ...values, ...given }),
  });
  if (!answer) throw new Refusal("declined", "Nothing was revealed.");
  return answer.result;
}
