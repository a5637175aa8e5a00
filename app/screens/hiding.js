// The store's room and its vaults, under Settings. An ordinary vault shows the same here whether or
// not the store has another.

import { button, div, group, h, setting } from "../core/dom.js";
import { changed } from "../core/events.js";
import { size } from "../core/format.js";
import { call, forget } from "../core/server.js";
import { change } from "../parts/actions.js";
import { always, ask, working } from "../parts/dialog.js";
import { checkbox, labelled, password, select } from "../parts/fields.js";
import { getRoom, getStanding, gradeNames, odds } from "../parts/room.js";
import { chooseRoom, makeShownVault, setUpHiding } from "./setup.js";

/** @param {Room} room */
export const hidingGroup = (room) =>
  group(
    "Hidden vaults",
    room.standing === "discreet" && gradeRow(room),
    room.standing === "undecided" &&
      setting("info", "Must this vault stay hidden?", "", button("Decide", decide)),
    setting(
      "dice",
      `Room: ${size(room.size)}`,
      "Disk space that is always set aside, so that a vault can be hidden in it",
      button("Add room", () => chooseRoom(room, "Add room")),
    ),
    setting(
      "hidden",
      "A hidden vault",
      "Its own password opens it, and nothing lists it",
      button("Get started", () => setUpHiding(room)),
    ),
    room.standing === "discreet" &&
      setting(
        "eye",
        "A vault to show",
        "An ordinary one, whose password you could give up. Make it if you have none.",
        button("Create", makeShownVault),
      ),
  );

/** @param {Room} room */
function gradeRow(room) {
  const facts = [
    odds(room.percent),
    room.exposed > 0 && `${size(room.exposed)} of it is outside the room, where the disk shows it.`,
    room.grade !== "poor" && `About ${size(room.allowance)} more fits before it is poorly hidden.`,
    room.wantedSize && `With ${size(room.wantedSize)} of room it would be well hidden.`,
  ];
  const { wantedSize } = room;
  return setting(
    room.grade === "good" ? "check" : "warning",
    `This vault is ${gradeNames[room.grade].toLowerCase()}`,
    facts.filter(Boolean).join(" "),
    button("Stop hiding", stopHiding, { kind: "plain" }),
    (wantedSize !== null || room.exposed > 0) && button("Hide it well", () => hideWell(wantedSize)),
  );
}

/** @param {number | null} room Null if it is large enough. */
function hideWell(room) {
  const moveIn = () => change("setDiscreet", { discreet: true });
  if (room === null) return working("Moving this vault into the room", moveIn);
  return ask({
    title: `Grow the room to ${size(room)}?`,
    text: "Room takes that much of the disk for good. Whatever this vault has outside it is moved in, though the disk's free space may keep traces of that.",
    action: "Grow",
    submit: () => change("setRoom", { room }).then(moveIn),
  });
}

const stopHiding = () =>
  ask({
    title: "Stop hiding this vault?",
    text: "It leaves the room, and can grow without limit. Whoever has the disk can then see that it is there and how large it is, though not what it holds. Hiding it again does not wipe those traces.",
    action: "Stop hiding",
    danger: true,
    submit: () => change("setDiscreet", { discreet: false }),
  });

function decide() {
  const answer = select(
    [
      ["", "Choose…"],
      ["no", "No, it is my ordinary vault"],
      ["yes", "Yes, nobody should know that it exists"],
    ],
    "",
    { required: true },
  );
  return ask({
    title: "Must this vault stay hidden?",
    text: "Most need not: what a vault holds is encrypted either way. A hidden one stays in the room that is set aside, and asks before it outgrows that. Any other leaves the room, where the disk then shows that it exists.",
    parts: [labelled("Stay hidden", answer)],
    action: "Go on",
    cancel: "Later",
    submit: () => change("setDiscreet", { discreet: answer.value === "yes" }),
  });
}

/** A link that shows while a discreet vault is not well hidden. It also puts the question to a
 * vault that is undecided. */
export function watchHiding() {
  const link = h("a", { class: "concern roomy", href: "#settings", hidden: true });
  async function look() {
    const standing = await getStanding();
    const grade = standing === "discreet" ? (await getRoom()).grade : "good";
    link.hidden = grade === "good";
    link.textContent = link.hidden ? "" : gradeNames[grade];
    return standing;
  }
  // A failure shows on the screen that the link leads to.
  changed.on(() => !document.hidden && look().catch(() => {}));
  look()
    .catch(() => undefined)
    .then((standing) => {
      if (standing === "undecided") decide();
    });
  return link;
}

export const destroy = () =>
  ask({
    title: "Destroy this vault for good?",
    survives: always,
    text: "Its backups and synced copies remain, and still open. The PIN and the fingerprint end for every vault here.",
    parts: [
      div("callout", "Every item, photo and file in it goes, and nothing can undo that."),
      password("password", "The vault's password"),
      checkbox(
        "free",
        "Also free its disk space. That shows how large it was, and cannot be done later.",
      ),
    ],
    action: "Destroy for good",
    danger: true,
    submit: (values) => call("destroy", values).then(forget),
  });
