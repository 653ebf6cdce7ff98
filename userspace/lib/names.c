// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The public names of algorithms and back ends. */

#include <errno.h>
#include <strings.h>

#include <asconhash.h>

#include "ascon_compat.h"

static const char *const algorithms[] = {
	[ASCON_HASH] = "ascon-hash",
	[ASCON_HASH256] = "ascon-hash256",
	[ASCON_XOF128] = "ascon-xof128",
	[ASCON_CXOF128] = "ascon-cxof128",
};

static const char *const backends[] = {
	[ASCON_BACKEND_AUTO] = "auto",	   [ASCON_BACKEND_LIBRARY] = "library",
	[ASCON_BACKEND_KERNEL] = "kernel", [ASCON_BACKEND_CPU] = "cpu",
	[ASCON_BACKEND_FPGA] = "fpga",
};

static int find_name(const char *const *names, size_t count, const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (!strcasecmp(names[i], name))
			return (int)i;
	return -EINVAL;
}

const char *ascon_algorithm_name(enum ascon_algorithm algorithm)
{
	return (size_t)algorithm < ARRAY_SIZE(algorithms) ? algorithms[algorithm] : NULL;
}

int ascon_algorithm_from_name(const char *name, enum ascon_algorithm *algorithm)
{
	int index = find_name(algorithms, ARRAY_SIZE(algorithms), name);

	if (index < 0)
		return index;
	*algorithm = index;
	return 0;
}

const char *ascon_backend_name(enum ascon_backend backend)
{
	return (size_t)backend < ARRAY_SIZE(backends) ? backends[backend] : NULL;
}

int ascon_backend_from_name(const char *name, enum ascon_backend *backend)
{
	int index = find_name(backends, ARRAY_SIZE(backends), name);

	if (index < 0)
		return index;
	*backend = index;
	return 0;
}

const char *ascon_version(void)
{
	return ASCON_VERSION;
}
