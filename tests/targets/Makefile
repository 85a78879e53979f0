# Replays recorded fights on each target. `make test-targets` in the root calls it.
ROOT = ../..
BUILD ?= $(ROOT)/build
OUT = $(BUILD)/targets
FIGHTS = cheese skeith danmaku town motions
TAPES = $(FIGHTS:%=$(OUT)/%_tape.c)
WARNINGS = -Wall -Wextra -Wconversion -Werror
HOSTED = -std=c99 -O2 $(WARNINGS) -I. -I$(OUT) -I$(ROOT)/include

.PHONY: all x86-64 x86-64-scalar tcc aarch64 windows wine wasm32 m68000 avx512 megadrive
.SECONDARY:
.DELETE_ON_ERROR:
all: windows x86-64 x86-64-scalar tcc aarch64 wasm32 m68000 avx512 megadrive

include $(ROOT)/examples/megadrive/rom.mk

script_of = $(if $(filter costs crowded motions swarm,$(1)),$(1).boss,$(ROOT)/examples/$(1)/$(1).boss)
bot_of = $(if $(filter crowded,$(1)),busy_hero,$(if $(filter town,$(1)),tour,hero))
SCRIPTS = $(wildcard *.boss $(ROOT)/examples/*/*.boss $(ROOT)/examples/*/*/*.boss)

$(OUT)/%_tape.c: $(BUILD)/bosskit $(BUILD)/tests/targets/record_tape $(SCRIPTS)
	@mkdir -p $(OUT)
	$(BUILD)/bosskit build $(call script_of,$*) -o $(OUT)/$*.c >/dev/null
	$(BUILD)/tests/targets/record_tape $(call script_of,$*) $(call bot_of,$*) 12000 $* >$@

$(OUT)/%.bki: $(BUILD)/bosskit $(SCRIPTS)
	@mkdir -p $(OUT)
	$(BUILD)/bosskit build $(or $(wildcard $*.boss),$(call script_of,$*)) -o $@ >/dev/null

# ---- Targets with a libc. KERNEL is one that the build must have. ----

CC_x86-64 = cc
CC_x86-64-scalar = cc -DBK_SCALAR_ONLY
CC_tcc = tcc # it has none of GCC's builtins or vectors
CC_aarch64 = aarch64-linux-gnu-gcc -static
CC_wine = x86_64-w64-mingw32-gcc -Wa,-muse-unaligned-vector-move -DBK_UNALIGNED_SPILLS
RUN_aarch64 = qemu-aarch64
RUN_wine = $(WINE)
KERNEL_x86-64 = $(if $(shell grep -sw -m1 avx2 /proc/cpuinfo),avx2)
KERNEL_wine = $(KERNEL_x86-64)
KERNEL_aarch64 = neon
WINE = env WINEPREFIX=$(abspath $(OUT))/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= wine

$(OUT)/bosskit-%.o: $(OUT)/drop-in/bosskit.c
	$(CC_$*) $(HOSTED) -ffreestanding -c $< -o $@

x86-64 x86-64-scalar tcc aarch64 wine: %: $(OUT)/bosskit-%.o $(TAPES)
	./check-symbols $@ $<
	for fight in $(FIGHTS); do \
	    $(CC_$@) $(HOSTED) hosted.c tape.c $(OUT)/$$fight.c $(OUT)/$${fight}_tape.c $< \
	        -o $(OUT)/$$fight-$@.exe && \
	    $(RUN_$@) $(OUT)/$$fight-$@.exe $@ $(KERNEL_$@) || exit 1; \
	done
	$(THEN_$@)

windows: $(OUT)/bosskit-wine.o
	./check-symbols $@ $<
	$(ROOT)/scripts/build-windows $(BUILD)/windows
	echo "ok: the libraries and commands build for Windows"

# Not in `all`, because Wine is a large install.
wine: windows
THEN_wine = ./compare-commands $(BUILD)/bosskit $(OUT)/commands $(WINE) $(abspath $(BUILD))/windows/bosskit.exe

# ---- WebAssembly ----

# Node.js 20 can deadlock when it waits for a background compile that waits for a collection.
NODE = timeout 300 node --no-concurrent-recompilation

# Clang runs wasm-opt if it finds one, so binaryen is installed to try the link that way.
wasm32: $(TAPES) $(FIGHTS:%=$(OUT)/%.bki) $(OUT)/hosted-ogre.bki $(OUT)/two-swings.bki
	$(MAKE) -C $(ROOT)/web BUILD=$(abspath $(BUILD)) >/dev/null
	$(NODE) wasm.mjs $(BUILD)/web/bosskit.wasm $(OUT) $(FIGHTS)
	cd $(ROOT) && BOSSKIT=$(abspath $(BUILD))/bosskit tests/compat/run 0.1/wrapper.txt $(abspath $(BUILD))/web
	echo "ok: the wrapper runs a game written against release 0.1"

# ---- The 68000 ----

# Each fight is stripped. In the folder `native` it is C, and in `image` it is interpreted.
$(OUT)/native/cheese.c $(OUT)/native/crowded.c $(OUT)/native/costs.c: $(OUT)/native/%.c: $(BUILD)/bosskit $(SCRIPTS)
	@mkdir -p $(@D)
	$(BUILD)/bosskit build $(call script_of,$*) -o $@ --strip --native >/dev/null

$(OUT)/image/crowded.c: $(OUT)/image/%.c: $(BUILD)/bosskit $(SCRIPTS)
	@mkdir -p $(@D)
	$(BUILD)/bosskit build $(call script_of,$*) -o $@ --strip >/dev/null

# A tape includes the header that lies beside it.
$(OUT)/native/%-tape.c: $(OUT)/%_tape.c $(OUT)/native/%.c
	cp $< $@

$(OUT)/image/%-tape.c: $(OUT)/%_tape.c $(OUT)/image/%.c
	cp $< $@

$(OUT)/native/%.o: $(OUT)/native/%.c $(MEGADRIVE)/rom.mk
	$(M68K)gcc $(ROM_CFLAGS) $(ROM_LTO) -c $< -o $@

$(OUT)/bosskit-m68k-image.o: $(OUT)/drop-in/bosskit.c $(MEGADRIVE)/rom.mk
	$(M68K)gcc $(ROM_CFLAGS) -c $< -o $@

$(OUT)/bosskit-m68k-whole.o: $(OUT)/drop-in/bosskit.c $(MEGADRIVE)/rom.mk
	$(M68K)gcc $(ROM_CFLAGS) -UBK_SMALL -c $< -o $@

# Compiled apart, it keeps all of a step between its timer's start and stop.
$(OUT)/console.o: console.c tape.h $(MEGADRIVE)/rom.mk
	$(M68K)gcc $(ROM_CFLAGS) -c $< -o $@

# $(call link_tape,RUNTIME,SOURCES)
link_tape = $(subst bosskit-m68k.o,$(1),$(call link_rom,$@,-I. $(OUT)/console.o tape.c $(2)))

# All that a game's calls reach, but for support.c: the native Cheese, and the interpreting runtime.
CALLS = init set get post step next_event bullet_kinds get_bullets hits frame ending get_status
link_reached = $(M68K)gcc $(ROM_CFLAGS) -nostdlib -static $(CALLS:%=-Wl,-u,bk_%) -Wl,-u,cheese_image \
    -Wl,--build-id=none,--gc-sections,--unresolved-symbols=ignore-all,-e,bk_init $^ -o $@

$(OUT)/native-size.elf: $(OUT)/bosskit-m68k.o $(OUT)/native/cheese.o
	$(link_reached) $(ROM_LTO)

$(OUT)/interpreted-size.elf: $(OUT)/bosskit-m68k-image.o
	$(link_reached)

$(OUT)/%.bin: $(OUT)/native/%-tape.c $(OUT)/native/%.o $(OUT)/console.o tape.c $(ROM_BASE)
	$(call link_tape,bosskit-m68k.o,$< $(OUT)/native/$*.o)

$(OUT)/interpreted.bin: $(OUT)/image/crowded-tape.c $(OUT)/console.o tape.c $(ROM_BASE) $(OUT)/bosskit-m68k-image.o
	$(call link_tape,bosskit-m68k-image.o,$< $(OUT)/image/crowded.c)

# The whole image, on a runtime with nothing left out.
$(OUT)/whole.bin: $(OUT)/cheese_tape.c $(OUT)/console.o tape.c $(ROM_BASE) $(OUT)/bosskit-m68k-whole.o
	$(call link_tape,bosskit-m68k-whole.o,$< $(OUT)/cheese.c)

# Not optimised together with its runtime, so that all of a step stays inside its timer.
$(OUT)/costs.bin: costs.c $(OUT)/native/costs.o $(ROM_BASE)
	$(call link_rom,$@,-fno-lto -I$(OUT)/native $< $(OUT)/native/costs.o)

m68000: $(OUT)/costs.bin $(OUT)/cheese.bin $(OUT)/crowded.bin $(OUT)/interpreted.bin \
    $(OUT)/whole.bin $(OUT)/native-size.elf $(OUT)/interpreted-size.elf
	./check-symbols $@ $(OUT)/bosskit-m68k.o $(OUT)/bosskit-m68k-image.o $(OUT)/bosskit-m68k-whole.o
	./run-68000 $(OUT)

# ---- AVX-512, in an emulator ----

BARE = -ffreestanding -fno-pic -fno-pie -fno-stack-protector -mno-red-zone -fno-asynchronous-unwind-tables

$(OUT)/bosskit-bare.o: $(OUT)/drop-in/bosskit.c
	cc $(HOSTED) $(BARE) -c $< -o $@

$(OUT)/bochs.bin: bochs_start.S bochs.c tape.c $(OUT)/swarm_tape.c $(OUT)/bosskit-bare.o bochs.ld
	cc $(HOSTED) $(BARE) -nostdlib -static -no-pie -Wl,--build-id=none,--no-warn-rwx-segments -T bochs.ld $(filter-out %.ld,$^) $(OUT)/swarm.c -o $@.elf
	objcopy -O binary $@.elf $@

avx512: $(OUT)/bochs.bin
	./run-bochs $(OUT)

megadrive:
	$(MAKE) -C $(MEGADRIVE) BUILD=$(abspath $(BUILD)) >/dev/null
	./play-megadrive $(BUILD)/megadrive/cheese.bin $(OUT)/mame
