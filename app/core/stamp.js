// Following what the command, a sync or another window changes, by the stamp in the server's news.

import { changed, locked, news } from "./events.js";
import { isPresent } from "./presence.js";
import { call } from "./server.js";

/** That of the vault as the page shows it. @type {Stamp | undefined} */
let shown;
/** The paths of the folders that have a password and are open. @type {string[]} */
let open = [];
let looking = Promise.resolve();
let waiting = 0;

/** @param {() => boolean} isOccupied Whether all but the locking of a folder has to wait. */
export function followChanges(isOccupied) {
  changed.on((where) => where === "elsewhere" || noteOwnChange());
  news.on(({ stamp }) => {
    if (!stamp || waiting > 0) return;
    // Drawing uses the vault, so with nobody here each sync would keep it open.
    const mayDraw = isPresent() && !document.hidden && !isOccupied();
    const isDue = stamp.commits !== shown?.commits && mayDraw;
    if (isDue || stamp.openFolders !== shown?.openFolders) look({ isOwn: false });
  });
  noteOwnChange();
}

/** Keeps a change that the page has made, and shows, from being taken for another's. */
export const noteOwnChange = () => look({ isOwn: true });

/** One at a time. After a failure the next news leads to another. @param {{ isOwn: boolean }} whose */
function look({ isOwn }) {
  waiting++;
  looking = looking
    .then(() => compare(isOwn))
    .catch(() => {})
    .finally(() => waiting--);
  return looking;
}

/** It asks anew, since the news may be older than what is shown. @param {boolean} isOwn */
async function compare(isOwn) {
  const now = await call("stamp");
  const hasOtherKeys = now.openFolders !== shown?.openFolders;
  if (!hasOtherKeys && now.commits === shown?.commits) return;
  const folders = now.openFolders ? await call("folders") : [];
  const before = open;
  open = folders.filter((each) => each.protected && !each.locked).map(({ path }) => path);
  shown = now;
  const closed = before.filter((path) => !open.includes(path));
  if (hasOtherKeys && closed.length > 0) locked.tell(closed);
  if (!isOwn && !document.hidden) changed.tell("elsewhere");
}
