# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

DEMO_FILE ?= /usr/share/common-licenses/GPL-2

.PHONY: demo

demo: ## Install what is missing, boot the virtual board, hash a file and profile the hash
	$(Q)scripts/board/run --copy scripts/demo --copy '$(DEMO_FILE)' -- \
		./demo '$(notdir $(DEMO_FILE))'
