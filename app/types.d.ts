// What the server sends. Item is the JSON that the command prints too.

/** A field's value: text, bytes that are not text, or null while it stays sealed. */
type Value = string | { base64: string } | null;

interface Media {
  mimeType?: string;
  width?: number;
  height?: number;
  /** In place of `width` and `height`. */
  cannotBeShown?: boolean;
  /** Seconds on the clock of the place where it was taken, to be shown as UTC. */
  time?: number;
  taken?: string;
  /** Without it, `time` is the file's own date. */
  takenFrom?:
    | "correction"
    | "camera"
    | "xmp"
    | "sidecar"
    | "container"
    | "gps"
    | "name"
    | "lastEdit";
  camera?: string;
  latitude?: number;
  longitude?: number;
  place?: string;
  /** Degrees clockwise. Thumbnails and previews come without it. */
  turn?: number;
  albums?: string[];
  /** Whether a film is inside the picture's own file. */
  hasMotion?: boolean;
  /** The ids of the other files that share its tile: a raw file, or what was edited. */
  versions?: string[];
  milliseconds?: number;
  /** The id of a Live Photo's film, or of its still. */
  otherHalf?: string;
}

/** What can be moved, trashed or viewed. */
interface Thing extends Media {
  id: string;
  title: string;
  favorite?: boolean;
}

interface Tile extends Thing {
  time: number;
}

interface Day {
  /** Counted from 1970. */
  day: number;
  count: number;
}

/** Which tiles of a timeline are wanted, and whether its days are. */
type TileRange = { from: number; count: number; days?: boolean };

type TilePage = { tiles: Tile[]; days: Day[] };

interface Item extends Thing {
  path: string;
  type: string;
  created: string;
  modified: string;
  trashed?: string;
  expires?: string;
  /** Why this device alone keeps it, in its own trash. */
  keptBecause?:
    | "purged"
    | "madeDeviceOnly"
    | "madeFading"
    | "locked"
    | "contentPending"
    | "forgotten";
  protected?: boolean;
  locked?: boolean;
  /** Whether it is in the mirror of a folder. */
  shared?: boolean;
  deviceOnly?: boolean;
  fades?: string;
  size?: number;
  date?: string;
  username?: string;
  urls?: string[];
  tags?: string[];
  /** Of its custom fields that are not secret. */
  kinds?: Record<string, FieldKind>;
  conflicts?: string[];
  attachments?: { name: Value; size: number; date: string }[];
}

interface Trash {
  items: Item[];
  /** Whether there is more, which shows only after the vault's password. */
  withheld: boolean;
}

interface Revision extends Item {
  fields: Record<string, Value>;
  revision: number;
  changed: string[];
}

type FieldKind = "secret" | "text" | "email" | "phone" | "url" | "date";

interface FieldSpec {
  name: string;
  kind: FieldKind;
  /** Other names that mean this field. */
  aliases: string[];
  multiline: boolean;
}

interface Passkey {
  site: string;
  user: string;
  backup: "ineligible" | "eligible" | "backed-up";
}

/** A login that has something against its password. */
interface Flagged {
  item: Item;
  weak: boolean;
  /** How often it was seen in breaches, as far as that has been checked. */
  breaches: number;
  /** The same for logins that have the same password. */
  group: number | null;
  oldSince: string | null;
}

interface Expiry {
  /** A day or a month, as `2031-04-30` or `2031-04`. */
  expiry: string;
  /** Zero on its last day. */
  daysLeft: number;
}

interface Expiring extends Expiry {
  item: Item;
}

interface Audit {
  checked: number;
  flagged: Flagged[];
  /** How many have not been looked for in breaches. */
  unchecked: number;
  expiring: Expiring[];
  /** The paths of folders that were left out. */
  locked: string[];
  failed: string[];
}

/** What is worth saying about an item, beside its fields. */
interface Review {
  expiring: Expiry | null;
  /** By the name of the field that looks wrong. */
  doubts: Record<string, string>;
  brand: string | null;
  lastFour: string | null;
}

/** What `coffer verify --json` prints. */
interface Verification {
  ok: boolean;
  items: number;
  bytes: number;
  catalogWhole: boolean;
  damaged: (Item & { part: string })[];
  files: { file: string; problem: string; repairable: boolean }[];
  repaired: string[];
}

