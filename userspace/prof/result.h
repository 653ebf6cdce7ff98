/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Results as JSON, and files that appear whole or not at all. */
#ifndef PROF_RESULT_H
#define PROF_RESULT_H

#include <stdio.h>

#include <jansson.h>

#include "util.h"

#define RESULT_SCHEMA 1

/* A new object with "schema", "kind" (the subcommand), "version", "date" and "machine". */
json_t *result_new(const char *kind);

/* Write it to @path, or to standard output for NULL or "-". Dies on failure. */
void result_write(const json_t *result, const char *path);

/* A string from any bytes: what is not UTF-8 becomes U+FFFD. NULL becomes null. */
json_t *json_text(const char *text);
/* A number; NAN, which stands for "unknown" throughout, becomes null. */
json_t *json_real_or_null(double value);
/* The same for a count, which is written as an integer. */
json_t *json_count_or_null(double value);
/* Append a formatted string to an array. */
PRINTF_LIKE(2) void json_append_text(json_t *array, const char *format, ...);

/* Write to @file; output_commit() then puts it in place of @path. Both die on failure. */
struct output {
	FILE *file;
	const char *path;
	char *target, *temporary;
};

void output_open(struct output *output, const char *path);
void output_commit(struct output *output);

#endif /* PROF_RESULT_H */
