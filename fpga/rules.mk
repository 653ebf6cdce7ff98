# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#
# The simulation runs on the build machine, whatever the rest is being built for.

HOSTCC ?= gcc
HOSTCXX ?= g++
RTL_DIR ?= fpga/rtl
RTL := $(wildcard $(RTL_DIR)/*.v)
SIM := $(O)/sim
SIM_OPT ?= -O2
SIM_FLAGS = $(SIM_OPT) -fPIC -fvisibility=hidden -pthread
SIM_VARIANTS := $(foreach n,1 2 3 4,$(SIM)/verilated/Vascon$(n).h)
SIM_OBJECTS := $(SIM)/rtl.o $(SIM)/variants.o $(SIM)/runtime.o
VERILATOR_INCLUDE = $(shell verilator --getenv VERILATOR_ROOT)/include
SIM_CXX = $(HOSTCXX) $(SIM_FLAGS) -isystem $(SIM)/verilated \
	  -isystem $(VERILATOR_INCLUDE) -isystem $(VERILATOR_INCLUDE)/vltstd

.PHONY: model synth lint-rtl overlays

model: $(SIM)/ascon_model.so ## Build the simulated accelerator that the virtual board loads

$(SIM)/verilated/Vascon%.h: $(RTL) fpga/sim/probes.vlt
	$(call say,VERILOG,$@)
	$(Q)mkdir -p $(@D) && rm -f $(@D)/Vascon$**
	$(Q)verilator --cc -O3 -Wno-fatal --inline-mult 0 --Mdir $(@D) --prefix Vascon$* \
		--top-module ascon_hash_axil -GROUNDS_PER_CLOCK=$* fpga/sim/probes.vlt $(RTL)

# Verilator's headers take longer to compile than its output, so that goes in as one file.
$(SIM)/variants.o: $(SIM_VARIANTS)
	$(call say,HOSTCXX,$@)
	$(Q)cat $(SIM)/verilated/*.cpp | $(SIM_CXX) -c -o $@ -x c++ -

$(SIM)/runtime.o:
	$(call say,HOSTCXX,$@)
	$(Q)mkdir -p $(@D)
	$(Q)printf '#include <%s.cpp>\n' verilated verilated_threads | \
		$(SIM_CXX) -O1 -c -o $@ -x c++ -

$(SIM)/rtl.o: fpga/sim/rtl.cpp fpga/sim/rtl.h $(SIM_VARIANTS)
	$(call say,HOSTCXX,$<)
	$(Q)$(SIM_CXX) -Wall -Wextra $(if $(WERROR),-Werror) -c -o $@ $<

$(SIM)/model.o: fpga/sim/model.c fpga/sim/model.h fpga/sim/rtl.h
	$(call say,HOSTCC,$<)
	$(Q)mkdir -p $(@D)
	$(Q)$(HOSTCC) $(SIM_FLAGS) $(WARNINGS) -c -o $@ $<

$(SIM)/ascon_model.so: $(SIM)/model.o $(SIM_OBJECTS)
	$(call say,HOSTLD,$@)
	$(Q)$(HOSTCXX) $(SIM_FLAGS) -shared -Wl,--no-undefined -o $@ $^

# The properties keep two modules in one file.
lint-rtl:
	$(Q)for n in 1 2 3 4; do verilator --lint-only -Wall --default-language 1364-2005 \
		-GROUNDS_PER_CLOCK=$$n $(RTL) || exit; done
	$(Q)verilator --lint-only -Wall -Wno-DECLFILENAME --assert fpga/formal/properties.v $(RTL)

ROUNDS ?= 2

synth: ## Print the accelerator's size and speed (ROUNDS="1 2 3 4" for all variants)
	$(Q)scripts/setup synth
	$(Q)fpga/synth $(O)/synth $(ROUNDS)

overlays: $(patsubst %.dtso,$(O)/%.dtbo,$(wildcard dts/ascon-*.dtso)) ## Compile the overlays in dts/

$(O)/dts/%.dtbo: dts/%.dtso
	$(call say,DTC,$@)
	$(Q)mkdir -p $(@D)
	$(Q)dtc -@ -I dts -O dtb -o $@ $<
