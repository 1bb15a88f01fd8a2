// Loads the WebAssembly engine, which has the interface of clients/native/include/zonekeeper.h, and keeps its handles.
import { readText, type Reply } from "./call.js";
import { invalid, refusal, ZonekeeperError } from "./error.js";

/** The engine: the address of `engine.wasm`, its bytes, or the module that was compiled from them. */
export type EngineSource = string | URL | BufferSource | WebAssembly.Module;

/** The functions that take handles, addresses and lengths, and give a reply: 0 for a question that was answered. */
export type Entry =
  | `zk_${"call_if" | "apply" | "load" | "zone_new"}`
  | `zk_${"contains" | "locate" | "nearest" | "raycast" | "path" | "wander"}`;

type Helper = `zk_${"allocate" | "deallocate" | "zone_free" | `reply_${"status" | "body" | "header" | "free"}`}`;

interface Exports extends Record<Entry | Helper, (...numbers: number[]) => number> {
  memory: WebAssembly.Memory;
  zk_new_from: (entropy: bigint) => number;
}

/** The bytes of a `zk_point`, and the offset of its `axes`. */
export const [POINT_BYTES, AXES] = [32, 24];

/** Beyond this many, the handles of zones are dropped, since the zones may be long gone. */
const MAX_HANDLES = 4096;

const encoder = new TextEncoder();

/** The package's own engine, which is compiled once for all mirrors. */
let ownModule: Promise<WebAssembly.Module> | undefined;

/** One instance of the engine, which holds one world. Its memory is freed when the object is. */
export class Engine {
  readonly handle: number;
  private fault: ZonekeeperError | undefined;
  private readonly zones = new Map<string, number>();
  /** What the last call used, which is freed when the next begins. */
  private readonly blocks: [address: number, words: number][] = [];
  private lastReply = 0;
  /** Room for one point and its answer, and views of it. They are empty once the memory has grown. */
  private readonly pointAddress: number;
  private pointNumbers = new Float64Array(0);
  private pointIntegers = new Uint32Array(0);

  private constructor(
    private readonly exports: Exports,
    readonly world: string,
  ) {
    const [entropy = 0n] = crypto.getRandomValues(new BigUint64Array(1));
    this.handle = exports.zk_new_from(entropy);
    this.pointAddress = exports.zk_allocate(POINT_BYTES / 8 + 1) >>> 0;
  }

  static async open(world: string, source?: EngineSource): Promise<Engine> {
    const instance = await WebAssembly.instantiate(await (source ? compile(source) : compileOwn()));
    return new Engine(instance.exports as unknown as Exports, world);
  }

  /** Any call may make the memory grow, which replaces this. */
  get buffer(): ArrayBuffer {
    return this.exports.memory.buffer;
  }

  /** Runs one call: its allocations, the call itself and the reading of its answer. */
  run<T>(work: () => T): T {
    if (this.fault) throw this.fault;
    try {
      for (const [address, words] of this.blocks.splice(0)) this.exports.zk_deallocate(address, words);
      return work();
    } catch (cause) {
      throw this.noteFault(cause);
    }
  }

  /** Zeroed room, until the next call. */
  allocate(bytes: number): number {
    const words = Math.ceil(bytes / 8);
    // An address is unsigned, and arrives as a signed number.
    const address = this.exports.zk_allocate(words) >>> 0;
    this.blocks.push([address, words]);
    return address;
  }

  /** The address of a copy of `text`, which the caller knows as `field`. */
  text(field: string, text: string): number {
    if (typeof text !== "string" || text.includes("\0")) throw invalid(field, `${field} must be text with no NUL`);
    return this.bytes(text)[0];
  }

