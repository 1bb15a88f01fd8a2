// The library gives a real server's answers: byte for byte through zk_call, and bit for bit on plain numbers.
#include <arpa/inet.h>
#include <unistd.h>

#include "check.h"

enum { POINTS = 40, ROOM = 1 << 20 };

static int server_port;

// The server's last reply.
static char received[ROOM];
static const char *server_body;
static size_t server_length;

// HTTP/1.0, so that the reply is not chunked. It gives the status.
static int ask_server(const char *method, const char *target, const char *body) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(server_port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  int connection = socket(AF_INET, SOCK_STREAM, 0);
  CHECK(connect(connection, (struct sockaddr *)&address, sizeof address) == 0);
  const char *format = "%s %s HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Length: %zu\r\n\r\n%s";
  CHECK(dprintf(connection, format, method, target, strlen(body), body) > 0);
  size_t length = 0;
  for (ssize_t more; (more = read(connection, received + length, ROOM - 1 - length)) > 0;) length += more;
  close(connection);
  received[length] = 0;
  server_body = strstr(received, "\r\n\r\n");
  CHECK(server_body != NULL);
  server_body += 4;
  server_length = received + length - server_body;
  return atoi(received + strlen("HTTP/1.0 "));
}

static const struct {
  int status;
  const char *method, *target, *body;
} REQUESTS[] = {
    {201, "POST", "/zones", FARM},
    {201, "PUT", "/zones/deck?world=ship",
     "{\"plane\":\"xz\",\"mesh\":{\"vertices\":[[0,0,0],[9,0,0],[0,0,9],[0,3,0],[9,3,0],[0,3,9]],\"triangles\":[0,1,2,3,4,5]}}"},
    {200, "POST", "/import?world=lakes&tag=water", "POLYGON ((20 0, 30 0, 30 10, 20 0))"},
    {201, "PUT", "/worlds/match", "{\"copy_of\":\"default\"}"},
    {200, "PATCH", "/zones/pond?world=match", "{\"transform\":{\"position\":[3,1]}}"},
    {200, "GET", "/worlds", ""},
    {200, "GET", "/zones?rings=true", ""},
    {200, "GET", "/zones/pond?world=match", ""},
    {200, "GET", "/zones/dry/mesh?margin=0.5", ""},
    {200, "GET", "/export?world=*", ""},
    {200, "GET", "/zones/pond/contains?x=20&y=15&method=angle", ""},
    {200, "POST", "/zones/dry/contains", "{\"points\":[[1,1],[20,15]]}"},
    {200, "GET", "/zones/dry/sample?n=50&seed=a&min_distance=1", ""},
    {200, "GET", "/zones/pond/sample?n=50&seed=a&format=binary&precision=f32", ""},
    {200, "GET", "/zones/deck/sample?world=ship&n=9&seed=a&format=csv", ""},
    {200, "GET", "/sample?tag=water&n=5&seed=b", ""},
    {200, "GET", "/locate?x=20&y=15&details=true", ""},
    {200, "POST", "/transitions", "{\"moves\":[{\"from\":[1,15],\"to\":[39,15]}]}"},
    {200, "POST", "/overlap", "{\"shapes\":[{\"circle\":{\"center\":[13,15],\"radius\":2}}]}"},
    {200, "GET", "/nearby?x=50&y=15&limit=2", ""},
    {200, "GET", "/zones/deck/nearest?world=ship&x=9&y=2&z=9", ""},
    {200, "GET", "/zones/dry/raycast?from_x=1&from_y=14&to_x=39&to_y=15", ""},
    {200, "GET", "/zones/dry/path?world=match&from_x=1&from_y=14&to_x=39&to_y=15&margin=0.5", ""},
    {200, "POST", "/wander", "{\"seed\":\"c\",\"queries\":[{\"zone\":\"dry\",\"point\":[1,1]},{\"zone\":\"no\",\"point\":[1,1]}]}"},
    {404, "GET", "/zones/pnod", ""},
    {400, "GET", "/zones/pond/contains?x=1", ""},
    {422, "GET", "/zones/deck/wander?world=ship&x=1&z=1", ""},
    {204, "DELETE", "/zones/pond?world=match", ""},
};

