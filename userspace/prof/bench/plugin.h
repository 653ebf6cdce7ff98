/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A user's own implementation, as a shared object. */
#ifndef PROF_PLUGIN_H
#define PROF_PLUGIN_H

#include "contestant.h"

/*
 * Load it, or die. Its digests tell which algorithm it computes. It gets a rejection if that is
 * not @wanted (NULL for any), if they are wrong, or if it crashes on up to @largest bytes.
 */
void plugin_load(struct contestant *plugin, const char *path, const enum ascon_algorithm *wanted,
		 size_t largest);

#endif /* PROF_PLUGIN_H */
