// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <math.h>
#include <string.h>

#include "perfstat_lines.h"
#include "perfstat_part.h"

void part_init(struct part *part, unsigned long line)
{
	memset(part, 0, offsetof(struct part, tally));
	part->tally.count = 0;
	part->open = true;
	part->first_line = part->last_line = line;
	part->elapsed = part->user = part->system = part->cpus_utilized = NAN;
	part->first_time = part->second_time = part->last_time = NAN;
}

static int too_many_counters(struct perfstat_error *error, unsigned long line)
{
	return perfstat_fail(
		error, line,
		"one run has more than the limit of %d different counters; count fewer events",
		PERFSTAT_MAX_COUNTERS);
}

static uint64_t row_key(const struct row *row)
{
	return fold(event_key(&row->event), row->place);
}

/* An excerpt can stop between an interval's cycles and its instructions. */
static bool is_lopsided(const struct tally *tally, bool per_thread)
{
	unsigned long cycle_rows, instruction_rows;
	double cycles = tally_total(tally, PERFSTAT_CYCLES, &cycle_rows);
	double instructions = tally_total(tally, PERFSTAT_INSTRUCTIONS, &instruction_rows);

	/* perf leaves out the threads whose count is zero. */
	return (cycles > 0) != (instructions > 0) ||
	       (!per_thread && cycle_rows != instruction_rows);
}

static bool is_whole(const struct tally *tally, bool per_thread)
{
	return tally_has_pair(tally) && !is_lopsided(tally, per_thread);
}

int part_end_block(struct part *part, struct block *block, struct perfstat_error *error)
{
	bool keep = true;

	if (part->intervals > 1 && is_whole(&part->tally, part->per_thread)) {
		keep = !is_lopsided(&block->tally, part->per_thread);
		part->intervals_dropped += !keep;
	} else if (part->intervals > 1 && is_lopsided(&part->tally, part->per_thread) &&
		   is_whole(&block->tally, part->per_thread)) {
		part->intervals_dropped = part->intervals - 1;
		part->tally.count = 0;
	}
	if (keep && !tally_add(&part->tally, &block->tally, false))
		return too_many_counters(error, part->last_line);
	block->tally.count = 0;
	block->last = NULL;
	seen_clear(&block->seen);
	return 0;
}

static int begin_interval(struct part *part, struct block *block, double time,
			  struct perfstat_error *error)
{
	if (part->intervals && part_end_block(part, block, error))
		return -1;
	if (part->intervals < 2)
		*(part->intervals ? &part->second_time : &part->first_time) = time;
	part->last_time = time;
	part->intervals++;
	return 0;
}

static void note_row(struct part *part, const struct row *row, uint64_t key, unsigned long line)
{
	if (!part->rows++) {
		part->first_key = key;
		part->layout = row->layout;
	}
	part->events = fold(part->events, key);
	part->last_line = line;
	part->likely |= row->likeness != ROW_POSSIBLE;
	part->system_wide |= row->per_cpu || (row->in_cgroup && row->likeness == ROW_CERTAIN);
	part->per_thread |= row->per_thread;
	part->rounded |= row->rounded;
	if (!isnan(row->cpus_utilized) && !row->place && !part->intervals)
		part->cpus_utilized = row->cpus_utilized;
	/* Without a heading: perf chooses cpu-clock when it counts whole CPUs. */
	if (!part->headed && part->rows == 1 && row->event.id == EVENT_CPU_CLOCK)
		part->system_wide = true;
}

static void note_unreadable(struct part *part, const struct row *row, unsigned long line)
{
	if (row->event.id > PERFSTAT_INSTRUCTIONS)
		part->unreadable_line = part->unreadable_line ?: line;
	else if (!part->damage.cause[0])
		perfstat_fail(
			&part->damage, line,
			"the count of %s is not a whole number below 2^64 in any locale's grouping; restore it from the original output",
			row->event.name);
}

int part_add(struct part *part, struct block *block, const struct row *row, unsigned long line,
	     struct perfstat_error *error)
{
	uint64_t key = row_key(row);
	struct cell *cell;
	int fresh;

	if (!isnan(row->time) && row->time != part->last_time &&
	    begin_interval(part, block, row->time, error))
		return -1;
	note_row(part, row, key, line);
	block->last = NULL;
	if (row->event.id == EVENT_OTHER)
		return 0;
	if (row->state == PERFSTAT_COUNTED && isnan(row->value)) {
		note_unreadable(part, row, line);
		return 0;
	}
	/* Each CPU's row repeats the same wall time. */
	if (row->event.id >= EVENT_DURATION)
		key = event_key(&row->event);

	cell = tally_cell(&block->tally, &row->event, line);
	if (!cell)
		return too_many_counters(error, line);
	fresh = seen_add(&block->seen, key);
	if (fresh < 0)
		return perfstat_fail(
			error, line,
			"one interval or run has more than the limit of %d rows; let perf sum the threads or CPUs",
			PERFSTAT_MAX_ROWS);
	cell->rows += fresh;
	if (!fresh && cell->state == PERFSTAT_COUNTED) {
		if (row->event.id <= PERFSTAT_INSTRUCTIONS)
			part->repeated_line = part->repeated_line ?: line;
		return 0;
	}
	cell_add(cell, row);
	if (row->state == PERFSTAT_COUNTED && isnan(row->running)) {
		block->last = cell;
		block->last_value = row->value;
	}
	return 0;
}

