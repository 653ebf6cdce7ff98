# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
#
# The debug kernel, from Debian's source. Its entry in the cache is laid out as in kernel.sh.

debug_options() {
	grep ^CONFIG "$BOARD/debug.config" | sort
}

build_debug_kernel() {
	local new=$1 lost

	apt_open "$(dpkg --print-architecture)"
	apt_extract package linux-source-6.12
	tar -xf package/usr/src/linux-source-6.12.tar.xz --exclude='*/drivers/gpu/drm/amd/include'
	cd linux-source-6.12
	printf 'override %s\n' "ARCH = $KBUILD_ARCH" "CROSS_COMPILE = $TRIPLET-" >.kernelvariables

	export KBUILD_BUILD_USER=board KBUILD_BUILD_HOST=board
	make "KCONFIG_ALLCONFIG=$BOARD/debug.config" allnoconfig
	lost=$(debug_options | grep -vxFf .config || true)
	[[ ! $lost ]] || die "these options did not take effect: $lost"
	make -j "$JOBS" Image modules

	cp arch/arm64/boot/Image "$new/image"
	make "INSTALL_MOD_PATH=$new" modules_install
	rm "$new"/lib/modules/*/build
	srctree=. SRCARCH=arm64 CC=gcc HOSTCC=gcc MAKE=make KCONFIG_CONFIG=.config \
		scripts/package/install-extmod-build "$new/kdir"
	cp .config .kernelvariables "$new/kdir"
}

need_debug_kernel() {
	KERNEL=$CACHE/linux-debug-$arch-$(key build_debug_kernel "$(debug_options)")
	cached "$KERNEL" "building the debug kernel (once, about 10 minutes)" build_debug_kernel
}
