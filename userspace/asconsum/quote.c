// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* File names in messages, quoted as coreutils quotes them. */

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "quote.h"

/* The length of the character at @text, or 0 if it cannot be shown in this locale. */
static size_t printable_length(const char *text)
{
	size_t most = strnlen(text, MB_CUR_MAX), len;
	mbstate_t state = { 0 };
	wchar_t wide;

	len = mbrtowc(&wide, text, most, &state);
	return len <= most && iswprint(wide) ? len : 0;
}

static bool all_printable(const char *text)
{
	for (size_t len; *text; text += len) {
		len = printable_length(text);
		if (!len)
			return false;
	}
	return true;
}

static bool needs_quotes(const char *name)
{
	return !*name || strchr("#~", *name) || !strcmp(name, "{") || !strcmp(name, "}") ||
	       strpbrk(name, " !\"$&'()*:;<=>?[\\^`|") || !all_printable(name);
}

/* "it's" reads better than 'it'\''s'. */
static bool suits_double_quotes(const char *name)
{
	return strchr(name, '\'') && !strpbrk(name, "!\"$&()*;<=>?[\\^`{|}") &&
	       !strpbrk(name + 1, "#~") && all_printable(name);
}

static void print_escape(FILE *out, unsigned char byte)
{
	if (byte >= '\a' && byte <= '\r')
		fprintf(out, "\\%c", "abtnvfr"[byte - '\a']);
	else
		fprintf(out, "\\%03o", byte);
}

void print_quoted(FILE *out, const char *name)
{
	bool escaping = false; /* inside $'...' */

	if (!needs_quotes(name)) {
		fputs(name, out);
		return;
	}
	if (suits_double_quotes(name)) {
		fprintf(out, "\"%s\"", name);
		return;
	}

	fputc('\'', out);
	while (*name) {
		size_t len = printable_length(name);

		if (!len) {
			fputs(escaping ? "" : "'$'", out);
			print_escape(out, *name);
		} else if (*name == '\'') {
			fputs("'\\''", out);
		} else {
			fprintf(out, "%s%.*s", escaping ? "''" : "", (int)len, name);
		}
		escaping = !len;
		name += len ? len : 1;
	}
	fputc('\'', out);
}
