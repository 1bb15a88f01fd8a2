// Each mistake that the library can see gives an error that names its cause.
#include <math.h>

#include "check.h"

#define REFUSED(reply, status, words) refused(reply, status, words, __LINE__)

static void refused(zk_reply *reply, int status, const char *words, int line) {
  const char *body = (const char *)zk_reply_body(reply, NULL);
  if (!reply || zk_reply_status(reply) != status || !strstr(body, words)) fail(__FILE__, line, body);
  zk_reply_free(reply);
}

static const char NOT_UTF8[] = "po\xffnd";

// Every call on plain numbers, with sound buffers.
static void refuse_all(zk_zone *zone, const char *options, int status, const char *words) {
  zk_move move = {xy(1, 1), xy(2, 2)};
  zk_point corners[8];
  zk_nearest_result nearest;
  zk_ray_result ray;
  zk_path_result path;
  uint8_t inside = 0;
  size_t count = 0;
  REFUSED(zk_contains(zone, options, &move.from, 1, &inside), status, words);
  REFUSED(zk_sample(zone, options, corners, 1, &count), status, words);
  REFUSED(zk_nearest(zone, options, &move.from, 1, &nearest), status, words);
  REFUSED(zk_raycast(zone, options, &move, 1, &ray), status, words);
  REFUSED(zk_path(zone, options, &move, 1, &path, corners, COUNT(corners), &count), status, words);
  REFUSED(zk_wander(zone, options, &move.from, 1, &path, corners, COUNT(corners), &count), status, words);
}

static void misuse_text(zk_engine *engine, zk_zone *dry) {
  zk_zone *none = dry;
  REFUSED(call(engine, NULL, "/zones", NULL), 400, "method is NULL");
  REFUSED(call(engine, "GET", NULL, NULL), 400, "target is NULL");
  REFUSED(call(engine, "GET", NOT_UTF8, NULL), 400, "target is not UTF-8");
  REFUSED(call(engine, "GET", "", NULL), 404, "no route");
  REFUSED(zk_call(engine, "POST", "/zones", NULL, 9), 400, "body is NULL");
  REFUSED(zk_call_if(engine, "DELETE", "/zones/pond", NULL, 0, "7"), 412, "revision_mismatch");
  REFUSED(zk_apply(engine, NULL, (const uint8_t *)"{", 1), 400, "cannot be read");
  REFUSED(zk_zone_new(engine, NULL, NOT_UTF8, &none), 400, "id is not UTF-8");
  REFUSED(zk_zone_new(engine, "no spaces", "pond", &none), 400, "world");
  REFUSED(zk_zone_new(engine, NULL, NULL, &none), 400, "id is NULL");
  REFUSED(zk_zone_new(engine, NULL, "pond", NULL), 400, "zone is NULL");
  CHECK(none == NULL);
  refuse_all(dry, NOT_UTF8, 400, "options is not UTF-8");
  refuse_all(dry, "{\"margn\": 1}", 400, "margin");

  zk_zone *misspelt = zone_of(engine, NULL, "pnod");
  refuse_all(misspelt, NULL, 404, "did you mean");
  zk_zone_free(misspelt);
}

