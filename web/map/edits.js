// Saves edits, and undoes them. Every write names the revision that it was made on, so nobody's work is overwritten.
/** @import { Definition, Detail } from "../types.js" */
import { ask, hasStatus, send, zoneCall } from "./api.js";
import { notify, report } from "./notice.js";
import { choose, state, watch } from "./state.js";
import { refresh } from "./sync.js";

/** A zone at one time; null when it does not exist. @typedef {{ definition: Definition, revision: number } | null} Version */
/** @typedef {{ id: string, from: Version, to: Version }} Step */

const MOST_STEPS = 100;

/** @type {Step[]} */
const undoable = [];
/** @type {Step[]} */
const redoable = [];
/** Writes go one at a time, since each needs the revision that the last one made. */
let queue = Promise.resolve(true);
/** @type {(canUndo: boolean, canRedo: boolean) => void} */
let listener = () => {};

const announce = () => listener(undoable.length > 0, redoable.length > 0);

/** @param {typeof listener} next */
export function onHistoryChange(next) {
  listener = next;
  announce();
}

/**
 * Makes the zone what `to` is, if it still is what `from` is. Returns the step that leads back.
 * @param {Step} step
 * @returns {Promise<Step>}
 */
async function take({ id, from, to }) {
  const call = { ...zoneCall(id), ifMatch: from?.revision };
  if (!to) {
    await send({ ...call, method: "DELETE" });
  } else {
    const json = to.definition;
    const { revision } = await ask(
      from ? { ...call, method: "PUT", json } : { ...call, method: "POST", path: "zones", json },
    );
    // The same version is back under a new revision, which the steps that start from it must now name.
    for (const step of [...undoable, ...redoable]) {
      if (step.id === id && step.from?.revision === to.revision) step.from.revision = revision;
    }
    to.revision = revision;
  }
  refresh(id, to ? "put" : "delete");
  if (to && !from) choose(id);
  return { id, from: to, to: from };
}

/**
 * Resolves to whether the work was saved.
 * @param {() => Promise<void>} work
 */
function enqueue(work) {
  queue = queue
    .then(work)
    .then(
      () => true,
      (error) => {
        if (hasStatus(error, 404, 412))
          notify("Someone else changed this zone, so your change was not saved. The map shows theirs.", true);
        else report(error);
        return false;
      },
    )
    .finally(announce);
  return queue;
}

/**
 * Creates, replaces or deletes a zone. Resolves to whether it was saved.
 * @param {string} id
 * @param {Detail | null} base the zone that the edit was made on
 * @param {Definition | null} definition
 */
export const save = (id, base, definition) =>
  enqueue(async () => {
    const from = base && { definition: base.definition, revision: base.revision };
    undoable.push(await take({ id, from, to: definition && { definition, revision: NaN } }));
    if (undoable.length > MOST_STEPS) undoable.shift();
    redoable.length = 0;
  });

/**
 * @param {Step[]} source
 * @param {Step[]} target
 */
const travel = (source, target) =>
  enqueue(async () => {
    const step = source.at(-1);
    if (!step || state.preview) return;
    try {
      target.push(await take(step));
      source.pop();
    } catch (error) {
      // A step that conflicts can never be taken; one that met an absent server can be tried again.
      if (hasStatus(error, 404, 409, 412)) source.pop();
      throw error;
    }
  });

export const undo = () => travel(undoable, redoable);
export const redo = () => travel(redoable, undoable);

watch(["world"], () => {
  undoable.length = redoable.length = 0;
  announce();
});