void block_amend(struct block *block, const char *line)
{
	struct row row;

	if (!block->last)
		return;
	row_init(&row);
	row_parse_shares(line, &row);
	block->last->spread = fmax(block->last->spread, row.spread);
	if (row.running <= 1) {
		block->last->ran -= block->last_value * (1 - row.running);
		block->last = NULL;
	}
}

bool part_starts_again(const struct part *part, const struct block *block, const struct row *row,
		       bool gap)
{
	uint64_t key = row_key(row);

	if (key == part->first_key)
		return gap || !part->headed;
	return gap && seen_has(&block->seen, key);
}

bool part_repeats(const struct part *part, const struct part *before)
{
	if (!part->may_repeat || part->events == before->events)
		return false;
	return !tally_has_pair(&part->tally) || !tally_has_pair(&before->tally);
}

int part_absorb(struct part *part, const struct part *repeat, struct perfstat_error *error)
{
	part->repeated_line = part->repeated_line ?: repeat->first_line;
	part->last_line = repeat->last_line;
	part->elapsed = repeat->elapsed;
	part->user = repeat->user;
	part->system = repeat->system;
	if (!part->damage.cause[0])
		part->damage = repeat->damage;
	if (!tally_add(&part->tally, &repeat->tally, true))
		return too_many_counters(error, repeat->last_line);
	return 0;
}

/* The summary's total over the intervals', for the first event that both have counted. */
static double summary_ratio(const struct part *summary, const struct part *intervals)
{
	for (int id = 0; id < EVENT_OTHER; id++) {
		unsigned long rows;
		double sum = tally_total(&intervals->tally, id, &rows);

		if (sum > 0)
			return tally_total(&summary->tally, id, &rows) / sum;
	}
	return NAN;
}

bool part_summarizes(const struct part *part, const struct part *before)
{
	double ratio;

	if (!before->intervals || part->intervals || part->after_restart || before->footed ||
	    part->layout != before->layout)
		return false;
	ratio = summary_ratio(part, before);
	if (isnan(ratio) || fabs(ratio - 1) < 1e-3)
		return part->first_key == before->first_key || !isnan(ratio);
	/* Multiplexing scales the sum differently, and an excerpt lacks some intervals. */
	return ratio > 0.8 && (!part->after_gap || part->after_elision) &&
	       !(part->elapsed < 0.99 * before->last_time);
}

void part_replace_intervals(struct part *summary, const struct part *intervals)
{
	summary->first_line = intervals->first_line;
	summary->summary_differs = fabs(summary_ratio(summary, intervals) - 1) > 0.02;
	if (isnan(summary->elapsed))
		summary->elapsed = intervals->last_time;
	summary->summarized = intervals->intervals;
}

/* Time stamps count from perf's start, which an excerpt does not show. */
static double interval_span(const struct part *part)
{
	double step = part->second_time - part->first_time;

	if (part->intervals_dropped || part->intervals < 2)
		return NAN;
	if (part->first_time < 1.5 * step)
		return part->last_time;
	return part->intervals > 2 ? part->last_time - part->first_time + step : NAN;
}

static void check_places(const struct part *part, struct perfstat_run *run)
{
	const struct cell *cells = part->tally.cell, *end = cells + part->tally.count;

	for (const struct cell *a = cells; a < end && !part->per_thread; a++) {
		struct event partner = a->event;
		uint64_t key;

		if (a->event.id != PERFSTAT_CYCLES || a->state != PERFSTAT_COUNTED)
			continue;
		partner.id = PERFSTAT_INSTRUCTIONS;
		key = event_key(&partner);
		for (const struct cell *b = cells; b < end; b++)
			if (b->key == key && b->rows != a->rows && !run->why_not.cause[0])
				perfstat_fail(
					&run->why_not, b->line,
					"%s has %lu rows but %s has %lu, so their sums cover different CPUs or times; pass the whole output",
					a->event.name, a->rows, b->event.name, b->rows);
	}
}

void part_report(const struct part *part, struct perfstat_run *run)
{
	run->first_line = part->first_line;
	run->last_line = part->last_line;
	memcpy(run->command, part->command, sizeof(run->command));
	run->system_wide = part->system_wide;
	run->repeats = part->repeats;
	run->intervals = part->intervals ?: part->summarized;
	run->elapsed_seconds = isnan(part->elapsed) ? interval_span(part) : part->elapsed;
	run->user_seconds = part->user;
	run->system_seconds = part->system;
	run->cpus_utilized = part->cpus_utilized;
	run->why_not = part->damage;
	run->warnings = 0;

	if (!part->rows)
		perfstat_fail(
			&run->why_not, part->first_line,
			"no counts follow this heading, as with --metric-only, --topdown or --null; run 'perf stat -e cycles,instructions'");
	check_places(part, run);
	tally_report(&part->tally, run);

	if (part->repeated_line)
		run_warn(run, "line %lu repeats an earlier row; only the first was counted",
			 part->repeated_line);
	if (part->unreadable_line)
		run_warn(run, "line %lu has an unreadable count and was left out",
			 part->unreadable_line);
	if (part->intervals_dropped)
		run_warn(run, "left out %lu of %lu intervals for lack of cycles or of instructions",
			 part->intervals_dropped, part->intervals);
	if (part->summary_differs)
		run_warn(
			run,
			"the summary was used, but it is not the sum of the intervals before it; if it is another run, split the file");
	if (part->rounded)
		run_warn(run, "the counts were rounded, as by a spreadsheet");
}
