import { div, fill, note } from "../core/dom.js";
import { call, isRefusal, Refusal } from "../core/server.js";
import { ask } from "./dialog.js";
import { labelled, password, select } from "./fields.js";

/** The password, or whichever of the PIN and a finger are set up.
 * @param {QuickWay[]} ways @returns {Control<Proof>} */
export function proof(ways) {
  const typed = password("password", "Password");
  /** @type {Record<string, Control<Proof>>} */
  const controls = {
    pin: password("pin", "PIN"),
    fingerprint: {
      element: note("Press the button, then touch the reader."),
      read: () => ({ fingerprint: true }),
    },
  };
  /** @type {[QuickWay | "password", string][]} */
  const all = [
    ["pin", "My PIN"],
    ["fingerprint", "My fingerprint"],
    ["password", "My password"],
  ];
  const way = select(
    all.filter(([name]) => name === "password" || ways.includes(name)),
    undefined,
  );
  const chosen = () => controls[way.value] ?? typed;
  const slot = div("stack", chosen().element);
  way.addEventListener("change", () => fill(slot, chosen().element));
  slot.querySelector("input")?.setAttribute("autofocus", "");
  return {
    element: div("stack", way.length > 1 && labelled("Use", way), slot),
    read: () => chosen().read(),
  };
}

/**
 * Makes a call, and asks for proof if it reaches something guarded.
 * @template Reply
 * @param {(proof: MaybeProof) => Promise<Reply>} attempt
 * @param {string} [text] Why it asks.
 * @returns {Promise<Reply>}
 */
export async function proven(
  attempt,
  text = "A wallet's secrets are shown only just after you have done so.",
) {
  try {
    return await attempt({});
  } catch (error) {
    if (!isRefusal(error, "proofNeeded")) throw error;
  }
  const answer = await ask({
    title: "Confirm that it is you",
    text,
    parts: [proof((await call("settings")).ways)],
    action: "Confirm",
    submit: attempt,
  });
  if (!answer) throw new Refusal("declined", "That needs you to confirm that it is you.");
  return answer.result;
}
