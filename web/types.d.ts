// The shapes that the map's modules share. Only the type checker reads this file.
// `npm run types` makes schema.d.ts from openapi.yaml.
import type { components } from "./schema.js";

export type Schemas = components["schemas"];

/** A point in the two axes of a world's plane, or on the screen. */
export type Vec = [number, number];
export type Box = { min: Vec; max: Vec };
/** A range of heights. An open end is infinite. */
export type Range = { min: number; max: number };
export type Axis = keyof Named;
export type Plane = Schemas["Plane"];
/** A point with named axes, as in a reply. */
export type Named = Schemas["WorldPoint"];
/** A point as a stored definition spells it. */
export type Position = number[] | Named;

/** The server reads many spellings of a definition, and writes only this one. */
type Canonical<T> = T extends null
  ? never
  : { [Field in keyof T]: Schemas["Position"] extends T[Field] ? Position : Exclude<T[Field], null> };

export type Transform = Omit<Canonical<Schemas["Transform"]>, "scale"> & { scale?: Position | number };
export type Link = Canonical<Schemas["Link"]> & { from: Position; to: Position };
export type Operation = "add" | "subtract" | "intersect";
/** A step of a composed zone: one operation, by ids or by tags. */
export type Step = { [Field in keyof Schemas["ComposeStep"]]?: string | string[] };

interface AsTheMapHoldsIt {
  id: string;
  /** These two are JSON text, so that saving cannot alter them. */
  priority?: string;
  properties?: string;
  height?: Canonical<Schemas["HeightRange"]>;
  transform?: Transform;
  polygon?: Position[];
  holes?: Position[][];
  paths?: Position[][];
  geometry?:
    { type: "Polygon"; coordinates: Position[][] } | { type: "MultiPolygon"; coordinates: Position[][][] };
  rect?: Canonical<Schemas["Rect"]>;
  circle?: Canonical<Schemas["Circle"]>;
  compose?: Step[];
  link?: Link;
}
export type Definition = Omit<Canonical<Schemas["Definition"]>, keyof AsTheMapHoldsIt> & AsTheMapHoldsIt;

export type Summary = Omit<Schemas["Summary"], "definition" | "properties"> & {
  properties: Record<string, unknown>;
};
export type Imported = Omit<Schemas["Imported"], "zones"> & { zones: Summary[] };

/** A zone with its rings and its definition. */
export interface Detail extends Summary {
  definition: Definition;
  /** Its rings are as they were drawn, since the server has not repaired them yet. */
  isUnrepaired?: boolean;
}

/** A summary that is ready to draw: each ring is a flat list of plane coordinates. */
export interface Zone extends Omit<Summary, "rings" | "bounds"> {
  rings: Float64Array[];
  box: Box;
  hue: number;
  /** Once its definition has been asked for. */
  detail?: Detail;
}

/** One write. With no `from` it creates the zone, and with no `to` it deletes it. */
export interface Edit {
  world: string;
  from: Detail | null;
  to: Detail | null;
}

/** Why the map is not current. With no reason, it soon will be. */
export interface Trouble {
  label: string;
  reason: string;
}

export interface Call {
  method?: string;
  /** Relative to the page, so that the map also works behind a proxy's path prefix. */
  path: string;
  query?: Record<string, string | number | boolean | string[] | undefined>;
  json?: unknown;
  file?: File;
  /** A body that is JSON already. */
  text?: string;
  headers?: Record<string, string>;
  /** How many milliseconds of silence end the call. By default, a little more than the server gives a request. */
  patience?: number;
  /** Whether a replica that lags may answer. */
  atAnyRevision?: boolean;
}

/** What the pointer and the keyboard do on the map. Points are in world coordinates. */
export interface Tool {
  hint(): string;
  /** Whether it makes new zones. */
  draws?: boolean;
  /** Whether it answers in the inspector. */
  hasPanel?: boolean;
  /** Returns true to take the drag, which otherwise pans. */
  grab?(at: Vec): boolean;
  drag?(at: Vec): void;
  drop?(): void;
  click?(at: Vec): void;
  doubleClick?(at: Vec): void;
  hover?(at: Vec): void;
  /** Returns true if it used the key. */
  key?(event: KeyboardEvent): boolean;
  paint?(pen: CanvasRenderingContext2D): void;
  /** Whether it holds work that is not saved yet. */
  isBusy?(): boolean;
  /** Takes back some of that work. Returns true if there was any. */
  undo?(): boolean;
  /** Forgets any work in progress. */
  reset?(): void;
}
