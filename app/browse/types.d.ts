interface Place {
  tag?: string;
  /** On a phone the list is shown, and not the item that is chosen in it. */
  isShut?: boolean;
}

/** Where the person is in a list. There is no `item` until they choose one, or once it has gone. */
interface Spot {
  listing: import("./listing.js").Listing;
  index: number;
  item?: Item;
}
