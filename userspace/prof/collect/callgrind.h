/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Running a command again under valgrind, and reading what that counted. */
#ifndef PROF_COLLECT_CALLGRIND_H
#define PROF_COLLECT_CALLGRIND_H

#include <stdio.h>
#include <sys/types.h>

#include "base/args.h"
#include "model/estimate_failure.h"
#include "model/pass.h"
#include "model/sites.h"

/* The calls from one instruction to another. Objects are numbered as in objects.h. */
struct call_site {
	uint32_t object, callee_object;
	uint64_t address, callee_address;
	double calls;
	bool is_jump; /* and a call only if it leads to another function */
	double instructions; /* in all that it called */
};

struct simulation {
	const struct calibration *machine; /* for the passes that simulate caches */
	bool with_jumps; /* callgrind sees no tail call where there are no symbols */
	double time_limit, spent; /* seconds, for all passes together */
	off_t input_offset; /* where standard input stood at first; negative unless it is a file */
	bool input_lost; /* it is a pipe, and may hold what a second run cannot have */
	struct sites sites;
	bool has_work; /* a pass has given the sites their instructions, reads and writes */
	/*
	 * From PASS_TOTALS, by enum site_count. A child starts with its parent's counts, so with
	 * several processes the instructions can be too few and the misses too many.
	 */
	double totals[SITE_COUNTS];
	double others; /* the share of the instructions that is not the largest process's */
	double block_misses; /* of L2, from PASS_BLOCKS */

	/* Of the last pass. */
	struct call_site *calls;
	size_t call_count;
	size_t processes; /* that left counts */
	double instructions, cpu;
	struct estimate_failure failure;
};

/* Before the command's first run. Dies without valgrind. */
void simulation_init(struct simulation *simulation, double time_limit);
/* Also before it, so that it is the same code: keep glibc and our library to what valgrind runs. */
void simulation_match_libraries(void);
void simulation_free(struct simulation *simulation);

/* The command's output is dropped. Returns false, with @failure, if it fails or time runs out. */
bool simulate(struct simulation *simulation, enum pass pass, const struct args *command);
/* Whether there are totals, and one process ran so much of the code that they can be compared. */
bool has_exact_totals(const struct simulation *simulation);
/* After both of cachegrind's passes: the misses of L2 that are not part of a stream. */
double scattered_misses(const struct simulation *simulation);
/*
 * Valgrind writes nothing for a process's work before an exec, nor for one that is killed.
 * Returns whether little is lost so. If not, @failure says why.
 */
bool counts_are_whole(struct simulation *simulation);

/*
 * After a pass that simulates caches: whether the command, which alone takes @cpu in @wall seconds,
 * does a fixed amount of work. That may take another pass. If not, @failure says why.
 */
bool work_repeats(struct simulation *simulation, char *const *command, double cpu, double wall);
/*
 * Whether the command, run once more without valgrind, takes most of its first run's @user time.
 * @sampler is a perf to attach to that run.
 */
bool takes_as_long_again(struct simulation *simulation, const struct args *command,
			 const struct args *sampler, double user);
/* The part of simulate() that reads one of callgrind's files. */
void simulation_read(struct simulation *simulation, enum pass pass, FILE *file);

#endif /* PROF_COLLECT_CALLGRIND_H */
