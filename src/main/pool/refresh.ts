/** Without a display, loops keep to the rate of a common one. */
const REFRESH_MS = 1000 / 60;

/** Runs `task` at the next sixtieth of a second. Returns a function that cancels it. */
export function onNextTick(task: () => void): () => void {
  const timer = setTimeout(task, Math.ceil(REFRESH_MS - ((performance.now() + 1) % REFRESH_MS) + 1));
  return () => clearTimeout(timer);
}
