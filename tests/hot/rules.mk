# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

test-programs: $(O)/tests/hot-shares
guest-programs: $(O)/guest/hot-shares

# Its profile is known only for these flags, and valgrind cannot run a sanitized program.
$(O)/tests/hot-shares $(O)/guest/hot-shares: tests/hot/shares.c
	$(call say,CC,$<)
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(CPPFLAGS) $(WARNINGS) -O2 -g -fomit-frame-pointer -funwind-tables -pthread \
		$(LDFLAGS) -o $@ $<
