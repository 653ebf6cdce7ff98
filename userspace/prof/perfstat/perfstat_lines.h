/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Bytes to clean lines, whatever an editor, a terminal or a browser did to them. */
#ifndef PROF_PERFSTAT_LINES_H
#define PROF_PERFSTAT_LINES_H

#include "perfstat.h"

#define LINES_CHUNK 65536

struct lines {
	FILE *input;
	unsigned long number; /* of the line in @text */
	size_t length;
	char text[PERFSTAT_MAX_LINE + 1];

	bool started, after_cr;
	unsigned int width; /* bytes a code unit: 1, 2 or 4 */
	bool big_endian;
	unsigned int high_surrogate;
	unsigned char raw[LINES_CHUNK], decoded[2 * LINES_CHUNK];
	const unsigned char *next, *end;
};

/* Start with @lines zeroed but for @input. Returns 1 for a line, 0 at the end, -1 with @error. */
int lines_next(struct lines *lines, struct perfstat_error *error);

/* Fill @error. Returns -1. */
__attribute__((format(printf, 3, 4))) int
perfstat_fail(struct perfstat_error *error, unsigned long line, const char *format, ...);

#endif /* PROF_PERFSTAT_LINES_H */
