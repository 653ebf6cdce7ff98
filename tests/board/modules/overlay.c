// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Keeps second.dtso applied while it is loaded: Linux gives userspace no way to do that. */

#include <linux/module.h>
#include <linux/of.h>

static const u8 blob[] __aligned(8) = {
#include "second.inc"
};

static int changeset;

static int __init apply(void)
{
	int err = of_overlay_fdt_apply(blob, sizeof(blob), &changeset, NULL);

	if (err)
		of_overlay_remove(&changeset);
	return err;
}
module_init(apply);

static void __exit withdraw(void)
{
	WARN_ON(of_overlay_remove(&changeset));
}
module_exit(withdraw);

MODULE_DESCRIPTION("Adds the virtual board's second accelerator through an overlay");
MODULE_LICENSE("Dual BSD/GPL");
