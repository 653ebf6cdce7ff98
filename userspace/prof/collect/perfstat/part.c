// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <math.h>
#include <string.h>

#include "collect/perfstat/lines.h"
#include "collect/perfstat/part.h"

/* A summary over the sum of the intervals before it. */
#define SAME_SUM  0.001 /* from 1: perf rounds each interval's clock */
#define CLOSE_SUM 0.02 /* from 1: multiplexing scales the two differently */
#define LEAST_SUM 0.8 /* under this it is another run, whatever the multiplexing */

/* Of an interval's length. */
#define JITTER	     0.1 /* how far from its time perf may print it */
#define LONGEST_STEP 2 /* from one time to the next: past this, intervals are missing */

void part_init(struct part *part, unsigned long line)
{
	memset(part, 0, offsetof(struct part, tally));
	part->tally.count = 0;
	part->open = true;
	part->first_line = part->last_line = line;
	part->elapsed = part->user = part->system = part->cpus_utilized = NAN;
	part->first_time = part->second_time = part->last_time = NAN;
}

static int too_many_counters(struct perfstat_problem *problem, unsigned long line)
{
	return perfstat_fail(problem, PERFSTAT_MANY_COUNTERS, line, NULL, NULL);
}

static uint64_t row_key(const struct row *row)
{
	return fold(event_key(&row->event), row->place);
}

/* An excerpt can stop between an interval's cycles and its instructions. */
static bool is_lopsided(const struct tally *tally, bool per_thread)
{
	unsigned long cycle_rows, instruction_rows;
	double cycles = tally_total(tally, EVENT_CYCLES, &cycle_rows);
	double instructions = tally_total(tally, EVENT_INSTRUCTIONS, &instruction_rows);

	/* perf leaves out the threads whose count is zero. */
	return (cycles > 0) != (instructions > 0) ||
	       (!per_thread && cycle_rows != instruction_rows);
}

static bool is_whole(const struct tally *tally, bool per_thread)
{
	return tally_has_pair(tally) && !is_lopsided(tally, per_thread);
}

/* The last interval is short, and the program may have slept through most of any other. */
static void weigh_shares(struct part *part)
{
	for (struct core_kind *kind = part->kind; kind < part->kind + 2; kind++) {
		double weight = fmax(kind->work[0].in_interval + kind->work[1].in_interval, 1);

		for (int i = 0; i < 2; i++) {
			kind->shares[i].sum += weight * kind->interval_shares[i].sum;
			kind->shares[i].count += weight * kind->interval_shares[i].count;
		}
		for (struct work *work = kind->work; work < kind->work + 2; work++) {
			for (int i = 0; i < 2; i++)
				if (!kind->interval_shares[i].count)
					work->without[i] += work->in_interval;
			work->in_interval = 0;
		}
		memset(kind->interval_shares, 0, sizeof(kind->interval_shares));
	}
}

int part_end_block(struct part *part, struct block *block, struct perfstat_problem *problem)
{
	bool keep = true;

	weigh_shares(part);
	if (part->intervals > 1 && is_whole(&part->tally, part->per_thread)) {
		keep = !is_lopsided(&block->tally, part->per_thread);
		part->notes.intervals_dropped += !keep;
	} else if (part->intervals > 1 && is_lopsided(&part->tally, part->per_thread) &&
		   is_whole(&block->tally, part->per_thread)) {
		part->notes.intervals_dropped = part->intervals - 1;
		part->tally.count = 0;
	}
	coverage_settle(&block->coverage, &block->tally, !part->intervals);
	if (keep && !tally_add(&part->tally, &block->tally, false))
		return too_many_counters(problem, part->last_line);
	block->tally.count = 0;
	block->last = NULL;
	seen_clear(&block->seen);
	return 0;
}

static int begin_interval(struct part *part, struct block *block, double time,
			  struct perfstat_problem *problem)
{
	if (part->intervals && part_end_block(part, block, problem))
		return -1;
	if (part->intervals < 2)
		*(part->intervals ? &part->second_time : &part->first_time) = time;
	part->last_time = time;
	part->intervals++;
	return 0;
}

static void note_cpu(struct part *part, enum cpu_id cpu)
{
	if (part->cpu <= CPU_ARM && cpu)
		part->cpu = cpu;
}

void part_add_metric(struct part *part, const struct row *row, bool atom)
{
	int which = row->metric - EVENT_TOPDOWN_BACKEND;

	if (!part->open || part->footed || !event_is_share(row->metric) || !(row->share <= 1))
		return;
	part->kind[atom].present = true;
	part->kind[atom].interval_shares[which].sum += row->share;
	part->kind[atom].interval_shares[which].count++;
	note_cpu(part, row->event.cpu);
}

