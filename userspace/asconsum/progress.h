/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A line of progress on standard error, if that is a terminal and the work is slow. */
#ifndef ASCONSUM_PROGRESS_H
#define ASCONSUM_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PROGRESS_INTERVAL_MS 200

void progress_init(void);
/* There is this much more to hash, as far as is known. */
void progress_expect(uint64_t bytes);
/* While files wait to be looked at, the total is not shown. */
void progress_total_known(bool known);

/* Any thread may call this. In the main thread it also does progress_show(). */
void progress_add(size_t bytes);

/* Draw the line, if it is due. */
void progress_show(void);
void progress_erase(void);

#endif /* ASCONSUM_PROGRESS_H */
