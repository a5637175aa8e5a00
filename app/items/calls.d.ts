// The calls about one item. They add to the table in ../calls.d.ts.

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

interface Calls {
  types: { takes: Nothing; gives: Record<string, FieldKind[]> };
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
  attach: { takes: Several & { from: string }; gives: Item[] };
  keep: { takes: Several & Keeping; gives: Item[] };
  /** It gives what to agree to, if nothing will destroy a faded item's key on time. */
  startFadeTimer: { takes: Nothing; gives: string | null };
  forgetHistory: { takes: One; gives: number };
  revert: { takes: One & { revision: number }; gives: Item };
}
