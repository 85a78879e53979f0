MEMORY {
    rom (rx) : ORIGIN = 0, LENGTH = 4M
    ram (rw) : ORIGIN = 0xFF0000, LENGTH = 48K /* the other 16 KB are the stack */
}

ENTRY(start)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) . = ALIGN(4); } > rom
    .data : { ram_start = .; *(.data*) . = ALIGN(4); data_end = .; } > ram AT > rom
    data_source = LOADADDR(.data);
    .bss (NOLOAD) : { *(.bss*) *(COMMON) . = ALIGN(4); bss_end = .; } > ram
    /DISCARD/ : { *(.comment) *(.note*) *(.eh_frame) }
}
