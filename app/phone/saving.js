import { downloads, originalLabel } from "../album/giving.js";
import { button } from "../core/dom.js";
import { address, call } from "./server.js";
import { toast } from "./toast.js";

export const saving = downloads({ address, prepare: (which) => call("prepareCopy", which), toast });

/** @param {Thing} file */
export const originalButton = ({ id, title }) =>
  button(originalLabel, () => saving.original({ id }, title), { icon: "download" });
