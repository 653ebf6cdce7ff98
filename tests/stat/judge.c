// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The verdict's rules, on made-up measurements of a made-up machine. */

#include <math.h>
#include <string.h>

#include "stat/verdict.h"
#include "../lib/unit.h"
#include "made-up.h"

/* One second of CPU time, with a PMU. */
static struct measurement counted(double ipc)
{
	struct measurement m;

	measurement_init(&m, SUBJECT_COMMAND);
	m.machine = &machine;
	m.threshold = machine.threshold;
	m.threshold_source = "calibrated";
	m.ipc_source = IPC_PMU;
	m.cycles = machine.clock_hz;
	m.instructions = ipc * m.cycles;
	m.wall = m.cpu = m.user = 1;
	m.system = m.blocked = 0;
	m.threads = 1;
	return m;
}

static struct measurement with_misses(double ipc, double all, double demand)
{
	struct measurement m = counted(ipc);

	m.cache_misses = m.l1_misses = all;
	m.demand_misses = demand;
	return m;
}

static struct measurement estimated(double ipc, double misses, double stall)
{
	struct measurement m = counted(ipc);

	m.ipc_source = IPC_ESTIMATED;
	m.simulated.read_misses = m.simulated.l2_misses = misses;
	m.simulated.write_misses = m.simulated.writes = 0;
	m.simulated.stall = stall;
	return m;
}

static struct measurement hash(double ipc, double sweep)
{
	struct measurement m = counted(ipc);

	m.subject = SUBJECT_HASH;
	m.bytes = 1e8;
	m.messages = 100;
	m.sweep = sweep;
	m.working_set = machine.working_set;
	return m;
}

static struct measurement on_device(double seconds, double core_seconds)
{
	struct measurement m = hash(0.1, 1.05);

	m.user = 0;
	m.system = 1;
	m.device_asked = true;
	m.device.seconds = seconds;
	m.device.core_seconds = core_seconds;
	m.device.bytes = m.bytes;
	return m;
}

/* The verdict on @m is @wanted, and its text has @phrase. Frees @m. */
static void check(struct measurement m, enum bound wanted, const char *phrase)
{
	struct verdict v;
	size_t len;
	char *text;
	FILE *out = open_memstream(&text, &len);

	judge(&m, &v);
	verdict_print(out, NULL, &m, &v);
	fclose(out);
	if (v.bound != wanted || !strstr(text, phrase) || strstr(text, "nan") ||
	    strstr(text, "inf"))
		fail_msg("expected %s and '%s' in:\n%s", bound_name(wanted), phrase, text);
	free(text);
	verdict_free(&v);
	measurement_free(&m);
}

TEST(ipc_alone_decides_without_other_evidence)
{
	check(counted(3), COMPUTE_BOUND, "over the threshold");
	check(counted(1.5), MEMORY_BOUND, "rests on IPC alone");
	check(counted(1.92), INCONCLUSIVE, "within 5%");
	check(counted(2.08), INCONCLUSIVE, "within 5%");
}

TEST(impossible_counts_give_no_verdict)
{
	struct measurement m = counted(1);

	m.cycles = 0;
	check(m, INCONCLUSIVE, "counters are at fault");
	check(counted(928), INCONCLUSIVE, "counters are at fault");
	check(counted(0), INCONCLUSIVE, "counters are at fault");
	check(estimated(11, 0, NAN), INCONCLUSIVE, "more than this CPU can do");
}

TEST(a_calibration_beside_a_busy_sibling_does_not_void_an_estimate)
{
	struct measurement m = estimated(4.2, 0, NAN);
	struct calibration halved = machine;

	halved.compute_ipc = 2.1;
	m.machine = &halved;
	check(m, COMPUTE_BOUND, "over the threshold");
}

TEST(bandwidth_overrules_a_high_ipc)
{
	check(with_misses(2.6, 2.5e8, 1e6), MEMORY_BOUND, "IPC alone would say compute-bound");
	check(with_misses(2.6, 1.56e8, 1e6), INCONCLUSIVE, "too near a half");
	check(with_misses(2.6, 1e7, 1e5), COMPUTE_BOUND, "over the threshold");
	check(estimated(11, 2.5e8, NAN), MEMORY_BOUND, "rests on the traffic alone");
}

TEST(threads_share_the_machines_bandwidth)
{
	struct measurement m = with_misses(2.6, 6e8, 1e6);

	m.cpu = m.user = 16;
	check(m, MEMORY_BOUND, "bandwidth");
}

TEST(a_counter_that_misses_prefetches_is_scaled)
{
	struct calibration partial = machine;
	struct measurement m = with_misses(2.6, 2.5e7, 1e6);

	partial.stream_misses = 0.1;
	m.machine = &partial;
	m.l1_misses = 2.5e8;
	check(m, MEMORY_BOUND, "bandwidth");

	m = with_misses(2.6, 2.5e7, 1e6);
	m.machine = &partial;
	check(m, COMPUTE_BOUND, "over the threshold");
}

TEST(a_low_ipc_needs_misses_to_explain_it)
{
	struct measurement m = with_misses(0.08, 1e4, 1e4);

	m.l1_misses = 7e7;
	check(m, INCONCLUSIVE, "cache latency");
	check(with_misses(0.3, 1e7, 1e5), COMPUTE_BOUND, "IPC alone would say memory-bound");
	check(with_misses(0.01, 1e7, 1e7), MEMORY_BOUND, "enough to explain");
	check(with_misses(0.3, 8e7, 8e7), MEMORY_BOUND, "enough to explain");
	check(with_misses(0.3, 3e7, 3e7), INCONCLUSIVE, "may be hidden");
	check(with_misses(0.01, 1e3, 1e3), INCONCLUSIVE, "neither arithmetic nor");
}

