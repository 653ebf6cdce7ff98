/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The columns of the simulator's output, which ascon-prof reads. */
#ifndef SIMULATOR_COUNTS_H
#define SIMULATOR_COUNTS_H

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
