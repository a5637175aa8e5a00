// What is typed in a form outlasts a lock, without being readable meanwhile.
//
// A lock gives no notice, so a form gets a random key when it opens, and the agent wraps that under
// the keys of the vault and of the form's locked folders. At a lock the page seals the text, hands
// it to the server with the wrapped key, and lets go of the key itself.

import { located, setAside } from "../core/events.js";
import { newDraftKey, openDraft, sealDraft } from "../core/secret.js";
import { beforeForgetting, call } from "../core/server.js";
import { elementsOf } from "./dialog.js";
import { watchBoxes } from "./typed.js";

/** Those of the forms that are open. @type {Set<Draft>} */
const open = new Set();
/** Those that the server has yet to confirm. @type {Set<Promise<{ id: string, text: string }>>} */
const unsent = new Set();
/** A page cannot hand on its hold on a file, so these last only as long as it does.
 * @type {Map<string, File[]>} */
const chosenFiles = new Map();

beforeForgetting(() => {
  for (const draft of open) draft.setAside();
  return send();
});

/** What fails is sent again with the next, or at the vault's lock. */
async function send() {
  await Promise.allSettled(
    [...unsent].map(async (sealed) => {
      await call("keepDraft", await sealed);
      unsent.delete(sealed);
    }),
  );
}

/** @param {string[]} id @param {string[]} folder */
async function keyFor(id, folder) {
  const key = newDraftKey();
  return { key, id: await call("beginDraft", { key, id, folder }) };
}

/**
 * Makes the `draft` of a dialog, and puts back what was typed in the one that it resumes.
 * @param {readonly Part[]} parts
 * @param {object} about
 * @param {() => Form} about.form What opens such a dialog again.
 * @param {string[]} [about.things] The ids of what it is about.
 * @param {() => string} [about.folder] The id of the folder that it adds to, or none for the top.
 * @param {Resumed} [about.resumed]
 * @param {() => boolean} [about.isChanged] For all but labelled boxes.
 * @param {(box: Element) => boolean} [about.withholds] Whether a box's text must end with a lock.
 * @param {Set<File>} [about.files]
 * @returns {Promise<Draft>}
 */
export async function beginDraft(parts, { form, things = [], folder, resumed, ...about }) {
  const boxes = watchBoxes(elementsOf(parts));
  boxes.restore(resumed?.typed ?? []);
  const folders = () => [folder?.() ?? ""].filter(Boolean);
  let keyed = folder?.();
  let keys = Promise.resolve(await keyFor(things, folders()));

  /** Takes a key for the locks as they are now. What is gone or shut keeps the last. */
  function rekey() {
    const before = keys;
    keyed = folder?.();
    keys = keyFor(things, folders()).catch(() => before);
  }

  /** @type {Draft} */
  const draft = {
    about: () => [...things, ...folders()],
    follow(dialog, signal) {
      open.add(draft);
      signal.addEventListener("abort", () => open.delete(draft));
      dialog.addEventListener("change", () => folder?.() !== keyed && rekey());
      located.on(rekey, signal);
      if (!resumed) return;
      chosenFiles.delete(resumed.id);
      // Another window may have been quicker.
      call("dropDraft", { id: resumed.id }).then((wasThere) => wasThere || dialog.close());
    },
    isChanged: () => boxes.changes().length > 0 || Boolean(about.isChanged?.()),
    setAside() {
      if (!open.delete(draft) || !draft.isChanged()) return false;
      const files = [...(about.files ?? [])];
      /** @type {DraftText} */
      const text = {
        form: form(),
        typed: boxes
          .changes()
          // The form has the folder, by its id.
          .filter(({ box }) => !box.matches("[data-folders]") && !about.withholds?.(box))
          .map(({ name, state }) => [name, state]),
        fileNames: files.map(({ name }) => name),
      };
      unsent.add(
        keys.then(async ({ id, key }) => {
          chosenFiles.set(id, files);
          return { id, text: await sealDraft(key, JSON.stringify(text)) };
        }),
      );
      send().then(() => setAside.tell());
      return true;
    },
  };
  return draft;
}

/** @param {OpenedDraft} draft @returns {Promise<DraftText & Resumed>} */
export async function readDraft({ id, key, text }) {
  return { ...JSON.parse(await openDraft(key, text)), id, files: chosenFiles.get(id) ?? [] };
}