interface Strength {
  bits: number;
  weak: boolean;
}

/** A way to unlock besides the password. */
type QuickWay = "pin" | "fingerprint";

interface State {
  stage: "new" | "needsWords" | "locked" | "open";
  visit?: string;
  ways?: QuickWay[];
  openElsewhere?: boolean;
  /** The Secret Key is behind security keys. */
  needsTouch?: boolean;
  mayNeedKeyPIN?: boolean;
}

interface SecurityKey {
  name: string;
  pin: boolean;
  added: string;
}

/** The vault has been opened. */
interface Entry {
  visit: string;
}

/** What `coffer room --json` prints. Sizes are in bytes. */
interface Room {
  size: number;
  used: number;
  exposed: number;
  standing: "ordinary" | "discreet" | "undecided";
  /** How often in 100 someone with the disk can guess whether the vault is there. */
  percent: number;
  grade: "good" | "fair" | "poor";
  allowance: number;
  wantedSize: number | null;
}

interface RoomSizes {
  /** From the least, or the present size, up. `hides` is how large a vault is well hidden in it. */
  choices: { size: number; hides: number }[];
  recommended: number;
}

/** How often a vault could be guessed after a write, and the size of room that would hide it well. */
interface Shortage {
  percent: number;
  wantedSize: number;
}

interface DiskFolder {
  path: string;
  entries: { name: string; path: string; icon: "back" | "folder" | "file" }[];
}

/** By their names. */
type ExportFormats = Record<string, { encrypted: boolean }>;

interface Export {
  file: string;
  account: {
    exported: number;
    omitted: { what: string; items: string[] }[];
    moved: { what: string; items: string[] }[];
    furtherFiles: string[];
  };
  notices: string[];
  failed: string[];
}

interface TakeoutPart {
  stored: number;
  identical: number;
  copies: number;
  failed: string[];
}

/** Something about one record of an import, or about its file. */
interface Remark {
  file: string;
  place: string | null;
  title: string | null;
  reason: string;
}

interface ImportReport {
  imported: number;
  trashed: number;
  duplicates: number;
  failed: Remark[];
  warnings: Remark[];
}

interface Remote {
  target: string;
  automatic: boolean;
  behind: boolean;
  lastSynced: string | null;
  /** Whether it holds changes under an earlier key. */
  offered: boolean;
}

interface Device {
  name: string;
  lastSeen: string | null;
  isThis: boolean;
  hasPresentKey: boolean;
}

interface OfferedChange {
  kind: "added" | "changed" | "trashed" | "restored" | "erased" | "locked" | "inside";
  path: string;
  fields: string[];
  device: string | null;
}

interface Offer {
  remote: string;
  roots: string[];
  changes: OfferedChange[];
}

interface Phrase {
  id: string;
  made: string;
  device: string | null;
  /** Whether it was made, used or agreed to on this device. */
  confirmed: boolean;
}

/** The ids of phrases that were made on other devices. */
type PhraseDecisions = { keep?: string[]; end?: string[] };

interface KeyChange {
  /** The remotes that have the new key, and why each other does not. */
  sent: string[];
  unsent: string[];
  warnings: string[];
  offered: boolean;
}

interface SyncReport {
  remote: string;
  ok: boolean;
  sent: number;
  received: number;
  changed: number;
  kept: number;
  conflicts: string[];
  needsNewPassword: boolean;
  offered: boolean;
  /** Whether the remote also has the vault under a key that was made without this device's. */
  rival: boolean;
  failed: string[];
}

interface Synced {
  remotes: SyncReport[];
  mirrors: MirrorReport[];
}

interface Conflict extends Item {
  field: string;
  values: { time: string; value: string | null; note: string | null; device: string | null }[];
}

interface AutoBackup {
  folder: string;
  everySeconds: number;
  keep: number;
  archives: number;
  next: string | null;
}

interface Concern {
  kind:
    | "onlyCopy"
    | "syncFailing"
    | "syncOverdue"
    | "backupFailing"
    | "backupOverdue"
    | "backupWaiting"
    | "earlierKeys"
    | "changesOffered"
    | "formerWords";
  message: string;
}

interface Copies {
  lastSync: string | null;
  lastBackup: string | null;
  lastBackupFile: string | null;
  onlyCopy: boolean;
  autoBackup: AutoBackup | null;
  concerns: Concern[];
  notes: string[];
}

