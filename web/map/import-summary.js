// What an import would do, in words.
/** @import { Imported } from "../types.js" */
import { counted } from "./dom.js";
import { inMapWords } from "./wording.js";
import { titleOf } from "./zone.js";

const MOST_NOTES = 50;

/**
 * @typedef {"new" | "changed" | "overwritten" | "deleted"} Outcome
 * @typedef {{ world: string, id: string, outcome: Outcome }} Effect
 */

/**
 * @param {Imported} preview
 * @returns {Effect[]}
 */
export function effectsOf({ changes, overwritten }) {
  const edited = new Set(overwritten);
  return changes.map(({ world, id, change }) => {
    if (change === "changed" && edited.has(id)) return { world, id, outcome: "overwritten" };
    return { world, id, outcome: change === "created" ? "new" : change === "changed" ? change : "deleted" };
  });
}

/**
 * For each world, its counts, such as "2 new, 1 deleted, 5 unchanged".
 * @param {Imported} preview
 * @param {Effect[]} effects
 */
export function countsByWorld({ zones }, effects) {
  /** @type {Map<string, Record<Outcome | "unchanged", number>>} */
  const worlds = new Map();
  for (const { world } of zones) {
    const counts = worlds.get(world) ?? { new: 0, changed: 0, overwritten: 0, deleted: 0, unchanged: 0 };
    counts.unchanged++;
    worlds.set(world, counts);
  }
  for (const { world, outcome } of effects) {
    const counts = worlds.get(world);
    if (counts) counts[outcome]++;
    if (counts && outcome !== "deleted") counts.unchanged--;
  }
  return [...worlds].map(([world, counts]) => {
    const words = Object.entries(counts).map(
      ([name, count]) => count && `${count.toLocaleString("en")} ${name}`,
    );
    return { world, counts: words.filter(Boolean).join(", ") };
  });
}

/**
 * One note for each reason, since a level may skip a hundred coins for the same one.
 * @param {Imported["skipped"]} skipped
 */
function skipNotes(skipped) {
  /** @type {Map<string, { first: string, more: number }>} */
  const byReason = new Map();
  for (const { name, reason } of skipped) {
    const group = byReason.get(reason);
    if (group) group.more++;
    else byReason.set(reason, { first: name, more: 0 });
  }
  return [...byReason].map(
    ([reason, { first, more }]) => `Skips ${first}${more ? ` and ${more} more` : ""}: ${reason}`,
  );
}

/**
 * What would be lost comes first.
 * @param {Imported} preview
 * @param {Effect[]} effects
 */
export function notesOn({ zones, skipped, warnings, copies }, effects) {
  const hasManyWorlds = zones.some(({ world }) => world !== zones[0].world);
  const named = (/** @type {Outcome} */ wanted) =>
    effects
      .filter(({ outcome }) => outcome === wanted)
      .map(({ world, id }) => (hasManyWorlds ? `${id} in ${world}` : id));
  const notes = [
    ...named("deleted").map((zone) => `Deletes ${zone}, which this file no longer has.`),
    ...named("overwritten").map((zone) => `Overwrites ${zone}: any edits to it are lost.`),
    ...(copies ? [`Brings back ${copies === 1 ? "1 copy" : `${copies} copies`} of worlds.`] : []),
    ...warnings,
    // A layer that only draws has a box to tick, which says that it is left out.
    ...skipNotes(skipped.filter(({ decoration }) => !decoration)),
    ...zones.flatMap((zone) => zone.warnings.map((warning) => `${titleOf(zone)}: ${warning}`)),
  ].map(inMapWords);
  const more = notes.length - MOST_NOTES;
  return more > 0 ? [...notes.slice(0, MOST_NOTES), `And ${counted(more, "more note")}.`] : notes;
}
