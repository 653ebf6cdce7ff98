/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the parts of the module offer one another. */
#ifndef ASCON_HW_H
#define ASCON_HW_H

#include "ascon_core.h"

/* ascon_module.c: the fastest code for this CPU, once it has given the known answers. */
extern ascon_absorb_fn *ascon_absorb_cpu;

/* ascon_shash.c */
int ascon_shash_register(void);
void ascon_shash_unregister(void);

#endif /* ASCON_HW_H */
