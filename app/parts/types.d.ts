// What is typed in a form and not yet saved.

/** The dialogs that come back after a lock, each with what it is opened with. */
type Form =
  | { kind: "editor"; subject: Subject }
  | { kind: "rename"; item: Item }
  | { kind: "newFolder"; folder: string }
  | { kind: "move"; things: Thing[]; to: string }
  | { kind: "tag"; items: Item[] }
  | { kind: "caption"; things: [Thing] }
  | { kind: "date" | "addToAlbum"; things: Thing[] }
  | { kind: "renameAlbum"; album: Album };

/** What the editor is opened with. Without an id, it is what a new item starts with. */
interface Subject {
  type: string;
  id?: string;
  /** A path or an id. */
  folder?: string;
  /** How the item was kept, in case that it is gone when the editor is resumed. */
  kept?: Pick<Item, "deviceOnly" | "fades">;
  title?: string;
  tags?: string[];
  /** Of an editor that is resumed: the lists as it first showed them, its custom fields, and
   * the digest of each value that was changed in it. */
  earlier?: {
    urls: string[];
    tags: string[];
    custom: CustomChange[];
    seen: [name: string, digest: string][];
  };
}

/** What has been done to a custom field. All that is left out is as it was. */
interface CustomChange {
  firstName?: string;
  name?: string;
  kind?: FieldKind;
  typed?: string;
  isRemoved: boolean;
}

/** The state of each box that was changed, after a name made of its label. */
type Typed = [name: string, state: string | boolean][];

/** What is sealed. */
type DraftText = { form: Form; typed: Typed; fileNames: string[] };

type Resumed = { id: string; typed: Typed; files: File[] };

/** That of a dialog that is open. */
interface Draft {
  /** The ids of the things and folders that its form is about. */
  about(): string[];
  /** Called when the dialog shows. The signal ends when it closes. */
  follow(dialog: HTMLDialogElement, signal: AbortSignal): void;
  isChanged(): boolean;
  /** Seals what is typed, and tells whether there was any. */
  setAside(): boolean;
}

type OpenedDraft = { id: string; key: string; text: string };

/** Without a folder, it needs a password that its folder no longer has. */
type LockedDraft = { id: string; folder?: Item };
