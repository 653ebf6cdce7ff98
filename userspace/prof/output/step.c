// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include "base/message.h"
#include "base/text.h"
#include "output/step.h"

static const char *const doing[] = {
	[PASS_COUNT] = "counting instructions",
	[PASS_CALLS] = "counting calls",
	[PASS_TRAFFIC] = "finding the instructions that miss",
	[PASS_PREFETCH] = "simulating a prefetcher",
};

void show_step(const struct step *step)
{
	switch (step->kind) {
	case STEP_COUNTING:
		progress("counting for %g s", step->seconds);
		break;
	case STEP_CALIBRATING_LOOP:
		progress("calibrating: the %s loop", step->name);
		break;
	case STEP_CALIBRATING_CHASE:
		progress("calibrating: a chase through %s", format_size(step->bytes).text);
		break;
	case STEP_CALIBRATING_MEMORY:
		progress("calibrating: memory");
		break;
	case STEP_READING_SYMBOLS:
		progress("reading the symbols of %s", printable(step->name).text);
		break;
	case STEP_UNWINDING:
		progress("unwinding stacks: %lu", step->done);
		break;
	case STEP_STARTING_ESTIMATE:
		notice("under valgrind this will take about %s, or up to %s if its IPC is high",
		       format_duration(step->seconds).text,
		       format_duration(step->most_seconds).text);
		break;
	case STEP_NO_SIMULATOR:
		notice("using callgrind, which is several times slower, as ascon-prof's own simulator %s",
		       step->name);
		break;
	case STEP_STARTING_PASS:
		notice("running it again under valgrind, %s (%.0f s of --time-limit left)",
		       doing[step->pass], step->seconds);
		break;
	case STEP_PASS:
		progress("%s: %.0f s", doing[step->pass], step->seconds);
		break;
	case STEP_TRYING_PLUGIN:
		progress("trying %s", step->name);
		break;
	case STEP_TIMING:
		progress("round %lu of %lu: %s, %s", step->done + 1, step->total, step->name,
			 format_size(step->bytes).text);
		break;
	}
}
