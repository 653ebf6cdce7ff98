/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The lines of a list, however it was saved, in constant memory. */
#ifndef ASCONSUM_LINES_H
#define ASCONSUM_LINES_H

#include <iconv.h>
#include <stdbool.h>

#include "options.h"

/* The longest digest in hexadecimal, with room for any name. */
#define MAX_LINE_BYTES (4 * MAX_DIGEST_BYTES)

struct lines {
	int fd;
	void (*before_waiting)(void); /* called when a read would block */

	uint64_t number; /* of the last line returned */
	const char *error; /* why reading stopped, if not at the end */

	bool started, ended, utf16;
	iconv_t converter;
	size_t raw_len, text_len, text_used;
	char raw[16 << 10], text[32 << 10], line[MAX_LINE_BYTES + 1];
};

struct lines *lines_open(int fd, void (*before_waiting)(void));
void lines_close(struct lines *lines);

/*
 * The next line without its ending or a byte-order mark, or NULL. For a line that is too
 * long or holds a NUL, @is_text becomes false.
 */
char *lines_next(struct lines *lines, bool *is_text);

#endif /* ASCONSUM_LINES_H */
