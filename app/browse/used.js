// What has been used since the vault was unlocked. Only this page's memory has it, so it ends with
// the lock, and using an item writes nothing anywhere.

/** Ids, the latest first. @type {string[]} */
let used = [];

/** @param {string} id */
export function noteUse(id) {
  used = [id, ...used.filter((each) => each !== id)].slice(0, 30);
}

/** What has been used, and then what has last been changed. @returns {Scope & { order: Order }} */
export const recent = () => ({ recent: true, used, noFiles: true, order: "changed" });
