// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/unknown.h"
#include "collect/perfstat/coverage.h"
#include "collect/perfstat/lines.h"
#include "collect/perfstat/tally.h"

#define SCOPES (PERFSTAT_HYPERVISOR + 1)

static const struct perfstat_count absent = { PERFSTAT_ABSENT, NAN, NAN, NAN, false };

/* Several events stand for each of these, and one's stalls include another's. The widest counts. */
static bool is_nested(enum event id)
{
	return id == EVENT_MEMORY_STALLS || id == EVENT_FAR_STALLS;
}

uint64_t event_key(const struct counter *event)
{
	const char *name = event->id == EVENT_OTHER ? event->name : event->pmu;
	uint64_t key = fold(0, event->id | event->scope << 8 | event->side << 16);

	/* A clock runs the same whatever its modifiers. */
	if (event_is_time(event->id))
		return fold(0, event->id);
	if (is_nested(event->id))
		key = fold_text(key, event->name, strchr(event->name, '\0'));
	return fold_text(key, name, strchr(name, '\0'));
}

static struct cell *cell_for_key(struct tally *tally, uint64_t key, const struct counter *event,
				 unsigned long line)
{
	for (unsigned int i = 0; i < tally->count; i++)
		if (tally->cell[i].key == key)
			return &tally->cell[i];
	if (tally->count == PERFSTAT_MAX_COUNTERS)
		return NULL;
	tally->cell[tally->count] =
		(struct cell){ .key = key, .event = *event, .spread = NAN, .line = line };
	return &tally->cell[tally->count++];
}

struct cell *tally_cell(struct tally *tally, const struct counter *event, unsigned long line)
{
	return cell_for_key(tally, event_key(event), event, line);
}

static void cell_merge(struct cell *to, const struct cell *from)
{
	to->state = from->state > to->state ? from->state : to->state;
	to->value += from->value;
	to->ran += from->ran;
	to->shares += from->shares;
	to->counted_rows += from->counted_rows;
	to->spread = fmax(to->spread, from->spread);
	to->covered += from->covered;
	to->rows += from->rows;
}

void cell_add(struct cell *cell, const struct row *row)
{
	/* Text leaves out a share of 100%. */
	double running = isnan(row->running) ? 1 : fmin(row->running, 1);

	cell->state = row->state > cell->state ? row->state : cell->state;
	if (row->state != PERFSTAT_COUNTED)
		return;
	cell->value += row->value;
	cell->ran += row->value * running;
	cell->shares += running;
	cell->counted_rows++;
	cell->spread = fmax(cell->spread, row->spread);
}

bool tally_add(struct tally *to, const struct tally *from, bool only_new)
{
	for (const struct cell *cell = from->cell; cell < from->cell + from->count; cell++) {
		struct cell *sum = cell_for_key(to, cell->key, &cell->event, cell->line);

		if (!sum)
			return false;
		if (!only_new)
			cell_merge(sum, cell);
		else if (sum->state < cell->state)
			*sum = *cell;
	}
	return true;
}

double tally_total(const struct tally *tally, enum event id, unsigned long *rows)
{
	double total = 0;

	*rows = 0;
	for (const struct cell *cell = tally->cell; cell < tally->cell + tally->count; cell++) {
		if (cell->event.id == id) {
			total += cell->value;
			*rows += cell->rows;
		}
	}
	return total;
}

bool tally_has_pair(const struct tally *tally)
{
	unsigned long cycles, instructions;

	tally_total(tally, EVENT_CYCLES, &cycles);
	tally_total(tally, EVENT_INSTRUCTIONS, &instructions);
	return cycles && instructions;
}

/* The cells of one PMU on one side of a hypervisor. */
struct group {
	const char *name;
	char side;
	bool has_gaps[PMU_EVENTS][SCOPES];
	const struct cell *cell[PMU_EVENTS][SCOPES];
};

static bool counted(const struct cell *cell)
{
	return cell && cell->state == PERFSTAT_COUNTED;
}

static struct cell sum_for(const struct cell *const *cells, enum perfstat_scope scope)
{
	struct cell sum = { .spread = NAN };

