# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: modules modules_install

# ARCH, CROSS_COMPILE and INSTALL_MOD_PATH reach Kbuild as they were given. O is ours alone.
modules modules_install: MAKEOVERRIDES := $(filter-out O=%,$(MAKEOVERRIDES))
modules: ## Build ascon_hw.ko (KDIR, ARCH, CROSS_COMPILE)
modules_install: modules ## Install it (INSTALL_MOD_PATH)
modules modules_install:
	@test -f '$(KDIR)/Makefile' || { echo 'make: no kernel build tree in $(KDIR):' \
		'install the linux-headers package of your kernel, or set KDIR' >&2; exit 1; }
	$(Q)$(MAKE) -C '$(KDIR)' M='$(CURDIR)' $@
