// Says whether the map is current, and whether its edits are saved. Each message goes when its cause does.
import { byId, counted } from "./dom.js";
import { hasUnsavedText } from "./field.js";
import { state, watch } from "./state.js";
import { giveUp } from "./writes.js";

function showConnection() {
  const trouble = state.streamTrouble ?? state.syncTrouble;
  byId("connection").textContent = trouble?.label ?? "Live";
  byId("connection").className = `connection ${!trouble ? "live" : trouble.reason ? "broken" : ""}`;
  byId("trouble").textContent = trouble?.reason ?? "";
}

function showSaving() {
  const { waiting, saveTrouble } = state;
  byId("saving").hidden = !waiting.length;
  byId("saving").classList.toggle("error", Boolean(saveTrouble));
  byId("saving-text").textContent = saveTrouble
    ? `${saveTrouble} (${counted(waiting.length, "edit")})`
    : "Saving…";
  byId("saving-stop").hidden = !saveTrouble;
}

export function startStatus() {
  watch(["streamTrouble", "syncTrouble"], showConnection);
  watch(["waiting", "saveTrouble"], showSaving);
  byId("saving-stop").onclick = giveUp;
  addEventListener("beforeunload", (event) => {
    if (state.waiting.length || hasUnsavedText() || state.tool?.isBusy?.()) event.preventDefault();
  });
}
