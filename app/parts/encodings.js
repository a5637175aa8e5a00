import { labelled, select } from "./fields.js";

/** By the names that iconv knows. @type {[string, string][]} */
const encodings = [
  ["windows-1252", "Western European (Windows-1252)"],
  ["macintosh", "Western European (Mac Roman)"],
  ["windows-1250", "Central European (Windows-1250)"],
  ["iso-8859-2", "Central European (ISO 8859-2)"],
  ["windows-1257", "Baltic (Windows-1257)"],
  ["windows-1251", "Cyrillic (Windows-1251)"],
  ["koi8-r", "Cyrillic (KOI8-R)"],
  ["windows-1253", "Greek (Windows-1253)"],
  ["windows-1254", "Turkish (Windows-1254)"],
  ["windows-1255", "Hebrew (Windows-1255)"],
  ["windows-1256", "Arabic (Windows-1256)"],
  ["windows-874", "Thai (Windows-874)"],
  ["windows-1258", "Vietnamese (Windows-1258)"],
  ["cp932", "Japanese (Shift JIS)"],
  ["euc-jp", "Japanese (EUC-JP)"],
  ["gb18030", "Simplified Chinese (GB18030)"],
  ["big5", "Traditional Chinese (Big5)"],
  ["cp949", "Korean (CP949)"],
  ["utf-16le", "Unicode without a mark (UTF-16LE)"],
  ["utf-16be", "Unicode without a mark (UTF-16BE)"],
];

/**
 * The encoding of a text that does not say which it has. It is out of sight until it is offered,
 * and begins with nothing chosen, because a wrong one changes passwords without any error.
 */
export function encodingChoice() {
  const box = select([["", "Choose one"], ...encodings], "");
  const element = labelled("The file's encoding", box);
  function offer() {
    [element.hidden, box.required] = [false, true];
    box.focus();
  }
  function withdraw() {
    [element.hidden, box.required, box.value] = [true, false, ""];
  }
  withdraw();
  return { element, read: () => ({ encoding: box.value || undefined }), offer, withdraw };
}
