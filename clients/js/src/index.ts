export { Zonekeeper, type WriteOptions, type ZonekeeperOptions } from "./client.js";
export type { EngineSource } from "./engine.js";
export { ZonekeeperError, type ErrorCode } from "./error.js";
export type { ZoneEvent } from "./events.js";
export { Mirror, type MirrorChange, type MirrorOptions, type PackedZones } from "./mirror.js";
export type { PackedSample, Queries } from "./queries.js";
export type * from "./types.js";
