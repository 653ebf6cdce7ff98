// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include "collect/slow_arithmetic.h"
#include "collect/objects.h"

/* The escape byte of SSE, or a prefix of AVX: one of two bytes, or of three with that escape. */
static bool has_vector_prefix(const uint8_t tail[X86_TAIL_BYTES])
{
	return tail[2] == 0x0f || tail[1] == 0xc5 || (tail[0] == 0xc4 && (tail[1] & 0x1f) == 1);
}

/*
 * Where an instruction starts is not known. So these are the endings that others hardly ever have,
 * and the one that loads do have, an index and a small negative offset, is ruled out.
 */
enum slow_instruction slow_x86_tail(const uint8_t tail[X86_TAIL_BYTES])
{
	uint8_t opcode = tail[3], operands = tail[4];

	/* Under 0xc0, one of them is in memory. */
	if (operands < 0xc0)
		return NOT_SLOW;
	if (opcode == 0x5e || opcode == 0x51)
		return has_vector_prefix(tail) ? SLOW_DIVISION : NOT_SLOW;
	if (operands < 0xf0 || (tail[2] & 0xc7) == 0x44)
		return NOT_SLOW;
	/* div and idiv, and the forms of fdiv */
	if (opcode == 0xf7 || opcode == 0xd8 || opcode == 0xdc || opcode == 0xde)
		return SLOW_DIVISION;
	/* From f2xm1 to fcos, but for the two that only turn the stack. */
	return opcode == 0xd9 && (operands | 1) != 0xf7 ? SLOW_X87_FUNCTION : NOT_SLOW;
}

static enum slow_instruction instruction_before(const struct site *site)
{
	const struct object *object = object_by_number(site->object);
	const uint8_t *tail;

	if (!site->count[SITE_SAMPLES] || object_machine(object) != EM_X86_64)
		return NOT_SLOW;
	tail = object_code(object, site->address - X86_TAIL_BYTES, X86_TAIL_BYTES);
	return tail ? slow_x86_tail(tail) : NOT_SLOW;
}

double slow_arithmetic_share(const struct sites *sites)
{
	double samples = 0;

	for (const struct site *site = sites->site; site < sites->site + sites->count; site++)
		if (instruction_before(site) != NOT_SLOW)
			samples += site->count[SITE_SAMPLES];
	return samples / sites_samples(sites);
}

void mark_x87_functions(struct sites *sites)
{
	for (struct site *site = sites->site; site < sites->site + sites->count; site++)
		if (instruction_before(site) == SLOW_X87_FUNCTION)
			site->count[SITE_ARITHMETIC] = site->count[SITE_SAMPLES];
}
