// zonekeeper's engine, in the game's own process. The guide is docs/in-process.md.
//
// - Any thread may call anything at any time.
// - Text is UTF-8 and ends with a NUL. A buffer may be NULL if its length is 0. No two buffers of a call may overlap.
// - A handle is not an address. One that is NULL or has been freed gives an error, and freeing it again does nothing.
// - A call on plain numbers returns NULL, or else its error: a reply, which the caller frees. Its `options` are the JSON
//   body of the route's POST without its points, such as {"margin": 0.5}, or NULL for none.

#ifndef ZONEKEEPER_H
#define ZONEKEEPER_H

// Generated from clients/native/src by `cargo run --package zonekeeper-bindings`.

#include <stddef.h>
#include <stdint.h>

// In a point's `axes`: it has an x.
#define ZK_X 1

// It has a y.
#define ZK_Y 2

// It has a z.
#define ZK_Z 4

// Alone in `axes`: its `x` and `y` are the two axes of the world's plane, whichever those are. No answer has it.
#define ZK_PLANE 8

// In a result's `error`: the query was answered. With any other, the rest of the result is 0.
#define ZK_OK 0

// A start or a goal is further outside the zone than `snap`.
#define ZK_OUTSIDE_ZONE 1

// No allowed point is in sight.
#define ZK_NO_ROOM 2

// A start or a goal gives no height, and several floors lie there.
#define ZK_NEEDS_HEIGHT 3

// Zones in memory, in any number of worlds, with the limits of a server that has no flags.
typedef struct zk_engine zk_engine;

// What a server would send. An error is `application/problem+json`, with a `code` and a `detail`.
typedef struct zk_reply zk_reply;

// Whichever zone has some id in some world, now or later. It follows every write.
typedef struct zk_zone zk_zone;

// A point in world axes. It needs the two of its world's plane, and the third is its height.
typedef struct zk_point {
  double x;
  double y;
  double z;
  // Which of them it has, such as `ZK_X | ZK_Y`. In an answer, the others are 0.
  uint32_t axes;
} zk_point;

// A zone that holds a point.
typedef struct zk_found {
  // In one engine, equal keys mean equal ids, so what a key stands for may be kept. A write gives a zone a new key.
  uint64_t key;
  // Where its id starts in `ids`. A NUL follows it.
  uint32_t id_start;
  // The bytes in its id.
  uint32_t id_length;
} zk_found;

// The caller's room for the answer of `zk_locate`. If either buffer is short, that is an error, and the two counts say how
// long they must be.
typedef struct zk_located {
  // The zones of the first point, then those of the second, and so on.
  struct zk_found *zones;
  size_t zone_capacity;
  // Set by the call.
  size_t zone_count;
  // The text of their ids.
  uint8_t *ids;
  size_t id_capacity;
  // Set by the call: how many bytes of `ids` are used.
  size_t id_bytes;
} zk_located;

// The allowed point that is closest to another.
typedef struct zk_nearest_result {
  struct zk_point point;
  // From the given point to the allowed area: 0 inside it.
  double distance;
  // From the given point to the allowed area's boundary, in the plane.
  double boundary_distance;
  // 1 if the given point is allowed.
  uint8_t inside;
  uint8_t error;
} zk_nearest_result;

// The two ends of a step or a trip.
typedef struct zk_move {
  struct zk_point from;
  struct zk_point to;
} zk_move;

// How far a straight step gets.
typedef struct zk_ray_result {
  // Where it ends.
  struct zk_point point;
  // With a hit, the boundary's unit normal there, pointing inward.
  struct zk_point normal;
  // How much of the step was taken, from 0 to 1.
  double fraction;
  // How far the start was moved to reach the allowed area, or 0 if that is no more than `snap`.
  double start_moved;
  // 1 if the boundary stopped it.
  uint8_t hit;
  uint8_t error;
} zk_ray_result;

// A way that stays inside.
typedef struct zk_path_result {
  // Measured in the plane.
  double length;
  // Of its links, and of the rest of its length by the `costs`.
  double cost;
  // How far the start was moved to reach the allowed area, or 0 if that is no more than `snap`.
  double start_moved;
  // The same for the goal.
  double goal_moved;
  // The index of its start in the call's `points`.
  uint32_t first_point;
  // How many points it has, both ends included.
  uint32_t point_count;
  // How many links it takes. The route's own reply, through `zk_call`, says which.
  uint32_t link_count;
  // 1 if it reaches the goal.
  uint8_t found;
  uint8_t error;
} zk_path_result;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// An engine with no zones.
struct zk_engine *zk_new(void);

