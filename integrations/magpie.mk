# Adds snapshot tests to a Makefile that follows devkitPro's template. Put this line at its very end:
#
#     include $(TOPDIR)/tools/magpie/integrations/magpie.mk
#
# make test          builds the program, runs it, and compares its screens with the snapshots
# make test-update   builds the program, runs it, and stores its screens as the snapshots

MAGPIE         ?= magpie
# The folder of snapshots and magpie.toml.
MAGPIE_SUITE   ?= tests
# The template's `all` builds this file.
MAGPIE_PROGRAM ?= $(OUTPUT).3dsx
MAGPIE_BUILD   ?= all
# More arguments for `magpie test`, such as filters.
MAGPIE_FLAGS   ?=

# The template runs the same Makefile again in its build folder, where `make` must still build the program.
magpie_default_goal := $(.DEFAULT_GOAL)

.PHONY: test test-update

test: $(MAGPIE_BUILD)
	$(MAGPIE) test "$(MAGPIE_SUITE)" --program "$(MAGPIE_PROGRAM)" $(MAGPIE_FLAGS)

test-update: $(MAGPIE_BUILD)
	$(MAGPIE) test "$(MAGPIE_SUITE)" --program "$(MAGPIE_PROGRAM)" --update $(MAGPIE_FLAGS)

.DEFAULT_GOAL := $(magpie_default_goal)
