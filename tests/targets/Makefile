# Replays recorded fights on each target. `make test-targets` in the root calls it.
ROOT = ../..
BUILD ?= $(ROOT)/build
OUT = $(BUILD)/targets
FIGHTS = cheese skeith danmaku town
WARNINGS = -Wall -Wextra -Wconversion -Werror
HOSTED = -std=c99 -O2 $(WARNINGS) -I. -I$(OUT) -I$(ROOT)/include

.PHONY: all x86-64 aarch64 m68000
.SECONDARY:
.DELETE_ON_ERROR:
all: x86-64 aarch64 m68000

include $(ROOT)/examples/megadrive/rom.mk

script_of = $(if $(filter crowded,$(1)),crowded.boss,$(ROOT)/examples/$(1)/$(1).boss)
bot_of = $(if $(filter crowded,$(1)),busy_hero,$(if $(filter town,$(1)),tour,hero))

$(OUT)/%_tape.c: $(BUILD)/bosskit crowded.boss $(wildcard $(ROOT)/examples/*/*.boss)
	@mkdir -p $(OUT)
	$(BUILD)/bosskit build $(call script_of,$*) -o $(OUT)/$*.c
	$(BUILD)/tests/targets/record_tape $(call script_of,$*) $(call bot_of,$*) 12000 $* >$@

CC_x86-64 = cc
CC_aarch64 = aarch64-linux-gnu-gcc -static
RUN_aarch64 = qemu-aarch64

$(OUT)/bosskit-%.o: $(OUT)/drop-in/bosskit.c
	$(CC_$*) $(HOSTED) -ffreestanding -c $< -o $@

x86-64 aarch64: %: $(OUT)/bosskit-%.o $(FIGHTS:%=$(OUT)/%_tape.c)
	@for fight in $(FIGHTS); do \
	    $(CC_$@) $(HOSTED) hosted.c tape.c $(OUT)/$$fight.c $(OUT)/$${fight}_tape.c $< -o $(OUT)/$$fight-$@ && \
	    $(RUN_$@) $(OUT)/$$fight-$@ $@ || exit 1; \
	done

$(OUT)/%.bin: $(OUT)/%_tape.c console.c tape.c $(ROM_BASE)
	$(call link_rom,$@,-I. console.c tape.c $(OUT)/$*.c $<)

m68000: $(OUT)/cheese.bin $(OUT)/crowded.bin
	./run-68000 $(OUT)
