/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Hash files in parallel, and hand them back in order. For the main thread only. */
#ifndef ASCONSUM_QUEUE_H
#define ASCONSUM_QUEUE_H

#include "job.h"

/* Dies if the back end is missing. */
void queue_start(void);
void queue_stop(void);

/*
 * The queue takes the job, and frees it after calling @report with it. That happens in
 * order, within a later queue_add() or queue_drain(). The same @report must be passed until
 * the next drain.
 */
void queue_add(struct job *job, void (*report)(const struct job *job));
void queue_drain(void);

#endif /* ASCONSUM_QUEUE_H */
