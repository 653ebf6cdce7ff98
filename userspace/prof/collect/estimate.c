// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <math.h>

#include "base/cleanup.h"
#include "collect/calls.h"
#include "collect/estimate.h"
#include "collect/hidden_code.h"
#include "collect/perf_record.h"
#include "collect/slow_arithmetic.h"
#include "collect/step.h"
#include "model/phases.h"
#include "model/thresholds.h"
#include "model/verdict.h"

/* Over the user time: about the median of make accuracy, and all the passes at an IPC of 4. */
#define MEDIAN_SLOWDOWN 20
#define MOST_SLOWDOWN	250

void estimate_prepare(struct estimate *estimate, const struct workload *workload)
{
	simulation_init(&estimate->simulation, estimate->time_limit);
	simulation_match_libraries();
	if (workload->kind == WORKLOAD_COMMAND)
		add_flat_sampler(&estimate->sampler, &estimate->profile);
}

static void give_up(struct measurement *m, enum estimate_cause cause, double first, double second)
{
	m->simulated.failure = (struct estimate_failure){ cause, { first, second } };
}

static bool run_pass(struct simulation *simulation, enum pass pass, const struct args *command,
		     struct measurement *m)
{
	if (simulate(simulation, pass, command))
		return true;
	m->simulated.failure = simulation->failure;
	return false;
}

/* Counters, where there are any, are the better source. */
static void take_instructions(struct measurement *m, double instructions)
{
	if (m->ipc_source != IPC_NONE)
		return;
	m->ipc_source = IPC_ESTIMATED;
	m->count[EVENT_INSTRUCTIONS] = instructions;
	m->count[EVENT_CYCLES] = user_seconds(m) * m->calibration->clock_hz;
}

/* The difference between two short runs leaves the set-up out. */
static void estimate_hash(struct simulation *simulation, const struct workload *workload,
			  struct measurement *m)
{
	uint64_t more = 1 + (1 << 20) / (workload->size + 64);
	double instructions[2];

	if (m->ipc_source != IPC_NONE)
		return;
	if (workload->backend != ASCON_BACKEND_LIBRARY) {
		give_up(m, ESTIMATE_KERNEL_HASH, 0, 0);
		return;
	}
	for (int i = 0; i < 2; i++) {
		struct args command = { 0 };
		bool done;

		workload_args(workload, 1 + i * more, &command);
		done = run_pass(simulation, PASS_COUNT, &command, m);
		args_free(&command);
		if (!done)
			return;
		instructions[i] = simulation->instructions;
	}
	take_instructions(m, (instructions[1] - instructions[0]) / (double)more * m->messages);
}

/* The first touch of its memory is set-up, and can be left out if it is not nearly all. */
static bool mostly_in_kernel(const struct measurement *m)
{
	return m->system - m->page_faults * FAULT_SECONDS > m->user ||
	       m->system > NEARLY_ALL * (m->user + m->system);
}

static bool worth_simulating(struct measurement *m)
{
	struct verdict so_far;

	judge(m, &so_far);
	if (so_far.bound == WAITING || so_far.bound == DEVICE_BOUND)
		return false;
	if (interrupted())
		give_up(m, ESTIMATE_INTERRUPTED, 0, 0);
	else if (mostly_in_kernel(m) && m->cpu >= ESTIMATE_SECONDS)
		give_up(m, ESTIMATE_IN_KERNEL, so_far.facts.kernel, 0);
	else if (user_seconds(m) < ESTIMATE_SECONDS)
		give_up(m, ESTIMATE_TOO_SHORT, user_seconds(m), 0);
	return !m->simulated.failure.cause;
}

static void announce(const struct measurement *m)
{
	/* On a busy machine valgrind will be queued as the command was. */
	double load = fmax(1, (m->wall - fmax(m->blocked, 0)) / m->cpu);

	report_step((struct step){ STEP_STARTING_ESTIMATE,
				   .seconds = load * (1 + MEDIAN_SLOWDOWN * user_seconds(m)),
				   .most_seconds = load * (2 + MOST_SLOWDOWN * user_seconds(m)) });
}

