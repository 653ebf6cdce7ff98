/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Slow clocks, to find out a program that works until a time is up. Under valgrind each reading of
 * a clock is a system call, whose result we can change.
 */
#ifndef SIMULATOR_CLOCKS_H
#define SIMULATOR_CLOCKS_H

#include <valgrind/pub_tool_basics.h>

/* Each clock goes this many times slower, from its first reading on. */
extern Long clock_slowdown;

void clocks_new_thread(ThreadId parent, ThreadId child);
void clocks_after_call(ThreadId thread, UInt number, const UWord *arguments, SysRes result);

#endif /* SIMULATOR_CLOCKS_H */
