# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

all: $(O)/bin/ascon-prof

prof-objects := $(call objects,$(wildcard userspace/prof/*.c userspace/prof/*/*.c))
PROF_LIBS := $(LIB_LIBS) -ljansson -lz -lm -ldl

$(O)/bin/ascon-prof: $(prof-objects) $(LIB)
	$(call link,$(PROF_LIBS))
