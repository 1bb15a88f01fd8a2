// A request and its reply, in the form that both the server and a mirror's engine take.
import { invalid, ZonekeeperError, type ErrorCode } from "./error.js";

export interface Call {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: object;
  body?: string | Uint8Array;
  headers?: Record<string, string>;
  /** How many seconds the server may hold the call, on top of the timeout. */
  wait?: number;
  /** Absent for a query. A write is `repeatable` if sending it twice leaves the same zones as sending it once. */
  write?: "repeatable" | "once";
  /** Whether its body or its reply is packed numbers. */
  isPacked?: boolean;
  /** An error that is as good as success, such as that of deleting what is gone. */
  harmless?: ErrorCode;
}

export interface Reply {
  /** A mirror reuses these bytes, so what outlasts the call must be a copy. */
  body: Uint8Array;
  /** In place of `body`, for a result of a batch. */
  json?: object;
  header(name: string): string | null;
}

const decoder = new TextDecoder();

/** An empty reply if `error` is harmless to `call`. Any other is thrown. */
export function forgive(call: Call, error: unknown): Reply {
  if (error instanceof ZonekeeperError && error.code === call.harmless)
    return { body: new Uint8Array(0), header: () => null };
  throw error;
}

export function readText({ body }: Pick<Reply, "body">): string {
  return decoder.decode(body);
}

/** The server's spec vouches for the type. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters
export function readJson<T>(reply: Pick<Reply, "body" | "json">): T {
  if (reply.json) return reply.json as T;
  const text = readText(reply);
  try {
    return JSON.parse(text) as T;
  } catch (cause) {
    throw new ZonekeeperError(200, "unreachable", `the reply is not from zonekeeper: ${text.slice(0, 200)}`, { cause });
  }
}

/** `JSON.stringify` turns NaN and infinity into `null`, which means "absent". Here they become text, to be refused. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes("null")) return json;
  return JSON.stringify(value, (_, part: unknown) => (typeof part === "number" && !isFinite(part) ? `${part}` : part));
}

/** A list repeats its name. What is null or undefined is left out. */
export function queryString(fields: object): string {
  let text = "";
  for (const [name, given] of Object.entries(fields) as [string, unknown][]) {
    for (const value of Array.isArray(given) ? (given as unknown[]) : [given]) {
      if (value === undefined || value === null) continue;
      const plain = typeof value === "object" ? toJson(value) : (value as string | number | boolean).toString();
      text += `${text && "&"}${escape(name, name)}=${escape(name, plain)}`;
    }
  }
  return text;
}

/** The path and the query string of `call`. */
export function target({ path, query }: Call): string {
  const parameters = queryString(query ?? {});
  return parameters ? `${path}?${parameters}` : path;
}

/** An id or a name as one segment of a path. One of dots alone would be read as a step up, to another route. */
export function segment(field: string, name: string): string {
  if (typeof name !== "string" || /^\.*$/.test(name))
    throw invalid(field, `${field} cannot be ${JSON.stringify(name)}`);
  return escape(field, name);
}

export function zonePath(zone: string, route = ""): string {
  return `/zones/${segment("id", zone)}${route}`;
}

function escape(field: string, text: string): string {
  try {
    return encodeURIComponent(text);
  } catch {
    throw invalid(field, `${field} has half of a surrogate pair, which is not Unicode text`);
  }
}
