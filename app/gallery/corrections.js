// A picture's turn, caption and date. They are kept beside the file, which is never altered.

import { button, note } from "../core/dom.js";
import { timeOf } from "../core/format.js";
import { call } from "../core/server.js";
import { change, named } from "../parts/actions.js";
import { ask } from "../parts/dialog.js";
import { beginDraft } from "../parts/drafts.js";
import { control, input, select, textarea } from "../parts/fields.js";
import { toast } from "../parts/toast.js";

/** @param {Thing[]} things */
export const tileIds = (things) => things.map(({ id }) => id);

/** @param {Thing[]} things @param {PictureChange} what */
export const changePictures = (things, what) =>
  change("changePictures", { id: tileIds(things), ...what });

/** @param {Thing[]} things @returns {[right: Choice, left: Choice]} */
export const turnChoices = (things) => [
  { label: "Rotate right", icon: "turnRight", run: () => changePictures(things, { turn: 90 }) },
  { label: "Rotate left", icon: "turnLeft", run: () => changePictures(things, { turn: 270 }) },
];

/** @param {Thing} thing @param {Resumed} [resumed] */
export async function editCaption(thing, resumed) {
  const { id } = thing;
  const box = textarea(await call("caption", { id }));
  const before = box.value;
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.ctrlKey) box.form?.requestSubmit();
  });
  const caption = control("text", "Caption", box);
  return ask({
    title: `Describe ${named([thing])}`,
    parts: [caption],
    draft: await beginDraft([caption], {
      form: () => ({ kind: "caption", things: [thing] }),
      things: [id],
      resumed,
    }),
    action: "Save",
    submit: ({ text }) => text !== before && change("setCaption", { id, text }),
  });
}

/** As a box for a date and a time has it. @param {number} time */
const written = (time) => new Date(time * 1000).toISOString().slice(0, 19);

/** @param {Thing[]} things @param {Resumed} [resumed] @returns {Promise<boolean>} Whether it was done. */
export async function correctDate(things, resumed) {
  const times = things.map(({ time = 0 }) => time).sort((a, b) => a - b);
  const [earliest = 0, latest = 0] = [times[0], times.at(-1)];
  const limits = { min: "1800-01-01T00:00", max: "9999-12-31T23:59:59" };
  const box = input(written(earliest), {
    type: "datetime-local",
    step: 1,
    required: true,
    ...limits,
  });
  const way = select(
    [
      ["shift", "Shift them all, and keep their distances"],
      ["set", "Give them all the same date and time"],
    ],
    things.length > 1 ? "shift" : "set",
  );
  const wanted = () => Math.round(box.valueAsNumber / 1000);
  const outcome = Object.assign(note(), { ariaLive: "polite" });
  function foretell() {
    const [first, last] = [wanted(), wanted() + latest - earliest].map((time) => timeOf({ time }));
    const range =
      way.value === "shift"
        ? `The earliest gets this date. They will run from ${first} to ${last}.`
        : "";
    outcome.textContent = first ? range : "";
  }
  for (const each of [box, way]) each.addEventListener("input", foretell);
  foretell();
  const parts = [
    things.length > 1 && control("way", "How", way).element,
    control("taken", "Date and time", box).element,
    outcome,
  ];
  const done = new AbortController();
  async function takeBack() {
    await changePictures(things, { taken: "" });
    done.abort();
  }
  const isCorrected = things.some(({ takenFrom }) => takenFrom === "correction");
  const answer = await ask({
    title: `Change the date of ${named(things)}`,
    text: "Give the time on the clock where it was taken. The file itself stays as it is.",
    parts,
    others: [isCorrected && button("Use the date found", takeBack)],
    until: done.signal,
    draft: await beginDraft(parts, {
      form: () => ({ kind: "date", things }),
      things: tileIds(things),
      resumed,
    }),
    action: "Change",
    submit: () =>
      way.value === "set"
        ? changePictures(things, { taken: written(wanted()) })
        : wanted() !== earliest && changePictures(things, { shift: wanted() - earliest }),
  });
  const isDone = Boolean(answer) || done.signal.aborted;
  if (isDone && answer?.result !== false) toast(`Changed the date of ${named(things)}.`);
  return isDone;
}
