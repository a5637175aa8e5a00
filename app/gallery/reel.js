import { Reel as AnyReel } from "../album/reel.js";
import { call } from "../core/server.js";

/** A reel of this computer's vault. */
export class Reel extends AnyReel {
  /** @param {Pick<Place, "folder" | "album" | "favorites" | "query">} scope */
  constructor({ folder, album, favorites, query }) {
    const scope = { folder, album, favorites, query: query || undefined };
    super((range) => call("timeline", { ...scope, ...range }));
  }
}
