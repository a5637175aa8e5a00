// The secret that this page shares with the server that let it in, and never sends. Once that server
// has ended, any program can take its port. Sources/CofferCrypto/Keys/PageSecret.swift is the other side.

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

const random = () => crypto.getRandomValues(new Uint8Array(32));

function secret() {
  const pairs = localStorage.getItem("secret")?.match(/../g);
  // With none, nothing can pass for the server.
  const bytes = pairs ? Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16)) : random();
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
  const sealed = await crypto.subtle.encrypt(
    { name: "AES-GCM", iv: new Uint8Array(12) },
    key,
    start,
  );
  return { sealed, headers: { "Coffer-Salt": hex(salt), "Coffer-Sealed": `${sealed.byteLength}` } };
}
