// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include "simulator/clocks.h"

#include <valgrind/pub_tool_guest.h>
#include <valgrind/pub_tool_machine.h>
#include <valgrind/pub_tool_vki.h>
#include <valgrind/pub_tool_vkiscnums.h>

#define CLOCKS	16 /* Linux's fixed ones. Those of other processes have negative numbers */
#define BILLION 1000000000LL

Long clock_slowdown = 1;

static Long slow_nanoseconds(UWord clock, Long now)
{
	static Long first[CLOCKS];

	if (clock >= CLOCKS)
		return now;
	first[clock] = first[clock] ?: now;
	return first[clock] + (now - first[clock]) / clock_slowdown;
}

/* A time is its seconds, and a remainder in units of @unit nanoseconds. */
static void slow_down(Long time[2], UWord clock, Long unit)
{
	Long slow = slow_nanoseconds(clock, time[0] * BILLION + time[1] * unit);

	time[0] = slow / BILLION;
	time[1] = slow % BILLION / unit;
}

static void slow_down_words(Word time[2], UWord clock, Long unit)
{
	Long wide[2] = { time[0], time[1] };

	slow_down(wide, clock, unit);
	time[0] = wide[0];
	time[1] = wide[1];
}

/* The kernel would find a deadline by a slow clock already past, and the program would spin. */
static void resume_at_deadline(const UWord *arguments)
{
	UWord operation = arguments[1] & ~(VKI_FUTEX_PRIVATE_FLAG | VKI_FUTEX_CLOCK_REALTIME);

	if (operation == VKI_FUTEX_WAIT_BITSET && arguments[3])
		clock_slowdown = 1;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): a system call's arguments are words */
void clocks_after_call(ThreadId thread, UInt number, const UWord *arguments, SysRes result)
{
	if (number == __NR_futex)
		resume_at_deadline(arguments);
#if VG_WORDSIZE == 4
	if (number == __NR_futex_time64)
		resume_at_deadline(arguments);
#endif
	if (clock_slowdown == 1 || sr_isError(result))
		return;

	if (number == __NR_clock_gettime)
		slow_down_words((Word *)arguments[1], (UInt)arguments[0], 1);
	if (number == __NR_gettimeofday && arguments[0])
		slow_down_words((Word *)arguments[0], VKI_CLOCK_REALTIME, 1000);
#if VG_WORDSIZE == 4
	if (number == __NR_clock_gettime64)
		slow_down((Long *)arguments[1], arguments[0], 1);
#endif
#ifdef VGA_amd64
	if (number == __NR_time) {
		Long now = slow_nanoseconds(VKI_CLOCK_REALTIME, sr_Res(result) * BILLION) / BILLION;
		PtrdiffT rax = offsetof(VexGuestArchState, guest_RAX);

		VG_(set_shadow_regs_area)(thread, 0, rax, sizeof(now), (const UChar *)&now);
		if (arguments[0])
			*(Long *)arguments[0] = now;
	}
#endif
}

/* NOLINTEND(performance-no-int-to-ptr) */
