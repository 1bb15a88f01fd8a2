// Names for the types of schema.ts, which the build generates from openapi.yaml. Fields are spelled as on the wire.
import type { components, paths } from "./schema.js";

export type { components, paths };

/** Every schema of the OpenAPI document, by name. */
export type Schemas = components["schemas"];

/** A point in world axes: the two of its world's plane, and the third if it has a height. */
export type Point = Schemas["WorldPoint"];
/** A point in a list. Two bare numbers are in the plane's axes, and three are x, y and z. */
export type Position = Schemas["Position"];
export type Definition = Schemas["Definition"];
export type Summary = Schemas["Summary"];

/** Points laid end to end, `dims` numbers each: 2 (the default) for the plane's axes, or 3 for x, y and z. */
export type Packed = Float32Array | Float64Array;

type Method = "get" | "post" | "put" | "patch" | "delete";
type Json<Message> = Message extends { content: { "application/json": infer Body } } ? Body : never;

/** The JSON body of a request. */
export type BodyOf<Path extends keyof paths, M extends Method = "post"> = paths[Path][M] extends {
  requestBody: infer Message;
}
  ? Json<Message>
  : never;

/** The JSON body of a successful reply. */
export type ReplyOf<Path extends keyof paths, M extends Method = "get"> = paths[Path][M] extends {
  responses: infer Replies;
}
  ? Json<Replies[keyof Replies & (200 | 201)]>
  : never;

/** A request's query parameters, but for its world and for those that a method takes as arguments. */
export type ParamsOf<
  Path extends keyof paths,
  M extends Method = "get",
  Taken extends string = never,
> = paths[Path][M] extends { parameters: { query?: infer Query } } ? Omit<NonNullable<Query>, "world" | Taken> : never;

/** The fields of a `POST`'s body, but for its world and for those that a method takes as arguments. */
export type OptionsOf<Path extends keyof paths, Taken extends string = never> = Omit<BodyOf<Path>, "world" | Taken>;

/** One list of a `POST`'s body. */
export type ListOf<Path extends keyof paths, Field extends keyof BodyOf<Path>> =
  BodyOf<Path>[Field] extends ArrayLike<infer Item> ? readonly Item[] : never;
