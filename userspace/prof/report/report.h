/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
#ifndef PROF_REPORT_H
#define PROF_REPORT_H

/* Made by userspace/report/rules.mk, and empty in a build without D3. */
extern const char report_page[];

/* The place in it that the results take. */
#define RESULTS_GO_HERE "@RESULTS@"

#endif /* PROF_REPORT_H */
