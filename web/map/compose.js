// The steps of a composed zone, as its definition spells them and as the map does.
/** @import { Definition, Operation, Step } from "../types.js" */

/** @type {Record<Operation, string>} */
export const OPERATIONS = { add: "Add", subtract: "Subtract", intersect: "Intersect" };

/** @param {Step} step */
export function readStep(step) {
  const [[field, value]] = Object.entries(step);
  const operation = /** @type {Operation} */ (field.replace("_tag", ""));
  return { operation, byTag: field !== operation, names: [value].flat() };
}

/**
 * @param {ReturnType<typeof readStep>} step
 * @returns {Step}
 */
export const writeStep = ({ operation, byTag, names }) => ({
  [byTag ? `${operation}_tag` : operation]: names.length === 1 ? names[0] : names,
});

/**
 * The same definition if no step names `from`.
 * @param {Definition} definition
 * @param {string} from
 * @param {string} to
 */
export function withPartRenamed(definition, from, to) {
  const steps = (definition.compose ?? []).map(readStep);
  const naming = steps.filter(({ byTag, names }) => !byTag && names.includes(from));
  for (const step of naming) step.names = step.names.map((name) => (name === from ? to : name));
  return naming.length ? { ...definition, compose: steps.map(writeStep) } : definition;
}
