// The one queue that every edit goes through.
//
// An edit is one request, which says what the zone was and what it is to be. So it happens whole or not at all, it can
// be sent again after a lost reply, and it overwrites nothing that the user has not seen.
/** @import { Definition, Detail, Edit, Schemas, Zone } from "../types.js" */
import { ApiError, ask, hasStatus, isTemporary, nullIfMissing, pause, RETRY_MS } from "./api.js";
import { askForDetail, definitionText, detailCall, pagesOfZones } from "./definition.js";
import { drafted } from "./draft.js";
import { merged } from "./merge.js";
import { messageOf } from "./notice.js";
import { state, update, watch } from "./state.js";
import { refetch } from "./sync.js";
import { afterEdits, publish } from "./waiting.js";
import { successorOf, toZone } from "./zone.js";

/** An edit that can never be made, because of what else has happened to its zone. */
export class Conflict extends Error {}

/** The zone is no more, so its panel is about to close. */
export class Gone extends Conflict {}

export class Overtaken extends Conflict {
  message = "Someone else changed this zone.";
}

/** Who to tell if an edit cannot be saved. @type {WeakMap<Edit, (error: unknown) => void>} */
const refusals = new WeakMap();
/** The stored zones when a version of a zone was last among them. @type {WeakMap<Detail, Map<string, Zone>>} */
const lastSeenAmong = new WeakMap();
let patience = new AbortController();
/** The signal of the one loop that is sending, if any is. @type {AbortSignal | null} */
let sendingUnder = null;

/** @type {(world: string, from: Definition | undefined, to: Definition | undefined, signal: AbortSignal) => Promise<Schemas["Edited"]>} */
function post(world, from, to, signal) {
  const [before, after] = [from, to].map((definition) => (definition ? definitionText(definition) : "null"));
  return ask(
    { method: "POST", path: "edit", query: { world }, text: `{"from":${before},"to":${after}}` },
    signal,
  );
}

/** @type {(world: string, id: string, signal: AbortSignal) => ReturnType<typeof askForDetail>} */
const read = (world, id, signal) => askForDetail(detailCall(world, id), signal);

/** @param {Detail | null} zone */
function noteNeighbours(zone) {
  if (zone?.world === state.world && state.stored?.has(zone.id)) lastSeenAmong.set(zone, state.stored);
}

/**
 * Why an edit's zone is not there: the conflict, if it lives on under another id.
 * @param {Edit} edit
 * @param {AbortSignal} signal
 */
async function renaming(edit, signal) {
  const { world, from } = edit;
  for await (const page of pagesOfZones({ world }, signal)) {
    const successor = from && successorOf(toZone(from), lastSeenAmong.get(from) ?? null, page.map(toZone));
    if (successor) return new Conflict(`Someone else renamed this zone to ${successor.id}.`);
  }
  return undefined;
}

/**
 * @param {Edit} edit
 * @param {AbortSignal} signal
 */
async function attempt(edit, signal) {
  const { world } = edit;
  let [from, to] = [edit.from?.definition, edit.to?.definition];
  for (;;) {
    try {
      const { changed } = await post(world, from, to, signal);
      const conflict = !to && !changed && (await renaming(edit, signal));
      if (conflict) throw conflict;
      return;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.code === "world_not_found") throw new Gone("Its world has expired.");
      if (error.code === "zone_not_found")
        throw (await renaming(edit, signal)) ?? new Gone("Someone else deleted this zone.");
      if (error.code === "zone_exists" && /has a zone/.test(error.message))
        throw new Conflict(`Another zone has the id "${to?.id}".`);
      if (!hasStatus(error, 412) || !from) throw hasStatus(error, 409) ? new Conflict(error.message) : error;
    }
    const theirs = (await read(world, from.id, signal).catch(nullIfMissing))?.definition;
    if (!theirs) continue;
    const both = to && definitionText(theirs) !== definitionText(from) && merged(from, to, theirs);
    if (!both) throw new Overtaken();
    [from, to] = [theirs, both];
  }
}

/**
 * Tries until the server gives an answer, good or bad.
 * @param {Edit} edit
 * @param {AbortSignal} signal
 */
