// The secret that this page shares with the server that let it in, and never sends. Once that server
// has ended, any program can take its port. Sources/CofferCrypto/Keys/PageSecret.swift is the other side.
// The sealing of drafts is here too, so that no other module uses cryptography.

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** For a key that seals one message. */
const once = { name: "AES-GCM", iv: new Uint8Array(12) };

const random = () => crypto.getRandomValues(new Uint8Array(32));

/** @param {string} text */
const unhex = (text) =>
  Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

function secret() {
  const stored = localStorage.getItem("secret");
  // With none, nothing can pass for the server.
  const bytes = stored ? unhex(stored) : random();
  return crypto.subtle.importKey("raw", bytes, "HKDF", false, ["deriveBits", "deriveKey"]);
}

/** Each part of the context comes after its length in eight bytes. All are short.
 * @param {BufferSource} salt @param {string[]} context */
function derivation(salt, ...context) {
  const parts = context.map((part) => new TextEncoder().encode(part));
  const info = Uint8Array.from(
    parts.flatMap((part) => [0, 0, 0, 0, 0, 0, 0, part.length, ...part]),
  );
  return { name: "HKDF", hash: "SHA-256", salt, info };
}

/** A new challenge, and the answer that only the server can give. */
export async function challenge() {
  const salt = random();
  const how = derivation(salt, "app-answer-v1");
  const answer = await crypto.subtle.deriveBits(how, await secret(), 256);
  return { question: hex(salt), answer: hex(new Uint8Array(answer)) };
}

/** Seals the start of a request's body, under a key for that request alone.
 * @param {string} path @param {BufferSource} start */
export async function seal(path, start) {
  const salt = random();
  const key = await crypto.subtle.deriveKey(
    derivation(salt, "app-request-v1", path),
    await secret(),
    { name: "AES-GCM", length: 256 },
    false,
    ["encrypt"],
  );
  const sealed = await crypto.subtle.encrypt(once, key, start);
  return { sealed, headers: { "Coffer-Salt": hex(salt), "Coffer-Sealed": `${sealed.byteLength}` } };
}

/** It must seal no more than one text. */
export const newDraftKey = () => hex(random());

/** @param {string} key */
const draftKey = (key) =>
  crypto.subtle.importKey("raw", unhex(key), "AES-GCM", false, ["encrypt", "decrypt"]);

/** @param {string} key @param {string} text */
export async function sealDraft(key, text) {
  const plain = new TextEncoder().encode(text);
  return hex(new Uint8Array(await crypto.subtle.encrypt(once, await draftKey(key), plain)));
}

/** @param {string} key @param {string} sealed */
export async function openDraft(key, sealed) {
  return new TextDecoder().decode(
    await crypto.subtle.decrypt(once, await draftKey(key), unhex(sealed)),
  );
}
