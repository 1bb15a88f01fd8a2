// On a narrow screen the list and the inspector share one place, under two tabs.
import { byId } from "./dom.js";
import { state, watch } from "./state.js";

const tabs = byId("tabs").querySelectorAll("button");

/** @param {string} name */
function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of tabs) tab.ariaPressed = String(tab.value === name);
}

export function startTabs() {
  for (const tab of tabs) tab.onclick = () => showTab(tab.value);
  watch(["chosen", "preview", "playing", "tool"], () => {
    const hasDetails = state.chosen !== null || state.preview || state.playing || state.tool?.hasPanel;
    showTab(hasDetails ? "details" : "zones");
  });
  // A tool answers at the top of the inspector.
  watch(["tool"], () => state.tool?.hasPanel && byId("inspector").scrollTo(0, 0));
  showTab("zones");
}
