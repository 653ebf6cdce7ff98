// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Commits the bug that it is asked for, to show that the board notices. Only for the board. */

#include <linux/module.h>
#include <linux/slab.h>

static char *bug = "";
module_param(bug, charp, 0);

static int __init commit(void)
{
	int *pointer = NULL;

	if (!strcmp(bug, "warning")) {
		WARN(1, "planted\n");
	} else if (!strcmp(bug, "oops")) {
		OPTIMIZER_HIDE_VAR(pointer);
		return READ_ONCE(*pointer);
	} else if (!strcmp(bug, "hang")) {
		local_irq_disable();
		for (;;)
			cpu_relax();
	} else if (!strcmp(bug, "leak")) {
		/* Several, as a stale pointer on a stack can hide one. */
		for (int i = 0; i < 16; i++) {
			pointer = kzalloc(64, GFP_KERNEL);
			OPTIMIZER_HIDE_VAR(pointer);
			barrier_data(pointer);
		}
	} else if (!strcmp(bug, "overflow")) {
		pointer = kzalloc(sizeof(*pointer), GFP_KERNEL);
		OPTIMIZER_HIDE_VAR(pointer);
		pr_info("read %d\n", pointer[1]);
		kfree(pointer);
	} else {
		return -EINVAL;
	}
	return 0;
}
module_init(commit);

/* Without this it could not be unloaded. */
static void __exit leave(void)
{
}
module_exit(leave);

MODULE_DESCRIPTION("Planted bugs for the virtual board's tests");
MODULE_LICENSE("Dual BSD/GPL");
