// The coordinates and the height of the vertex that the Edit tool is on, as numbers to type.
/** @import { Vec } from "../types.js" */
import { byId } from "./dom.js";
import { readNumber, showError } from "./inputs.js";
import { messageOf } from "./notice.js";
import { AXES } from "./plane.js";
import { currentPlane, state, watch } from "./state.js";
import { placeActiveVertex } from "./tool-edit.js";

const HEIGHT = 2;
const inputs = [0, 1, HEIGHT].map((axis) => byId(`vertex-${axis}`, HTMLInputElement));

function show() {
  const { vertex } = state;
  byId("vertex").hidden = !vertex;
  if (!vertex) return;
  [...vertex.at, vertex.height].forEach((value, axis) => {
    const name = AXES[currentPlane()][axis];
    byId(`vertex-${axis}-name`).textContent = axis === HEIGHT ? `Height (${name})` : name;
    // What was typed in one field stays while the save of another comes back.
    if (inputs[axis].dataset.shown === String(value)) return;
    inputs[axis].dataset.shown = String(value);
    inputs[axis].value = String(value ?? "");
    showError(inputs[axis], "");
  });
}

/** @param {number} axis */
function commit(axis) {
  const { vertex } = state;
  if (!vertex) return;
  try {
    const value = readNumber(inputs[axis].value);
    if (axis === HEIGHT) placeActiveVertex(vertex.at, value);
    else if (value === undefined) throw new Error("Use a number, such as 2.5.");
    else placeActiveVertex(/** @type {Vec} */ (vertex.at.with(axis, value)), vertex.height);
    showError(inputs[axis], "");
  } catch (error) {
    showError(inputs[axis], messageOf(error));
  }
}

export function startVertexFields() {
  inputs.forEach((input, axis) => (input.onchange = () => commit(axis)));
  watch(["vertex"], show);
}
