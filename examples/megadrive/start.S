| The cartridge's vectors and header, and the way in to C.

        .section .vectors, "a"
        .long   0, start                | the stack grows down from the top of RAM
        .rept   62
        .long   crash
        .endr

        .ascii  "SEGA MEGA DRIVE "      | the console looks for this
        .ascii  "(C)BOSSKIT      "
        .rept   2
        .ascii  "BOSSKIT: THE CHEESE                             "
        .endr
        .ascii  "GM 00000000-00"
        .word   0
        .ascii  "J               "
        .long   0, 0x3FFFFF, 0xFF0000, 0xFFFFFF
        .fill   64, 1, ' '
        .ascii  "JUE             "

        .text
        .globl  start
start:  move.w  #0x2700, %sr
        moveq   #15, %d0
        and.b   0xA10001, %d0
        beq.s   1f
        move.l  #0x53454741, 0xA14000   | later consoles lock the VDP until they are told "SEGA"
1:      lea     ram_start, %a0
        lea     data_source, %a1
2:      cmpa.l  #data_end, %a0
        bcc.s   3f
        move.w  (%a1)+, (%a0)+
        bra.s   2b
3:      cmpa.l  #bss_end, %a0
        bcc.s   4f
        clr.w   (%a0)+
        bra.s   3b
4:      jsr     main

| Any exception, or a return from main, turns the screen red and stops.
crash:  move.l  #0xC0000000, 0xC00004
        move.w  #0x000E, 0xC00000
5:      bra.s   5b

        .section .note.GNU-stack, "", @progbits
