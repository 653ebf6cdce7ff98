// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A libFuzzer target for the perf stat parser. Besides not crashing, it must keep its promises. */

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "perfstat/perfstat.h"

#define TERMINATED(text) memchr(text, '\0', sizeof(text))

static void check_count(const struct perfstat_count *count)
{
	assert((count->state == PERFSTAT_COUNTED) == !isnan(count->value));
	if (count->state == PERFSTAT_COUNTED)
		assert(count->value >= 0 && isfinite(count->value) && count->running > -1e-6 &&
		       count->running < 1 + 1e-6);
}

static bool check_run(const struct perfstat_run *run, void *context)
{
	const struct perfstat_count *count = run->pmu[0].count;
	unsigned long *last_line = context;

	assert(run->first_line >= *last_line && run->last_line >= run->first_line);
	*last_line = run->last_line;
	assert(TERMINATED(run->command) && run->pmus <= PERFSTAT_MAX_PMUS);
	assert(!(run->cpu_seconds < 0) && !(run->elapsed_seconds < 0));
	for (unsigned int pmu = 0; pmu < (run->pmus ?: 1); pmu++)
		for (int event = 0; event < PERFSTAT_EVENTS; event++)
			check_count(&run->pmu[pmu].count[event]);
	for (unsigned int i = 0; i < run->warnings; i++)
		assert(TERMINATED(run->warning[i]));
	if (run->usable)
		assert(count[PERFSTAT_CYCLES].value >= 0 &&
		       count[PERFSTAT_INSTRUCTIONS].value >= 0);
	else
		assert(run->why_not.line && run->why_not.cause[0]);
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	FILE *input = fmemopen((void *)data, size, "r");
	struct perfstat_error error = { 0 };
	unsigned long last_line = 0;

	assert(input);
	if (perfstat_read(input, check_run, &last_line, &error))
		assert(error.cause[0]);
	else
		assert(last_line);
	fclose(input);
	return 0;
}