	if (scope == PERFSTAT_ALL && !counted(cells[scope]) && counted(cells[PERFSTAT_USER]) &&
	    counted(cells[PERFSTAT_KERNEL])) {
		sum = *cells[PERFSTAT_USER];
		cell_merge(&sum, cells[PERFSTAT_KERNEL]);
	} else if (cells[scope]) {
		sum = *cells[scope];
	}
	return sum;
}

static struct perfstat_count count_from(const struct cell *cell)
{
	struct perfstat_count count = absent;

	count.state = cell->state;
	if (counted(cell)) {
		count.value = cell->value;
		/* Rows weigh by their counts, unless all of those are zero. */
		count.running = cell->value > 0 ? cell->ran / cell->value :
						  cell->shares / cell->counted_rows;
		count.spread = cell->spread;
	}
	return count;
}

/* The widest scope that has both cycles and instructions, or failing that the most to show. */
static enum perfstat_scope best_scope(const struct group *group)
{
	enum perfstat_scope best = PERFSTAT_ALL;
	int best_score = 0;

	for (enum perfstat_scope scope = 0; scope < SCOPES; scope++) {
		int score = (int)(sum_for(group->cell[EVENT_CYCLES], scope).state +
				  sum_for(group->cell[EVENT_INSTRUCTIONS], scope).state);

		if (score > best_score) {
			best_score = score;
			best = scope;
		}
	}
	return best;
}

static void fill_pmu(struct perfstat_pmu *pmu, const struct group *group)
{
	const char *side = group->side == 'G' ? "guest" : group->side ? "host" : "";

	snprintf(pmu->name, sizeof(pmu->name), "%s%s%s", group->name,
		 *group->name && *side ? " " : "", side);
	pmu->scope = best_scope(group);
	for (int id = 0; id < PMU_EVENTS; id++) {
		struct cell sum = sum_for(group->cell[id], pmu->scope);
		const bool *gaps = group->has_gaps[id];

		pmu->count[id] = count_from(&sum);
		pmu->count[id].has_gaps = gaps[pmu->scope] ||
					  (pmu->scope == PERFSTAT_ALL &&
					   (gaps[PERFSTAT_USER] || gaps[PERFSTAT_KERNEL]));
	}
}

static bool has_pair(const struct perfstat_pmu *pmu)
{
	return pmu->count[EVENT_CYCLES].state == PERFSTAT_COUNTED &&
	       pmu->count[EVENT_INSTRUCTIONS].state == PERFSTAT_COUNTED;
}

/* perf scales a count up to the whole run, even on a core where the program hardly ran. */
static double weight(const struct perfstat_pmu *pmu, enum event event)
{
	return fmax(pmu->count[event].value * pmu->count[event].running, -1);
}

static bool outranks(const struct perfstat_pmu *a, const struct perfstat_pmu *b)
{
	if (has_pair(a) != has_pair(b))
		return has_pair(a);
	for (int id = EVENT_CYCLES; id <= EVENT_INSTRUCTIONS; id++)
		if (weight(a, id) != weight(b, id))
			return weight(a, id) > weight(b, id);
	return a->count[EVENT_CYCLES].state > b->count[EVENT_CYCLES].state;
}

/* The name of the only core PMU, which is then the PMU of the events that name none. */
static const char *only_pmu(const struct tally *tally)
{
	const char *name = "";

	for (const struct cell *cell = tally->cell; cell < tally->cell + tally->count; cell++) {
		if (!cell->event.pmu[0] || !is_core_pmu(cell->event.pmu))
			continue;
		if (*name && strcmp(name, cell->event.pmu) != 0)
			return "";
		name = cell->event.pmu;
	}
	/* These come in pairs, so that a bare event is not theirs alone. */
	return after(name, "cpu_") ? "" : name;
}

/* A PMU that we do not know is a CPU's if it counts instructions. */
static bool is_wanted(const struct tally *tally, const struct counter *event)
{
	if (event->id >= PMU_EVENTS)
		return false;
	if (is_core_pmu(event->pmu))
		return true;
	for (const struct cell *cell = tally->cell; cell < tally->cell + tally->count; cell++)
		if (cell->event.id == EVENT_INSTRUCTIONS && !strcmp(cell->event.pmu, event->pmu))
			return true;
	return false;
}

static unsigned int sort_into_groups(const struct tally *tally, struct group *groups,
				     struct perfstat_run *run)
{
	const char *unnamed = only_pmu(tally);
	unsigned int count = 0;

