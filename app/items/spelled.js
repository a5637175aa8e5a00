import { span } from "../core/dom.js";

/** Tells digits and symbols from letters. @param {string} secret */
export function spelled(secret) {
  const runs = secret.length > 200 ? [secret] : secret.split(/(\d+|[!-/:-@[-`{-~]+)/);
  const parts = runs.map((run, index) =>
    index % 2 ? span(/\d/.test(run) ? "digit" : "symbol", run) : run,
  );
  return span("mono", ...parts);
}
