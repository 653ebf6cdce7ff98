# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The core, which both Kbuild and the library build. ASCON_ARCH is x86_64, arm64, arm or other.

ascon-core := ascon_core.c ascon_cpu.c ascon_generic.c ascon_selftest.c

ascon-core-x86_64 := ascon_bmi2.c
ascon-core-arm64 := ascon_arm64.c
ascon-core-arm := ascon_arm.S
ascon-core += $(ascon-core-$(ASCON_ARCH))
