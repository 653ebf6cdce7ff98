/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
#ifndef ASCON_LIB_PATH_H
#define ASCON_LIB_PATH_H

#include "ascon_cpu.h"

/* The fastest path that this CPU can run and that gives the known answers. */
const struct ascon_cpu_path *ascon_best_path(void);

#endif /* ASCON_LIB_PATH_H */
