// Following what the command, a sync or another window changes, by the stamp in the server's news.
//
// The news of a change may come before or after the answer to the call that made it. So a lock has
// the same effect whoever brought it about, and the stamp is always taken before the screens read.

import { changed, located, locked, lockedAway, news } from "./events.js";
import { isPresent } from "./presence.js";
import { call } from "./server.js";

/** What the page shows is no older than this. @type {Stamp | undefined} */
let shown;
/** That at which the page last looked for what has come under a lock. @type {Stamp | undefined} */
let checked;
/** The folders whose contents were in sight then. @type {Item[]} */
let exposed = [];
/** The ids of the page's subjects that were locked away then. @type {Set<string>} */
let shut = new Set();
/** @type {() => string[]} */
let subjects = () => [];
let looking = Promise.resolve();
let waiting = 0;

/**
 * @param {() => boolean} isOccupied Whether all but the locking of something has to wait.
 * @param {() => string[]} shownIds Those of the things that the screen and the dialogs are about.
 */
export function followChanges(isOccupied, shownIds) {
  subjects = shownIds;
  news.on(({ stamp }) => {
    if (!stamp || waiting > 0) return;
    // Drawing uses the vault, so with nobody here each sync would keep it open.
    const mayDraw = isPresent() && !document.hidden && !isOccupied();
    const isDue = stamp.commits !== shown?.commits && mayDraw;
    if (isDue || stamp.openFolders !== shown?.openFolders) look(showOthersChange);
    else look(() => checkLocks(stamp));
  });
}

/** The folders that were in sight and open when it last looked. */
export const exposedFolders = () => exposed;

/** Takes the vault as it is now for what is shown. The caller draws whatever has to be drawn. */
export const takeStamp = () => look(advance);

/** Shows a change that the page has made. Once it settles, any lock has had its effect. */
export const showOwnChange = () => takeStamp().then(() => changed.tell());

async function showOthersChange() {
  const before = shown;
  await advance().finally(() => isSame(before, shown) || redraw());
}

/** One at a time. After a failure the next news leads to another. @param {() => Promise<void>} work */
function look(work) {
  waiting++;
  looking = looking
    .then(work)
    .catch(() => {})
    .finally(() => waiting--);
  return looking;
}

/** It asks anew, since the news may be older than what is shown. */
async function advance() {
  shown = await call("stamp");
  await checkLocks(shown);
}

/** A folder's first lock, or a move into a locked one, takes no key away, so it has to be looked for.
 * @param {Stamp} stamp */
async function checkLocks(stamp) {
  if (isSame(stamp, checked)) return;
  const [folders, found] = await Promise.all([call("folders"), call("locate", { id: subjects() })]);
  const closed = closedAmong(folders, stamp.openFolders !== checked?.openFolders);
  const away = found.lockedAway.filter((id) => !shut.has(id));
  checked = stamp;
  exposed = folders.filter((each) => !each.locked);
  shut = new Set(found.lockedAway);
  if (closed.length > 0) locked.tell(closed);
  if (away.length > 0) lockedAway.tell(away);
  if (closed.length > 0 || away.length > 0) redraw();
  located.tell(found.items);
}

/** The paths, then and now, of the exposed folders that have locked.
 * @param {Item[]} folders @param {boolean} hasOtherKeys */
function closedAmong(folders, hasOtherKeys) {
  const byID = new Map(folders.map((each) => [each.id, each]));
  return exposed.flatMap((before) => {
    const now = byID.get(before.id);
    if (now) return now.locked ? [before.path, now.path] : [];
    return before.protected && hasOtherKeys ? [before.path] : [];
  });
}

/** A hidden tab is drawn anew when it is shown. */
const redraw = () => document.hidden || changed.tell("elsewhere");

/** @type {(one?: Stamp, other?: Stamp) => boolean} */
const isSame = (one, other) =>
  one?.commits === other?.commits && one?.openFolders === other?.openFolders;
