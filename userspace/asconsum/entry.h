/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The grammar of one line of a list. */
#ifndef ASCONSUM_ENTRY_H
#define ASCONSUM_ENTRY_H

#include <stdbool.h>

#include <asconhash.h>

struct entry {
	enum ascon_algorithm algorithm; /* the line's tag, or else the option */
	const char *hex; /* 2 * digest_len digits */
	size_t digest_len;
	char *name;
};

enum entry_kind {
	ENTRY_CHECKSUM,
	ENTRY_NOTHING, /* a blank line or a comment */
	ENTRY_MALFORMED,
	ENTRY_OTHER_TAG, /* well formed, but -a asks for another algorithm */
};

/* @entry points into @line, which is changed. */
enum entry_kind parse_entry(char *line, struct entry *entry);

#endif /* ASCONSUM_ENTRY_H */