/** What an archive opens with on this device. With "words", the password is needed too. */
type ArchiveNeeds = "password" | "words" | "filePassword" | "device";

interface Restoration {
  newPassword: boolean;
  way: "installed" | "added" | "merged";
  returned: string[];
  returnedLocked: number;
  /** Locked folders that could not be looked into. */
  unchecked: string[];
  faded: number;
  kept: number;
  failed: string[];
}

interface Pairing {
  id: string;
  created: string;
}

interface Finding {
  topic: string;
  level: "ok" | "unknown" | "warning" | "problem";
  finding: string;
  advice: string | null;
}

interface BrowserRequest {
  id: string;
  kind: "pair" | "register" | "signIn";
  browser: string;
  origin: string;
  accounts: string[];
  verification: "discouraged" | "preferred" | "required";
  secondsLeft: number;
}

/** What the vault says unasked. */
type Notice =
  | { kind: "kept"; message: string; count: number }
  | { kind: "formerPassword" | "otherPassword"; message: string; folder: string }
  | { kind: "trashWithheld" | "olderCopy" | "other"; message: string };

interface News {
  notices: Notice[];
  progress: { done: number; total: number | null } | null;
  requests: BrowserRequest[];
}

/** Why the server has refused. Its message is only ever shown. */
type ServerRefusalKind =
  | "cancelled"
  | "conflict"
  | "damaged"
  /** An import's text is neither UTF-8 nor marked as UTF-16. */
  | "encodingNeeded"
  | "failed"
  /** A path leads through a locked folder. */
  | "folderLocked"
  | "invalid"
  /** A security key has to be given its PIN first. */
  | "keyPINNeeded"
  | "locked"
  /** A wallet's phrase is not BIP39. It may be stored unchecked. */
  | "notAPhrase"
  | "notFound"
  | "newWordsNeeded"
  | "unconfirmedPhrases"
  | "remoteHasMovedOn"
  /** The vault has been locked since this page opened it. */
  | "over"
  /** It takes the vault's password, and no PIN or finger. */
  | "passwordNeeded"
  | "proofNeeded"
  | "wrongPassword";

// The page's own.

/** The person may also decline, and the server may have stopped. */
type RefusalKind = ServerRefusalKind | "declined" | "stopped" | "cutOff";

/** A call's arguments. True is a flag, a list repeats its name, and false or nothing is left out. */
type Arguments = Record<string, string | number | boolean | string[] | undefined>;

type Child = Node | string | false | null | undefined;

/** Where the person is in each screen. It never reaches the address or the browser's history. */
interface Place {
  folder?: string;
  favorites?: boolean;
  query?: string;
  filter?: string;
  id?: string;
  scroll?: number;
  /** The ids of what was selected when the tab was hidden. */
  selected?: string[];
  /** How far a folder's rows were drawn and scrolled then. */
  drawn?: { rows: number; scroll: number };
}

/** Makes a screen. The signal ends its timers and listeners when it goes. */
type View = (place: Place, signal: AbortSignal) => HTMLElement;

interface Choice {
  label: string;
  icon: string;
  danger?: boolean;
  run: () => unknown;
}

/** A part of a form, and the arguments that it gives. */
interface Control<Values = unknown> {
  element: HTMLElement;
  read: () => Values;
}

type Part = Child | Control;

/** What a part gives. The arguments of one that may be absent are optional. */
type ValuesOfPart<Each> = [Extract<Each, Control>] extends [never]
  ? Nothing
  : [Each] extends [Control<infer Values>]
    ? Values
    : [Extract<Each, Control>] extends [Control<infer Values>]
      ? Partial<Values>
      : never;

/** What the parts of a form give together. Joining functions intersects their parameters. */
type ValuesOf<Parts extends readonly Part[]> = {
  [Index in keyof Parts]: (values: ValuesOfPart<Parts[Index]>) => void;
}[number] extends (values: infer All) => void
  ? Nothing & All
  : never;

/** A method's parameter is checked both ways, so this takes a listener for any kind of event. */
type Listener = { listen(event: Event): unknown }["listen"];

/** Why an item needs care. */
interface Reason {
  text: string;
  isUrgent?: boolean;
}
