// The calls about one item. They add to the table in ../calls.d.ts.

/** Only what the person changed, so that a stale form reverts nothing else. */
type Changes = {
  /** Names of fields. Each gets the value that has its place in `to`. */
  set?: string | string[];
  to?: string | string[];
  /** Names of custom fields. Each gets the kind that has its place in `kind`. */
  kindOf?: string[];
  kind?: FieldKind[];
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

interface Calls {
  types: { takes: Nothing; gives: Record<string, FieldSpec[]> };
  /** The lower-case names that no custom field can have. */
  reservedFields: { takes: Nothing; gives: string[] };
  item: { takes: One & MaybeProof & { reveal?: boolean }; gives: Revision };
  history: { takes: One & MaybeProof & { reveal?: boolean }; gives: Revision[] };
  value: { takes: One & MaybeProof & { field: string }; gives: NonNullable<Value> };
  copy: { takes: { text: string }; gives: null };
  code: { takes: One; gives: string };
  timedCode: { takes: One; gives: { code: string; ends: number; period: number } };
  add: { takes: Below & Keeping & Changes & { type: string; title: string[] }; gives: Item };
  edit: { takes: Several & Changes; gives: Item[] };
  keep: { takes: Several & Keeping; gives: Item[] };
  /** It gives what to agree to, if nothing will destroy a faded item's key on time. */
  startFadeTimer: { takes: Nothing; gives: string | null };
  forgetHistory: { takes: One; gives: number };
  revert: { takes: One & { revision: number }; gives: Item };
  /** It gives the private key, and stores nothing. */
  newSSHKey: { takes: { comment: string }; gives: string };
  /** A QR code, as lines of block characters. */
  wifiCode: { takes: One; gives: string[] };
  passkey: { takes: One; gives: Passkey };
  passkeyBackup: { takes: One & { backup: string }; gives: Passkey };

  // What is typed and not yet saved.
  /** It gives the draft's id, which is the key, wrapped. */
  beginDraft: { takes: { key: string; id: string[]; folder: string[] }; gives: string };
  keepDraft: { takes: { id: string; text: string }; gives: null };
  drafts: { takes: Nothing; gives: (OpenedDraft | LockedDraft)[] };
  openDraft: { takes: One & { password: string }; gives: OpenedDraft | LockedDraft | null };
  /** It gives whether it was still there. */
  dropDraft: { takes: One; gives: boolean };

  // What needs a person's care.
  audit: { takes: { breaches?: boolean }; gives: Audit };
  /** `sharer` is one of the `sharers` other logins that have its password. */
  auditLogin: {
    takes: One;
    gives: { flagged: Flagged | null; sharers: number; sharer: Item | null };
  };
  expiring: { takes: Nothing; gives: Expiring[] };
  review: { takes: One; gives: Review };
  /** About a value that is being typed. */
  doubt: {
    takes: { type: string; field: string; value: string };
    gives: { doubt: string | null; brand: string | null };
  };
}

interface Uploads {
  /** `date` is in seconds. If the name is taken, the file gets a free one. */
  attachment: { takes: One & Anyway & Leased & { name: string; date?: number }; gives: Item };
}
