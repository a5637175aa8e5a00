// Work that takes several requests, and goes on when the tab is hidden. The agent then locks the open
// folders for everybody else, and keeps their keys for the requests that name the lease.

import { call } from "./server.js";

let name = "";
let users = 0;
/** Settles once the agent knows of all the work that has begun. */
export let leased = Promise.resolve();

/**
 * All the work that is under way shares one lease, which each of its requests keeps alive.
 * @template Result
 * @param {(lease: string) => Promise<Result>} work
 */
export async function underLease(work) {
  if (users++ === 0) name = crypto.randomUUID();
  const lease = name;
  // The work itself reports whatever is wrong with the vault.
  const tell = () => call("beginLease", { lease }).then(nothing, nothing);
  leased = leased.then(tell);
  try {
    await leased;
    return await work(lease);
  } finally {
    // A lease that is not ended runs out.
    if (--users === 0) call("endLease", { lease }).catch(nothing);
  }
}

function nothing() {}
