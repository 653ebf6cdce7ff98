/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The simulator's output, which ascon-prof reads. */
#ifndef SIMULATOR_COUNTS_H
#define SIMULATOR_COUNTS_H

/* Of the file that has a process's counts up to the first signal from a timer. */
#define SIMULATED_TIMER_SUFFIX ".timer"

enum simulated_count {
	SIMULATED_EXECUTED,
	SIMULATED_READS,
	SIMULATED_WRITES,
	SIMULATED_L1_MISSES,
	SIMULATED_L2_MISSES,
	SIMULATED_UNFORESEEN, /* of those, the ones that are not part of a stream */
	SIMULATED_READ_MISSES, /* of the last level */
	SIMULATED_WRITE_MISSES,
	SIMULATED_COUNTS
};

#endif /* SIMULATOR_COUNTS_H */
