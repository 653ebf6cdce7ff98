/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a result was measured on. */
#ifndef PROF_MACHINE_H
#define PROF_MACHINE_H

#include <jansson.h>

enum board {
	BOARD_NONE, /* real hardware, as far as we can tell */
	BOARD_MODELLED, /* the virtual board with its timing model */
	BOARD_UNTIMED, /* the virtual board without it: times and counters mean nothing */
};

enum board machine_board(void);

/* The label for times taken here: "measured", "modelled" or "emulated". */
const char *machine_timing(void);

/* A new object: "host", "cpu", "cpus", "arch", "kernel" and "timing". */
json_t *machine_describe(void);

#endif /* PROF_MACHINE_H */
