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

export interface Definition {
  id?: string;
  source?: string;
  height?: { min?: number; max?: number };
  tags?: string[];
  plane?: Plane;
  transform?: Transform;
  properties?: object;
  polygon?: Position[];
  holes?: Position[][];
  paths?: Position[][];
  fill?: "evenodd" | "nonzero";
  [field: string]: unknown;
}

export interface Summary {
  id: string;
  name?: string;
  world: string;
  plane: Plane;
  tags: string[];
  priority: number;
  properties?: Record<string, unknown>;
  area: number;
  bounds: { min: Named; max: Named };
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
}

export interface Call {
  method?: string;
  /** Relative to the page, so that the map also works behind a proxy's path prefix. */
  path: string;
  query?: Record<string, string | number | boolean | string[] | undefined>;
  json?: unknown;
  file?: File;
  ifMatch?: number;
}

/** What the pointer and the keyboard do on the map. Points are in world coordinates. */
export interface Tool {
  hint(): string;
  /** Whether it makes new zones. */
  draws?: boolean;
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
  /** Forgets any work in progress. */
  reset?(): void;
}
