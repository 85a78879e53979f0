# Builds the runtime for WebAssembly, with its wrapper and an image to try.
# `make web` in the root calls it.
ROOT = ..
BUILD ?= $(ROOT)/build
OUT = $(BUILD)/web

.PHONY: all
.DELETE_ON_ERROR:
all: $(OUT)/bosskit.wasm $(OUT)/cheese.bki $(OUT)/bosskit.mjs

$(OUT)/bosskit.mjs: bosskit.mjs
	install -D -m 644 $< $@

$(OUT)/cheese.bki: $(BUILD)/bosskit $(wildcard $(ROOT)/examples/cheese/*.boss)
	@mkdir -p $(OUT)
	$(BUILD)/bosskit build $(ROOT)/examples/cheese/cheese.boss -o $@

# It exports each BK_API function. With the stack first, an overflow traps. Clang runs wasm-opt if it
# finds one, and that needs the list of features, which --strip-all would remove.
$(OUT)/bosskit.wasm: glue.c $(BUILD)/drop-in/bosskit.c
	@mkdir -p $(OUT)
	clang --target=wasm32 -std=c99 -O2 -msimd128 -mbulk-memory -ffreestanding -nostdlib \
	    -fvisibility=hidden -Wall -Wextra -Wconversion -Werror -I$(ROOT)/include \
	    -Wl,--no-entry,--export-dynamic,--strip-debug,--stack-first,-z,stack-size=1048576 $^ -o $@