static void misuse_buffers(zk_engine *engine, zk_zone *dry) {
  zk_move around = {xy(10, 15), xy(30, 15)};
  zk_point bad = xy(NAN, 1), bare = {.x = 1, .y = 1};
  zk_path_result path;
  uint8_t inside = 0;
  size_t count = 0;
  REFUSED(zk_contains(dry, NULL, NULL, 1, &inside), 400, "points is NULL");
  REFUSED(zk_contains(dry, NULL, &around.from, 1, NULL), 400, "inside is NULL");
  REFUSED(zk_contains(dry, NULL, &around.from, (size_t)-1, &inside), 400, "no memory could hold");
  REFUSED(zk_contains(dry, NULL, &bad, 1, &inside), 400, "points[0]");
  REFUSED(zk_contains(dry, NULL, &bare, 1, &inside), 400, "points[0]");
  REFUSED(zk_sample(dry, NULL, NULL, 1, &count), 400, "points is NULL");
  REFUSED(zk_sample(dry, NULL, &bad, 1, NULL), 400, "drawn is NULL");
  REFUSED(zk_nearest(dry, NULL, &around.from, 1, NULL), 400, "results is NULL");
  REFUSED(zk_raycast(dry, NULL, NULL, 1, NULL), 400, "steps is NULL");
  REFUSED(zk_wander(dry, NULL, &around.from, 1, &path, NULL, 9, &count), 400, "points is NULL");
  answered(zk_raycast(dry, NULL, NULL, 0, NULL));

  // On the heap, and of just the size that is claimed, so that Valgrind sees a write past the end.
  REFUSED(zk_path(dry, NULL, &around, 1, &path, NULL, 0, &count), 413, "points has room for 0");
  zk_point *corners = malloc((count - 1) * sizeof *corners);
  REFUSED(zk_path(dry, NULL, &around, 1, &path, corners, count - 1, &count), 413, "too_large");
  free(corners);
  corners = malloc(count * sizeof *corners);
  answered(zk_path(dry, NULL, &around, 1, &path, corners, count, &count));
  CHECK(path.found && path.point_count == count && corners[count - 1].x == 30);
  free(corners);

  zk_point middle = xy(20, 15);
  uint32_t starts[2];
  zk_located located = {.zones = malloc(2 * sizeof(zk_found)), .zone_capacity = 1, .ids = malloc(10), .id_capacity = 10};
  REFUSED(zk_locate(engine, NULL, NULL, &middle, 1, starts, &located), 413, "zones has room for 1");
  located.zone_capacity = located.zone_count;
  REFUSED(zk_locate(engine, NULL, NULL, &middle, 1, starts, &located), 413, "ids has room for 10");
  CHECK(located.zone_count == 2 && located.id_bytes == sizeof "pond" + sizeof "field");
  REFUSED(zk_locate(engine, NULL, NULL, &middle, 1, NULL, &located), 400, "starts is NULL");
  REFUSED(zk_locate(engine, NULL, NULL, &middle, 1, starts, NULL), 400, "located is NULL");
  REFUSED(zk_locate(NULL, NULL, NULL, &middle, 1, starts, &located), 400, "engine is NULL");
  free(located.zones);
  free(located.ids);
}

// It frees `engine` and `dry`.
static void misuse_handles(zk_engine *engine, zk_zone *dry) {
  REFUSED(call(NULL, "GET", "/zones", NULL), 400, "engine is NULL");
  refuse_all(NULL, NULL, 400, "zone is NULL");

  zk_reply *reply = call(engine, "GET", "/zones", NULL);
  CHECK(zk_reply_header(reply, NULL) == NULL && zk_reply_header(reply, "etag") == NULL);
  zk_reply_free(reply);
  // Each successor takes the place of a freed handle, which must not come to mean it.
  zk_reply *next_reply = call(engine, "GET", "/zones", NULL);
  REFUSED(reply, 400, "has been freed");
  CHECK(zk_reply_status(next_reply) == 200 && zk_reply_status(NULL) == 400);
  zk_reply_free(next_reply);

  zk_zone_free(dry);
  zk_zone *pond = zone_of(engine, NULL, "pond");
  refuse_all(dry, NULL, 400, "has been freed");
  zk_zone_free(dry);
  zk_point point;
  size_t drawn = 0;
  answered(zk_sample(pond, NULL, &point, 1, &drawn));

  zk_free(engine);
  zk_engine *next_engine = zk_new();
  refuse_all(pond, NULL, 400, "the engine has been freed");
  REFUSED(call(engine, "GET", "/zones", NULL), 400, "has been freed");
  zk_free(engine);
  written(call(next_engine, "POST", "/zones", FARM));
  zk_free(next_engine);
  zk_zone_free(pond);
  zk_free(NULL);
  zk_zone_free(NULL);
  zk_reply_free(NULL);
}

void test_misuse(void) {
  zk_engine *engine = zk_new();
  written(call(engine, "POST", "/zones", FARM));
  zk_zone *dry = zone_of(engine, NULL, "dry");
  misuse_text(engine, dry);
  misuse_buffers(engine, dry);
  misuse_handles(engine, dry);
}
