// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Choose, once, the code that hashes in this process. */

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include <asconhash.h>

#include "ascon_selftest.h"
#include "path.h"

static const struct ascon_cpu_path *first_good_path(void)
{
	for (unsigned int i = 0; ascon_cpu_path(i); i++)
		if (ascon_known_answers(ascon_cpu_path(i)->absorb))
			return ascon_cpu_path(i);

	/* ascon_hash() has no way to fail, and a wrong digest is worse than none. */
	fputs("libasconhash: known-answer test failed; reinstall or rebuild the library\n", stderr);
	abort();
}

const struct ascon_cpu_path *ascon_best_path(void)
{
	/* Threads that race here reach the same answer, and it points to constants. */
	static const struct ascon_cpu_path *_Atomic best;
	const struct ascon_cpu_path *path = atomic_load_explicit(&best, memory_order_relaxed);

	if (!path) {
		path = first_good_path();
		atomic_store_explicit(&best, path, memory_order_relaxed);
	}
	return path;
}

const char *ascon_implementation(void)
{
	return ascon_best_path()->name;
}
