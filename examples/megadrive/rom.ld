MEMORY {
    rom (rx) : ORIGIN = 0, LENGTH = 4M
    ram (rw) : ORIGIN = 0xFF0000, LENGTH = 48K /* the other 16 KB are the stack */
}

ENTRY(start)

pad_data = 0xA10003;
pad_control = 0xA10009;
vdp_data = 0xC00000;
vdp_control = 0xC00004;
sound_chip = 0xC00011;

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.art.tiles) *(.art*) *(.text*) *(.rodata*) . = ALIGN(4); } > rom
    .data : { ram_start = .; *(.data*) . = ALIGN(4); data_end = .; } > ram AT > rom
    data_source = LOADADDR(.data);
    .bss (NOLOAD) : { *(.bss*) *(COMMON) . = ALIGN(4); bss_end = .; } > ram
    /DISCARD/ : { *(.comment) *(.note*) *(.eh_frame) }
}
