// A double click on a button is one action. Its second click would land on whatever the first one brought up.

export function ignoreSecondClicks() {
  let hasActed = false;
  /** @param {MouseEvent} event */
  function ignore(event) {
    if (event.detail < 2 || !hasActed) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("dblclick", ignore, { capture: true });
  addEventListener(
    "click",
    (event) => {
      ignore(event);
      // A click that a key or a script made has no count, and is no part of a double click.
      if (event.detail !== 1 || !(event.target instanceof Element)) return;
      hasActed = Boolean(event.target.closest("button:not([data-repeats])"));
    },
    { capture: true },
  );
}
