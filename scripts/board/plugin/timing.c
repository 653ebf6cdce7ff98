// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The timing model. QEMU's -icount charges 1 ns an instruction; this adds what the CPU would wait
 * for its data caches and for the bus, so that the guest's cycle counter and clocks include it.
 */
#include "plugin.h"

/* A Cortex-A53 as in a Zynq UltraScale+. lib/machine.sh tells the guest the same. */
#define LINE_BITS 6
#define L1_WAYS	  4
#define L1_SETS	  128 /* 32 KiB */
#define L2_WAYS	  16
#define L2_SETS	  1024 /* 1 MiB */
#define L2_HIT_NS 10
#define MEMORY_NS 100

/*
 * QEMU plans the next timer interrupt in instructions, so stalls make it late, and a profiler's
 * samples would miss the code that stalls. This bounds how late.
 */
#define MAX_UNSEEN_STALL_NS 5000

/* Physical line numbers, most recently used first. RAM does not start at 0, so 0 is "empty". */
static uint32_t l1[L1_SETS][L1_WAYS];
static uint32_t l2[L2_SETS][L2_WAYS];

static qemu_plugin_id_t plugin_id;
static bool enabled;

void timing_stall(uint64_t ns)
{
	static uint64_t unseen;

	if (!enabled)
		return;

	plugin_bus_stall((int64_t)ns);
	unseen += ns;
	if (unseen >= MAX_UNSEEN_STALL_NS) {
		unseen = 0;
		plugin_bus_yield();
	}
}

/* Bring @line to the front of its set. Returns whether the set held it. */
static bool touch(uint32_t *set, unsigned int ways, uint32_t line)
{
	uint32_t carried = line;

	for (unsigned int way = 0; way < ways; way++) {
		uint32_t held = set[way];

		set[way] = carried;
		if (held == line)
			return true;
		carried = held;
	}
	return false;
}

static void on_access(unsigned int cpu, qemu_plugin_meminfo_t info, uint64_t address, void *unused)
{
	static uint64_t last_virtual_line;
	struct qemu_plugin_hwaddr *target;
	uint32_t line;

	/* Translating the address is the slow part, and this line is at the front already. */
	if (address >> LINE_BITS == last_virtual_line)
		return;
	last_virtual_line = address >> LINE_BITS;

	target = qemu_plugin_get_hwaddr(info, address);
	if (!target || qemu_plugin_hwaddr_is_io(target))
		return;

	line = qemu_plugin_hwaddr_phys_addr(target) >> LINE_BITS;
	if (!touch(l1[line % L1_SETS], L1_WAYS, line))
		timing_stall(touch(l2[line % L2_SETS], L2_WAYS, line) ? L2_HIT_NS : MEMORY_NS);
}

static void on_translation(qemu_plugin_id_t id, struct qemu_plugin_tb *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
		qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i), on_access,
						 QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_MEM_RW, NULL);
}

static void on_reset(qemu_plugin_id_t id)
{
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
}

void timing_start_caches(void)
{
	/* The reset drops the code that was translated without our callback. */
	if (enabled)
		qemu_plugin_reset(plugin_id, on_reset);
}

void timing_enable(qemu_plugin_id_t id)
{
	plugin_id = id;
	enabled = true;
}
