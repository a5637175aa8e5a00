/** @type {(x: number, y: number, r: number) => string} */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** @type {(x: number, y: number, w: number, h: number) => string} */
const box = (x, y, w, h) =>
  `M${x + 2} ${y}h${w - 4}q2 0 2 2v${h - 4}q0 2-2 2h${4 - w}q-2 0-2-2v${4 - h}q0-2 2-2z`;

const eye = `M2.5 12Q6 5.5 12 5.5T21.5 12Q18 18.5 12 18.5T2.5 12z${ring(12, 12, 2.8)}`;
const sheet = "M13.5 3H7Q5 3 5 5v14q0 2 2 2h10q2 0 2-2V8.5zv5.5H19";
const shield = "M12 3l7.5 2.8v5.7Q19.5 18 12 21q-7.5-3-7.5-9.5V5.8z";
const lens = `${ring(10.5, 10.5, 6.5)}M15.5 15.5L20 20`;
const tray = "M4 16v2q0 2 2 2h12q2 0 2-2v-2";

/** Strokes on a grid of 24. An item's type is the name of its icon.
 * @type {Record<string, string>} */
const paths = {
  add: "M12 5v14M5 12h14",
  album: `${box(3, 7, 14, 14)}M7.5 3.5H18q2.5 0 2.5 2.5v10.5M3.5 18.5l4.5-4.5 3 3 2-2 3.5 3.5`,
  attach:
    "M19 11.5l-7 7a4.6 4.6 0 0 1-6.5-6.5l7.5-7.5a3 3 0 0 1 4.3 4.3L10 16a1.4 1.4 0 0 1-2-2l6.5-6.5",
  back: "M14.5 5.5L8 12l6.5 6.5",
  backup: `${box(3, 4, 18, 5)}M5 9v9q0 2 2 2h10q2 0 2-2V9M10 13h4`,
  bank: "M3.5 9.5L12 4l8.5 5.5zM6 12.5V17M10 12.5V17M14 12.5V17M18 12.5V17M3.5 20h17",
  browser: `${ring(12, 12, 9)}M3 12h18M12 3q-8 9 0 18q8-9 0-18`,
  calendar: `${box(4, 5, 16, 15)}M4 10h16M8.5 3v4M15.5 3v4`,
  camera: `M8 7l1.5-2.5h5L16 7h3q2 0 2 2v8.5q0 2-2 2H5q-2 0-2-2V9q0-2 2-2z${ring(12, 13, 3.3)}`,
  card: `${box(3, 5, 18, 14)}M3 10h18M7 15h3`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  copy: `${box(9, 9, 11, 11)}M15 5.5Q15 4 13 4H6Q4 4 4 6v7q0 2 1.5 2`,
  device: `${box(5, 5, 14, 11)}M2.5 19.5h19`,
  dice: `${box(4, 4, 16, 16)}${ring(8.5, 8.5, 0.4)}${ring(12, 12, 0.4)}${ring(15.5, 15.5, 0.4)}`,
  download: `M12 4v11M7.5 10.5L12 15l4.5-4.5${tray}`,
  edit: "M4 20l1-4.5L16 4.5q1-1 2 0L19.5 6q1 1 0 2l-11 11zM14 6.5l3.5 3.5",
  email: `${box(3, 5, 18, 14)}M3.5 7.5L12 13l8.5-5.5`,
  external: "M10 5H7Q5 5 5 7v10q0 2 2 2h10q2 0 2-2v-3M14 4h6v6M20 4l-8.5 8.5",
  eye,
  fade: "M6 3.5h12M6 20.5h12M7.5 3.5Q7 9 12 12t4.5 8.5M16.5 3.5Q17 9 12 12t-4.5 8.5",
  file: sheet,
  fingerprint:
    "M4.5 9a8 8 0 0 1 15 0M6 18q1.5-3 1.5-6a4.5 4.5 0 0 1 9 0q0 4.5-1.5 8.5M12 12q0 5-2.5 8.5M20 13q0 2.5-.7 5M4 13v1",
  folder: "M3 7q0-2 2-2h4l2 2.5h8q2 0 2 2V17q0 2-2 2H5q-2 0-2-2z",
  grid: box(4, 4, 7, 7) + box(13, 4, 7, 7) + box(4, 13, 7, 7) + box(13, 13, 7, 7),
  health: `${shield}M8.8 12l2.4 2.4 4.2-4.6`,
  hidden: `${eye}M4 20L20 4`,
  history: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4.5l3 1.5",
  home: "M4 10.5L12 4l8 6.5V18q0 2-2 2h-3.5v-5.5h-5V20H6q-2 0-2-2z",
  identity: `${box(3, 5, 18, 14)}${ring(9, 10.5, 1.8)}M6 16q3-3 6 0M15 10h3M15 13.5h3`,
  info: `${ring(12, 12, 9)}M12 11v5.5M12 7.7v.1`,
  keyboard: `${box(2.5, 6, 19, 12)}M6.5 10h.1M10.2 10h.1M13.8 10h.1M17.5 10h.1M8 14.2h8`,
  large: "M3 19L8.5 5 14 19M5 14.5h7M15.5 19l3-7.5 3 7.5M16.5 16.8h4",
  leave: `${ring(12, 12, 8.5)}M8 12h8`,
  licence: `${box(3, 5, 18, 14)}M3 9h18${ring(8, 14, 1.8)}M13 12.8h5M13 15.5h3`,
  live: `${ring(12, 12, 2)}${ring(12, 12, 5.5)}${ring(12, 12, 9)}`,
  lock: `${box(5, 10.5, 14, 10)}M8 10.5V7.5a4 4 0 0 1 8 0v3M12 14.5v2`,
  login: `${ring(8, 16, 4)}M11 13l8.5-8.5M16.5 7.5l3 3M13.8 10.2l2 2`,
  menu: "M4 7h16M4 12h16M4 17h16",
  merge: "M6 20q0-6 6-9q6 3 6 9M12 11V4M8.5 7.5L12 4l3.5 3.5",
  more: ring(5.5, 12, 0.8) + ring(12, 12, 0.8) + ring(18.5, 12, 0.8),
  move: "M4 12h12M12 7.5l4.5 4.5-4.5 4.5M20 5v14",
  next: "M9.5 5.5L16 12l-6.5 6.5",
  note: `${sheet}M9 13h6M9 17h4`,
  otp: `${ring(12, 13, 8)}M12 9v4l2.5 2M9.5 2.5h5`,
  passkey: `${ring(9.5, 8, 3.8)}M3 20q0-5.5 6.5-5.5q2 0 3.5.6${ring(18, 12.5, 2.3)}M18 15v6M18 18.5h2`,
  passport: `${box(5, 3, 14, 18)}${ring(12, 10.5, 3.5)}M8.5 10.5h7M12 7v7M9.5 17.5h5`,
  pause: "M8.5 5.5v13M15.5 5.5v13",
  people: `${ring(9, 8.5, 3.3)}M2.5 19.5q0-5 6.5-5t6.5 5M15.5 5.4a3.3 3.3 0 0 1 0 6.2M18 15q3.5 1 3.5 4.5`,
  phone: `${box(7, 3, 10, 18)}M11 17.8h2`,
  photo: `${box(3, 4, 18, 16)}${ring(8.5, 9.5, 1.5)}M3.5 18l5-4.5 3.5 3 4-5 5 5`,
  pin: [7, 12, 17].flatMap((x) => [6, 12, 18].map((y) => ring(x, y, 0.6))).join(""),
  play: "M8 5.5v13l10.5-6.5z",
  search: lens,
  select: `${ring(12, 12, 8.5)}M8.5 12.3l2.5 2.5 4.5-5`,
  settings: `M4 7h8M17 7h3M4 17h3M12 17h8${ring(14.5, 7, 2.5)}${ring(9.5, 17, 2.5)}`,
  slideshow: `${box(3, 5, 18, 14)}M10 9v6l5-3z`,
  ssh: `${box(3, 4, 18, 16)}M7 9.5l3 2.5-3 2.5M12.5 15H17`,
  star: "M12 3.5l2.6 5.5 6 .8-4.4 4.1 1.1 6L12 17l-5.3 2.9 1.1-6L3.4 9.8l6-.8z",
  sync: "M19.5 9.5a8 8 0 0 0-14.5-1.5M4.5 14.5a8 8 0 0 0 14.5 1.5M4.5 4v4.5H9M19.5 20v-4.5H15",
  tag: `M4 6q0-2 2-2h6l8 8q1 1 0 2l-6 6q-1 1-2 0l-8-8z${ring(8.5, 8.5, 0.7)}`,
  trash: "M4 7h16M9 7V4h6v3M6 7l.8 11q.2 2 2 2h6.4q1.8 0 2-2L18 7M10 11v5M14 11v5",
  turnLeft: `${box(4, 11, 10, 10)}M20 14q0-8.5-9-8.5M13.5 2.5l-3 3 3 3`,
  turnRight: `${box(10, 11, 10, 10)}M4 14q0-8.5 9-8.5M10.5 2.5l3 3-3 3`,
  unlock: `${box(5, 10.5, 14, 10)}M8 10.5V7.5a4 4 0 0 1 7.7-1.5M12 14.5v2`,
  upload: `M12 15V4M7.5 8.5L12 4l4.5 4.5${tray}`,
  wallet: `${box(3, 7, 18, 13)}M4 7.5L15.5 3.5q1.5 0 1.5 3.5M21 11.5h-4a2 2 0 0 0 0 4h4`,
  warning: "M12 4l9 15.5H3zM12 10v4.5M12 17v.1",
  wifi: `M3 9.5a13 13 0 0 1 18 0M6 12.8a8.7 8.7 0 0 1 12 0M9 16a4.3 4.3 0 0 1 6 0${ring(12, 19, 0.4)}`,
  zoomIn: `${lens}M8 10.5h5M10.5 8v5`,
  zoomOut: `${lens}M8 10.5h5`,
};

/** @param {string} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${Object.hasOwn(paths, name) ? name : "file"}`);
  svg.setAttribute("aria-hidden", "true");
  const path = svg.appendChild(document.createElementNS(namespace, "path"));
  path.setAttribute("d", (Object.hasOwn(paths, name) && paths[name]) || sheet);
  return svg;
}
