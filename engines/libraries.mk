# Builds the native libraries of the engine packages for one platform. scripts/build-engine-libraries
# runs this from the root of the checkout, with PLATFORM, OUT, SOURCES and perhaps ZIG and GODOT.
#
# Each library holds expat and jansson, and so needs nothing but what its system comes with.
CCACHE := $(shell command -v ccache)
EXPAT := $(wildcard $(SOURCES)/expat-*/expat/lib)
JANSSON := $(wildcard $(SOURCES)/jansson-*/src)
OBJECTS := $(OUT)/$(PLATFORM)/objects

ifeq ($(PLATFORM),linux-x64)
PREFIX := lib
SUFFIX := .so
SYSTEM_FLAGS := -fPIC
LINK_FLAGS := -s -Wl,--gc-sections -Wl,--no-undefined -lm
else ifeq ($(PLATFORM),win-x64)
CC := x86_64-w64-mingw32-gcc
SUFFIX := .dll
# GCC on Windows spills AVX registers to a stack that it does not align for them.
SYSTEM_FLAGS := -Wa,-muse-unaligned-vector-move -DBK_UNALIGNED_SPILLS -DBK_BUILD_DLL \
	-D__USE_MINGW_ANSI_STDIO=1 -I$(SOURCES)
LINK_FLAGS := -s -static -Wl,--gc-sections -Wl,--no-insert-timestamp
ICONV := $(SOURCES)/win_iconv.c
else ifneq ($(filter osx-arm64 osx-x64,$(PLATFORM)),)
# zig has a cache of its own.
CCACHE :=
CC := $(ZIG) cc -target $(if $(filter osx-x64,$(PLATFORM)),x86_64,aarch64)-macos.11.0
PREFIX := lib
SUFFIX := .dylib
SYSTEM_FLAGS := -fPIC -g0 -fno-sanitize=undefined $(if $(filter osx-x64,$(PLATFORM)),-mevex512)
LINK_FLAGS = -s -Wl,-dead_strip -Wl,-install_name,@rpath/$(@F) -L$(OBJECTS) -liconv
STUBS := $(OBJECTS)/libiconv.tbd
else
$(error the platforms are linux-x64, win-x64, osx-arm64 and osx-x64; not "$(PLATFORM)")
endif

PARTS := runtime base obj bytecode compiler bulletml playback check binding
OWN := $(filter-out %/system_platform.c,$(shell find $(PARTS:%=src/%) -name '*.c' | sort))
BORROWED := $(addprefix $(EXPAT)/,xmlparse.c xmlrole.c xmltok.c) $(wildcard $(JANSSON)/*.c) $(ICONV)
CORE := $(OWN:%.c=$(OBJECTS)/%.o) $(OBJECTS)/std_files.o \
	$(BORROWED:$(SOURCES)/%.c=$(OBJECTS)/borrowed/%.o)
EXTENSION := $(patsubst %.c,$(OBJECTS)/%.o,$(wildcard engines/godot/extension/*.c))
CONFIGS := $(addprefix $(OUT)/include/,expat_config.h jansson_config.h jansson_private_config.h)

FLAGS := -std=gnu11 -D_GNU_SOURCE -DNDEBUG -DXML_STATIC -fvisibility=hidden -MMD -MP -Iinclude -Isrc \
	-isystem $(OUT)/include -isystem $(EXPAT) -isystem $(JANSSON) $(SYSTEM_FLAGS)
# What runs in each frame is built for speed, and the rest for a quick build.
OPTIMISE := -O1
$(OBJECTS)/src/runtime/%.o $(EXTENSION): OPTIMISE := -O2
COMPILE = mkdir -p $(@D) && $(CCACHE) $(CC) $(FLAGS) $(OPTIMISE) -c $< -o $@

.PHONY: binding godot
.DELETE_ON_ERROR:
binding: $(OUT)/$(PLATFORM)/$(PREFIX)bosskit-binding$(SUFFIX)
godot: $(OUT)/$(PLATFORM)/$(PREFIX)bosskit-godot$(SUFFIX)

%bosskit-binding$(SUFFIX): $(CORE) $(STUBS)
	$(CC) -shared -o $@ $(CORE) $(LINK_FLAGS)

%bosskit-godot$(SUFFIX): $(CORE) $(EXTENSION) $(STUBS)
	$(CC) -shared -o $@ $(CORE) $(EXTENSION) $(LINK_FLAGS)

$(CORE): | $(CONFIGS)
$(EXTENSION): $(OUT)/include/gdextension_interface.h

$(OBJECTS)/%.o: %.c
	$(COMPILE)

$(OBJECTS)/borrowed/%.o: $(SOURCES)/%.c
	$(COMPILE) -w -DHAVE_CONFIG_H

$(OBJECTS)/std_files.o: $(OUT)/std_files.c
	$(COMPILE)

$(OUT)/std_files.c: $(shell find std) cmake/embed_std.cmake
	cmake -DSTD=$(CURDIR)/std -DOUTPUT=$@ -P cmake/embed_std.cmake && touch $@

# Every platform here is little-endian. expat salts its hash tables, for which a clock will do.
$(OUT)/include/expat_config.h:
	mkdir -p $(@D)
	printf '#define %s\n' 'BYTEORDER 1234' 'XML_DTD 1' 'XML_GE 1' 'XML_NS 1' \
		'XML_CONTEXT_BYTES 1024' XML_POOR_ENTROPY >$@

$(OUT)/include/jansson_config.h: $(JANSSON)/jansson_config.h.in
	mkdir -p $(@D)
	sed 's/@json_inline@/inline/; s/@json_have_[a-z_]*@/1/' $< >$@

$(OUT)/include/jansson_private_config.h:
	mkdir -p $(@D)
	printf '#define %s 1\n' HAVE_STDINT_H HAVE_UNISTD_H HAVE_SYS_TYPES_H >$@
	echo '#define INITIAL_HASHTABLE_ORDER 3' >>$@

$(OUT)/include/gdextension_interface.h:
	mkdir -p $(@D)
	cd $(@D) && "$(GODOT)" --headless --quiet --dump-gdextension-interface

# macOS has an iconv, and zig its header. This tells the linker where the library will be.
$(OBJECTS)/libiconv.tbd:
	mkdir -p $(@D)
	printf '%s\n' '--- !tapi-tbd' 'tbd-version: 4' 'targets: [ x86_64-macos, arm64-macos ]' \
		'install-name: /usr/lib/libiconv.2.dylib' 'current-version: 7' 'compatibility-version: 7' \
		'exports:' '  - targets: [ x86_64-macos, arm64-macos ]' \
		'    symbols: [ _iconv, _iconv_close, _iconv_open ]' '...' >$@

-include $(CORE:.o=.d) $(EXTENSION:.o=.d)
