// The shapes that the map's modules share. Only the type checker reads this file.

/** A point in the two axes of a world's plane, or on the screen. */
export type Vec = [number, number];
export type Box = { min: Vec; max: Vec };
export type Axis = "x" | "y" | "z";
export type Plane = "xy" | "xz" | "yz";
/** A point with named axes, as in a reply. */
export type Named = Partial<Record<Axis, number>>;
/** A point as a definition spells it. */
export type Position = number[] | Named;

export interface Transform {
  position?: Position;
  offset?: Position;
  scale?: Position | number;
  rotation?: number;
}

export type Operation = "add" | "subtract" | "intersect";
/** A step of a composed zone: one operation, by ids or by tags. */
export type Step = Record<string, string | string[]>;

export interface Definition {
  id: string;
  name?: string;
  source?: string;
  height?: { min?: number; max?: number };
  tags?: string[];
  plane?: Plane;
  transform?: Transform;
  /** As JSON text. */
  priority?: string;
  /** As JSON text. */
  properties?: string;
  polygon?: Position[];
  holes?: Position[][];
  paths?: Position[][];
  fill?: "evenodd" | "nonzero";
  geometry?:
    { type: "Polygon"; coordinates: Position[][] } | { type: "MultiPolygon"; coordinates: Position[][][] };
  wkt?: string;
  mesh?: object;
  link?: object;
  rect?: { min: Position };
  circle?: { center: Position };
  compose?: Step[];
  weld?: number;
}

/** A zone at one time. The revision is null when it does not exist. */
export interface Version {
  world: string;
  id: string;
  revision: number | null;
}

/** An edit: what to make of the zone as it is by then. Null deletes it. */
export type Change = (zone: Detail, signal: AbortSignal) => Definition | null | Promise<Definition | null>;

/** Why the map is not current. With no reason, it soon will be. */
export interface Trouble {
  label: string;
  reason: string;
}

export interface TileLayer {
  name: string;
  source_object: string;
  tiles: number;
  solid: boolean;
  imported: boolean;
}

/** The options of a file's last import. */
export interface EarlierOptions {
  prefix?: string;
  tags?: string[];
  plane?: Plane;
  tile_layers?: string[];
  solid?: string[];
  not_solid?: string[];
  walkable?: boolean;
  point_radius?: number;
}

/** The reply to an import, or to its dry run. */
export interface Imported {
  format: string;
  plan: string;
  zones: Summary[];
  changes: { world: string; id: string; change: "created" | "changed" | "deleted"; replaces?: number }[];
  created: number;
  changed: number;
  copies: number;
  overwritten: string[];
  earlier_options?: EarlierOptions;
  skipped: { name: string; reason: string; source_object?: string }[];
  warnings?: string[];
  tile_layers: TileLayer[];
}

export interface Summary {
  id: string;
  name?: string;
  world: string;
  plane: Plane;
  source?: string;
  tags: string[];
  priority: number;
  properties?: Record<string, unknown>;
  area: number;
  composed?: boolean;
  link?: object;
  bounds?: { min: Named; max: Named };
  vertex_count: number;
  triangle_count: number;
  revision: number;
  warnings: string[];
  rings: { hole: boolean; points: Named[] }[];
}

export interface Detail extends Summary {
  definition: Definition;
}

/** A summary that is ready to draw: each ring is a flat list of plane coordinates. */
export interface Zone extends Omit<Summary, "rings" | "bounds"> {
  rings: Float64Array[];
  box: Box;
  hue: number;
  /** Only if it was made from a `Detail`. */
  definition?: Definition;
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
  /** How many milliseconds of silence end the call. */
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
