# Builds the game's ROM. `make megadrive` in the root calls it.
ROOT = ../..
BUILD ?= $(ROOT)/build
OUT = $(BUILD)/megadrive
SOURCES = game.c view.c console.c $(OUT)/cheese.c $(OUT)/art.c

.DELETE_ON_ERROR:
.DEFAULT_GOAL = $(OUT)/cheese.bin
include rom.mk

$(OUT)/cheese.bin: $(SOURCES) $(wildcard *.h) $(ROM_BASE) rom.ld
	$(call link_rom,$@,$(SOURCES))

$(OUT)/cheese.c: $(BUILD)/bosskit $(wildcard $(ROOT)/examples/cheese/*.boss)
	@mkdir -p $(OUT)
	$(BUILD)/bosskit build $(ROOT)/examples/cheese/cheese.boss -o $@ --native --strip --small

$(OUT)/art.c: make_art.py
	@mkdir -p $(OUT)
	python3 make_art.py $(OUT)