static void compare_replies(zk_engine *engine) {
  for (size_t at = 0; at < COUNT(REQUESTS); at++) {
    int status = ask_server(REQUESTS[at].method, REQUESTS[at].target, REQUESTS[at].body);
    zk_reply *reply = call(engine, REQUESTS[at].method, REQUESTS[at].target, REQUESTS[at].body);
    size_t length = 0;
    const uint8_t *body = zk_reply_body(reply, &length);
    int is_same = zk_reply_status(reply) == status && length == server_length && memcmp(body, server_body, length) == 0;
    if (!is_same || status != REQUESTS[at].status) {
      fprintf(stderr, "server: %s\nlibrary: %s\n", received, (const char *)body);
      fail(__FILE__, __LINE__, REQUESTS[at].target);
    }
    const char *type = zk_reply_header(reply, "Content-Type");
    CHECK(status == 204 || (type != NULL && strstr(received, type) != NULL));
    zk_reply_free(reply);
  }
}

// The part of the server's JSON that is still to be compared, one value at a time.
static const char *rest;

static void ask_about(const char *target, const char *options, const char *queries) {
  char *body = NULL;
  // The options are an object, which the queries are put at the start of.
  CHECK(asprintf(&body, "{%s, %s", queries, options + 1) > 0);
  CHECK(ask_server("POST", target, body) == 200);
  free(body);
  rest = server_body;
}

static void skip_to_value(void) {
  for (;;) {
    rest += strspn(rest, "{}[],:");
    const char *end = *rest == '"' ? strchr(rest + 1, '"') : NULL;
    if (!end || end[1] != ':') return;
    rest = end + 1;
  }
}

static void expect(const char *value) {
  skip_to_value();
  if (strncmp(rest, value, strlen(value)) != 0) fail(value, __LINE__, rest);
  rest += strlen(value);
}

static void expect_flag(int flag) { expect(flag ? "true" : "false"); }

static void expect_number(double number) {
  skip_to_value();
  char *end = NULL;
  if (strtod(rest, &end) != number || end == rest) fail(__FILE__, __LINE__, rest);
  rest = end;
}

static void expect_point(zk_point point) {
  CHECK(point.axes == (ZK_X | ZK_Y));
  expect_number(point.x);
  expect_number(point.y);
}

static void expect_moved(double distance) {
  if (distance > 0) expect_number(distance);
}

// Says whether there is one.
static int expect_error(uint8_t error) {
  static const char *const CODES[] = {"", "\"outside_zone\"", "\"no_room\"", "\"needs_height\""};
  if (error != ZK_OK) expect(CODES[error]);
  return error != ZK_OK;
}

static void expect_end(void) {
  skip_to_value();
  CHECK(*rest == 0);
}

static void expect_paths(const zk_path_result *paths, const zk_point *corners, int says_found) {
  int failed = 0;
  for (int at = 0; at < POINTS; at++) {
    if (expect_error(paths[at].error) && ++failed) continue;
    if (says_found) expect_flag(paths[at].found);
    for (uint32_t corner = 0; corner < paths[at].point_count; corner++) expect_point(corners[paths[at].first_point + corner]);
    expect_number(paths[at].length);
    expect_moved(paths[at].start_moved);
    expect_moved(paths[at].goal_moved);
  }
  expect_end();
  CHECK(0 < failed && failed < POINTS);
}

// The same queries for the library, and as the server reads them.
static zk_point points[POINTS];
static zk_move moves[POINTS];
static char *as_points, *as_starts, *as_moves;

static void make_queries(void) {
  size_t sizes[3];
  FILE *texts[] = {open_memstream(&as_points, &sizes[0]), open_memstream(&as_starts, &sizes[1]), open_memstream(&as_moves, &sizes[2])};
  for (int at = 0; at < POINTS; at++) {
    zk_point from = points[at] = xy(at * 1.1 - 1, at * 7 % 29 + 0.3), to = xy(39.7 - at, at * 11 % 30);
    moves[at] = (zk_move){from, to};
    for (int text = 0; text < 3; text++) fputs(at > 0 ? "," : text == 0 ? "\"points\":[" : "\"queries\":[", texts[text]);
    fprintf(texts[0], "[%.17g,%.17g]", from.x, from.y);
    fprintf(texts[1], "{\"point\":[%.17g,%.17g]}", from.x, from.y);
    fprintf(texts[2], "{\"from\":[%.17g,%.17g],\"to\":[%.17g,%.17g]}", from.x, from.y, to.x, to.y);
  }
  for (int text = 0; text < 3; text++) {
    fputc(']', texts[text]);
    fclose(texts[text]);
  }
}

