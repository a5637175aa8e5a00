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

/** Only what the person changed, so that a stale form reverts nothing else. */
type Changes = {
  /** Names of fields. Each gets the value that has its place in `to`. */
  set?: string | string[];
  to?: string | string[];
  unchecked?: boolean;
  clear?: string[];
  addURL?: string[];
  removeURL?: string[];
  addTag?: string[];
  removeTag?: string[];
  detach?: string;
  /** A card's security code, for the agent's memory alone. */
  heldCode?: string;
};

/** A backup. `password` is the vault's, and `new` is for a vault that the store lacks. */
type Restoring = {
  from: string;
  filePassword?: string;
  /** The Secret Key, or a recovery phrase. */
  words?: string;
  password?: string;
  new?: string;
  folderPassword?: string;
};

/** Opens, for this call, the folders that the password fits. */
type InTrash = { folderPassword?: string };

/** What `call` takes. */
interface Calls {
  // Getting in and out.
  state: { takes: Nothing; gives: State };
  strength: { takes: { password: string }; gives: Strength };
  unlock: { takes: Proof & { keyPIN?: string }; gives: Entry };
  continue: { takes: Nothing; gives: Entry };
  create: { takes: { password: string; room?: number }; gives: Entry };
  remember: { takes: { words: string; password: string }; gives: Entry };
  recover: { takes: { words: string; password: string }; gives: Entry };
  lock: { takes: { hard?: boolean }; gives: null };
  stop: { takes: Nothing; gives: null };
  touch: { takes: Nothing; gives: null };

  // Security keys.
  securityKeys: { takes: Nothing; gives: SecurityKey[] };
  addSecurityKey: {
    takes: { password: string; name: string; words?: string; keyPIN: string; noPIN: boolean };
    gives: SecurityKey;
  };
  removeSecurityKey: { takes: { password: string; name: string }; gives: null };
  touchSecurityKey: { takes: { keyPIN?: string }; gives: null };

  // Items.
  types: { takes: Nothing; gives: Record<string, FieldKind[]> };
  /** The lower-case names that no custom field can have. */
  reservedFields: { takes: Nothing; gives: string[] };
  items: { takes: { query?: string; withField?: string }; gives: Item[] };
  search: { takes: { query: string }; gives: Item[] };
  item: { takes: One & MaybeProof & { reveal?: boolean }; gives: Revision };
  history: { takes: One & MaybeProof & { reveal?: boolean }; gives: Revision[] };
  value: { takes: One & MaybeProof & { field: string }; gives: NonNullable<Value> };
  copy: { takes: { text: string }; gives: null };
  code: { takes: One; gives: string };
  timedCode: { takes: One; gives: { code: string; ends: number; period: number } };
  add: { takes: Below & Keeping & Changes & { type: string; title: string[] }; gives: Item };
  edit: { takes: Several & Changes; gives: Item[] };
  attach: { takes: Several & { from: string }; gives: Item[] };
  keep: { takes: Several & Keeping; gives: Item[] };
  /** It gives what to agree to, if nothing will destroy a faded item's key on time. */
  startFadeTimer: { takes: Nothing; gives: string | null };
  forgetHistory: { takes: One; gives: number };
  revert: { takes: One & { revision: number }; gives: Item };
  move: { takes: Several & Below & { folder: string }; gives: Item[] };
  rename: { takes: One & { folder: string; title: string }; gives: Item[] };

  // Folders.
  folders: { takes: Nothing; gives: Item[] };
  list: { takes: { folder: string }; gives: Item[] };
  makeFolder: { takes: { folder: string; title: string }; gives: null };
  protect: { takes: { folder: string; password: string }; gives: null };
  unprotect: { takes: { folder: string; password: string }; gives: null };
  unlockFolder: { takes: { folder: string; password: string }; gives: null };
  lockFolder: { takes: { folder: string }; gives: null };
  folderPassword: { takes: { folder: string; password: string; new: string }; gives: null };

  // The trash.
  remove: { takes: Several; gives: number };
  trash: { takes: InTrash; gives: Trash };
  proveForTrash: { takes: { password: string }; gives: null };
  untrash: { takes: Several & Below & InTrash; gives: Item[] };
  untrashKept: { takes: InTrash; gives: null };
  erase: { takes: One & InTrash & MaybeProof; gives: number };
  emptyTrash: { takes: InTrash & MaybeProof; gives: number };

  // Pictures and films.
  timeline: {
    takes: { folder?: string; favorites?: boolean; from: number; count: number };
    gives: { tiles: Tile[]; months: Month[] };
  };
  preview: { takes: One; gives: null };
  catchUp: { takes: Nothing; gives: number };
  /** It gives the paths of the folders that were open. */
  hide: { takes: Nothing; gives: string[] };

  // This computer's own files.
  disk: { takes: { path?: string; files?: boolean }; gives: DiskFolder };
  exportFormats: { takes: Nothing; gives: ExportFormats };
  export: {
    /** Each `id` is of a locked folder, whose password has its place in `folderPassword`. */
    takes: {
      format: string;
      to: string;
      password: string;
      filePassword?: string;
      id?: string[];
      folderPassword?: string[];
    };
    gives: Export;
  };
  /** It deletes each original once its copy has been read back. */
  takeIn: {
    takes: Below & Keeping & { from: string[] };
    gives: { removed: number; failed: string[] };
  };
  extract: { takes: Several & { to: string }; gives: number };

