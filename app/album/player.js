// Has a video element play a film in the cheapest way that the browser can: the file as it is, else
// its pictures copied into segments, else converted. When one way fails, the next goes on from there.

import { Refusal } from "../core/refusal.js";
import { next, Source, stream } from "./stream.js";

/**
 * @typedef {object} Playback
 * @property {number} milliseconds
 * @property {string | null} originalType
 * @property {string | null} copyType
 * @property {boolean} hasSound
 * @property {boolean} isHighRange
 * @property {number} lead The seconds by which the segments' times are ahead of the film's.
 */

/** @typedef {{ id: string, turn?: number }} Film */
/** It plays until the signal ends it, and rejects if it cannot. @typedef {(signal: AbortSignal) => Promise<unknown>} Way */

const types = {
  pictures: 'video/mp4; codecs="avc1.640028"',
  sound: 'audio/mp4; codecs="mp4a.40.2"',
};

/** The server drops a segment once its player asks for another. This page has two, by track. */
const player = 2 * Math.floor(Math.random() * 2 ** 48);

/** Why nothing can be shown, when the server has no fault to find. */
export const notUnderstood = "The browser does not understand it. The original is unharmed.";

/**
 * Rejects, with the reason, once every way has failed.
 * @param {HTMLVideoElement} video @param {Film} film @param {Addresser} address
 * @param {AbortSignal} signal Ends it.
 * @param {number} time The second at which to begin.
 */
export async function play(video, film, address, signal, time = 0) {
  /** @type {unknown} */
  let failure;
  const ways = await get(address("playback", { id: film.id }), signal).then(
    (bytes) => waysOf(video, film, address, JSON.parse(new TextDecoder().decode(bytes))),
    (error) => {
      // A computer without the worker for films still has the files.
      failure = error;
      return [asItIs(video, film, address)];
    },
  );
  for (const way of ways) {
    if (signal.aborted) return;
    const attempt = new AbortController();
    signal.addEventListener("abort", () => attempt.abort(), { signal: attempt.signal });
    const playing = way(attempt.signal);
    if (time > 0) video.currentTime = time;
    await Promise.race([playing, next(video, "error", attempt.signal)]).catch((error) => {
      if (error instanceof Refusal) failure = error;
    });
    attempt.abort();
    time = video.currentTime;
  }
  if (!signal.aborted) throw failure ?? new Error(notUnderstood);
}

/** @type {(video: HTMLVideoElement, film: Film, address: Addresser, playback: Playback) => Way[]} */
function waysOf(video, film, address, playback) {
  const { originalType, copyType, hasSound, isHighRange } = playback;
  const { id, turn = 0 } = film;
  const hasOriginal = originalType && video.canPlayType(originalType);
  if (!Source) return hasOriginal ? [asItIs(video, film, address)] : [];

  /** @type {(track: string, type: string) => import("./stream.js").Track} */
  const track = (track, type) => ({
    type,
    fetch(range, signal) {
      const own = player + (track === "sound" ? 1 : 0);
      return get(address("segment", { id, track, turn, player: own, ...range }), signal);
    },
  });
  const sound = hasSound ? [track("sound", types.sound)] : [];
  /** @type {(name: string, type: string) => Way} */
  const inSegments = (name, type) => (signal) =>
    stream(video, [track(name, type), ...sound], playback, signal);

  // Not every browser maps the tones for an ordinary screen.
  const suitsScreen = !isHighRange || matchMedia("(dynamic-range: high)").matches;
  // Segments come turned. To turn the element would turn its controls too.
  return [
    suitsScreen && !turn && hasOriginal && asItIs(video, film, address),
    suitsScreen &&
      copyType &&
      Source.isTypeSupported(copyType) &&
      inSegments("copiedPictures", copyType),
    inSegments("pictures", types.pictures),
  ].flatMap((way) => way || []);
}

/** @type {(video: HTMLVideoElement, film: Film, address: Addresser) => Way} */
const asItIs = (video, film, address) => async (signal) => {
  video.src = address("preview", { id: film.id });
  await next(video, "loadeddata", signal);
  // A browser that lacks the pictures' codec after all may play the sound alone.
  if (video.videoWidth > 0) await next(signal, "abort", signal);
};

/** What the server gives, or its refusal. A phone's connection may drop, so it tries a few times.
 * @param {string} url @param {AbortSignal} signal @returns {Promise<ArrayBuffer>} */
async function get(url, signal) {
  for (const pause of [0, 300, 1000, 3000]) {
    if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
    signal.throwIfAborted();
    const response = await fetch(url, { signal }).catch(() => undefined);
    const body = await (response?.ok ? response.arrayBuffer() : response?.json())?.catch(() => {});
    if (body instanceof ArrayBuffer) return body;
    if (body && body.kind !== "cancelled") throw new Refusal(body.kind, body.message);
  }
  throw new Refusal("cutOff", "The connection to Coffer was cut. Open the film again.");
}
