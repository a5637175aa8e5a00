interface Album {
  name: string;
  count: number;
  cover: { id: string; turn: number };
}

interface DuplicateGroup {
  /** Whether they have the same bytes. Else they look alike. */
  identical: boolean;
  /** The best copy is the first. */
  items: Item[];
}

/** An empty `taken` goes back to the date that was found. `shift` is in seconds, and `turn` in
 * degrees from how it is now. The rest name albums. */
type PictureChange = {
  taken?: string;
  shift?: number;
  turn?: 90 | 180 | 270;
  album?: string;
  leave?: string;
  cover?: string;
};

interface Calls {
  albums: { takes: Nothing; gives: Album[] };
  /** It reaches all that shares a tile with each. */
  changePictures: { takes: Several & PictureChange; gives: null };
  renameAlbum: { takes: { name: string; to: string }; gives: null };
  removeAlbum: { takes: { name: string }; gives: null };
  caption: { takes: One; gives: string };
  setCaption: { takes: One & { text: string }; gives: null };
  duplicates: { takes: Nothing; gives: DuplicateGroup[] };
  /** `keep` gets what the others were given, and they go to the trash. */
  keepOne: { takes: Several & { keep: string }; gives: null };
}

interface Place {
  album?: string;
  /** The id of the picture that the viewer showed when the tab was hidden. */
  viewed?: string;
}
