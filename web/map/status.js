// Says whether the map is current, and whether its edits are saved. Each message goes when its cause does.
import { byId } from "./dom.js";
import { state, watch } from "./state.js";
import { giveUp } from "./writes.js";

function showConnection() {
  const trouble = state.streamTrouble ?? state.syncTrouble;
  byId("connection").textContent = trouble?.label ?? "Live";
  byId("connection").className = `connection ${!trouble ? "live" : trouble.reason ? "broken" : ""}`;
  byId("trouble").textContent = trouble?.reason ?? "";
}

function showSaving() {
  const { unsaved, saveTrouble } = state;
  byId("saving").hidden = !unsaved;
  byId("saving").classList.toggle("error", Boolean(saveTrouble));
  byId("saving-text").textContent = saveTrouble || "Saving…";
  byId("saving-stop").hidden = !saveTrouble;
}

export function startStatus() {
  watch(["streamTrouble", "syncTrouble"], showConnection);
  watch(["unsaved", "saveTrouble"], showSaving);
  byId("saving-stop").onclick = giveUp;
  addEventListener("beforeunload", (event) => {
    if (state.unsaved) event.preventDefault();
  });
}
