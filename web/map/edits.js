// The user's edits, and their history for undo and redo. Each edit dismisses the notice about the one before.
/** @import { Change, Definition, Version } from "../types.js" */
import { dismiss, report } from "./notice.js";
import { openWorld, state } from "./state.js";
import { Conflict, enqueue, write, writeNew } from "./writes.js";

/** Makes the zone `definition`, or deletes it, if it still is `from`. @typedef {{ from: Version, definition: Definition | null }} Step */

const MOST_STEPS = 100;

/** @type {Step[]} */
const undoable = [];
/** @type {Step[]} */
const redoable = [];

export const canUndo = () => undoable.length > 0;
export const canRedo = () => redoable.length > 0;

/** @param {Step} back */
function remember(back) {
  undoable.push(back);
  if (undoable.length > MOST_STEPS) undoable.shift();
  redoable.length = 0;
}

/**
 * @param {string} world
 * @param {Definition} definition
 */
export function create(world, definition) {
  dismiss();
  return enqueue(async (signal) => {
    remember({ from: await writeNew(world, definition, signal), definition: null });
  });
}

/**
 * Changes, renames or deletes a zone. Resolves to what it then is.
 * @param {Version} seen the zone that the edit was made on
 * @param {Change} change
 */
export function save(seen, change) {
  dismiss();
  return enqueue(async (signal) => {
    const { to, was } = await write(seen, change, signal);
    if (was) remember({ from: to, definition: was });
    return to;
  });
}

/**
 * Takes a step, in whichever world it belongs to. Resolves to the step that leads back.
 * @param {Step} step
 * @param {AbortSignal} signal
 * @returns {Promise<Step>}
 */
async function take({ from, definition }, signal) {
  openWorld(from.world);
  if (from.revision === null && definition)
    return { from: await writeNew(from.world, definition, signal), definition: null };
  const { to, was } = await write(from, () => definition, signal);
  return { from: to, definition: was ?? definition };
}

/**
 * @param {Step[]} source
 * @param {Step[]} target
 */
function travel(source, target) {
  dismiss();
  enqueue(async (signal) => {
    const step = source.at(-1);
    if (!step || state.preview) return;
    try {
      target.push(await take(step, signal));
      source.pop();
    } catch (error) {
      // A step that conflicts can never be taken; any other can be tried again.
      if (error instanceof Conflict) source.pop();
      throw error;
    }
  }).catch(report);
}

/** Work in progress, such as a ring that is being drawn, is undone before anything that is saved. */
export const undo = () => state.tool?.undo?.() || travel(undoable, redoable);
export const redo = () => state.tool?.isBusy?.() || travel(redoable, undoable);
