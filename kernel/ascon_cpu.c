// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Which code this CPU can run. */

#include "ascon_cpu.h"

static const struct ascon_cpu_path ascon_cpu_paths[] = {
#ifdef __aarch64__
	{ "arm64", ascon_absorb_arm64 },
#endif
	{ "generic", ascon_absorb_generic },
};

const struct ascon_cpu_path *ascon_cpu_path(unsigned int index)
{
	return index < ARRAY_SIZE(ascon_cpu_paths) ? &ascon_cpu_paths[index] : NULL;
}