  /** The address and the length of a copy of `content`. A NUL follows it. */
  bytes(content: string | Uint8Array): [address: number, length: number] {
    const bytes = typeof content === "string" ? encoder.encode(content) : content;
    const address = this.allocate(bytes.byteLength + 1);
    new Uint8Array(this.buffer).set(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength), address);
    return [address, bytes.byteLength];
  }

  /** Throws the function's error. Its reply, if it has one, is good until the next. */
  invoke(entry: Entry, ...numbers: number[]): Uint8Array {
    this.exports.zk_reply_free(this.lastReply);
    this.lastReply = this.exports[entry](...numbers);
    if (this.lastReply === 0) return new Uint8Array(0);
    const [status, length] = [this.exports.zk_reply_status(this.lastReply), this.allocate(4)];
    const address = this.exports.zk_reply_body(this.lastReply, length) >>> 0;
    const body = new Uint8Array(this.buffer, address, this.integerAt(length));
    if (status >= 300) throw refusal(status, readText({ body }));
    return body;
  }

  integerAt(address: number): number {
    return new DataView(this.buffer).getUint32(address, true);
  }

  /** Gives the world a reply of `/changes`, or the zones of an export. */
  update(entry: "zk_apply" | "zk_load", content: string | Uint8Array): Uint8Array {
    return this.run(() => this.invoke(entry, this.handle, this.text("world", this.world), ...this.bytes(content)));
  }

  /** Answers a request as the server would. Reading a header ends the life of the body. */
  answer(method: string, target: string, content: string | Uint8Array = "", ifMatch?: string): Reply {
    const body = this.run(() => {
      const head = [this.text("method", method), this.text("target", target)];
      const guard = ifMatch === undefined ? 0 : this.text("ifRevision", ifMatch);
      return this.invoke("zk_call_if", this.handle, ...head, ...this.bytes(content), guard);
    });
    const header = (name: string) => {
      const address = this.exports.zk_reply_header(this.lastReply, this.text("name", name)) >>> 0;
      const rest = new Uint8Array(this.buffer, address);
      return address === 0 ? null : readText({ body: rest.subarray(0, rest.indexOf(0)) });
    };
    return { body, header };
  }

  /** The handle of whichever zone has this id. */
  zone(id: string): number {
    let handle = this.zones.get(id);
    if (handle !== undefined) return handle;
    if (this.zones.size >= MAX_HANDLES) {
      for (const old of this.zones.values()) this.exports.zk_zone_free(old);
      this.zones.clear();
    }
    const place = this.allocate(4);
    this.invoke("zk_zone_new", this.handle, this.text("world", this.world), this.text("id", id), place);
    this.zones.set(id, (handle = this.integerAt(place)));
    return handle;
  }

  /** Whether the zone holds a point with these `axes`, or `undefined` if the route must say what is wrong. */
  contains(id: string, x: number, y: number, z: number, axes: number): boolean | undefined {
    if (this.fault) throw this.fault;
    const zone = this.zones.get(id) ?? (id.includes("\0") ? 0 : this.run(() => this.zone(id)));
    if (this.pointNumbers.length === 0) this.viewPoint();
    this.pointNumbers[0] = x;
    this.pointNumbers[1] = y;
    this.pointNumbers[2] = z;
    this.pointIntegers[AXES / 4] = axes;
    try {
      const error = this.exports.zk_contains(zone, 0, this.pointAddress, 1, this.pointAddress + POINT_BYTES);
      if (error !== 0) return void this.exports.zk_reply_free(error);
    } catch (cause) {
      throw this.noteFault(cause);
    }
    if (this.pointNumbers.length === 0) this.viewPoint();
    return this.pointIntegers[POINT_BYTES / 4] === 1;
  }

  private viewPoint(): void {
    this.pointNumbers = new Float64Array(this.buffer, this.pointAddress, 3);
    this.pointIntegers = new Uint32Array(this.buffer, this.pointAddress, POINT_BYTES / 4 + 1);
  }

  /** If the engine stopped halfway through, as when its memory runs out, nothing in it can be trusted. */
  private noteFault(cause: unknown): unknown {
    if (!(cause instanceof WebAssembly.RuntimeError)) return cause;
    this.fault = new ZonekeeperError(500, "internal", "the mirror's engine has failed; make a new mirror", { cause });
    return this.fault;
  }
}

function compileOwn(): Promise<WebAssembly.Module> {
  return (ownModule ??= compile(new URL("./engine.wasm", import.meta.url)).catch((error: unknown) => {
    ownModule = undefined;
    throw error;
  }));
}

async function compile(source: EngineSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source === "string" || source instanceof URL) return WebAssembly.compile(await download(source));
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return WebAssembly.compile(source);
  throw invalid("engine", "engine must be the address of engine.wasm, its bytes, or a WebAssembly.Module");
}

/** A relative address starts from the page, or where there is none, as under Node, from the working folder. */
async function download(address: string | URL): Promise<BufferSource> {
  const text = address.toString();
  const isFileUrl = text.startsWith("file:");
  const isPath = !("location" in globalThis) && !/^(https?|data|blob):/.test(text);
  if (isFileUrl || isPath) {
    // The name is in a variable so that a bundler for browsers does not look for the module.
    const name = "node:fs/promises";
    const files = (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as {
      readFile(path: string | URL): Promise<BufferSource>;
    };
    return files.readFile(isFileUrl ? new URL(text) : text);
  }
  const response = await fetch(text);
  if (!response.ok) throw new Error(`cannot load ${text} (status ${response.status}); set the option "engine"`);
  return response.arrayBuffer();
}
