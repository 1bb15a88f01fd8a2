import type { Schemas } from "./types.js";

/** The server's codes, and `unreachable` for a call that got no reply from it. A later server may add more. */
export type ErrorCode = Schemas["ErrorCode"] | "unreachable";

const TRANSIENT_STATUSES = [0, 408, 429, 502, 503, 504];

/** A refusal by the server or by a mirror, or a failure to reach the server. */
export class ZonekeeperError extends Error {
  override readonly name = "ZonekeeperError";
  /** The path of the input at fault, such as `holes[0]`. */
  field: string | undefined;
  /** How many seconds the server asked its caller to wait. */
  retryAfter: number | undefined;
  /** Whether this was a write that may have happened all the same. */
  mayHaveWritten = false;

  constructor(
    /** The HTTP status, or 0 if there was no reply. */
    readonly status: number,
    readonly code: ErrorCode,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }

  /** Whether the same call may work later. */
  get isTransient(): boolean {
    return TRANSIENT_STATUSES.includes(this.status);
  }
}

/** The error that a reply with this status and body stands for. It may be a proxy's page, and not the server's. */
export function refusal(status: number, body: string): ZonekeeperError {
  const { code, detail, field } = problem(body);
  if (code === undefined || detail === undefined) {
    return new ZonekeeperError(status, "unreachable", `status ${status}, not from zonekeeper: ${body.slice(0, 200)}`);
  }
  return Object.assign(new ZonekeeperError(status, code, detail), { field });
}

/** A refusal of an argument that cannot be put in a request at all. */
export function invalid(field: string, detail: string): ZonekeeperError {
  return Object.assign(new ZonekeeperError(400, "invalid_request", detail), { field });
}

function problem(body: string): Partial<Schemas["Problem"]> {
  try {
    return { ...(JSON.parse(body) as object) };
  } catch {
    return {};
  }
}
