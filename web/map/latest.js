// Keeps requests that follow the pointer, a field or a busy zone from piling up or finishing out of order.

/**
 * Returns a function that starts `task`; called during a run, it has the task run once more afterwards.
 * The task can ask whether that has happened, and so whether its result is already out of date.
 * @param {(outdated: () => boolean) => Promise<void>} task
 * @param {(error: unknown) => void} failed
 */
export function latest(task, failed) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await task(() => again).catch((error) => again || failed(error));
    }
    running = false;
  };
}
