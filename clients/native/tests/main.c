// Tests the C library as a game would link it. Arguments: any of answers=PORT, misuse, threads and memory.
#include "check.h"

const char FARM[] = "{\"zones\": ["
                    "{\"id\": \"field\", \"rect\": {\"min\": [0, 0], \"max\": [40, 30]}},"
                    "{\"id\": \"pond\", \"tags\": [\"water\"], \"circle\": {\"center\": [20, 15], \"radius\": 6}},"
                    "{\"id\": \"dry\", \"compose\": [{\"add\": \"field\"}, {\"subtract_tag\": \"water\"}]}]}";

_Noreturn void fail(const char *file, int line, const char *what) {
  fprintf(stderr, "FAILED %s:%d: %s\n", file, line, what);
  exit(1);
}

zk_point xy(double x, double y) { return (zk_point){.x = x, .y = y, .axes = ZK_X | ZK_Y}; }

zk_reply *call(zk_engine *engine, const char *method, const char *target, const char *body) {
  return zk_call(engine, method, target, (const uint8_t *)body, body ? strlen(body) : 0);
}

void written(zk_reply *reply) {
  if (zk_reply_status(reply) >= 300) answered(reply);
  zk_reply_free(reply);
}

void answered(zk_reply *error) {
  if (error) fail(__FILE__, __LINE__, (const char *)zk_reply_body(error, NULL));
}

zk_zone *zone_of(zk_engine *engine, const char *world, const char *id) {
  zk_zone *zone = NULL;
  answered(zk_zone_new(engine, world, id, &zone));
  return zone;
}

int main(int count, char **arguments) {
  CHECK(count > 1);
  for (int at = 1; at < count; at++) {
    const char *name = arguments[at];
    int port = 0;
    if (sscanf(name, "answers=%d", &port) == 1) test_answers(port);
    else if (strcmp(name, "misuse") == 0) test_misuse();
    else if (strcmp(name, "threads") == 0) test_threads();
    else if (strcmp(name, "memory") == 0) test_memory();
    else fail(__FILE__, __LINE__, name);
    printf("ok: %s\n", name);
  }
  return 0;
}
