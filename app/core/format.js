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
export const monthName = dates({ month: "long", year: "numeric", timeZone: "UTC" });

export const shortMonth = dates({ month: "short", year: "numeric", timeZone: "UTC" });
export const dayName = dates({ dateStyle: "full", timeZone: "UTC" });
export const shortDay = dates({ dateStyle: "medium", timeZone: "UTC" });

/** The one time that every screen shows for a picture or a film. @param {Media} media */
export const timeOf = ({ time }) => (time === undefined ? "" : wallClock(time * 1000));

const longDay = dates({ dateStyle: "long", timeZone: "UTC" });

/** The date that a list shows for an item. @param {Item} item */
export const dateOf = (item) => timeOf(item) || day(item.date ?? item.modified);

/** Whether a text is a day that there is, written as `2031-04-30`. @param {string} text */
export const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && isOnCalendar(text);

/** The 31st of April would be taken for the 1st of May. @param {string} text */
const isOnCalendar = (text) => new Date(text).toJSON()?.startsWith(text) === true;

/** `2031-04-30` or `2031-04` in words. Any other text stays as it is. @param {string} text */
export const calendarDate = (text) =>
  isDay(text) ? longDay(text) : isDay(`${text}-01`) ? monthName(`${text}-01`) : text;

/** "in 3 hours". @param {string | number} time */
export function fromNow(time) {
  const minutes = (new Date(time).getTime() - Date.now()) / 60_000;
  const format = new Intl.RelativeTimeFormat("en");
  if (Math.abs(minutes) < 1) return minutes > 0 ? "in a moment" : "just now";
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
export const isInside = (path, folder) => !folder || `${path}/`.startsWith(`${folder}/`);

const names = new Map([
  ["bank", "Bank account"],
  ["otp", "One-time code"],
  ["phrase", "Recovery phrase"],
  ["pin", "PIN"],
  ["private-key", "Private key"],
  ["public-key", "Public key"],
  ["ssh", "SSH key"],
  ["urls", "Websites"],
  ["username", "User name"],
  ["wifi", "Wi-Fi"],
]);

/** The fields that a type has its own words for. */
const fieldNames = new Map([
  ["bank bank", "Bank"],
  ["bank holder", "Account holder"],
  ["bank iban", "IBAN"],
  ["bank number", "Account number"],
  ["bank routing", "Routing number or sort code"],
  ["bank swift", "SWIFT or BIC"],
  ["card code", "Security code"],
  ["card expiry", "Expiry date"],
  ["card holder", "Cardholder"],
  ["card number", "Card number"],
  ["identity birthday", "Date of birth"],
  ["identity name", "Full name"],
  ["identity number", "ID number"],
  ["licence birthday", "Date of birth"],
  ["licence expiry", "Expiry date"],
  ["licence issued", "Issued on"],
  ["licence issuer", "Issued by"],
  ["licence name", "Full name"],
  ["licence number", "Licence number"],
  ["passport birthday", "Date of birth"],
  ["passport expiry", "Expiry date"],
  ["passport issued", "Issued on"],
  ["passport issuer", "Issued by"],
  ["passport name", "Full name"],
  ["passport number", "Passport number"],
  ["ssh confirm", "Ask before each use"],
  ["wifi network", "Network name"],
]);

/** What a type or a field is called. @param {string} name */
export const label = (name) => names.get(name) ?? name.charAt(0).toUpperCase() + name.slice(1);

/** What a field is called in an item of a type. @type {(type: string, name: string) => string} */
export const fieldLabel = (type, name) =>
  fieldNames.get(`${type} ${name}`) ?? (name === "bank" ? "Bank" : label(name));

/** The address to link to, if there is one of the web inside any marks that say where a login is
 * offered. @param {string} marked */
export function webAddress(marked) {
  if (marked.startsWith("!")) return null;
  const text = marked.match(/^"(.*)"$/s)?.[1] ?? marked.replace(/\*$/, "");
  const whole = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(text) ? text : `https://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : null;
  const isPage = url && ["http:", "https:"].includes(url.protocol) && !/\*|%2A/i.test(url.host);
  return isPage ? url : null;
}

/** The first of an item's websites that can be opened. @param {Item} item */
export const websiteOf = (item) => item.urls?.map(webAddress).find(Boolean);

/** Sorts names as people expect, with "Disk 9" before "Disk 10". */
export const compareNames = new Intl.Collator([], { numeric: true }).compare;