static void note_work(struct part *part, const struct row *row)
{
	bool atom = after(row->event.name, "cpu_atom"), cycles = row->event.id == EVENT_CYCLES;
	double counted = row->value * (isnan(row->running) ? 1 : row->running);
	struct core_kind *kind = &part->kind[atom];
	struct work *work = &kind->work[!cycles];

	kind->named |= atom || after(row->event.name, "cpu_core");
	kind->present |= kind->named;
	kind->has_cycles |= cycles && row->state != PERFSTAT_NOT_SUPPORTED;
	if (!(row->value > 0) || !(cycles || strcasestr(row->event.name, "slots")))
		return;
	work->counted += counted;
	work->scaled += row->value;
	if (part->intervals)
		work->in_interval += counted;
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
	part->per_place |= row->place != 0;
	note_cpu(part, row->event.cpu);
	note_work(part, row);
	if (!isnan(row->cpus_utilized) && !row->place && !part->intervals)
		part->cpus_utilized = row->cpus_utilized;
	/* Without a heading: perf chooses cpu-clock when it counts whole CPUs. */
	if (!part->headed && part->rows == 1 && row->event.id == EVENT_CPU_CLOCK)
		part->system_wide = true;
}

static void note_unreadable(struct part *part, const struct row *row, unsigned long line)
{
	if (row->event.id > EVENT_INSTRUCTIONS)
		part->notes.unreadable_line = part->notes.unreadable_line ?: line;
	else if (!part->damage.cause)
		perfstat_fail(&part->damage, PERFSTAT_DAMAGED_COUNT, line, row->event.name, NULL);
}

int part_add(struct part *part, struct block *block, const struct row *row, unsigned long line,
	     struct perfstat_problem *problem)
{
	uint64_t key = row_key(row);
	struct cell *cell;
	int fresh;

