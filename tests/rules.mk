# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

.PHONY: test lint

test: ## Install what is missing, then run every test, on the host and on the virtual board
	$(Q)scripts/setup all
	$(Q)tests/run $(TESTS)

lint: ## Install what is missing, then run the linters and the type checks
	$(Q)scripts/setup all
	$(Q)scripts/lint
