/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
#ifndef ASCONSUM_QUOTE_H
#define ASCONSUM_QUOTE_H

#include <stdio.h>

/* Write a file's name as one word for the shell, with no control character left in it. */
void print_quoted(FILE *out, const char *name);

#endif /* ASCONSUM_QUOTE_H */
