// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <math.h>

#include "collect/objects.h"
#include "collect/slow_arithmetic.h"

#define SHORTEST 2
#define LONGEST	 5

/* Too low a figure only leaves some samples unexplained. */
#define DIVISION_CYCLES	    40
#define X87_FUNCTION_CYCLES 200

static bool is_sse_division_or_root(uint8_t opcode)
{
	return opcode == 0x5e || opcode == 0x51;
}

unsigned int slow_x86_cycles(const uint8_t *code, size_t length)
{
	const uint8_t *last = code + length - 1;
	unsigned int operation;

	/* The last byte names the operands. Under 0xc0, one of them is in memory. */
	if (length < SHORTEST || *last < 0xc0)
		return 0;
	operation = *last >> 3 & 7;
	/* AVX has a prefix of two bytes, or one of three that names the table of opcodes. */
	if ((length == 4 && code[0] == 0xc5) ||
	    (length == 5 && code[0] == 0xc4 && (code[1] & 0x1f) == 1))
		return is_sse_division_or_root(last[-1]) ? DIVISION_CYCLES : 0;

	code += *code == 0x66 || *code == 0xf2 || *code == 0xf3;
	code += (*code & 0xf0) == 0x40;
	if (last - code == 2)
		return code[0] == 0x0f && is_sse_division_or_root(code[1]) ? DIVISION_CYCLES : 0;
	if (last - code != 1)
		return 0;
	switch (*code) {
	case 0xf7: /* div and idiv */
	case 0xd8: /* the forms of fdiv */
	case 0xdc:
	case 0xde:
		return operation >= 6 ? DIVISION_CYCLES : 0;
	case 0xd9: /* from f2xm1 to fcos, but for two that only turn the stack */
		return operation >= 6 && (*last | 1) != 0xf7 ? X87_FUNCTION_CYCLES : 0;
	default:
		return 0;
	}
}

/* Of the instruction of @length bytes that ends where @site starts. */
static unsigned int cycles_before(const struct site *site, uint64_t length)
{
	const struct object *object = object_by_number(site->object);
	const uint8_t *code =
		length <= LONGEST ? object_code(object, site->address - length, length) : NULL;

	return code && object_machine(object) == EM_X86_64 ? slow_x86_cycles(code, length) : 0;
}

double likely_slow_arithmetic(const struct sites *sites)
{
	double samples = 0;

	for (const struct site *site = sites->site; site < sites->site + sites->count; site++) {
		uint64_t length = SHORTEST;

		while (length <= LONGEST && !cycles_before(site, length))
			length++;
		if (length <= LONGEST)
			samples += site->count[SITE_SAMPLES];
	}
	return samples / sites->total[SITE_SAMPLES];
}

/* A sample can be carried past an instruction that was long done, so each has a limit. */
void mark_slow_arithmetic(struct sites *sites, const struct calibration *machine, double seconds)
{
	double a_cycle = sites_samples(sites) / (seconds * machine->clock_hz);

	sites_sort(sites);
	sites->total[SITE_ARITHMETIC] = 0;
	for (size_t i = 1; i < sites->count; i++) {
		struct site *site = &sites->site[i];
		double cycles;

		if (!site->count[SITE_SAMPLES] || site[-1].object != site->object)
			continue;
		cycles = site[-1].count[SITE_EXECUTED] *
			 cycles_before(site, site->address - site[-1].address);
		site->count[SITE_ARITHMETIC] = fmin(site->count[SITE_SAMPLES], cycles * a_cycle);
		sites->total[SITE_ARITHMETIC] += site->count[SITE_ARITHMETIC];
	}
}