TEST(wrong_branches_are_a_rival_explanation)
{
	struct measurement m = with_misses(0.7, 1e7, 1e7);

	m.branch_misses = 1e8;
	check(m, INCONCLUSIVE, "may be hidden");
}

TEST(stalls_that_were_seen_beat_those_that_could_be)
{
	struct measurement m = estimated(0.1, 1e7, 0.1);

	m.simulated.doubtful_stall = 0.7;
	check(m, INCONCLUSIVE, "only 10% is surely memory");
	check(estimated(0.2, 1e7, 0.1), COMPUTE_BOUND, "90% compute, 10% memory stall (sampled)");
	check(estimated(0.2, 1e7, 0.9), MEMORY_BOUND, "90% of its time");
	check(estimated(0.2, 1e7, 0.5), INCONCLUSIVE, "too near a half");

	m = counted(0.3);
	m.memory_stalls = m.cycles / 10;
	check(m, COMPUTE_BOUND, "(stall counter)");
}

TEST(threads_that_write_may_contend)
{
	struct measurement m = estimated(0.1, 0, 0);

	m.threads = 2;
	m.simulated.writes = 5e7;
	check(m, INCONCLUSIVE, "fighting over cache lines");

	m = estimated(0.1, 0, 0);
	m.threads = 2;
	check(m, COMPUTE_BOUND, "only 0%");
}

TEST(being_queued_is_not_waiting)
{
	struct measurement m = counted(3);

	m.wall = 10;
	check(m, COMPUTE_BOUND, "the machine is busy");

	m = counted(3);
	m.wall = 10;
	m.blocked = 3;
	check(m, WAITING, "75% of the time");

	m = counted(3);
	m.wall = 1.5;
	m.blocked = 0.5;
	check(m, COMPUTE_BOUND, "off the CPU for 33%");
}

TEST(a_short_command_is_all_start_up)
{
	struct measurement m = counted(3);

	m.wall = m.cpu = m.user = 0.001;
	check(m, INCONCLUSIVE, "start-up");
}

TEST(user_counts_say_nothing_of_the_kernel)
{
	struct measurement m = counted(3);

	m.user_only = true;
	m.user = 0.1;
	m.system = 0.9;
	check(m, INCONCLUSIVE, "perf_event_paranoid");

	m = hash(0.1, 1.02);
	m.user_only = true;
	m.cycles = 1e6;
	m.instructions = 1e5;
	m.user = 0.01;
	m.system = 0.99;
	check(m, COMPUTE_BOUND, "30.0 (estimated)");
}

TEST(the_sweep_decides_for_our_hash)
{
	check(hash(0.5, 1.25), COMPUTE_BOUND, "80% compute, 20% memory stall (sweep)");
	check(hash(3, 4), MEMORY_BOUND, "IPC alone would say compute-bound");
	check(hash(3, 2), INCONCLUSIVE, "2.00 times");
	check(hash(3, 0.98), COMPUTE_BOUND, "100% compute, 0% memory");
}

TEST(bus_stalls_are_the_devices)
{
	struct measurement m = on_device(0.9, 0.3);

	check(on_device(0.9, 0.3), DEVICE_BOUND, "the bus is the limit");
	check(on_device(0.9, 0.85), DEVICE_BOUND, "core is the limit");
	check(on_device(0.3, 0.1), COMPUTE_BOUND, "30% accelerator");

	m.device.bytes = m.device.fallback_bytes = m.bytes / 2;
	check(m, INCONCLUSIVE, "fell back");

	m = on_device(0.9, 0.3);
	m.device.errors = 1;
	check(m, DEVICE_BOUND, "errors rose by 1");
}

TEST(another_process_on_the_device_is_not_ours)
{
	struct measurement m = counted(3);

	m.device.seconds = 0.9;
	m.device.core_seconds = 0.5;
	m.device.bytes = 1e8;
	check(m, COMPUTE_BOUND, "other processes");
}

TEST(an_emulator_gives_no_verdict)
{
	struct calibration flat = machine;
	struct measurement m = hash(1, 1);

	flat.compute_ipc = flat.memory_ipc = 1;
	m.machine = &flat;
	check(m, INCONCLUSIVE, "look alike");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ipc_alone_decides_without_other_evidence),
		cmocka_unit_test(impossible_counts_give_no_verdict),
		cmocka_unit_test(a_calibration_beside_a_busy_sibling_does_not_void_an_estimate),
		cmocka_unit_test(bandwidth_overrules_a_high_ipc),
		cmocka_unit_test(threads_share_the_machines_bandwidth),
		cmocka_unit_test(a_counter_that_misses_prefetches_is_scaled),
		cmocka_unit_test(a_low_ipc_needs_misses_to_explain_it),
		cmocka_unit_test(wrong_branches_are_a_rival_explanation),
		cmocka_unit_test(stalls_that_were_seen_beat_those_that_could_be),
		cmocka_unit_test(threads_that_write_may_contend),
		cmocka_unit_test(being_queued_is_not_waiting),
		cmocka_unit_test(a_short_command_is_all_start_up),
		cmocka_unit_test(user_counts_say_nothing_of_the_kernel),
		cmocka_unit_test(the_sweep_decides_for_our_hash),
		cmocka_unit_test(bus_stalls_are_the_devices),
		cmocka_unit_test(another_process_on_the_device_is_not_ours),
		cmocka_unit_test(an_emulator_gives_no_verdict),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
