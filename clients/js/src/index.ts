export { Zonekeeper, type ZonekeeperOptions } from "./client.js";
export type { EngineSource } from "./engine.js";
export { ZonekeeperError, type ErrorCode } from "./error.js";
export type { ZoneEvent } from "./events.js";
export type { PackedNearest, PackedPaths, PackedZones, RayPoints } from "./frame.js";
export { Mirror, type LocalOptions, type MirrorChange, type MirrorOptions } from "./mirror.js";
export type { PackedSample, Queries } from "./queries.js";
export type * from "./types.js";
export type { WriteOptions, Writes } from "./writes.js";
