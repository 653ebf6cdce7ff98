/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A measurement, the verdict that follows from it alone, and both as text or JSON. */
#ifndef PROF_VERDICT_H
#define PROF_VERDICT_H

#include <stdio.h>

#include <jansson.h>

#include "calibration.h"
#include "perfstat/perfstat.h"

enum ipc_source {
	IPC_NONE,
	IPC_PMU,
	IPC_MODELLED,
	IPC_ESTIMATED,
	IPC_IMPORTED
};

enum subject {
	SUBJECT_SAVED, /* someone's perf stat output */
	SUBJECT_HASH,
	SUBJECT_COMMAND,
	SUBJECT_PROCESS,
};

/* Every number is NAN until it is known. Times are in seconds. */
struct measurement {
	enum subject subject;
	enum ipc_source ipc_source;
	const char *timing; /* the label for times: "measured", "modelled", "imported"... */
	bool estimate_asked;
	bool emulated; /* neither times nor counters mean anything */
	double threshold;
	const char *threshold_source; /* "calibrated", "given", "rule of thumb" */
	const struct calibration *machine; /* NULL for another machine's output */

	/* On a hybrid CPU these are one PMU's, scaled to the whole of the CPU time. */
	double instructions, cycles;
	double running; /* the share of the time for which that pair was counted, 0 to 1 */
	bool user_only; /* they leave out the kernel */
	double cache_misses, demand_misses; /* of the last level: all, and those of loads */
	double l1_misses, branch_misses;
	double backend_stalls, frontend_stalls, memory_stalls; /* cycles */

	double wall, cpu, user, system;
	double blocked; /* with no thread running or ready; if unknown, wall less CPU time */
	double threads, page_faults;

	/* Our hash */
	bool device_asked;
	double bytes, messages;
	double sweep, working_set; /* time with the data in memory over that with it in cache */

	struct {
		double seconds, core_seconds, bytes, fallback_bytes, errors;
	} device;

	/* From valgrind, for user code. */
	struct {
		double read_misses, write_misses; /* of the last level */
		double l2_misses, writes; /* the writes are those that stay in the cache */
		/* Shares of the native samples: stalled on a miss, and besides, perhaps so. */
		double stall, doubtful_stall;
		char invalid[240]; /* why the estimate was given up, or "" */
	} simulated;

	/* Lists of strings from whoever collected it, which the verdict passes on. */
	json_t *evidence, *warnings;
};

void measurement_init(struct measurement *m, enum subject subject);
void measurement_free(struct measurement *m);
/* Take the counts, times and warnings of a run of perf stat. @source labels usable counts. */
void measurement_from_perf(struct measurement *m, const struct perfstat_run *run,
			   enum ipc_source source);

enum bound {
	INCONCLUSIVE,
	COMPUTE_BOUND,
	MEMORY_BOUND,
	DEVICE_BOUND,
	WAITING
};

struct verdict {
	enum bound bound;
	char reason[320];
	double ipc;
	double cycles_per_byte;
	const char *cycles_per_byte_source;

	/* Of the CPU time, but waiting is of that and the blocked time together. */
	struct {
		double compute, memory, device, waiting;
		const char *source; /* of compute and memory */
	} shares;

	struct {
		double intensity; /* instructions for each byte from memory */
		double instruction_rate, byte_rate; /* a second of CPU time */
		double roof; /* the instruction rate that this intensity allows */
		const char *source; /* of the bytes */
	} roofline;

	json_t *evidence, *warnings, *advice;
};

/* It reads nothing but @m, and prints nothing. */
void judge(const struct measurement *m, struct verdict *v);
void verdict_free(struct verdict *v);

/* Whether finding where it stalls, which takes a second simulation, could change the verdict. */
bool verdict_needs_stalls(const struct measurement *m);

const char *bound_name(enum bound which);
const char *ipc_source_name(enum ipc_source source);

/* @title names the workload, and may be NULL. */
void verdict_print(FILE *out, const char *title, const struct measurement *m,
		   const struct verdict *v);
/* Add "verdict", "ipc", "evidence" and the rest to @result. */
void verdict_to_json(json_t *result, const struct measurement *m, const struct verdict *v);

#endif /* PROF_VERDICT_H */
