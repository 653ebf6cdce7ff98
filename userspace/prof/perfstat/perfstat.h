/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Read what "perf stat" prints: text, -x or -j, from any version and locale.
 * It prints nothing and judges nothing. A figure that the input does not give is NAN.
 */
#ifndef PROF_PERFSTAT_H
#define PROF_PERFSTAT_H

#include <stdbool.h>
#include <stdio.h>

#define PERFSTAT_MAX_LINE     (1 << 20) /* bytes in any line */
#define PERFSTAT_MAX_ROW      2048 /* a longer line is taken for program output */
#define PERFSTAT_MAX_ROWS     3000000 /* in one interval, or in a run that has none */
#define PERFSTAT_MAX_COUNTERS 256 /* known events times PMUs times modifiers, in a run */
#define PERFSTAT_MAX_PMUS     8
#define PERFSTAT_MAX_WARNINGS 6

enum perfstat_event {
	PERFSTAT_CYCLES,
	PERFSTAT_INSTRUCTIONS,
	PERFSTAT_CACHE_REFERENCES,
	PERFSTAT_CACHE_MISSES,
	PERFSTAT_L1_LOADS,
	PERFSTAT_L1_MISSES,
	PERFSTAT_LLC_LOADS,
	PERFSTAT_LLC_MISSES,
	PERFSTAT_STALLED_FRONTEND,
	PERFSTAT_STALLED_BACKEND,
	PERFSTAT_STALLED_MEMORY, /* cycle_activity.stalls_mem_any, stall_backend_mem */
	PERFSTAT_BRANCHES,
	PERFSTAT_BRANCH_MISSES,
	PERFSTAT_PAGE_FAULTS,
	PERFSTAT_CONTEXT_SWITCHES,
	PERFSTAT_EVENTS
};

enum perfstat_state {
	PERFSTAT_ABSENT,
	PERFSTAT_NOT_SUPPORTED,
	PERFSTAT_NOT_COUNTED,
	PERFSTAT_COUNTED,
};

/* The privilege levels that were counted. */
enum perfstat_scope {
	PERFSTAT_ALL,
	PERFSTAT_USER,
	PERFSTAT_KERNEL,
	PERFSTAT_HYPERVISOR,
};

/* One event, summed over CPUs, threads, cgroups and intervals. */
struct perfstat_count {
	enum perfstat_state state;
	double value; /* as perf scaled it; NAN unless counted */
	double running; /* the share of the time that it was counting, 0 to 1 */
	double spread; /* -r: the standard error over the mean */
	unsigned long line; /* of its first row */
};

/* Every hardware count of a PMU has the same @scope, so any two can be divided. */
struct perfstat_pmu {
	char name[40]; /* "" where perf names none */
	enum perfstat_scope scope;
	struct perfstat_count count[PERFSTAT_EVENTS];
};

struct perfstat_error {
	unsigned long line; /* 0 for the input as a whole */
	char cause[320]; /* with the fix; no full stop */
};

struct perfstat_run {
	unsigned long first_line, last_line;
	char command[256]; /* from the heading, or "" */
	bool system_wide; /* then @cpu_seconds includes idle time */
	unsigned long repeats; /* -r, or 0 */
	unsigned long intervals; /* -I, or 0 */

	/*
	 * pmu[0] is the headline: the one with the largest cycles times running share. It is
	 * there even when @pmus is 0, and also holds the software events.
	 */
	struct perfstat_pmu pmu[PERFSTAT_MAX_PMUS];
	unsigned int pmus;

	double cpu_seconds; /* task-clock, or else cpu-clock */
	double elapsed_seconds; /* the footer, duration_time or the intervals' time stamps */
	double user_seconds, system_seconds;
	double cpus_utilized; /* from the two above, or else as perf printed it */

	/* pmu[0] has cycles and instructions that belong together. If not, @why_not says why. */
	bool usable;
	struct perfstat_error why_not;

	/* About how the input was read. Multiplexing is left to the caller: see @running. */
	char warning[PERFSTAT_MAX_WARNINGS][200];
	unsigned int warnings;
};

/* Gets each run in turn, which is valid until it returns. False stops the reading. */
typedef bool perfstat_run_fn(const struct perfstat_run *run, void *context);

/*
 * Read @input to its end, in linear time and bounded memory. Returns 0 after one run or more,
 * usable or not. Returns -1 and fills @error if there is none, or the input is damaged,
 * ambiguous or past a limit; earlier runs may have been delivered by then.
 */
int perfstat_read(FILE *input, perfstat_run_fn *deliver, void *context,
		  struct perfstat_error *error);

/* The same for the output of one "perf stat": stores its last run. */
int perfstat_read_one(FILE *input, struct perfstat_run *run, struct perfstat_error *error);

/* perf's usual name for it. */
const char *perfstat_event_name(enum perfstat_event event);

#endif /* PROF_PERFSTAT_H */
