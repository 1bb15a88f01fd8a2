// The user's edits, and their history for undo and redo. Each edit dismisses the news about the one before.
/** @import { Definition, Detail, Edit } from "../types.js" */
import { drafted, draftedAnew } from "./draft.js";
import { changedGroups } from "./merge.js";
import { dismissNews, messageOf, reportLoss } from "./notice.js";
import { currentPlane, isMatch, openWorld, state, watch } from "./state.js";
import { Conflict, enqueue } from "./writes.js";
import { titleOf } from "./zone.js";

const MOST_STEPS = 100;

/** The edits that undo and redo would take back, the next one last. @type {Edit[]} */
const undoable = [];
/** @type {Edit[]} */
const redoable = [];

export const canUndo = () => undoable.length > 0;
export const canRedo = () => redoable.length > 0;

/** @param {(edit: Edit) => boolean} isUnwanted */
function forget(isUnwanted) {
  for (const edits of [undoable, redoable])
    edits.splice(0, Infinity, ...edits.filter((edit) => !isUnwanted(edit)));
}

/**
 * Undo must not start a world anew that has been deleted.
 * @param {string} world
 */
export const forgetHistoryOf = (world) => forget((edit) => edit.world === world);

// Nor one that was a match, since it would never expire. A plain world also leaves the list with its last zone.
let lastWorlds = state.worlds;
watch(["worlds"], () => {
  const listed = new Set(state.worlds.map(({ name }) => name));
  for (const world of lastWorlds) if (isMatch(world) && !listed.has(world.name)) forgetHistoryOf(world.name);
  lastWorlds = state.worlds;
});

/** @param {Edit} edit */
function describe({ from, to }) {
  if (!from) return `the new zone ${to && titleOf(to)}`;
  if (!to) return `deleting ${titleOf(from)}`;
  if (from.id !== to.id) return `renaming ${from.id} to ${to.id}`;
  const [changed = "definition"] = changedGroups(from.definition, to.definition);
  // A link's cost and direction are in one field with its ends.
  if (from.link && changed === "shape") return `a change to the link ${titleOf(from)}`;
  return `a change to the ${changed} of ${titleOf(from)}`;
}

/**
 * Is given the reason why an edit was not saved. Unless it returns true, for having told the user, the notice does.
 * @typedef {(error: unknown) => boolean | void} OnRefusal
 */

/**
 * @param {Edit} edit
 * @param {OnRefusal} [onRefusal]
 */
function make(edit, onRefusal) {
  dismissNews();
  undoable.push(edit);
  if (undoable.length > MOST_STEPS) undoable.shift();
  redoable.length = 0;
  enqueue(edit, (error) => {
    forget((other) => other === edit);
    if (!onRefusal?.(error)) reportLoss(`${describe(edit)}. ${messageOf(error)}`);
  });
}

/**
 * Makes a zone in the open world.
 * @param {Definition} definition
 * @param {OnRefusal} [onRefusal]
 */
export function create(definition, onRefusal) {
  const [world, plane] = [state.world, currentPlane()];
  make({ world, from: null, to: draftedAnew(world, plane, { plane, ...definition }) }, onRefusal);
}

/**
 * Makes a zone again that has been deleted.
 * @param {Detail} zone
 */
export const restore = (zone) => make({ world: zone.world, from: null, to: zone });

/**
 * Changes or renames a zone, or with null deletes it.
 * @param {Detail} from the zone as the user saw it
 * @param {Definition | null} definition
 * @param {OnRefusal} [onRefusal]
 */
export const save = (from, definition, onRefusal) =>
  make({ world: from.world, from, to: definition && drafted(from, definition) }, onRefusal);

/**
 * Takes back the last edit of `source`, in whichever world it was made.
 * @param {Edit[]} source
 * @param {Edit[]} target
 * @param {string} verb
 */
function travel(source, target, verb) {
  const edit = state.preview ? undefined : source.pop();
  if (!edit) return;
  const [back, place] = [{ world: edit.world, from: edit.to, to: edit.from }, source.length];
  dismissNews();
  openWorld(back.world);
  target.push(back);
  enqueue(back, (error) => {
    forget((other) => other === back);
    // A step that conflicts can never be taken, and must not bar the way to earlier ones.
    if (!(error instanceof Conflict)) source.splice(place, 0, edit);
    reportLoss(`${verb} (${describe(back)}). ${messageOf(error)}`);
  });
}

/** Work in progress, such as a ring that is being drawn, is undone before any edit. */
export const undo = () => state.tool?.undo?.() || travel(undoable, redoable, "an undo");
export const redo = () => state.tool?.isBusy?.() || travel(redoable, undoable, "a redo");
