MAGPIE_SOURCE ?= ../..

# These rules stand for a project's own, such as those of devkitPro's template.
RUNTIME := $(MAGPIE_SOURCE)/fixtures/programs/source/runtime
OUTPUT  := $(CURDIR)/build/game
FLAGS   := -march=armv6k -mfloat-abi=hard -mfpu=vfp -O2 -std=gnu2x -Wall -Wextra -ffreestanding -fno-math-errno \
           -I$(RUNTIME) -nostdlib -Wl,--nmagic,--emit-relocs -T $(RUNTIME)/program.ld

.PHONY: all
all: $(OUTPUT).3dsx

$(OUTPUT).elf: source/game.c source/rules.h
	mkdir -p $(@D)
	arm-none-eabi-gcc $(FLAGS) $< $(RUNTIME)/*.[cS] -o $@

$(OUTPUT).3dsx: $(OUTPUT).elf
	python3 $(MAGPIE_SOURCE)/fixtures/programs/pack.py $< $@

# This line is all that a project adds. It gives `make test` and `make test-update`.
include $(MAGPIE_SOURCE)/integrations/magpie.mk
