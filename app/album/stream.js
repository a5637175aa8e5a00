// Feeds a video element with segments, from wherever it is asked to play. They stay in memory.

/**
 * @typedef {object} Track
 * @property {string} type
 * @property {(range: { from: number, to: number, last: boolean }, signal: AbortSignal) => Promise<ArrayBuffer>} fetch
 *   The range is in milliseconds.
 */

/** An iPhone has only the managed kind, and before iOS 17.1 none. @type {typeof MediaSource | undefined} */
export const Source = window.MediaSource ?? Reflect.get(window, "ManagedMediaSource");

/** The seconds that are fetched ahead and kept behind. Copied key frames may be 12 apart. */
const [ahead, behind] = [24, 15];

/** The first segments are short, so as to come soon. Longer ones take less work for each second. */
const [shortest, longest] = [2, 6];

/** Resolves at an event, and rejects if the signal comes first.
 * @type {(target: EventTarget, name: string, signal: AbortSignal) => Promise<unknown>} */
export const next = (target, name, signal) =>
  new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const stop = () => reject(signal.reason);
    signal.addEventListener("abort", stop);
    const heard = () => resolve(signal.removeEventListener("abort", stop));
    target.addEventListener(name, heard, { once: true, signal });
  });

/**
 * It goes on until it fails or the signal ends it, and then rejects.
 * @param {HTMLVideoElement} video
 * @param {Track[]} tracks
 * @param {{ milliseconds: number, lead: number }} film
 * @param {AbortSignal} signal
 */
export async function stream(video, tracks, { milliseconds, lead }, signal) {
  if (!Source) return;
  const source = new Source();
  const url = URL.createObjectURL(source);
  // The managed kind opens only then.
  video.disableRemotePlayback = true;
  video.src = url;
  await next(source, "sourceopen", signal).finally(() => URL.revokeObjectURL(url));
  source.duration = milliseconds / 1000;
  const feeds = tracks.map((track) => {
    const buffer = source.addSourceBuffer(track.type);
    buffer.timestampOffset = -lead;
    return new Feed(video, buffer, track, milliseconds, signal);
  });
  function reachedEnd() {
    if (source.readyState === "open" && feeds.every((feed) => feed.isAtEnd)) source.endOfStream();
  }
  await Promise.all(feeds.map((feed) => feed.run(reachedEnd)));
}

/** Keeps one unbroken stretch of a track in its buffer, around the time that is being played. */
class Feed {
  isAtEnd = false;
  #video;
  #buffer;
  #track;
  #length;
  #signal;

  /** @param {HTMLVideoElement} video @param {SourceBuffer} buffer @param {Track} track
   * @param {number} length In milliseconds. @param {AbortSignal} signal */
  constructor(video, buffer, track, length, signal) {
    this.#video = video;
    this.#buffer = buffer;
    this.#track = track;
    this.#length = length;
    this.#signal = signal;
  }

  /** A seek beyond the stretch starts a new one. @param {() => void} reachedEnd */
  async run(reachedEnd) {
    const signal = this.#signal;
    let stretch = new AbortController();
    signal.addEventListener("abort", () => stretch.abort());
    const seeking = () => this.#holds(this.#video.currentTime) || stretch.abort();
    this.#video.addEventListener("seeking", seeking, { signal });
    for (;;) {
      try {
        this.isAtEnd = false;
        await this.#fill(stretch.signal);
        this.isAtEnd = true;
        reachedEnd();
        await next(stretch.signal, "abort", stretch.signal);
      } catch (error) {
        if (signal.aborted || !stretch.signal.aborted) throw error;
      }
      stretch = new AbortController();
    }
  }

  /** @param {AbortSignal} stretch */
  async #fill(stretch) {
    await this.#forget(Number.POSITIVE_INFINITY);
    const video = this.#video;
    let from = 1000 * Math.floor(Math.min(video.currentTime, (this.#length - 1) / 1000));
    for (let count = 1; from < this.#length; count++) {
      while (from / 1000 > video.currentTime + ahead) await next(video, "timeupdate", stretch);
      const end = from + 1000 * Math.max(shortest, Math.min(count, longest));
      const last = end + 1000 > this.#length;
      const to = last ? this.#length : end;
      await this.#append(await this.#track.fetch({ from, to, last }, stretch), stretch);
      from = to;
    }
  }

  /** @param {ArrayBuffer} segment @param {AbortSignal} stretch */
  async #append(segment, stretch) {
    while (segment.byteLength > 0) {
      await this.#forget(this.#video.currentTime - behind);
      stretch.throwIfAborted();
      try {
        this.#buffer.appendBuffer(segment);
        return void (await next(this.#buffer, "updateend", this.#signal));
      } catch (error) {
        // A browser whose buffer is full makes room as the film goes on.
        const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
        if (!isFull || !this.#holds(this.#video.currentTime + 1)) throw error;
        await next(this.#video, "timeupdate", stretch);
      }
    }
  }

  /** @param {number} before A second. */
  async #forget(before) {
    const { buffered } = this.#buffer;
    if (buffered.length === 0 || before <= Math.max(0, buffered.start(0))) return;
    this.#buffer.remove(0, before);
    await next(this.#buffer, "updateend", this.#signal);
  }

  /** @param {number} time */
  #holds(time) {
    const { buffered } = this.#buffer;
    const indices = Array.from({ length: buffered.length }, (_, index) => index);
    return indices.some((index) => buffered.start(index) <= time && time <= buffered.end(index));
  }
}
