# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

# A tool for valgrind is a static program with valgrind's core in place of a C library, linked high
# so that it leaves room for the program that it runs. So it takes no CFLAGS or LDFLAGS.
VALGRIND_ARCH := $(strip $(if $(filter x86_64-%,$(TARGET)),amd64) \
		   $(if $(filter aarch64-%,$(TARGET)),arm64) $(if $(filter arm-%,$(TARGET)),arm))
# Some of its headers name others from their own directory. VALGRIND_FLAGS can say where it is.
VALGRIND_HEADERS := $(dir $(filter %/valgrind.h,$(shell $(CC) $(VALGRIND_FLAGS) -M \
		    -include valgrind/valgrind.h -x c /dev/null 2>/dev/null)))
SIMULATOR_CFLAGS := -std=gnu11 -O2 -g -fno-builtin -fno-stack-protector -fno-strict-aliasing \
		    -fno-pie $(if $(filter arm,$(VALGRIND_ARCH)),-marm) -U_FORTIFY_SOURCE \
		    -DVGA_$(VALGRIND_ARCH) -DVGO_linux -DVGP_$(VALGRIND_ARCH)_linux \
		    -DVGPV_$(VALGRIND_ARCH)_linux_vanilla $(VALGRIND_FLAGS) \
		    $(addprefix -idirafter ,$(VALGRIND_HEADERS))
SIMULATOR_LIBS := -static -no-pie -nodefaultlibs -nostartfiles -u _start \
		  -Wl,-Ttext-segment=0x58000000 -l:valgrind/libcoregrind-$(VALGRIND_ARCH)-linux.a \
		  -l:valgrind/libvex-$(VALGRIND_ARCH)-linux.a -lgcc \
		  -l:valgrind/libgcc-sup-$(VALGRIND_ARCH)-linux.a

# It is built where the least of tools links. SIMULATOR=yes insists, and SIMULATOR=no declines.
ifeq ($(origin SIMULATOR),undefined)
SIMULATOR := $(shell echo 'VG_DETERMINE_INTERFACE_VERSION((void *)(long)Iop_And1)' | \
	     $(CC) $(SIMULATOR_CFLAGS) -include valgrind/pub_tool_basics.h \
	     -include valgrind/pub_tool_tooliface.h -o /dev/null -x c - $(SIMULATOR_LIBS) \
	     >/dev/null 2>&1 && echo yes)
endif
override SIMULATOR := $(filter-out no,$(SIMULATOR))

# Valgrind wants its platform in the name. ascon-prof looks here, beside its own bin.
SIMULATOR_TOOL := $(O)/libexec/ascon-hw/simulator-$(VALGRIND_ARCH)-linux

all: $(if $(SIMULATOR),$(SIMULATOR_TOOL))

simulator-objects := $(call objects,$(wildcard userspace/simulator/*.c))
# Valgrind dictates the parameters of its callbacks.
$(simulator-objects): ALL_CFLAGS = $(SIMULATOR_CFLAGS) $(WARNINGS) -Wno-unused-parameter \
				   $(if $(WERROR),-Werror)

$(SIMULATOR_TOOL): $(simulator-objects)
	$(call say,LD,$@)
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(SIMULATOR_CFLAGS) -o $@ $^ $(SIMULATOR_LIBS)
	$(remember)
