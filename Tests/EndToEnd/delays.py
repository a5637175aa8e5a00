"""Delays a page's calls, so that answers overtake each other and the server's news."""

import json

SCRIPT = """(seed) => {
  /** A number from 0 to 1 that depends on nothing but the words. */
  async function draw(...words) {
    const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode([seed, ...words]));
    return new Uint8Array(hash)[0] / 256;
  }
  const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  const send = fetch;
  let count = 0;
  window.fetch = async (address, options) => {
    // A greeting comes before each call, and a tab that is closing cannot wait.
    if (address === "/hello" || options?.keepalive) return send(address, options);
    const turn = count++;
    await pause(150 * (await draw(turn, "out")) ** 3);
    const response = await send(address, options);
    // The news comes every half second.
    const isSlow = (await draw(address)) < 0.3;
    await pause(150 * (await draw(turn, "back")) ** 3 + (isSlow ? 700 : 0));
    return response;
  };
}"""


def delay_calls(context, seed):
    """The seed decides which calls are slow."""
    context.add_init_script(f"({SCRIPT})({json.dumps(seed)})")
