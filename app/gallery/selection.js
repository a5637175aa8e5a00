import { iconButton } from "../core/dom.js";
import { extract, favor, keep, move, otherVaultChoice, trash } from "../parts/actions.js";
import { menu } from "../parts/dialog.js";
import { selectionBar } from "../parts/rows.js";
import { addToAlbum, memberChoices } from "./collecting.js";
import { correctDate, turnChoices } from "./corrections.js";

/** The bar with what can be done to the selected pictures.
 * @param {Thing[]} things @param {() => unknown} clear @param {string} [album] In which they are seen. */
export function selectionTools(things, clear, album) {
  /** @type {(act: (things: Thing[]) => Promise<unknown>) => () => Promise<unknown>} */
  const thenClear = (act) => async () => (await act(things)) && clear();
  const isOn = !things.every((thing) => thing.favorite);
  const [right, left] = turnChoices(things);
  const [leave, cover] = album ? memberChoices(things, album, clear) : [];
  const always = [
    { label: "Add to an album…", icon: "album", run: thenClear(addToAlbum) },
    {
      label: isOn ? "Add to favourites" : "Remove from favourites",
      icon: "star",
      run: () => favor(things, isOn).then(clear),
    },
  ];
  const whereRoomy = [
    ...(leave ? [leave] : []),
    { label: "Change the date…", icon: "calendar", run: thenClear(correctDate) },
    right,
    { label: "Move…", icon: "move", run: thenClear(move) },
    { label: "Save to this computer…", icon: "download", run: () => extract(things) },
  ];
  const remove = {
    label: "Move to the trash",
    icon: "trash",
    run: () => trash(things).then(clear),
  };
  const bar = selectionBar(things.length, clear, [...always, ...whereRoomy, remove]);
  const roomy = [...bar.querySelectorAll("button")].slice(1 + always.length, -1);
  for (const tool of roomy) tool.classList.add("roomy");
  const more = menu(() => [
    ...(roomy[0]?.checkVisibility() ? [] : whereRoomy),
    left,
    cover,
    otherVaultChoice(things),
    { label: "Fade or keep on this device…", icon: "fade", run: thenClear(keep) },
  ]);
  bar.append(iconButton("more", "More for the selection", more));
  return bar;
}
