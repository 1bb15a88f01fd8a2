// Many questions: from several threads while zones are written and freed, and for long enough to show a leak.
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "check.h"

enum { READERS = 4, WRITES = 20, QUERIES_A_ROUND = 1000, ROUNDS = 1000, WARM_UP = 100 };

static zk_engine *engine;
static zk_zone *pond, *dry;
static atomic_int frames;
static atomic_bool is_freeing;

static void open_farm(void) {
  engine = zk_new();
  written(call(engine, "POST", "/zones", FARM));
  pond = zone_of(engine, NULL, "pond");
  dry = zone_of(engine, NULL, "dry");
}

static void close_farm(void) {
  zk_free(engine);
  zk_zone_free(pond);
  zk_zone_free(dry);
}

// The pond stays over the middle of the field, and off its corners.
static void move_pond(int step) {
  char patch[64];
  snprintf(patch, sizeof patch, "{\"transform\":{\"position\":[%d.%03d,0]}}", step % 2, step % 1000);
  written(call(engine, "PATCH", "/zones/pond", patch));
}

// Asks six questions, and checks what holds wherever the pond is. It gives the first error.
static zk_reply *play_frame(void) {
  zk_move across = {xy(2, 15), xy(38, 15)};
  zk_point middle = xy(20, 15), duck = {0}, corners[200];
  zk_ray_result ray = {0};
  zk_path_result path = {0};
  zk_found found[4];
  uint32_t starts[2];
  uint8_t is_wet = 0, is_dry = 1, ids[32];
  zk_located located = {.zones = found, .zone_capacity = COUNT(found), .ids = ids, .id_capacity = sizeof ids};
  size_t count = 0;
  zk_reply *error = zk_contains(pond, NULL, &middle, 1, &is_wet);
  if (!error) error = zk_contains(dry, NULL, &middle, 1, &is_dry);
  if (!error) error = zk_sample(pond, NULL, &duck, 1, &count);
  if (!error) error = zk_locate(engine, NULL, NULL, &middle, 1, starts, &located);
  if (!error) error = zk_raycast(dry, NULL, &across, 1, &ray);
  if (!error) error = zk_path(dry, NULL, &across, 1, &path, corners, COUNT(corners), &count);
  CHECK(error || (is_wet && !is_dry && 14 <= duck.x && duck.x <= 28 && strcmp((char *)ids, "pond") == 0));
  CHECK(error || (ray.hit && path.found && path.length > 37));
  return error;
}

static void *play_until_freed(void *unused) {
  zk_reply *error;
  while (!(error = play_frame())) frames++;
  if (!is_freeing) answered(error);
  CHECK(strstr((const char *)zk_reply_body(error, NULL), "has been freed") != NULL);
  zk_reply_free(error);
  return unused;
}

void test_threads(void) {
  pthread_t readers[READERS];
  open_farm();
  for (int at = 0; at < READERS; at++) CHECK(pthread_create(&readers[at], NULL, play_until_freed, NULL) == 0);
  for (int step = 0; step < WRITES; step++) {
    move_pond(step);
    for (int seen = frames; frames < seen + READERS;) sched_yield();
  }
  is_freeing = 1;
  close_farm();
  for (int at = 0; at < READERS; at++) CHECK(pthread_join(readers[at], NULL) == 0);
}

// A write, and a thousand queries. Some are refused, and some use a handle that is then freed.
static void play_round(int round) {
  move_pond(round);
  for (int queries = 0; queries < QUERIES_A_ROUND; queries += 10) {
    answered(play_frame());
    zk_zone *missing = zone_of(engine, NULL, "moon");
    zk_point point = xy(2, 2), corners[200];
    zk_nearest_result nearest;
    zk_path_result walk;
    size_t count = 0;
    zk_reply_free(zk_nearest(missing, NULL, &point, 1, &nearest));
    zk_zone_free(missing);
    answered(zk_nearest(pond, NULL, &point, 1, &nearest));
    answered(zk_wander(dry, "{\"radius\":3}", &point, 1, &walk, corners, COUNT(corners), &count));
    written(call(engine, "GET", "/nearby?x=50&y=1", NULL));
  }
}

static size_t bytes_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void test_memory(void) {
  open_farm();
  for (int round = 0; round < WARM_UP; round++) play_round(round);
  size_t warm = bytes_in_use();
  for (int round = 0; round < ROUNDS; round++) play_round(WARM_UP + round);
  printf("the heap held %zu bytes, and after a million queries %zu\n", warm, bytes_in_use());
  // Less than a byte for every seven queries, which leaves room for what the allocator keeps at hand.
  CHECK(warm > 0 && bytes_in_use() < warm + (128 << 10));
  close_farm();
}