/* Hits in L2 can be the limit only where IPC is as low as a chase's there. */
static bool l1_matters(const struct measurement *m)
{
	return m->count[EVENT_INSTRUCTIONS] / m->count[EVENT_CYCLES] < VERY_LOW_IPC * m->threshold;
}

static void take_stalls(struct sites *sites, struct measurement *m)
{
	struct stalls stalls = sites_stalls(sites, m->calibration, user_seconds(m), l1_matters(m));

	if (sites->total[SITE_L1_MISSES])
		m->simulated.unforeseen = sites->total[SITE_UNFORESEEN];
	m->simulated.stall = stalls.sure;
	m->simulated.doubtful_stall = stalls.doubtful;
}

/* The stalls so far take no miss for prefetched, and know nothing of L1. Could that matter? */
static bool stalls_are_settled(const struct sites *sites, const struct measurement *m)
{
	double stall = m->simulated.stall, in_l1 = l1_matters(m) ? sites_after_loads(sites) : 0;
	struct verdict v;

	judge(m, &v);
	if (v.rule == RULE_SHADOWED_MISSES)
		return false;
	return sites_certain_stalls(sites, m->calibration, user_seconds(m)) >= OVER_HALF ||
	       (stall + in_l1 < UNDER_HALF && stall + m->simulated.doubtful_stall < OVER_HALF);
}

static void find_stalls(struct simulation *simulation, const struct args *command,
			struct measurement *m)
{
	mark_x87_functions(&simulation->sites);
	take_stalls(&simulation->sites, m);
	/* With misses of L1, the prefetcher's pass has been run. */
	if (simulation->sites.total[SITE_L1_MISSES] || stalls_are_settled(&simulation->sites, m))
		return;
	if (simulate(simulation, PASS_PREFETCH, command)) {
		take_stalls(&simulation->sites, m);
		return;
	}
	m->simulated.stall_failure = simulation->failure;
	m->simulated.stall = NAN;
	m->simulated.doubtful_stall = NAN;
}

static void take_totals(const double total[SITE_COUNTS], struct measurement *m)
{
	take_instructions(m, total[SITE_EXECUTED]);
	m->simulated.read_misses = total[SITE_READ_MISSES];
	m->simulated.write_misses = total[SITE_WRITE_MISSES];
	m->simulated.l2_misses = total[SITE_L2_MISSES];
	m->simulated.writes = total[SITE_WRITES];
}

/* What the first pass's totals would make of @m. */
static struct facts facts_by_totals(const struct simulation *simulation,
				    const struct measurement *m)
{
	struct measurement trial = *m;
	struct facts f;

	take_totals(simulation->totals, &trial);
	derive_facts(&trial, &f);
	return f;
}

/* Whether one function leaves too little of the time for a second phase. */
static bool is_one_function(const struct profile *profile)
{
	for (size_t i = 0; i < profile->function_count; i++)
		if (profile->functions[i].own.samples >
		    (1 - PHASE_SHARE) * (double)profile->samples)
			return true;
	return false;
}

/* It takes the functions' own misses to find phases. */
static bool may_have_phases(const struct profile *profile, const struct facts *f)
{
	return !is_one_function(profile) && f->ceiling >= PHASE_SHARE &&
	       f->bandwidth <= 1 - PHASE_SHARE;
}

/* Totals do not show that a command has skipped what it had already done, or done other work. */
static bool does_the_same_again(struct estimate *estimate, const struct args *command, double user)
{
	struct simulation *simulation = &estimate->simulation;
	struct sites again = { 0 };
	double unrepeated;

	estimate->ran_again = true;
	if (!takes_as_long_again(simulation, command, &estimate->sampler, user))
		return false;
	read_flat_sites(&estimate->profile, &again);
	unrepeated = sites_unrepeated(&simulation->sites, &again);
	sites_free(&again);
	return unrepeated <= OTHER_CODE;
}

/*
 * Valgrind ran less of a time-limited command, and other instructions in place of hidden ones. Its
 * misses for each instruction, at the highest IPC, are still likely to be more than there were.
 */
