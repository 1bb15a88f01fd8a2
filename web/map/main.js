// The map of a zonekeeper server. It uses the public routes alone.
import { startCamera } from "./camera.js";
import { startEmptyState } from "./empty.js";
import { startImporter } from "./importer.js";
import { startInspector } from "./inspector.js";
import { startKeyboard } from "./keyboard.js";
import { startPlay } from "./play.js";
import { startPointer } from "./pointer.js";
import { startSamples } from "./samples.js";
import { startSidebar } from "./sidebar.js";
import { startSync } from "./sync.js";
import { startToolbar } from "./toolbar.js";
import { startTriangles } from "./triangles.js";

startSidebar();
startCamera();
startToolbar();
startPointer();
startKeyboard();
startInspector();
startSamples();
startTriangles();
startImporter();
startEmptyState();
startPlay();
startSync();
