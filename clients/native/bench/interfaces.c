// Times the cases of benches/src/suites/interfaces.rs: by the calls on plain numbers where there is one, or else `zk_call`.
// Usage: bench-c interfaces FOLDER. It writes, as JSON, each one's seconds and what it counted.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <zonekeeper.h>

#define SECONDS_EACH 0.03
#define ROOM 200000
#define UNCOUNTED (-1)

typedef struct {
  char name[64], route[64], zone_id[64], options[256], method[16], target[256];
  size_t count, body_length;
  uint8_t *body;
  zk_zone *zone;
} Case;

static zk_engine *engine;
static zk_point given[ROOM], found[ROOM];

static void check(zk_reply *reply) {
  if (reply && zk_reply_status(reply) >= 300) {
    fprintf(stderr, "%s\n", zk_reply_body(reply, NULL));
    exit(1);
  }
  zk_reply_free(reply);
}

static void *read_file(const char *name, const char *ending, size_t *length) {
  char path[128];
  snprintf(path, sizeof path, "%s%s", name, ending);
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END)) abort();
  *length = (size_t)ftell(file);
  rewind(file);
  void *bytes = malloc(*length + 1);
  if (!bytes || fread(bytes, 1, *length, file) != *length) abort();
  fclose(file);
  return bytes;
}

static long ask(const Case *it) {
  static uint8_t bytes[ROOM];
  static uint32_t starts[ROOM];
  static zk_found zones[ROOM];
  static zk_nearest_result nearest[ROOM];
  static zk_ray_result rays[ROOM];
  static zk_path_result paths[ROOM];
  const zk_move *moves = (const zk_move *)given;
  size_t counted = 0;
  if (!strcmp(it->route, "contains")) {
    check(zk_contains(it->zone, NULL, given, it->count, bytes));
    for (size_t at = 0; at < it->count; at++) counted += bytes[at];
  } else if (!strcmp(it->route, "sample")) {
    check(zk_sample(it->zone, it->options, found, it->count, &counted));
  } else if (!strcmp(it->route, "locate")) {
    zk_located located = {.zones = zones, .zone_capacity = ROOM, .ids = bytes, .id_capacity = ROOM};
    check(zk_locate(engine, NULL, NULL, given, it->count, starts, &located));
    counted = located.zone_count;
  } else if (!strcmp(it->route, "nearest")) {
    check(zk_nearest(it->zone, it->options, given, it->count, nearest));
    for (size_t at = 0; at < it->count; at++) counted += nearest[at].inside;
  } else if (!strcmp(it->route, "raycast")) {
    check(zk_raycast(it->zone, it->options, moves, it->count, rays));
    for (size_t at = 0; at < it->count; at++) counted += rays[at].hit;
  } else if (!strcmp(it->route, "path")) {
    check(zk_path(it->zone, it->options, moves, it->count, paths, found, ROOM, &counted));
  } else if (!strcmp(it->route, "wander")) {
    check(zk_wander(it->zone, it->options, given, it->count, paths, found, ROOM, &counted));
  } else {
    check(zk_call(engine, it->method, it->target, it->body, it->body_length));
    return UNCOUNTED;
  }
  return (long)counted;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int compare(const void *one, const void *other) {
  double difference = *(const double *)one - *(const double *)other;
  return (difference > 0) - (difference < 0);
}

static double median_seconds(const Case *it) {
  static double times[ROOM];
  size_t count = 0;
  for (double total = 0; count < 3 || (total < SECONDS_EACH && count < ROOM); total += times[count++]) {
    double start = now();
    ask(it);
    times[count] = now() - start;
  }
  qsort(times, count, sizeof *times, compare);
  return times[count / 2];
}

int main(int count, char **arguments) {
  if (count != 3 || chdir(arguments[2])) return 2;
  size_t length;
  uint8_t *level = read_file("level", ".json", &length);
  engine = zk_new();
  check(zk_call(engine, "POST", "/import", level, length));

  FILE *table = fopen("cases.tsv", "r");
  const char *format = " %63[^\t] %63s %63s %zu %255s %*s %15s %255s", *separator = "{";
  for (Case it; fscanf(table, format, it.name, it.route, it.zone_id, &it.count, it.options, it.method, it.target) == 7;) {
    // Only a server keeps a feed of changes.
    if (!strcmp(it.route, "changes")) continue;
    double *numbers = read_file(it.name, ".points", &length);
    for (size_t at = 0; at < length / sizeof(double[2]); at++) {
      given[at] = (zk_point){.x = numbers[2 * at], .y = numbers[2 * at + 1], .axes = ZK_X | ZK_Y};
    }
    it.body = read_file(it.name, ".body", &it.body_length);
    check(zk_zone_new(engine, NULL, it.zone_id, &it.zone));
    long counted = ask(&it);
    printf("%s\"%s\":[%g,", separator, it.name, median_seconds(&it));
    counted == UNCOUNTED ? printf("null]") : printf("%ld]", counted);
    separator = ",";
    zk_zone_free(it.zone);
    free(it.body);
    free(numbers);
  }
  puts("}");
}
