/* A boot sector that enters long mode, turns AVX-512 on, calls main, and stops the emulator. */
#define AT_BOOT(label) (label - boot + 0x7C00)

        .section .boot, "ax"
        .code16
boot:   cli
        xor     %ax, %ax
        mov     %ax, %ds
        mov     %ax, %es
        in      $0x92, %al              /* memory above 1 MB */
        or      $2, %al
        out     %al, $0x92
        mov     $0x1000, %di            /* three page tables map the first 16 MB as it is */
        mov     $0xC00, %cx
        xor     %eax, %eax
        cld
        rep stosl
        movw    $0x2003, 0x1000
        movw    $0x3003, 0x2000
        mov     $0x3000, %di
        mov     $0x83, %eax
        mov     $8, %cx
1:      mov     %eax, (%di)
        add     $0x200000, %eax
        add     $8, %di
        loop    1b
        mov     $0x1000, %eax
        mov     %eax, %cr3
        mov     $0x40620, %eax          /* OSXSAVE, OSXMMEXCPT, OSFXSR, PAE */
        mov     %eax, %cr4
        mov     $0xC0000080, %ecx       /* long mode */
        rdmsr
        or      $0x100, %eax
        wrmsr
        lgdt    AT_BOOT(descriptors)
        mov     $0x80000003, %eax       /* paging and protection */
        mov     %eax, %cr0
        ljmp    $8, $AT_BOOT(wide)

        .code64
wide:   mov     $0x1000000, %esp
        xor     %ecx, %ecx              /* the x87, SSE, AVX and AVX-512 registers */
        xor     %edx, %edx
        mov     $0xE7, %eax
        xsetbv
        mov     $bss_start, %edi
        mov     $bss_end, %ecx
        sub     %edi, %ecx
        xor     %eax, %eax
        rep stosb
        mov     $main, %eax
        call    *%rax
        mov     $AT_BOOT(shutdown), %esi
        mov     $8, %ecx
        mov     $0x8900, %dx
        rep outsb
2:      jmp     2b

shutdown:
        .ascii  "Shutdown"
descriptors:                            /* the unused first one holds the table's size and place */
        .word   15
        .long   AT_BOOT(descriptors)
        .word   0
        .quad   0x00209A0000000000
        .org    510
        .word   0xAA55

        .text
        .globl  memcpy, memset
memcpy: mov     %rdi, %rax
        mov     %rdx, %rcx
        rep movsb
        ret
memset: mov     %rdi, %r8
        mov     %esi, %eax
        mov     %rdx, %rcx
        rep stosb
        mov     %r8, %rax
        ret

        .section .note.GNU-stack, "", @progbits
