/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
#ifndef ASCONSUM_CROSSCHECK_H
#define ASCONSUM_CROSSCHECK_H

#include <stdbool.h>

/* --cross-check: true if every file was read and every back end agreed on it. */
bool cross_check(char *const names[], int count);

#endif /* ASCONSUM_CROSSCHECK_H */
