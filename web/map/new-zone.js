// Asks for a new zone's name and id, and creates it.
/** @import { Definition } from "../types.js" */
import { byId } from "./dom.js";
import { create } from "./edits.js";
import { runDialog } from "./form-dialog.js";
import { idFromName, readFreeId } from "./inputs.js";
import { notify } from "./notice.js";
import { keyOf, openWorld, state, watch } from "./state.js";

const name = byId("new-name", HTMLInputElement);
const id = byId("new-id", HTMLInputElement);

/** The `keyOf` each zone that this page saw deleted or renamed. Game code may still ask for it. @type {Set<string>} */
const retired = new Set();
let last = { world: state.world, zones: state.zones };

watch(["zones"], () => {
  const { world, zones } = state;
  if (zones && world === last.world)
    for (const old of last.zones?.keys() ?? []) if (!zones.has(old)) retired.add(keyOf(world, old));
  last = { world, zones };
});

/** An id for the name that no zone has, or has had while this page was open. */
function freshId() {
  const stem = idFromName(name.value);
  let fresh = stem;
  for (let count = 2; state.zones?.has(fresh) || retired.has(keyOf(state.world, fresh)); count++)
    fresh = `${stem}-${count}`;
  return fresh;
}

/**
 * Resolves to whether the zone was created.
 * @param {string} title
 * @param {Partial<Definition>} shape
 */
export function createNamed(title, shape) {
  const { world } = state;
  let isIdTyped = false;
  byId("new-title").textContent = title;
  name.value = id.value = "";
  id.oninput = () => (isIdTyped = id.value !== "");
  name.oninput = () => isIdTyped || (id.value = freshId());
  function again() {
    openWorld(world);
    createNamed(title, shape);
  }
  const offerAgain = () =>
    notify("Its drawing is kept.", { isError: true, action: { name: "Try again", run: again } });
  const act = async () => create({ id: readFreeId(id.value), name: name.value.trim(), ...shape }, offerAgain);
  return runDialog("new", act, () => id);
}
