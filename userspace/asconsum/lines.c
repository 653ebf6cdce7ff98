// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Split a list into lines. It is bytes, or UTF-16 with a mark as PowerShell's ">" writes it. */

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lines.h"
#include "output.h"

#define UTF8_MARK "\xef\xbb\xbf"

struct lines *lines_open(int fd, void (*before_waiting)(void))
{
	struct lines *lines = calloc(1, sizeof(*lines));

	if (!lines)
		die("out of memory");
	lines->fd = fd;
	lines->before_waiting = before_waiting;
	return lines;
}

void lines_close(struct lines *lines)
{
	if (lines->utf16)
		iconv_close(lines->converter);
	free(lines);
}

static void stop(struct lines *lines, const char *error)
{
	lines->error = error;
	lines->ended = true;
}

static void read_raw(struct lines *lines)
{
	struct pollfd ready = { .fd = lines->fd, .events = POLLIN };
	ssize_t got;

	if (!poll(&ready, 1, 0))
		lines->before_waiting();
	got = TEMP_FAILURE_RETRY(
		read(lines->fd, lines->raw + lines->raw_len, sizeof(lines->raw) - lines->raw_len));
	if (got > 0)
		lines->raw_len += got;
	else
		stop(lines, got ? "read error" : NULL);
}

static void detect_encoding(struct lines *lines)
{
	lines->started = true;
	while (lines->raw_len < 2 && !lines->ended)
		read_raw(lines);
	if (memcmp(lines->raw, "\xff\xfe", 2) != 0 && memcmp(lines->raw, "\xfe\xff", 2) != 0)
		return;

	lines->converter = iconv_open("UTF-8", "UTF-16");
	lines->utf16 = (intptr_t)lines->converter != -1;
	if (!lines->utf16) {
		stop(lines, "this C library cannot convert UTF-16: save the list as UTF-8");
		lines->raw_len = 0;
	}
}

/* Move what has been read into "text", but for half a character. */
static void decode(struct lines *lines)
{
	char *in = lines->raw, *out = lines->text;
	size_t room = sizeof(lines->text);

	if (!lines->utf16) {
		out = mempcpy(out, in, lines->raw_len);
		lines->raw_len = 0;
	} else if (iconv(lines->converter, &in, &lines->raw_len, &out, &room) == (size_t)-1) {
		if (errno != EINVAL || lines->ended)
			stop(lines, "damaged UTF-16: save the list again, as UTF-8");
		memmove(lines->raw, in, lines->raw_len);
	}
	lines->text_len = out - lines->text;
	lines->text_used = 0;
}

static bool have_text(struct lines *lines)
{
	while (lines->text_used == lines->text_len && !lines->ended) {
		if (lines->started)
			read_raw(lines);
		else
			detect_encoding(lines);
		decode(lines);
	}
	return lines->text_used < lines->text_len;
}

char *lines_next(struct lines *lines, bool *is_text)
{
	const char *newline = NULL;
	char *line = lines->line;
	size_t len = 0;

	*is_text = true;
	while (!newline && have_text(lines)) {
		const char *start = lines->text + lines->text_used;
		size_t piece = lines->text_len - lines->text_used;

		newline = memchr(start, '\n', piece);
		if (newline)
			piece = newline - start;
		lines->text_used += piece + !!newline;
		if (piece > MAX_LINE_BYTES - len) {
			*is_text = false;
			piece = MAX_LINE_BYTES - len;
		}
		memcpy(line + len, start, piece);
		len += piece;
	}
	/* A line cut short by an error could name the wrong file. */
	if (!newline && (!len || lines->error))
		return NULL;

	lines->number++;
	if (len && line[len - 1] == '\r')
		len--;
	line[len] = '\0';
	if (strlen(line) != len)
		*is_text = false;
	/* Lists that were joined have a mark at each joint. */
	return strncmp(line, UTF8_MARK, strlen(UTF8_MARK)) ? line : line + strlen(UTF8_MARK);
}