// Frees an engine. Its replies stay good, and its `zk_zone`s give errors until they are freed too.
void zk_free(struct zk_engine *engine);

// Any route that needs no store or socket, writes and imports too. The reply is the server's, byte for byte, and is never
// NULL. `target` is a path with its query string.
struct zk_reply *zk_call(struct zk_engine *engine,
                         const char *method,
                         const char *target,
                         const uint8_t *body,
                         size_t length);

// As `zk_call`, with the value of an `If-Match` header, or NULL for none.
struct zk_reply *zk_call_if(struct zk_engine *engine,
                            const char *method,
                            const char *target,
                            const uint8_t *body,
                            size_t length,
                            const char *if_match);

// Makes the engine a mirror: applies to `world` the body of a server's reply to `GET /changes`, wholly or not at all. The
// reply has the `cursor` to ask with next, and the ids that were `put` and `deleted`. A mirror refuses writes.
struct zk_reply *zk_apply(struct zk_engine *engine,
                          const char *world,
                          const uint8_t *changes,
                          size_t length);

// The HTTP status.
uint16_t zk_reply_status(const struct zk_reply *reply);

// The body, which lasts until the reply is freed. A NUL follows it, which `length` does not count. `length` may be NULL.
const uint8_t *zk_reply_body(const struct zk_reply *reply,
                             size_t *length);

// The value of a header, such as `zonekeeper-seed`, or NULL if there is none. It lasts until the reply is freed.
const char *zk_reply_header(const struct zk_reply *reply, const char *name);

// Frees a reply.
void zk_reply_free(struct zk_reply *reply);

// Sets `zone` to a handle for the zone `id` of `world`, which need not exist yet. A `world` of NULL is `default`.
struct zk_reply *zk_zone_new(struct zk_engine *engine, const char *world, const char *id, struct zk_zone **zone);

// Frees the handle. The zone stays in its engine.
void zk_zone_free(struct zk_zone *zone);

// Sets each of `inside` to 1 if the zone holds that point, or else to 0.
struct zk_reply *zk_contains(struct zk_zone *zone,
                             const char *options,
                             const struct zk_point *points,
                             size_t count,
                             uint8_t *inside);

// Fills `points` with `count` random points of the zone. `drawn` is how many there are: fewer if the room ran out.
struct zk_reply *zk_sample(struct zk_zone *zone,
                           const char *options,
                           struct zk_point *points,
                           size_t count,
                           size_t *drawn);

// Finds the zones of `world` that hold each point: by priority, then smallest first. `starts` has room for `count + 1`
// numbers: the zones of point `i` are those from `starts[i]` up to `starts[i + 1]`. A `world` of NULL is `default`.
struct zk_reply *zk_locate(struct zk_engine *engine,
                           const char *world,
                           const char *options,
                           const struct zk_point *points,
                           size_t count,
                           uint32_t *starts,
                           struct zk_located *located);

// Sets each of `results` to the allowed point that is closest to that one of `points`.
struct zk_reply *zk_nearest(struct zk_zone *zone,
                            const char *options,
                            const struct zk_point *points,
                            size_t count,
                            struct zk_nearest_result *results);

// Sets each of `results` to how far that one of `steps` gets.
struct zk_reply *zk_raycast(struct zk_zone *zone,
                            const char *options,
                            const struct zk_move *steps,
                            size_t count,
                            struct zk_ray_result *results);

// Finds the shortest way for each of `trips`, and lays their points end to end in `points`. `needed` is how many those
// are. If that is more than `capacity`, it is an error.
struct zk_reply *zk_path(struct zk_zone *zone,
                         const char *options,
                         const struct zk_move *trips,
                         size_t count,
                         struct zk_path_result *results,
                         struct zk_point *points,
                         size_t capacity,
                         size_t *needed);

// As `zk_path`, from each of `starts` to a random target.
struct zk_reply *zk_wander(struct zk_zone *zone,
                           const char *options,
                           const struct zk_point *starts,
                           size_t count,
                           struct zk_path_result *results,
                           struct zk_point *points,
                           size_t capacity,
                           size_t *needed);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ZONEKEEPER_H */
