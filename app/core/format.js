// Numbers, times and names as people read them.

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) =>
  `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} bytes */
export function size(bytes) {
  const step = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  if (step === 0) return count(bytes, "byte");
  const number = (bytes / 1024 ** step).toLocaleString([], { maximumFractionDigits: 1 });
  return `${number} ${"KMGT"[step - 1]}iB`;
}

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/** @param {Intl.DateTimeFormatOptions} options */
function dates(options) {
  /** @type {Intl.DateTimeFormat} */
  let format;
  return (/** @type {string | number} */ time) => {
    const date = new Date(time);
    format ??= new Intl.DateTimeFormat([], options);
    return Number.isNaN(date.getTime()) ? "" : format.format(date);
  };
}

export const day = dates({ dateStyle: "medium" });
export const moment = dates({ dateStyle: "medium", timeStyle: "short" });
/** For a time that was read from a camera's clock, wherever that was. */
export const wallClock = dates({ dateStyle: "long", timeStyle: "short", timeZone: "UTC" });
const monthOf = dates({ month: "long", year: "numeric", timeZone: "UTC" });

/** @param {Month} month */
export const monthName = ({ year, month }) => monthOf(new Date(0).setUTCFullYear(year, month - 1));

/** "in 3 hours". @param {string | number} time */
export function fromNow(time) {
  const minutes = (new Date(time).getTime() - Date.now()) / 60_000;
  const format = new Intl.RelativeTimeFormat("en");
  if (Math.abs(minutes) < 90) return format.format(Math.round(minutes), "minute");
  if (Math.abs(minutes) < 48 * 60) return format.format(Math.round(minutes / 60), "hour");
  return format.format(Math.round(minutes / 1440), "day");
}

/** The parts of a path, each still escaped. @param {string} path @returns {string[]} */
export const steps = (path) => path.match(/(?:\\.|[^/\\])+/gs) ?? [];

/** @param {string} path */
export const parentOf = (path) => steps(path).slice(0, -1).join("/");

/** @param {string} path */
export const pathName = (path) =>
  steps(path)
    .map((step) => step.replace(/\\([/:\\])/g, "$1"))
    .join(" › ");

/** @type {(path: string, folder: string) => boolean} */
export const isInside = (path, folder) => `${path}/`.startsWith(`${folder}/`);

const names = new Map([
  ["code", "Security code"],
  ["holder", "Cardholder"],
  ["otp", "One-time code"],
  ["phrase", "Recovery phrase"],
  ["pin", "PIN"],
  ["private-key", "Private key"],
  ["public-key", "Public key"],
  ["ssh", "SSH key"],
  ["urls", "Websites"],
  ["username", "User name"],
]);

/** What a type or a field is called. @param {string} name */
export const label = (name) => names.get(name) ?? name.charAt(0).toUpperCase() + name.slice(1);

/** The address to link to, if `text` is one of the web. @param {string} text */
export function webAddress(text) {
  const url = URL.parse(/^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(text) ? text : `https://${text}`);
  return url && ["http:", "https:"].includes(url.protocol) ? url : null;
}