static void bound_misses(const struct simulation *simulation, struct measurement *m)
{
	const double *sites = simulation->sites.total;
	struct facts f = facts_by_totals(simulation, m);
	/* Misses of L1 are known if the prefetcher's pass has run, as it has for a slow loop. */
	double in_l2 = f.ipc * sites[SITE_L1_MISSES] / fmax(sites[SITE_EXECUTED], 1) *
		       m->calibration->l2_latency_ns * 1e-9 * m->calibration->clock_hz;

	/* Threads that run together may be fighting over lines, which the simulation cannot show. */
	if (m->ipc_source != IPC_NONE || m->cpu > (1 + NEAR_THRESHOLD) * m->wall)
		return;
	m->simulated.ceiling =
		(f.ceiling + in_l2) * fmax(1, highest_estimated_ipc(m->calibration) / f.ipc);
}

/* Take the first pass's totals into @m, if they are all that the verdict needs. */
static bool settle_by_totals(struct estimate *estimate, const struct args *command,
			     struct measurement *m)
{
	struct simulation *simulation = &estimate->simulation;
	double hidden = hidden_share(&simulation->sites);
	struct measurement trial = *m;
	struct verdict v;

	if (simulation->others > NOTABLE_SHARE ||
	    simulation->sites.before_exec > NOTABLE_SHARE * simulation->sites.total[SITE_SAMPLES] ||
	    (hidden > HIDDEN_CODE && m->ipc_source))
		return false;
	if (hidden > HIDDEN_CODE) {
		give_up(&trial, ESTIMATE_OTHER_CODE, hidden, 0);
		/* Short of this, another pass may yet give an IPC. */
		if (hidden > OTHER_CODE || facts_by_totals(simulation, m).implausible)
			bound_misses(simulation, &trial);
	}
	take_totals(simulation->totals, &trial);
	judge(&trial, &v);
	/* Misses that may have been counted twice are a ceiling, but no floor. */
	if (v.bound == MEMORY_BOUND && !has_exact_totals(simulation))
		return false;
	if (!totals_settle(&trial, &v, simulation->totals[SITE_EXECUTED]) ||
	    (!trial.simulated.failure.cause && may_have_phases(&estimate->profile, &v.facts)))
		return false;
	if (!does_the_same_again(estimate, command, user_seconds(m)))
		return false;
	*m = trial;
	return true;
}

static bool is_sampled(const struct sites *sites)
{
	return sites->total[SITE_SAMPLES] >= fmax(STALL_SAMPLES, NEARLY_ALL * sites_samples(sites));
}

/* Whether the last pass ran as many instructions as the totals have. */
static bool matches_totals(const struct simulation *simulation, double tolerance)
{
	double all = simulation->totals[SITE_EXECUTED] / (1 - simulation->others);

	return fabs(all / simulation->instructions - 1) <= tolerance;
}

/* Where the samples are at divisions, no miss needs to be placed. Take @trial that far. */
static bool looks_like_arithmetic(const struct estimate *estimate, struct measurement *trial)
{
	const struct simulation *simulation = &estimate->simulation;
	struct verdict v;

	take_totals(simulation->totals, trial);
	trial->simulated.arithmetic = slow_arithmetic_share(&simulation->sites);
	trial->simulated.unforeseen = 0;
	judge(trial, &v);
	return v.rule == RULE_SLOW_ARITHMETIC && has_exact_totals(simulation) &&
	       is_sampled(&simulation->sites) && !may_have_phases(&estimate->profile, &v.facts);
}

/* A second pass finds whether those misses could hide behind them, and that the work is fixed. */
static bool settle_by_arithmetic(struct estimate *estimate, const struct args *command,
				 struct measurement *m)
{
	struct simulation *simulation = &estimate->simulation;
	struct measurement trial = *m;

	if (estimate->ran_again || !looks_like_arithmetic(estimate, &trial) ||
	    !simulate(simulation, PASS_BLOCKS, command) ||
	    !matches_totals(simulation, REPEATS_EXACTLY) ||
	    !does_the_same_again(estimate, command, user_seconds(m)))
		return false;
	trial.simulated.unforeseen = scattered_misses(simulation);
	*m = trial;
	return true;
}

