// The tools, and the buttons over the map.
/** @import { Tool } from "../types.js" */
import { byId } from "./dom.js";
import { canRedo, canUndo, redo, undo } from "./edits.js";
import { iconButton } from "./icons.js";
import { overlayPainters, redrawOverlay, surface } from "./stage.js";
import { state, update, watch } from "./state.js";
import { composeTool } from "./tool-compose.js";
import { drawTool, holeTool } from "./tool-draw.js";
import { editTool } from "./tool-edit.js";
import { linkTool } from "./tool-link.js";
import { pathTool } from "./tool-path.js";
import { probeTool } from "./tool-probe.js";
import { selectTool } from "./tool-select.js";

export const TOOLS = /** @type {const} */ ([
  { icon: "select", name: "Select", tool: selectTool },
  { icon: "edit", name: "Edit", tool: editTool },
  { icon: "draw", name: "Draw", tool: drawTool },
  { icon: "hole", name: "Hole", tool: holeTool },
  { icon: "probe", name: "Probe", tool: probeTool },
  { icon: "path", name: "Path", tool: pathTool },
  { icon: "compose", name: "Compose", tool: composeTool },
  { icon: "link", name: "Link", tool: linkTool },
]);

/** @param {Tool} tool */
export function useTool(tool) {
  if (state.preview) return;
  state.tool?.reset?.();
  update({ tool });
  surface.focus();
}

export function startToolbar() {
  TOOLS.forEach(({ icon, name, tool }, index) => {
    const button = iconButton(icon, name, () => useTool(tool), {
      labelled: true,
      shortcut: String(index + 1),
    });
    byId("tools").append(button);
    watch(["tool", "preview"], () => {
      button.ariaPressed = String(state.tool === tool);
      button.disabled = state.preview !== null;
      if (state.tool === tool) surface.dataset.tool = icon;
    });
  });
  watch(["world", "preview"], () => {
    state.tool?.reset?.();
    update({ tool: selectTool });
  });
  update({ tool: selectTool });

  const undoButton = iconButton("undo", "Undo", undo, { shortcut: "Ctrl+Z" });
  const redoButton = iconButton("redo", "Redo", redo, { shortcut: "Ctrl+Shift+Z" });
  byId("history").append(undoButton, redoButton);
  overlayPainters.push(() => {
    const isBusy = state.tool?.isBusy?.() ?? false;
    undoButton.disabled = !(isBusy || canUndo());
    redoButton.disabled = isBusy || !canRedo();
  });
  watch(["waiting", "worlds"], redrawOverlay);
  // After a click on a button over the map, keys go to the map again; a button that was reached by Tab keeps them.
  for (const group of ["history", "animals", "camera"]) {
    byId(group).addEventListener("click", ({ detail: clicks }) => {
      if (clicks) surface.focus();
      redrawOverlay();
    });
  }

  const play = iconButton("play", "Play", () => update({ playing: !state.playing }), {
    labelled: true,
    shortcut: "P",
  });
  play.ariaPressed = "false";
  byId("animals").append(play);
  watch(["playing"], () => (play.ariaPressed = String(state.playing)));
}
