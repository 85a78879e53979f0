#include "bytecode/names.h"

#include "runtime/natives.h"
#include "runtime/optimised.h"

#define OPCODE_NAME(name, a, b, c, flags) #name,
const char *const bk_opcode_names[] = {BK_OPCODES(OPCODE_NAME) BK_FUSED_OPCODES(OPCODE_NAME)};

#define NATIVE_NAME(name, args, results) #name,
const char *const bk_native_names[] = {BK_NATIVES(NATIVE_NAME)};
