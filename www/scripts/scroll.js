// Back and Forward return to the place that was scrolled to. A browser gives up on that before a view has its figures.

const PATIENCE_MS = 5000;
/** A view may still grow or be replaced just after it first fits. */
const STEADY_FRAMES = 12;

export function restoreScrolling() {
  /** @type {Map<number, number>} */
  const places = new Map();
  /** @type {number | undefined} */
  let frame;

  function stop() {
    if (frame !== undefined) cancelAnimationFrame(frame);
    frame = undefined;
  }

  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    if (frame !== undefined) return;
    try {
      if (!history.state) history.replaceState(Math.random(), "");
      places.set(history.state, scrollY);
    } catch {
      // A sandboxed frame may refuse to change its history.
    }
  });
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { passive: true });

  addEventListener("popstate", ({ state }) => {
    stop();
    const [place, end] = [places.get(state), performance.now() + PATIENCE_MS];
    if (place === undefined) return;
    const step = (/** @type {number} */ steady) => {
      const isThere = Math.abs(scrollY - place) < 1;
      if (!isThere) scrollTo(0, place);
      const isDone = steady === STEADY_FRAMES || performance.now() > end;
      frame = isDone ? undefined : requestAnimationFrame(() => step(isThere ? steady + 1 : 0));
    };
    step(0);
  });
}
