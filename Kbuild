# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

ASCON_ARCH := $(if $(CONFIG_X86_64),x86_64,$(if $(CONFIG_ARM64),arm64,$(if $(CONFIG_ARM),arm,other)))
include $(src)/kernel/sources.mk

# The header moved in 6.12, and sparse does not know __has_include().
ccflags-y += $(if $(wildcard $(srctree)/include/linux/unaligned.h),,-DASCON_OLD_UNALIGNED_H)

obj-m += ascon_hw.o
ascon_hw-y := $(patsubst %,kernel/%.o,$(basename $(ascon-core)))
ascon_hw-y += kernel/ascon_module.o kernel/ascon_shash.o
ascon_hw-y += kernel/ascon_device.o kernel/ascon_offload.o kernel/ascon_platform.o
ascon_hw-y += kernel/ascon_qualify.o kernel/ascon_sysfs.o

obj-$(if $(CONFIG_KUNIT),m) += ascon_kunit.o
ascon_kunit-y := kernel/ascon_kunit.o
