/* For a flat file, which Bochs puts in memory at 1 MB. Its first 512 bytes are also the boot sector. */
SECTIONS {
    . = 0x100000;
    .text : { *(.boot) *(.text*) *(.rodata*) *(.data*) *(.got*) }
    .bss : { bss_start = .; *(.bss*) *(COMMON) bss_end = .; }
    /DISCARD/ : { *(.note*) *(.comment) *(.eh_frame*) }
}
