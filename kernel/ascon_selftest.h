/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
#ifndef ASCON_SELFTEST_H
#define ASCON_SELFTEST_H

#include "ascon_core.h"

bool ascon_known_answers(ascon_absorb_t *absorb);

#endif /* ASCON_SELFTEST_H */