	for (const struct cell *cell = tally->cell; cell < tally->cell + tally->count; cell++) {
		const struct counter *event = &cell->event;
		const char *name = event->pmu[0] ? event->pmu : unnamed;
		struct group *group = groups;
		const struct cell **kept;

		if (!is_wanted(tally, event))
			continue;
		while (group < groups + count &&
		       (group->side != event->side || strcmp(group->name, name) != 0))
			group++;
		if (group == groups + PERFSTAT_MAX_PMUS) {
			run->notes.pmus_dropped = true;
			continue;
		}
		if (group == groups + count)
			groups[count++] = (struct group){ .name = name, .side = event->side };
		if (cell_has_gaps(tally, cell)) {
			group->has_gaps[event->id][event->scope] = true;
			if (!cell_is_enough(tally, cell)) {
				run->notes.partial_line = run->notes.partial_line ?: cell->line;
				continue;
			}
		}
		kept = &group->cell[event->id][event->scope];
		if (!counted(*kept) || (is_nested(event->id) && cell->value > (*kept)->value))
			*kept = cell;
	}
	return count;
}

/* The first cell of an event among those that got furthest towards being counted. */
static const struct cell *best_cell(const struct tally *tally, enum event id)
{
	const struct cell *best = NULL;

	for (const struct cell *cell = tally->cell; cell < tally->cell + tally->count; cell++)
		if (cell->event.id == id && (id >= PMU_EVENTS || is_wanted(tally, &cell->event)) &&
		    (!best || cell->state > best->state))
			best = cell;
	return best;
}

static void find_problem(const struct tally *tally, struct perfstat_run *run)
{
	const struct cell *cycles = best_cell(tally, EVENT_CYCLES);
	const struct cell *instructions = best_cell(tally, EVENT_INSTRUCTIONS);
	const struct cell *failed = cycles && !counted(cycles) ? cycles : instructions;
	const struct cell *present = cycles ?: instructions;
	struct perfstat_problem *why = &run->problem;

	if (failed && !counted(failed)) {
		perfstat_fail(why,
			      failed->state == PERFSTAT_NOT_SUPPORTED ? PERFSTAT_NO_PMU :
									PERFSTAT_NEVER_RAN,
			      failed->line, failed->event.name, NULL);
	} else if (cycles && instructions) {
		perfstat_fail(why, PERFSTAT_UNPAIRED, instructions->line, instructions->event.name,
			      cycles->event.name);
		why->number[1] = cycles->line;
	} else {
		perfstat_fail(why,
			      cycles	   ? PERFSTAT_NO_INSTRUCTIONS :
			      instructions ? PERFSTAT_NO_CYCLES :
					     PERFSTAT_NEITHER,
			      present ? present->line : run->first_line, NULL, NULL);
	}
}

static double seconds(const struct tally *tally, enum event id)
{
	const struct cell *cell = best_cell(tally, id);

	return counted(cell) ? cell->value : NAN;
}

static void report_times(const struct tally *tally, struct perfstat_run *run)
{
	run->cpu_seconds =
		or_else(seconds(tally, EVENT_TASK_CLOCK), seconds(tally, EVENT_CPU_CLOCK));
	run->elapsed_seconds = or_else(run->elapsed_seconds, seconds(tally, EVENT_DURATION));
	run->user_seconds = or_else(run->user_seconds, seconds(tally, EVENT_USER_TIME));
	run->system_seconds = or_else(run->system_seconds, seconds(tally, EVENT_SYSTEM_TIME));
}

void tally_report(const struct tally *tally, struct perfstat_run *run)
{
	struct group groups[PERFSTAT_MAX_PMUS];

	groups[0] = (struct group){ .name = "" };
	fill_pmu(&run->pmu[0], &groups[0]);
	run->pmus = sort_into_groups(tally, groups, run);
	for (unsigned int i = 0; i < run->pmus; i++) {
		struct perfstat_pmu pmu;
		unsigned int place = i;

		fill_pmu(&pmu, &groups[i]);
		for (; place && outranks(&pmu, &run->pmu[place - 1]); place--)
			run->pmu[place] = run->pmu[place - 1];
		run->pmu[place] = pmu;
	}
	report_times(tally, run);
	if (!has_pair(&run->pmu[0]) && !run->problem.cause)
		find_problem(tally, run);
}