	if (!isnan(row->time) && row->time != part->last_time &&
	    begin_interval(part, block, row->time, problem))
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
		return too_many_counters(problem, line);
	fresh = seen_add(&block->seen, key);
	if (fresh < 0)
		return perfstat_fail(problem, PERFSTAT_MANY_ROWS, line, NULL, NULL);
	cell->rows += fresh;
	if (!fresh && cell->state == PERFSTAT_COUNTED) {
		if (row->event.id <= EVENT_INSTRUCTIONS)
			part->notes.repeated_line = part->notes.repeated_line ?: line;
		return 0;
	}
	cell_add(cell, row);
	coverage_add(&block->coverage, &block->tally, cell, row);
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
		block->last->shares -= 1 - row.running;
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

static bool is_about(double seconds, double interval)
{
	return fabs(seconds - interval) <= JITTER * interval;
}

bool part_goes_on(const struct part *part, const struct block *block, const struct row *row,
		  double asked)
{
	bool paced = part->intervals > 1;
	double interval = part->first_time, step = row->time - part->last_time;

	if (paced)
		interval = part->second_time - part->first_time;
	if (!step)
		return !part_starts_again(part, block, row, true);
	if (step > LONGEST_STEP * interval)
		return false;
	/* A new run's first time is the length of its interval, or less if it ends sooner. */
	if (row->time > (1 + JITTER) * (asked ?: interval))
		return true;
	/* It would hardly end just when this run's next interval is due. */
	return paced && is_about(step, interval) && !is_about(row->time, asked);
}

bool part_repeats(const struct part *part, const struct part *before)
{
	if (!part->may_repeat || part->events == before->events)
		return false;
	return !tally_has_pair(&part->tally) || !tally_has_pair(&before->tally);
}

int part_absorb(struct part *part, const struct part *repeat, struct perfstat_problem *problem)
{
	part->notes.repeated_line = part->notes.repeated_line ?: repeat->first_line;
	part->last_line = repeat->last_line;
	part->elapsed = repeat->elapsed;
	part->user = repeat->user;
	part->system = repeat->system;
	if (!part->damage.cause)
		part->damage = repeat->damage;
	if (!tally_add(&part->tally, &repeat->tally, true))
		return too_many_counters(problem, repeat->last_line);
	return 0;
}

/* The summary's total over the intervals', for the first event that both have counted. */
static double summary_ratio(const struct part *summary, const struct part *intervals)
{
	for (enum event id = 0; id < EVENT_OTHER; id++) {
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
	if (isnan(ratio) || fabs(ratio - 1) < SAME_SUM)
		return part->first_key == before->first_key || !isnan(ratio);
	/* Multiplexing scales the sum differently, and an excerpt lacks some intervals. */
	return ratio > LEAST_SUM && (!part->after_gap || part->after_elision) &&
	       !(part->elapsed < 0.99 * before->last_time);
}

void part_replace_intervals(struct part *summary, const struct part *intervals)
{
	summary->first_line = intervals->first_line;
	summary->notes.summary_differs = fabs(summary_ratio(summary, intervals) - 1) > CLOSE_SUM;
	if (isnan(summary->elapsed))
		summary->elapsed = intervals->last_time;
	summary->summarized = intervals->intervals;
}

/* Time stamps count from perf's start, which an excerpt does not show. */
static double interval_span(const struct part *part)
{
	double step = part->second_time - part->first_time;

	if (part->notes.intervals_dropped || part->intervals < 2)
		return NAN;
	if (part->first_time < 1.5 * step)
		return part->last_time;
	return part->intervals > 2 ? part->last_time - part->first_time + step : NAN;
}

static void check_places(const struct part *part, struct perfstat_run *run)
{
	const struct cell *cells = part->tally.cell, *end = cells + part->tally.count;

	for (const struct cell *a = cells; a < end && !part->per_thread; a++) {
		struct counter partner = a->event;
		uint64_t key;

		if (a->event.id != EVENT_CYCLES || a->state != PERFSTAT_COUNTED)
			continue;
		partner.id = EVENT_INSTRUCTIONS;
		key = event_key(&partner);
		for (const struct cell *b = cells; b < end && !run->problem.cause; b++) {
			if (b->key != key || b->rows == a->rows)
				continue;
			perfstat_fail(&run->problem, PERFSTAT_UNEVEN_ROWS, b->line, a->event.name,
				      b->event.name);
			run->problem.number[0] = a->rows;
			run->problem.number[1] = b->rows;
		}
	}
}

/* The shares of intervals have a mean. Those of CPUs or threads have none. */
static void report_shares(const struct part *part, struct perfstat_run *run)
{
	struct perfstat_pmu *pmu = &run->pmu[0];
	const struct core_kind *kind = &part->kind[!!after(pmu->name, "cpu_atom")];
	const struct work *cycles = &kind->work[0], *slots = &kind->work[1];
	double running = 1;

	for (const struct work *work = kind->work; work < kind->work + 2; work++)
		if (work->scaled)
			running = fmin(running, work->counted / work->scaled);
	for (int i = 0; i < 2 && !part->per_place; i++) {
		double sum = kind->shares[i].sum, count = kind->shares[i].count;
		struct perfstat_count *share = &pmu->count[EVENT_TOPDOWN_BACKEND + i];

		if (count && (cycles->without[i] > MOST_UNCOUNTED * cycles->counted ||
			      slots->without[i] > MOST_UNCOUNTED * slots->counted))
			run->notes.partial_shares = share->has_gaps = true;
		else if (count)
			*share = (struct perfstat_count){ PERFSTAT_COUNTED, sum / count, running,
							  NAN, false };
	}
}

void part_report(const struct part *part, struct perfstat_run *run)
{
	run->first_line = part->first_line;
	run->last_line = part->last_line;
	memcpy(run->command, part->command, sizeof(run->command));
	run->system_wide = part->system_wide;
	run->one_kind_of_core = (part->kind[false].named || part->kind[true].named) &&
				!(part->kind[false].has_cycles && part->kind[true].has_cycles);
	run->repeats = part->repeats;
	run->intervals = part->intervals ?: part->summarized;
	run->elapsed_seconds = isnan(part->elapsed) ? interval_span(part) : part->elapsed;
	run->user_seconds = part->user;
	run->system_seconds = part->system;
	run->cpus_utilized = part->cpus_utilized;
	run->problem = part->damage;
	run->notes = part->notes;

	if (!part->rows)
		perfstat_fail(&run->problem, PERFSTAT_NO_ROWS, part->first_line, NULL, NULL);
	check_places(part, run);
	tally_report(&part->tally, run);
	/* Without the counts, nothing says on which kind of core it ran. */
	if (!run->problem.cause || !(part->kind[false].present && part->kind[true].present))
		report_shares(part, run);
	run->cpu = cpu_from_pmu_name(run->pmu[0].name);
	if (run->cpu <= CPU_ARM && part->cpu)
		run->cpu = part->cpu;
}
