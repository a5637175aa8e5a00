import { button, div, group, note, page, setting } from "../core/dom.js";
import { count, day } from "../core/format.js";
import { keepFilled } from "../core/loading.js";
import { call, forget } from "../core/server.js";
import { change } from "../parts/actions.js";
import { ask, show } from "../parts/dialog.js";
import { select } from "../parts/fields.js";
import { getRoom } from "../parts/room.js";
import { toast } from "../parts/toast.js";
import { showFindings } from "./findings.js";
import { destroy, hidingGroup } from "./hiding.js";
import { keyGroups } from "./keys.js";
import { securityKeyGroup } from "./securitykeys.js";

/** @type {View} */
export function settings(_, signal) {
  const body = div("scroll narrow");
  keepFilled(body, signal, async () => {
    const [{ store, idleSeconds, ways }, pairings, securityKeys, phrases, room] = await Promise.all(
      [call("settings"), call("pairings"), call("securityKeys"), call("phrases"), getRoom()],
    );
    const lockHard = () => call("lock", { hard: true }).then(forget);
    return [
      group(
        "Locking",
        setting(
          "fade",
          "Lock when unused for",
          "From the next time that you unlock",
          autoLock(idleSeconds),
        ),
        ways.length > 0 &&
          setting(
            "lock",
            "Lock, and ask for the password",
            "The PIN and the fingerprint wait until it is given",
            button("Lock fully", lockHard),
          ),
      ),
      ...keyGroups(ways, phrases),
      group(
        "Browsers",
        setting(
          "browser",
          "Fill logins and use passkeys",
          "With the KeePassXC-Browser extension",
          button("Connect", serveBrowsers),
        ),
        ...pairings.map(browser),
      ),
      securityKeyGroup(securityKeys),
      hidingGroup(room),
      group(
        "This device",
        setting(
          "device",
          "Protection",
          "How well this computer guards your keys",
          button("Check", showFindings),
        ),
        setting("folder", "Where your vault is kept", store),
        setting(
          "trash",
          "Destroy this vault",
          "Any other vault here is not touched",
          button("Destroy", destroy),
        ),
      ),
    ];
  });
  return page("Settings", [], body);
}

/** @param {number} seconds */
function autoLock(seconds) {
  const times = [...new Set([60, 300, 900, 3600, 14_400, seconds])].sort((a, b) => a - b);
  /** @param {number} time */
  const name = (time) => (time % 3600 ? count(time / 60, "minute") : count(time / 3600, "hour"));
  const box = select(
    times.map((time) => [`${time}`, name(time)]),
    `${seconds}`,
    { "aria-label": "Lock when unused for" },
  );
  box.addEventListener("change", () =>
    call("autoLock", { seconds: Number(box.value) }).then(() => toast("Saved.")),
  );
  return box;
}

export async function serveBrowsers() {
  const taken = await call("serveBrowsers");
  if (taken.length > 0) {
    await ask({
      title: "Take the place of KeePassXC?",
      text: `It or another program serves the extension in ${taken.join(" and ")}.`,
      action: "Take its place",
      submit: () => call("serveBrowsers", { force: true }),
    });
  }
  show(
    "Connect a browser",
    note(
      "Add the KeePassXC-Browser extension to the browser, and press Connect in it. Then come back here to allow it.",
    ),
    note("Coffer is not affiliated with KeePassXC."),
  );
}

/** @param {Pairing} pairing */
function browser({ id, created }) {
  const unpair = () => change("unpair", { pairing: id });
  return setting(
    "browser",
    "A paired browser",
    `${id} · Paired ${day(created)}`,
    button("Unpair", unpair),
  );
}
