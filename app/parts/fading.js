import { call, Refusal } from "../core/server.js";
import { ask } from "./dialog.js";

/** Before something is made to fade: starts the timer that sees to it, and asks if there is none.
 * @param {Keeping} [keeping] */
export async function ensureFading(keeping) {
  const lack = keeping?.fade && (await call("startFadeTimer"));
  if (!lack) return;
  const agreed = await ask({
    title: "Have it fade without a timer?",
    text: lack,
    action: "Have it fade",
    submit: () => {},
  });
  if (!agreed) throw new Refusal("declined", "Nothing was changed.");
}