  // Passwords.
  generate: {
    takes:
      | { words: number }
      | {
          length: number;
          uppercase?: boolean;
          digits?: boolean;
          symbols?: boolean;
          plain?: boolean;
        };
    gives: Strength & { password: string };
  };
  audit: { takes: { breaches?: boolean }; gives: Audit };

  // Backups, remotes and conflicts.
  remotes: { takes: Nothing; gives: Remote[] };
  addRemote: { takes: { target: string; password: string; automatic: boolean }; gives: null };
  removeRemote: { takes: { target: string }; gives: null };
  automatic: { takes: { target: string; automatic: boolean }; gives: null };
  /** Each `take` is one of the `roots` of an offer. */
  sync: { takes: { take?: string[]; prune?: boolean }; gives: SyncReport[] };
  /** It takes over a password that another device has set, and syncs again. */
  follow: { takes: { password: string; words?: string }; gives: SyncReport[] };
  offers: { takes: Nothing; gives: Offer[] };
  devices: { takes: Nothing; gives: Device[] };
  renameDevice: { takes: { name: string }; gives: null };
  join: { takes: { target: string; words: string; password: string }; gives: Entry };
  joinByPhrase: { takes: { target: string; words: string; password: string }; gives: Entry };
  conflicts: { takes: { reveal?: boolean }; gives: Conflict[] };
  resolve: { takes: One & { field: string; choice: number }; gives: null };
  backUp: {
    takes: {
      to: string;
      deviceOnly?: boolean;
      password?: string;
      filePassword?: string;
      evenIfWeak?: boolean;
    };
    gives: { file: string; sound: boolean };
  };
  copies: { takes: Nothing; gives: Copies };
  startBackups: { takes: { to: string; seconds: number; keep: number }; gives: { file: string } };
  stopBackups: { takes: Nothing; gives: null };
  archiveNeeds: { takes: { from: string }; gives: ArchiveNeeds };
  restore: { takes: Restoring; gives: Restoration };
  restoreNew: { takes: Restoring; gives: Restoration };

  // Browsers.
  pairings: { takes: Nothing; gives: Pairing[] };
  unpair: { takes: { pairing: string }; gives: null };
  /** It gives the browsers in which another program serves the extension. */
  serveBrowsers: { takes: { force?: boolean }; gives: string[] };
  approve: { takes: Keeping & MaybeProof & { request: string; account: number }; gives: null };
  deny: { takes: { request: string }; gives: null };

  // The room, and other vaults. Sizes are in bytes.
  standing: { takes: Nothing; gives: Room["standing"] };
  room: { takes: { adding?: number }; gives: Room };
  /** It recommends no less than `wanted`. */
  roomSizes: { takes: { wanted?: number }; gives: RoomSizes };
  setRoom: { takes: { room: number }; gives: null };
  setDiscreet: { takes: { discreet: boolean }; gives: null };
  newVault: { takes: { new: string; discreet: boolean }; gives: null };
  /** It gives who and what keeps a copy of something that is erased here. */
  lastingCopies: { takes: Nothing; gives: string[] };
  moveToVault: {
    takes: Several & { password: string; other: string; folderPassword?: string };
    gives: { moved: number; renamed: number };
  };
  /** The server replaces its process, and the vault stays open. */
  renew: { takes: Nothing; gives: null };

  // Settings and upkeep.
  settings: { takes: Nothing; gives: { store: string; idleSeconds: number; ways: QuickWay[] } };
  autoLock: { takes: { seconds: number }; gives: null };
  doctor: { takes: Nothing; gives: Finding[] };
  words: { takes: MaybeProof; gives: string[] };
  changePassword: { takes: PhraseDecisions & { password: string; new: string }; gives: KeyChange };
  shutOut: { takes: { password: string; new: string }; gives: KeyChange };
  newWords: { takes: Nothing; gives: string[] };
  /** The vault is locked afterwards. */
  replaceWords: { takes: PhraseDecisions & { password: string; words: string }; gives: KeyChange };
  destroy: { takes: { password: string; free?: boolean }; gives: null };
  checkDevice: { takes: { way: QuickWay }; gives: null };
  setPIN: { takes: { password: string; new: string }; gives: null };
  setFingerprint: { takes: { password: string }; gives: null };
  endQuickUnlock: { takes: { password: string; way: QuickWay }; gives: null };
  newPhrase: { takes: Nothing; gives: string[] };
  phrases: { takes: Nothing; gives: Phrase[] };
  addPhrase: { takes: { password: string; words: string }; gives: KeyChange };
  /** With words, that phrase takes their place. */
  revokePhrases: { takes: { password: string; words?: string }; gives: KeyChange };
  verify: { takes: Nothing; gives: Verification };
  repair: { takes: Nothing; gives: Verification };
  compact: { takes: Nothing; gives: number };
}

/** What `listen` takes. Each gives one line after another. */
interface Streams {
  watch: { takes: Nothing; gives: News };
}

/** What `send` takes. The body is a file. */
interface Uploads {
  /** `date` is in seconds. If other bytes have the name, the file gets a free one. */
  file: {
    takes: Below & Keeping & Anyway & { title: string[]; date?: number };
    gives: { identical: boolean; renamed: boolean };
  };
  import: {
    /** The body begins with a password and a key file of these sizes. */
    takes: Below &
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
  qr: { takes: Nothing; gives: string };
}

/** What `address` takes. The browser fetches these, so the page never sees what they give. */
interface Downloads {
  file: { takes: One & { attachment?: string } };
  thumbnail: { takes: One };
  preview: { takes: One };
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