async function send(edit, signal) {
  for (let tries = 0; ; tries++) {
    try {
      return await attempt(edit, signal);
    } catch (error) {
      // A try that got no answer may have been carried out, and someone else may have built on it.
      if (tries && error instanceof Conflict) error.message += " An earlier try may have been saved first.";
      if (!isTemporary(error) || signal.aborted) throw error;
      update({ saveTrouble: `Not saved yet. ${messageOf(error)} Trying again…` });
      await pause(RETRY_MS);
    }
  }
}

/**
 * Takes edits out of the queue, and off the map.
 * @param {Edit[]} edits
 * @param {(edit: Edit) => unknown} reasonFor
 */
function withdraw(edits, reasonFor) {
  let { chosen } = state;
  for (const { world, from, to } of edits.toReversed()) {
    const wasChosen = to ? to.id === chosen : chosen === null && state.stored?.has(from?.id ?? "");
    if (world === state.world && wasChosen) chosen = from?.id ?? null;
  }
  publish({ waiting: state.waiting.filter((edit) => !edits.includes(edit)), chosen, saveTrouble: "" });
  for (const edit of edits) {
    refetch(edit);
    refusals.get(edit)?.(reasonFor(edit));
  }
}

/**
 * Makes the later edits to a zone as if the first had never been made. Returns those that cannot do without it.
 * @param {Edit} refused
 */
function rebaseAfter(refused) {
  const dependants = [];
  /** The zone as the next edit saw it, and as it is without the refused one. */
  let [seen, base] = [refused.to, refused.from];
  for (const edit of state.waiting.slice(1)) {
    const { world, from, to } = edit;
    if (!from || world !== refused.world || from.id !== seen?.id) continue;
    seen = to;
    // Under an id that it never got, an edit could reach another zone.
    const definition =
      base?.id === from.id &&
      (to ? merged(from.definition, to.definition, base.definition) : base.definition);
    if (!base || !definition) {
      dependants.push(edit);
      continue;
    }
    [edit.from, edit.to] = [base, to && drafted(base, definition)];
    base = edit.to;
  }
  return dependants;
}

async function sendAll() {
  const { signal } = patience;
  if (sendingUnder === signal) return;
  sendingUnder = signal;
  while (state.waiting.length && !signal.aborted) {
    const [edit] = state.waiting;
    try {
      await send(edit, signal);
      signal.throwIfAborted();
      refetch(edit, { isSaved: true });
      publish({ stored: afterEdits(state.stored, [edit]), waiting: state.waiting.slice(1), saveTrouble: "" });
      noteNeighbours(edit.to);
    } catch (error) {
      const knockOn = new Conflict("It builds on an edit that was not saved.");
      if (!signal.aborted)
        withdraw([edit, ...rebaseAfter(edit)], (lost) => (lost === edit ? error : knockOn));
    }
  }
  if (!signal.aborted) sendingUnder = null;
}

/**
 * Shows an edit at once, and saves it after all that were made before it.
 * @param {Edit} edit
 * @param {(error: unknown) => void} refuse is called if it cannot be saved, once it is off the map again
 */
export function enqueue(edit, refuse) {
  const { world, from, to } = edit;
  refusals.set(edit, refuse);
  noteNeighbours(from);
  const takesChoice = world === state.world && (!from || from.id === state.chosen);
  publish({ waiting: [...state.waiting, edit], chosen: takesChoice ? (to?.id ?? null) : state.chosen });
  sendAll();
}

/** Stops trying to save what is in the queue. */
export function giveUp() {
  patience.abort();
  patience = new AbortController();
  withdraw(state.waiting, () => new Error("You stopped trying, so it may not be saved."));
}

/** @type {(() => void)[]} */
const awaiting = [];
watch(["waiting"], () => state.waiting.length || awaiting.splice(0).forEach((resume) => resume()));

/** For a write that is no edit, and must come after them. @returns {Promise<void>} */
export const allSent = () =>
  new Promise((resume) => (state.waiting.length ? awaiting.push(resume) : resume()));
