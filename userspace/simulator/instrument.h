/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Adding the counting to a block of the program's code, in valgrind's intermediate form. */
#ifndef SIMULATOR_INSTRUMENT_H
#define SIMULATOR_INSTRUMENT_H

#include <valgrind/pub_tool_basics.h>
#include <valgrind/pub_tool_tooliface.h>

/* Count each instruction, and its misses of caches whose lines have 1 << @line_bits bytes. */
IRSB *with_caches(const IRSB *block, unsigned int line_bits);
/* Only count them, all of a straight run at its first. That is as fast as valgrind goes. */
IRSB *with_total(const IRSB *block);

#endif /* SIMULATOR_INSTRUMENT_H */
