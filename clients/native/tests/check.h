// What the parts of the C test program share.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zonekeeper.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

_Noreturn void fail(const char *file, int line, const char *what);

zk_point xy(double x, double y);

zk_reply *call(zk_engine *engine, const char *method, const char *target, const char *body);

// Frees the reply of a write that must work.
void written(zk_reply *reply);

// Fails with the error of a call on plain numbers, if it has one.
void answered(zk_reply *error);

zk_zone *zone_of(zk_engine *engine, const char *world, const char *id);

// The body of a POST /zones: a field, a pond in it, and the dry part of the field.
extern const char FARM[];

void test_answers(int port);
void test_misuse(void);
void test_threads(void);
void test_memory(void);
