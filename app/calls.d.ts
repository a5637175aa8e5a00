// All that the page can ask of the server, which has it in Sources/CofferWeb/Calls.

type Nothing = Record<never, never>;

/** An item's id, or its path. */
type One = { id: string };

type Several = { id: string | string[] };

/** `folder` is a path or an id. Below it comes each `title`, in which no character is special. */
type Below = { folder?: string; title?: string | string[] };

/** `fade` is in seconds from now. */
type Keeping = { deviceOnly?: boolean; fade?: number };

/** Stores it even if that leaves a discreet vault poorly hidden. `call` adds it by itself. */
type Anyway = { anyway?: boolean };

/** Whoever is at the page shows who they are. */
type Proof = { password: string } | { pin: string } | { fingerprint: true };

/** For a call that needs a proof only if it reaches something guarded. */
type MaybeProof = { password?: string; pin?: string; fingerprint?: true };

/** Which items a list has. A `recent` one is short, and begins with the ids in `used`. */
type Scope = {
  type?: string;
  tag?: string;
  folder?: string;
  favorites?: boolean;
  noFiles?: boolean;
  recent?: boolean;
  used?: string[];
};

type Order = "title" | "changed" | "added";

/** Each part changes when what it is named for does. `openFolders` is empty if none is open. */
type Stamp = { commits: string; openFolders: string };

interface News {
  stamp: Stamp | null;
}

type Tally = { name: string; count: number };

/** What `call` takes. The calls.d.ts of each folder adds to it. */
interface Calls {
  // Lists.
  codes: { takes: { query?: string }; gives: Item[] };
  /** `position` is that of the item with the id `seek`, in the whole list. */
  page: {
    takes: Scope & { order: Order; from: number; count: number; seek?: string };
    gives: { items: Item[]; total: number; position: number | null };
  };
  /** Pictures and films are not among the files. */
  counts: { takes: Nothing; gives: { types: Tally[]; tags: Tally[] } };
  /** The best comes first. Only if nothing matches are there guesses, which forgive typos. */
  search: { takes: { query: string; limit: number }; gives: { matches: Item[]; guesses: Item[] } };
  stamp: { takes: Nothing; gives: Stamp };
  /** What is gone is in no list. It is no use of the vault. */
  locate: { takes: Several; gives: { items: Item[]; lockedAway: string[] } };
  tag: { takes: Several & { addTag: string[]; removeTag: string[] }; gives: null };
  favor: { takes: Several & { favorite: boolean }; gives: null };
  /** The first one stays. */
  merge: { takes: { id: string[] }; gives: Item };
  /** Brings back all that has just been trashed, or none of it. */
  undoRemoval: { takes: Several; gives: null };
  move: { takes: Several & Below & { folder: string }; gives: Item[] };
  rename: { takes: One & { title: string }; gives: null };

  // Folders.
  /** It is no use of the vault. */
  folders: { takes: Nothing; gives: Item[] };
  list: { takes: { folder: string; limit?: number }; gives: Item[] };
  makeFolder: { takes: { folder: string; title: string }; gives: null };
  protect: { takes: { folder: string; password: string }; gives: null };
  unprotect: { takes: { folder: string; password: string }; gives: null };
  unlockFolder: { takes: { folder: string; password: string }; gives: null };
  lockFolder: { takes: { folder: string }; gives: null };
  folderPassword: { takes: { folder: string; password: string; new: string }; gives: null };
}

/** What `listen` takes. Each gives one line after another. */
interface Streams {
  watch: { takes: Nothing; gives: News };
}

/** A request with this still reaches the folders that locked when the tab was hidden. */
type Leased = { lease?: string };

interface Calls {
  beginLease: { takes: { lease: string }; gives: null };
  endLease: { takes: { lease: string }; gives: null };
  examine: { takes: Leased & { id: string[] }; gives: null };
}

/** What `send` takes. The body is a file. */
interface Uploads {
  /** The body begins with a form of `list` bytes: each file's `path`, `date` in seconds, and `size`. */
  files: {
    takes: Keeping & Anyway & Leased & { folder: string; list: number };
    gives: { id: string; fate: "added" | "renamed" | "identical"; isMedia: boolean }[];
  };
  import: {
    /** The body begins with a password and a key file of these sizes. */
    takes: Below &
      Leased &
      Anyway & {
        name: string;
        passwordSize: number;
        keySize: number;
        field?: string[];
        column?: string[];
        encoding?: string;
      };
    gives: ImportReport;
  };
  /** One of a Google Takeout's ZIP archives. */
  takeout: { takes: Below & Anyway & Leased & { name: string }; gives: TakeoutPart };
  qr: { takes: Nothing; gives: string };
}

/** A picture or a film without its location. `ending` is added to its name. */
interface PreparedCopy {
  ending: string;
}

/** What `address` takes. The browser fetches these, and only the player sees what some give. */
interface Downloads {
  file: { takes: One & { attachment?: string } };
  copy: { takes: One & { attachment?: string } };
  thumbnail: { takes: One };
  preview: { takes: One };
  playback: { takes: One };
  segment: {
    takes: One & {
      track: string;
      from: number;
      to: number;
      last: boolean;
      turn: number;
      player: number;
    };
  };
  sheet: { takes: Nothing };
}

// How the tables are applied.

type KeysOf<Union> = Union extends unknown ? keyof Union : never;

/**
 * Refuses an argument that is not taken. By itself tsc does that only for the keys of a literal, so
 * it would miss those that come from a form or are spread.
 */
type Only<Given, Taken> = Given & Taken & Record<Exclude<KeysOf<Given>, KeysOf<Taken>>, never>;

/** The arguments may be left out if none is needed. */
type Passing<Given, Taken> = Nothing extends Taken
  ? [values?: Only<Given, Taken>]
  : [values: Only<Given, Taken>];

/** `call`, and whatever stands in for it. */
type Caller = <Name extends keyof Calls, Given extends Arguments>(
  name: Name,
  ...values: Passing<Given, Calls[Name]["takes"]>
) => Promise<Calls[Name]["gives"]>;

type Sender = <Name extends keyof Uploads, Given extends Arguments>(
  name: Name,
  values: Only<Given, Uploads[Name]["takes"]>,
  body: Blob,
  options?: { progress?: (sent: number) => void; signal?: AbortSignal },
) => Promise<Uploads[Name]["gives"]>;

type Addresser = <Name extends keyof Downloads, Given extends Arguments>(
  name: Name,
  ...values: Passing<Given, Downloads[Name]["takes"]>
) => string;
