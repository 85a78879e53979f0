/* What the opcodes and natives are called in runtime/opcodes.h and runtime/natives.h. */
#ifndef BK_BYTECODE_NAMES_H
#define BK_BYTECODE_NAMES_H

/** By opcode, fused ones included, such as "ADD". */
extern const char *const bk_opcode_names[];

/** By bk_native, such as "floor". */
extern const char *const bk_native_names[];

#endif