static void compare_places(zk_engine *engine, zk_zone *dry) {
  uint8_t inside[POINTS];
  answered(zk_contains(dry, "{\"margin\":2}", points, POINTS, inside));
  ask_about("/zones/dry/contains", "{\"margin\":2}", as_points);
  for (int at = 0; at < POINTS; at++) expect_flag(inside[at]);
  ask_about("/zones/dry/contains", "{\"margin\":0}", as_points);
  for (int at = 0; at < POINTS; at++) {
    answered(zk_contains(dry, NULL, &points[at], 1, inside));
    expect_flag(inside[0]);
  }

  uint32_t starts[POINTS + 1];
  zk_found found[2 * POINTS] = {0};
  uint8_t ids[20 * POINTS];
  zk_located located = {.zones = found, .zone_capacity = COUNT(found), .ids = ids, .id_capacity = sizeof ids};
  answered(zk_locate(engine, NULL, "{\"limit\":2}", points, POINTS, starts, &located));
  ask_about("/locate", "{\"limit\":2}", as_points);
  for (int at = 0; at < POINTS; at++) {
    rest = strchr(strstr(rest, "zones"), '[');
    for (uint32_t zone = starts[at]; zone < starts[at + 1]; zone++) {
      char quoted[16];
      snprintf(quoted, sizeof quoted, "\"%s\"", (const char *)ids + found[zone].id_start);
      CHECK(strlen(quoted) == found[zone].id_length + 2);
      expect(quoted);
    }
    CHECK(rest[*rest == '['] == ']');
  }

  zk_point sample[POINTS];
  size_t drawn = 0;
  const char *spaced = "{\"seed\":\"ducks\",\"min_distance\":9,\"margin\":1}";
  answered(zk_sample(dry, spaced, sample, POINTS, &drawn));
  ask_about("/zones/dry/sample", spaced, "\"n\":40");
  expect("\"ducks\"");
  expect_flag(drawn == POINTS);
  for (size_t at = 0; at < drawn; at++) expect_point(sample[at]);
  expect_end();
}

static void compare_moves(zk_zone *dry) {
  const char *options = "{\"margin\":0.5,\"avoid\":[{\"point\":[8,8],\"radius\":2}]}";
  zk_nearest_result nearest[POINTS];
  answered(zk_nearest(dry, options, points, POINTS, nearest));
  ask_about("/zones/dry/nearest", options, as_starts);
  for (int at = 0; at < POINTS; at++) {
    expect_point(nearest[at].point);
    expect_number(nearest[at].distance);
    expect_flag(nearest[at].inside);
    expect_number(nearest[at].boundary_distance);
  }

  zk_ray_result rays[POINTS];
  answered(zk_raycast(dry, options, moves, POINTS, rays));
  ask_about("/zones/dry/raycast", options, as_moves);
  for (int at = 0; at < POINTS; at++) {
    if (expect_error(rays[at].error)) continue;
    expect_flag(rays[at].hit);
    expect_point(rays[at].point);
    if (rays[at].hit) expect_point(rays[at].normal);
    expect_number(rays[at].fraction);
    expect_moved(rays[at].start_moved);
  }
  expect_end();

  zk_path_result paths[POINTS];
  static zk_point corners[100 * POINTS];
  size_t needed = 0;
  answered(zk_path(dry, options, moves, POINTS, paths, corners, COUNT(corners), &needed));
  ask_about("/zones/dry/path", options, as_moves);
  expect_paths(paths, corners, 1);

  const char *seeded = "{\"seed\":\"cats\",\"radius\":20,\"margin\":0.5}";
  answered(zk_wander(dry, seeded, points, POINTS, paths, corners, COUNT(corners), &needed));
  ask_about("/zones/dry/wander", seeded, as_starts);
  expect("\"cats\"");
  expect_paths(paths, corners, 0);
}

static void compare_numbers(zk_engine *engine) {
  zk_zone *dry = zone_of(engine, NULL, "dry");
  compare_places(engine, dry);
  compare_moves(dry);
  zk_zone_free(dry);
}

void test_answers(int port) {
  server_port = port;
  zk_engine *engine = zk_new(), *mirror = zk_new();
  make_queries();
  compare_replies(engine);
  compare_numbers(engine);

  CHECK(ask_server("GET", "/changes", "") == 200);
  written(zk_apply(mirror, NULL, (const uint8_t *)server_body, server_length));
  compare_numbers(mirror);

  zk_free(engine);
  zk_free(mirror);
  free(as_points);
  free(as_starts);
  free(as_moves);
}
