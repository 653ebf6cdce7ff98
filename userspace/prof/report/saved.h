/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading a result back. */
#ifndef PROF_SAVED_H
#define PROF_SAVED_H

#include <jansson.h>

/*
 * The result in @path ("-" is standard input), or death with the cause. It has a "kind", and
 * the fields that every result of that kind must have are there and of the right type.
 */
json_t *saved_load(const char *path);

#endif /* PROF_SAVED_H */
