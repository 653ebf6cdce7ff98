/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A stretch of rows that is a run, or will turn out to belong to the one before. */
#ifndef PROF_COLLECT_PERFSTAT_PART_H
#define PROF_COLLECT_PERFSTAT_PART_H

#include "collect/perfstat/coverage.h"

/* The rows of one interval, or all of a part that has none. Within it a row counts once. */
struct block {
	struct tally tally;
	struct seen seen;
	struct coverage coverage;
	struct cell *last; /* where the last row went, if it may yet get a running share */
	double last_value;
};

/* The top-down shares of one kind of core, the back end's and memory's, and what they weigh. */
struct core_kind {
	bool present;
	bool named; /* as cpu_core or cpu_atom */
	bool has_cycles; /* a row of them, counted or not */
	struct {
		double sum, count;
	} shares[2], interval_shares[2];
	/* Cycles, and issue slots. perf scales them up for the time that it did not count. */
	struct work {
		double counted, scaled, in_interval;
		double without[2]; /* in the intervals that lack each share */
	} work[2];
};

struct part {
	bool open, headed, footed;
	bool likely; /* it is perf's, not a program's */
	bool cluttered; /* each line has a log's prefix */
	bool may_repeat; /* it began only because a row came again */
	bool after_gap, after_elision, after_restart;
	bool system_wide, per_thread, per_place;

	char command[PERFSTAT_MAX_COMMAND];
	unsigned long first_line, last_line, rows, repeats;
	uint64_t layout, first_key;
	uint64_t events; /* a fingerprint of its rows without their counts */
	double elapsed, user, system, cpus_utilized;

	unsigned long intervals, summarized;
	double first_time, second_time, last_time;

	enum cpu_id cpu;
	struct core_kind kind[2]; /* all other cores, and cpu_atom */

	struct perfstat_notes notes;
	struct perfstat_problem damage;
	struct tally tally; /* last, as it is large and part_init() leaves it */
};

void part_init(struct part *part, unsigned long line);

/* These return 0, or -1 with @problem past a limit. */
int part_add(struct part *part, struct block *block, const struct row *row, unsigned long line,
	     struct perfstat_problem *problem);
int part_end_block(struct part *part, struct block *block, struct perfstat_problem *problem);
int part_absorb(struct part *part, const struct part *repeat, struct perfstat_problem *problem);

void part_add_metric(struct part *part, const struct row *row, bool atom);

/* Give the last row the running share from the line that continues it. */
void block_amend(struct block *block, const char *line);

/* Could @row be the first of another run? @gap: other text came just before it. */
bool part_starts_again(const struct part *part, const struct block *block, const struct row *row,
		       bool gap);
/*
 * Is @row, whose time is not before @part's last, more of its intervals? A command line of perf's
 * came between them, which asks for intervals of @asked seconds, or 0 if it does not say.
 */
bool part_goes_on(const struct part *part, const struct block *block, const struct row *row,
		  double asked);
bool part_repeats(const struct part *part, const struct part *before);
bool part_summarizes(const struct part *part, const struct part *before);
void part_replace_intervals(struct part *summary, const struct part *intervals);

void part_report(const struct part *part, struct perfstat_run *run);

#endif /* PROF_COLLECT_PERFSTAT_PART_H */
