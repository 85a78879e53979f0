# How to build a Mega Drive ROM with Debian's m68k compiler. The includer sets ROOT and OUT.
M68K = m68k-linux-gnu-
MEGADRIVE = $(ROOT)/examples/megadrive

# Without the two -fno flags, GCC merges byte accesses into words, which fault at odd addresses.
ROM_CFLAGS = -std=c99 -m68000 -Os -ffreestanding -fno-pic -fomit-frame-pointer -ffunction-sections \
    -fno-expensive-optimizations -fno-store-merging -Wall -Wextra -Wconversion -Werror \
    -fdata-sections -DBK_SMALL -I$(OUT)/drop-in -I$(ROOT)/include -I$(OUT)
ROM_BASE = $(MEGADRIVE)/start.S $(MEGADRIVE)/support.c $(OUT)/bosskit-m68k.o

# $(call link_rom,ROM,SOURCES)
link_rom = $(M68K)gcc $(ROM_CFLAGS) -nostdlib -static -Wl,--build-id=none,--gc-sections \
    -T $(MEGADRIVE)/rom.ld $(ROM_BASE) $(2) -o $(1).elf && \
    $(M68K)objcopy -O binary --pad-to 0x40000 $(1).elf $(1)

$(OUT)/drop-in/bosskit.c: $(wildcard $(ROOT)/src/runtime/*) $(ROOT)/include/bosskit/bosskit.h
	cmake -DOUTPUT=$(OUT)/drop-in -P $(ROOT)/cmake/drop_in.cmake

$(OUT)/bosskit-m68k.o: $(OUT)/drop-in/bosskit.c $(MEGADRIVE)/rom.mk
	$(M68K)gcc $(ROM_CFLAGS) -DBK_NATIVE_ONLY -c $< -o $@