/*
 * A slow loop may be waiting for L2, or hide a stream behind its arithmetic, so it nearly always
 * takes the prefetcher's pass. What is slower still has stalls that are certain without it, unless
 * hardly anything misses L2.
 */
static bool is_slow_loop(const struct simulation *simulation, const struct measurement *m)
{
	struct facts f = facts_by_totals(simulation, m);

	return has_exact_totals(simulation) && is_sampled(&simulation->sites) &&
	       f.ipc_ratio < VERY_LOW_IPC && (f.ipc >= SLOW_LOOP_IPC || f.ceiling < UNDER_HALF);
}

/* After the prefetcher's pass, the totals often leave only one place for the other misses. */
static bool place_by_totals(struct simulation *simulation, const struct measurement *m)
{
	return matches_totals(simulation, REPEATS_TO) &&
	       sites_share_out(&simulation->sites, simulation->totals, m->calibration,
			       user_seconds(m));
}

static bool find_misses(struct simulation *simulation, const struct args *command,
			struct measurement *m)
{
	enum pass first = is_slow_loop(simulation, m) ? PASS_PREFETCH : PASS_TRAFFIC;

	if (!run_pass(simulation, first, command, m))
		return false;
	if (!work_repeats(simulation, command->v, m->cpu, m->wall)) {
		m->simulated.failure = simulation->failure;
		if (simulation->failure.cause == ESTIMATE_VARIES &&
		    is_sampled(&simulation->sites) &&
		    sites_unsimulated(&simulation->sites) <= NOTABLE_SHARE)
			bound_misses(simulation, m);
		return false;
	}
	return first == PASS_TRAFFIC || place_by_totals(simulation, m) ||
	       run_pass(simulation, PASS_TRAFFIC, command, m);
}

static void estimate_command(struct estimate *estimate, const struct args *command,
			     struct measurement *m)
{
	struct simulation *simulation = &estimate->simulation;
	struct sites *sites = &simulation->sites;

	if (!worth_simulating(m))
		return;
	announce(m);
	read_flat_samples(&estimate->profile, sites);
	if (!run_pass(simulation, PASS_TOTALS, command, m))
		return;
	if (!counts_are_whole(simulation)) {
		m->simulated.failure = simulation->failure;
		return;
	}
	if (settle_by_totals(estimate, command, m) || settle_by_arithmetic(estimate, command, m) ||
	    !find_misses(simulation, command, m))
		return;
	if (sites->total[SITE_SAMPLES] >= STALL_SAMPLES && sites_unsimulated(sites) > OTHER_CODE) {
		give_up(m, ESTIMATE_OTHER_CODE, sites_unsimulated(sites), 0);
		if (hidden_share(sites) > HIDDEN_CODE)
			bound_misses(simulation, m);
		/* Other code still has to move the same data: only a PMU knows better. */
		if (m->ipc_source != IPC_NONE)
			return;
	}

	take_totals(sites->total, m);
	m->simulated.writes = sites_cached_writes(sites, m->calibration);
	if (is_sampled(sites) && verdict_needs_stalls(m))
		find_stalls(simulation, command, m);
}

void estimate_finish(struct estimate *estimate, const struct workload *workload,
		     struct measurement *m)
{
	struct simulation *simulation = &estimate->simulation;
	struct args command = { 0 };

	m->estimate_asked = true;
	simulation->machine = m->calibration;
	if (m->calibration && workload->kind == WORKLOAD_HASH) {
		estimate_hash(simulation, workload, m);
	} else if (m->calibration) {
		workload_args(workload, 0, &command);
		estimate_command(estimate, &command, m);
		if (estimate->profile.samples && !m->simulated.failure.cause) {
			/* This reads the debug information of every library that ran. */
			if (!is_one_function(&estimate->profile))
				add_simulated(simulation, 1, &estimate->profile);
			phases_from_functions(m, &estimate->profile);
		}
	}
	simulation_free(simulation);
	profile_free(&estimate->profile);
	args_free(&command);
	args_free(&estimate->sampler);
}
