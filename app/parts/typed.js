// What has been changed in the labelled boxes of a form, to be put back in a new form of its kind.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Box */

/** @type {(box: Box) => box is HTMLInputElement} */
const isTick = (box) => box.type === "checkbox";

/** @param {Box} box */
const stateOf = (box) => (isTick(box) ? box.checked : box.value);

/** @param {Child[]} parts */
export function watchBoxes(parts) {
  const all = parts.flatMap((part) =>
    part instanceof Element
      ? [.../** @type {NodeListOf<Box>} */ (part.querySelectorAll("input, textarea, select"))]
      : [],
  );
  const watched = all.flatMap((box) => {
    const label = box.closest("label") ?? box.closest(".field")?.querySelector("label");
    return label ? { box, name: `${isTick(box)} ${label.textContent}`, first: stateOf(box) } : [];
  });
  return {
    changes: () =>
      watched
        .filter(({ box, first }) => stateOf(box) !== first)
        .map(({ box, name }) => ({ box, name, state: stateOf(box) })),
    /** @param {Typed} typed */
    restore(typed) {
      for (const [name, state] of typed) {
        const box = watched.find((each) => each.name === name)?.box;
        if (!box) continue;
        Object.assign(
          box,
          isTick(box) ? { checked: state, indeterminate: false } : { value: state },
        );
        box.closest("[hidden]")?.removeAttribute("hidden");
        for (const event of ["input", "change"]) box.dispatchEvent(new Event(event));
      }
    },
  };
}
