# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

# These test the RTL, so a sanitized copy would add nothing.
ifeq ($(SANITIZE),)
test-programs: model $(addprefix $(O)/tests/,rtl-test rtl-vectors model-test)
endif

$(O)/tests/rtl-%: $(call objects,tests/fpga/rtl-%.c tests/fpga/bench.c) $(SIM_OBJECTS)
	$(call link,-lcmocka -lstdc++ -lm)

$(O)/tests/model-test: $(call objects,tests/fpga/model-test.c)
	$(call link,-lcmocka -ldl)

.PHONY: test-planted-bugs
test-planted-bugs: ## Show that the RTL's checks catch bugs planted in it (10 minutes)
	$(Q)scripts/setup model fpga-tests
	$(Q)tests/fpga/plant-bugs $(O)/planted
