/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* For how many of the cycles each event was counted. One that missed some would seem too rare. */
#ifndef PROF_COLLECT_PERFSTAT_COVERAGE_H
#define PROF_COLLECT_PERFSTAT_COVERAGE_H

#include "collect/perfstat/tally.h"

#define MOST_UNCOUNTED 0.05 /* of the cycles: too little to carry a share across a rule's margin */

/* The counted rows of one interval, or of a run that has none. Start zeroed. */
struct coverage {
	struct counted_row *rows;
	size_t count;
};

/* @row went into @cell of @tally. */
void coverage_add(struct coverage *coverage, const struct tally *tally, const struct cell *cell,
		  const struct row *row);
/* Set @covered in the cells of @tally, and empty @coverage. */
void coverage_settle(struct coverage *coverage, struct tally *tally, bool whole_run);

bool cell_has_gaps(const struct tally *tally, const struct cell *cell);
/* Whether these are stalls that settle the matter already, so that a gap could only add to them. */
bool cell_is_enough(const struct tally *tally, const struct cell *cell);

#endif /* PROF_COLLECT_PERFSTAT_COVERAGE_H */
