// Loads the WebAssembly engine, and passes bytes to the exports of engine/src/lib.rs.
import { readText, type Reply } from "./call.js";
import { invalid, refusal, ZonekeeperError } from "./error.js";

/** The engine: the address of `engine.wasm`, its bytes, or the module that was compiled from them. */
export type EngineSource = string | URL | BufferSource | WebAssembly.Module;

type Entry = "apply" | "load" | "answer" | "header" | "locate" | "raycast";

interface Exports extends Record<Entry, () => number> {
  memory: WebAssembly.Memory;
  open: (entropy: bigint) => number;
  contains: (slot: number, x: number, y: number, z: number) => number;
  input_bytes: (length: number) => number;
  output_address: () => number;
  output_length: () => number;
}

const OK = 200;
const encoder = new TextEncoder();

/** The package's own engine, which is compiled once for all mirrors. */
let ownModule: Promise<WebAssembly.Module> | undefined;

/** One instance of the engine, which holds one world. Its memory is freed when the object is. */
export class Engine {
  /** 1 if the zone in a slot holds the point, 0 if not, and 2 if only the route can say. NaN is an absent axis. */
  contains: Exports["contains"];
  private fault: ZonekeeperError | undefined;

  private constructor(private readonly exports: Exports) {
    this.contains = exports.contains;
  }

  static async open(world: string, source?: EngineSource): Promise<Engine> {
    const instance = await WebAssembly.instantiate(await (source ? compile(source) : compileOwn()));
    const engine = new Engine(instance.exports as unknown as Exports);
    const [entropy = 0n] = crypto.getRandomValues(new BigUint64Array(1));
    engine.writeBytes(world);
    engine.reply(engine.exports.open(entropy));
    return engine;
  }

  /** Calls an export with `parts`, laid end to end, as its bytes. The result is good until the next call. */
  call(entry: Entry, parts: (string | Uint8Array)[]): Uint8Array {
    if (this.fault) throw this.fault;
    try {
      this.writeBytes(...parts);
      return this.reply(this.exports[entry]());
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      // The engine stopped halfway through, as when its memory runs out, so nothing in it can be trusted.
      this.fault = new ZonekeeperError(500, "internal", "the mirror's engine has failed; make a new mirror", { cause });
      this.contains = () => 2;
      throw this.fault;
    }
  }

  /** Answers a request as the server would. Reading a header ends the life of the body. */
  answer(method: string, target: string, body: string | Uint8Array = ""): Reply {
    const head = `${method} ${target}\n`;
    return {
      body: this.call("answer", typeof body === "string" ? [head + body] : [head, body]),
      header: (name) => readText({ body: this.call("header", [name]) }) || null,
    };
  }

  private writeBytes(...parts: (string | Uint8Array)[]): void {
    const encoded = parts.map((part) => (typeof part === "string" ? encoder.encode(part) : part));
    let address = this.exports.input_bytes(encoded.reduce((sum, part) => sum + part.length, 0)) >>> 0;
    // The memory may just have grown, which replaces its buffer.
    const memory = new Uint8Array(this.exports.memory.buffer);
    for (const part of encoded) {
      memory.set(part, address);
      address += part.length;
    }
  }

  private reply(status: number): Uint8Array {
    const { memory, output_address, output_length } = this.exports;
    // An address is unsigned, and arrives as a signed number.
    const body = new Uint8Array(memory.buffer, output_address() >>> 0, output_length() >>> 0);
    if (status !== OK) throw refusal(status, readText({ body }));
    return body;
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
