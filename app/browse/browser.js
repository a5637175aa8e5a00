import { div, empty, fill, h, note } from "../core/dom.js";
import { changed } from "../core/events.js";
import { count, fieldLabel } from "../core/format.js";
import { failure, guardWhileBusy, keepFilled } from "../core/loading.js";
import { call, isRefusal, Refusal } from "../core/server.js";
import { detail } from "../items/detail.js";
import { mainField } from "../items/kinds.js";
import { keepWhileAway, takeViewed } from "../parts/away.js";
import { copyMain } from "./copying.js";
import { Cursor } from "./cursor.js";
import { filePane, viewAmong } from "./file.js";
import { hints, listenForKeys } from "./keys.js";
import { List } from "./list.js";
import { Selection } from "./selection.js";
import { noteUse } from "./used.js";

/** A list beside the item that is chosen in it. On a phone one takes the other's place. */
export class Browser {
  /** How long the list is, for beside the screen's heading. */
  tally = h("span", { class: "note tally", role: "status" });
  cursor = new Cursor((spot) => this.#follow(spot));
  selection = new Selection(
    () => this.#showSelection(),
    (kept) => this.#showMerged(kept),
  );
  pane = h("section", { class: "scroll pane", tabindex: -1, "aria-label": "Item" });
  #guessing = h("div", { class: "guessing", role: "status" });
  #message = div("message");
  #hints = div("hints roomy");
  #showItem = async () => {};
  #drawn = Promise.resolve();
  /** The spot that Enter is opening. @type {Promise<Spot> | undefined} */
  #opening;
  /** Settles when the last Enter has had its effect. @type {Promise<unknown>} */
  #opened = Promise.resolve();
  /** Where to scroll to once the next list is there. @type {number | undefined} */
  #scroll;
  #wantsReveal = false;
  /** Whether the spot that is being set has the very item that the pane shows. */
  #isPaneCurrent = false;
  #place;
  #nothing;
  #column;

  /**
   * @param {string} title
   * @param {() => HTMLElement} nothing What stands for an empty list.
   * @param {Place} place
   * @param {AbortSignal} signal
   */
  constructor(title, nothing, place, signal) {
    this.#nothing = nothing;
    this.#place = place;
    const click = this.#click.bind(this);
    this.list = new List(title, this.selection.items, click, signal);
    this.#column = div("list", this.#guessing, this.list.element, this.#message);
    this.element = div("split", this.#column, div("beside-list", this.pane, this.#hints));
    guardWhileBusy(this.#column);
    this.list.element.addEventListener("scroll", () => {
      place.scroll = this.list.element.scrollTop;
    });
    this.pane.addEventListener("click", () => place.id && noteUse(place.id));
    changed.on((where) => (where === "elsewhere" ? this.#catchUp() : this.#reload()), signal);
    this.#showItem = keepFilled(this.pane, signal, (shown) => this.#drawPane(shown), {
      followsOthers: false,
    });
    listenForKeys(this, signal);
    keepWhileAway(place, signal, () => this.selection.items.keys());
  }

  /** Whether what is drawn is what was last asked for. */
  get isSettled() {
    return !this.#column.ariaBusy;
  }

  /** What keys act on: the ticked items during a selection, and else the cursor's. */
  get highlighted() {
    return this.cursor.item.then((item) =>
      this.selection.isOn ? [...this.selection.items.values()] : item ? [item] : [],
    );
  }

  /** The same, for a key that takes one item. */
  get one() {
    return this.highlighted.then((items) => {
      if (items.length <= 1) return items[0];
      throw new Refusal("invalid", `That key is for one item, and ${items.length} are selected.`);
    });
  }

  /** Shows the first list, as the person left it.
   * @param {import("./cursor.js").Source} source @param {{ orFirst?: boolean }} start */
  resume(source, start = {}) {
    const { id, scroll = 0 } = this.#place;
    [this.#scroll, this.#wantsReveal] = [scroll, !this.#place.selected];
    this.#setOpen(id !== undefined && !this.#place.isShut);
    this.cursor.load(source, { id, ...start });
  }

  /** Shows another list, from its top.
   * @param {import("./cursor.js").Source} source @param {{ id?: string, orFirst?: boolean }} start */
  load(source, start = {}) {
    [this.#scroll, this.#wantsReveal] = [0, true];
    Object.assign(this.#place, { id: start.id, scroll: 0 });
    this.selection.clear();
    this.#setOpen(false);
    this.cursor.load(source, start);
  }

  /** @param {number} rows @param {boolean} isSelecting */
  step(rows, isSelecting = false) {
    const before = this.cursor.spot;
    this.#wantsReveal = true;
    this.cursor.step(rows);
    if (isSelecting) this.selection.extend(before, this.cursor.spot);
    else this.selection.dropAnchor();
  }

  /** Puts the keyboard on what the item is for, so that a second Enter copies it. */
  async open() {
    if (this.selection.isOn) {
      const ticked = await this.one;
      if (!ticked) return;
      this.selection.clear();
      this.cursor.goTo(ticked);
    }
    const { spot } = this.cursor;
    // That second Enter has come before the item.
    if (this.#opening === spot) return copyMain(this.cursor.item);
    this.#opening = spot;
    const opened = this.#enter(spot);
    this.#opened = opened.catch(() => {});
    return opened;
  }

  /** @param {Promise<Spot>} spot */
  async #enter(spot) {
    try {
      const { item } = await spot;
      if (!item) return;
      const name = `Copy ${fieldLabel(item.type, await mainField(item))}`;
      await this.#drawn;
      if (spot !== this.cursor.spot || !this.element.isConnected) return;
      if (item.mimeType) return await this.#view(item);
      noteUse(item.id);
      this.#setOpen(true);
      const buttons = [...this.pane.querySelectorAll("button")];
      const main = buttons.find((each) => each.ariaLabel === name || "main" in each.dataset);
      (main ?? this.pane).focus();
    } finally {
      if (this.#opening === spot) this.#opening = undefined;
    }
  }

  back() {
    this.#setOpen(false);
    this.list.element.focus();
    this.list.reveal();
  }

  /** What was ticked may have changed, or gone. */
  #reload() {
    this.selection.clear();
    this.cursor.reload();
  }

  /** Takes in a change made elsewhere. The ticks stay, and so does the pane if its item is the same.
   * @returns {Promise<void>} */
  async #catchUp() {
    const before = this.cursor.spot;
    try {
      const [{ item }, now] = await Promise.all([before, this.cursor.fetchAgain()]);
      await this.selection.keepAmong(now.listing);
      if (!this.element.isConnected) return;
      // An Enter gives up if its spot is replaced, which only the person may bring about.
      if (this.#opening || before !== this.cursor.spot) {
        await this.#opened;
        return await this.#catchUp();
      }
      this.#isPaneCurrent = JSON.stringify(item) === JSON.stringify(now.item);
      this.cursor.set(now);
      this.#isPaneCurrent = false;
    } catch {
      // This shows the failure.
      this.#reload();
    }
  }

  /** @param {Item} kept */
  #showMerged(kept) {
    this.#wantsReveal = true;
    this.cursor.reload(kept.id);
  }

  /** The cursor does not stay on a row that has lost its tick. @param {Item | undefined} item */
  async #tick(item) {
    await this.selection.toggle(this.cursor.item);
    const last = [...this.selection.items.values()].at(-1);
    if (last && last.id !== item?.id) this.cursor.goTo(last);
  }

  /** Whether a phone shows the item in place of the list. @param {boolean} isOpen */
  #setOpen(isOpen) {
    this.#place.isShut = !isOpen;
    this.element.classList.toggle("chosen", isOpen);
  }

  /** @param {Spot} spot @param {MouseEvent} event */
  #click(spot, event) {
    const before = this.cursor.spot;

    // As in a file manager, the row that was chosen is the first of the selection.
    if (event.ctrlKey && !this.selection.isOn && this.#place.id !== spot.item?.id) {
      this.selection.toggle(this.cursor.item);
    }
    this.cursor.set(spot);
    if (event.shiftKey) return this.selection.extend(before, this.cursor.spot);
    if (event.ctrlKey || this.selection.isOn) return this.#tick(spot.item);
    this.selection.dropAnchor();
    if (event.detail === 2 && spot.item?.mimeType) return this.#view(spot.item);
    this.#setOpen(true);
    if (!this.#column.checkVisibility()) this.pane.focus();
  }

  /** @param {Item} item */
  #view(item) {
    return viewAmong(item, async () => (await this.cursor.spot).listing.arrived);
  }

  /** Until a spot is drawn, neither the list nor the pane takes a click. @param {Promise<Spot>} coming */
  async #follow(coming) {
    this.#column.ariaBusy = "true";
    if (!this.#isPaneCurrent) this.#drawn = this.#showItem();
    const outcome = await coming.then(
      (spot) => ({ spot, error: undefined }),
      (error) => ({ spot: undefined, error }),
    );
    if (coming !== this.cursor.spot) return;
    const { spot, error } = outcome;
    const total = spot?.listing.total ?? 0;
    this.#column.ariaBusy = null;
    this.element.classList.toggle("bare", total === 0);
    if (!spot?.item) this.#setOpen(false);
    this.list.element.hidden = total === 0;
    this.tally.textContent =
      total > 0 && !spot?.listing.isCut && !spot?.listing.isGuess ? count(total, "item") : "";
    fill(
      this.#guessing,
      spot?.listing.isGuess && note("Nothing matches. Did you mean one of these?"),
    );
    if (!spot) {
      const retry = () => this.cursor.reload();
      return fill(this.#message, failure(error, retry));
    }
    const cut =
      spot.listing.isCut && note(`These are the best ${total}. Add a word to find others.`);
    fill(this.#message, total === 0 ? this.#nothing() : cut);
    if (this.#place.id !== spot.item?.id) this.pane.scrollTop = 0;
    this.#place.id = spot.item?.id;
    this.list.show(spot, this.#scroll);
    if (this.#wantsReveal) this.list.reveal();
    [this.#scroll, this.#wantsReveal] = [undefined, false];
    const { selected = [] } = this.#place;
    if (!this.element.isConnected) return;
    this.#place.selected = undefined;
    if (selected.length > 0) await this.selection.restore(spot.listing, selected);
    const { viewed } = this.#place;
    const picture = viewed && takeViewed(this.#place, await spot.listing.among([viewed]));
    if (picture && this.element.isConnected) await this.#view(picture);
  }

  /** @param {AbortSignal} shown @returns {Promise<Child[]>} */
  async #drawPane(shown) {
    const chosen = await this.cursor.item.catch(() => undefined);
    if (shown.aborted) return [];
    const item = chosen && (await call("item", { id: chosen.id }).catch(noneIfGone));
    const live = item && !item.trashed ? item : undefined;
    const keys = await hints(live);
    if (shown.aborted) return [];
    fill(this.#hints, ...keys);
    if (!live) return [empty("login", "Choose an item", "Or just start typing to search.")];
    const back = () => this.back();
    if (live.type !== "file") return detail(live, back, shown);
    return filePane(live, { back, view: () => this.#view(live) });
  }

  #showSelection() {
    const { isOn } = this.selection;
    this.list.element.classList.toggle("selecting", isOn);
    this.list.draw();
    // The bar has gone, and the keyboard with it.
    if (document.activeElement === document.body) this.list.element.focus();
  }
}

/** @param {unknown} error @returns {undefined} */
function noneIfGone(error) {
  if (!isRefusal(error, "notFound")) throw error;
}
