// The calls about the vault as a whole. They add to the table in ../calls.d.ts.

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
    takes: TileRange & { folder?: string; album?: string; favorites?: boolean; query?: string };
    gives: TilePage;
  };
  preview: { takes: One; gives: null };
  /** It gives the paths of the folders that were open. */
  hide: { takes: Nothing; gives: string[] };

  // This computer's own files.
  disk: { takes: { path?: string; files?: boolean }; gives: DiskFolder };
  undoImport: { takes: { dryRun?: boolean }; gives: { removed: number; changed: Item[] } };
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
    gives: { removed: number; failed: string[]; sidecars: string[] };
  };
  extract: {
    takes: Several & { to: string; originals?: boolean };
    gives: { saved: number; withoutLocation: number; renamed: number };
  };
  prepareCopy: { takes: One & { attachment?: string }; gives: PreparedCopy | null };
  /** Applies the sidecars that have come in the last `seconds`, and gives sentences about that.
   * `copies` are the albums' copies that were left out on the way. */
  finishUploads: { takes: Below & Leased & { seconds: number; copies?: number }; gives: string[] };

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

  // Backups, remotes and conflicts.
  remotes: { takes: Nothing; gives: Remote[] };
  addRemote: { takes: { target: string; password: string; automatic: boolean }; gives: null };
  removeRemote: { takes: { target: string }; gives: null };
  automatic: { takes: { target: string; automatic: boolean }; gives: null };
  /** Each `take` is one of the `roots` of an offer. With no `target`, it is with every remote and mirror. */
  sync: { takes: { target?: string; take?: string[]; prune?: boolean }; gives: Synced };
  /** It takes over a password that another device has set, and syncs again. */
  follow: { takes: { password: string; words?: string }; gives: Synced };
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
  /** Whether there is a paired phone, or a mirror that is not suspended. */
  hasOutsideAccess: { takes: Nothing; gives: boolean };
  changePassword: {
    takes: PhraseDecisions & { password: string; new: string; endOutside?: boolean };
    gives: KeyChange;
  };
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
