# How to build a Mega Drive ROM with Debian's m68k compiler. The includer sets ROOT and OUT.
M68K = m68k-linux-gnu-
MEGADRIVE = $(ROOT)/examples/megadrive

# Without the first two -fno flags, GCC merges byte accesses into words, which fault at odd addresses.
# The other two leave registers free, and saving one costs a 68000 more than they would gain.
ROM_CFLAGS = -std=c99 -m68000 -Os -ffreestanding -fno-pic -fomit-frame-pointer \
    -fno-expensive-optimizations -fno-store-merging -fno-ivopts -fno-function-cse \
    -ffunction-sections -fdata-sections -Wall -Wextra -Wconversion -Werror \
    -DBK_SMALL -I$(OUT)/drop-in -I$(ROOT)/include -I$(OUT)
# Linking optimises the runtime together with the game. The objects also hold their ordinary code.
ROM_LTO = -flto -ffat-lto-objects
ROM_BASE = $(MEGADRIVE)/start.S $(OUT)/support.o $(OUT)/bosskit-m68k.o

# $(call link_rom,ROM,SOURCES)
link_rom = $(M68K)gcc $(ROM_CFLAGS) $(ROM_LTO) -nostdlib -static -Wl,--build-id=none,--gc-sections \
    -T $(MEGADRIVE)/rom.ld $(ROM_BASE) $(2) -o $(1).elf && \
    $(M68K)objcopy -O binary --pad-to 0x40000 $(1).elf $(1)

$(OUT)/drop-in/bosskit.c: $(wildcard $(ROOT)/src/runtime/*) $(ROOT)/include/bosskit/bosskit.h
	cmake -DOUTPUT=$(OUT)/drop-in -P $(ROOT)/cmake/drop_in.cmake

$(OUT)/bosskit-m68k.o: $(OUT)/drop-in/bosskit.c $(MEGADRIVE)/rom.mk
	$(M68K)gcc $(ROM_CFLAGS) $(ROM_LTO) -DBK_NATIVE_ONLY -c $< -o $@

# The compiler calls these routines only after it has optimised the whole, so they stay out of that.
$(OUT)/support.o: $(MEGADRIVE)/support.c $(MEGADRIVE)/rom.mk
	@mkdir -p $(OUT)
	$(M68K)gcc $(ROM_CFLAGS) -O2 -c $< -o $@
