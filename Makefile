# A thin front for CMake. Pass it options with CMAKE_FLAGS="-DNAME=VALUE ...".
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING $(GENERATOR) $(CMAKE_FLAGS)
GENERATOR = $$(test -f $(BUILD)/CMakeCache.txt || { command -v ninja >/dev/null && echo -GNinja; })
COMPILE = cmake --build $(BUILD) -j $(JOBS)
MAKE_IN = $(MAKE) --no-print-directory -j $(JOBS) BUILD=$(abspath $(BUILD)) -C
export CCACHE_BASEDIR ?= $(CURDIR)

# These targets share one build folder, and each runs its own jobs.
.NOTPARALLEL:

.PHONY: all test demo test-targets vsix test-editors bench megadrive web lint format install deb clean

all:
	@$(CONFIGURE) >/dev/null
	@$(COMPILE) --target product

test:
	@scripts/install-packages build viewer test
	@$(CONFIGURE) >/dev/null
	@$(COMPILE)
	@ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error

test-targets:
	@scripts/install-packages build test megadrive web targets
	@$(CONFIGURE) >/dev/null
	@$(COMPILE) --target bosskit drop_in record_tape
	@$(MAKE_IN) tests/targets --silent --keep-going --output-sync $(TARGET)

vsix: npm
	@scripts/install-packages vsix
	@editors/vscode/pack $(BUILD)/dist/bosskit.vsix $(BUILD)/npm

test-editors: vsix
	@scripts/install-packages editors
	@tests/editors/run $(BUILD) $(SUITE)

demo:
	@scripts/install-packages build viewer
	@$(MAKE) --no-print-directory all
	@scripts/demo $(BUILD)

bench:
	@scripts/install-packages build bench
	@$(CONFIGURE) -DBOSSKIT_BENCH=ON >/dev/null
	@$(COMPILE) --target bench$(if $(ROW),-$(ROW))

megadrive:
	@scripts/install-packages build megadrive
	@$(CONFIGURE) >/dev/null
	@$(COMPILE) --target bosskit
	@$(MAKE_IN) examples/megadrive

web:
	@scripts/install-packages build web
	@$(CONFIGURE) >/dev/null
	@$(COMPILE) --target bosskit drop_in
	@$(MAKE_IN) web

.PHONY: playground npm install-web test-web bench-web

playground:
	@scripts/install-packages build viewer wasm
	@$(MAKE) --no-print-directory all
	@scripts/install-npm web
	@scripts/build-wasm $(BUILD)/wasm tools
	@node web/playground/generate/site.mjs $(BUILD)/bosskit $(BUILD)/wasm/tools $(BUILD)/playground
	@echo "To try it: python3 -m http.server --bind localhost --directory $(BUILD)/playground"

npm: web
	@scripts/install-npm web
	@scripts/build-wasm $(BUILD)/wasm tools bosskit
	@web/npm/pack $(BUILD)

install-web: npm
	@web/npm/install $(BUILD) "$(DESTDIR)$(or $(PREFIX),/usr/local)"

test-web: playground npm
	@scripts/install-packages web-test
	@tests/web/run $(BUILD) $(SUITE)
	@$(if $(SUITE),,scripts/lint $(BUILD) web_tidy)

bench-web: npm
	@scripts/install-packages web-test
	@$(foreach row,$(or $(ROW),edit check),node bench/web/$(row).mjs $(BUILD) &&) true

.PHONY: godot nuget test-engines bench-godot
PLATFORMS ?= linux-x64 win-x64 osx-arm64 osx-x64

godot nuget:
	@scripts/install-packages build engines
	@scripts/pack-engine $@ $(BUILD) $(BUILD)/dist $(PLATFORMS)

test-engines:
	@scripts/install-packages build engines engines-test
	@$(CONFIGURE) >/dev/null
	@$(COMPILE) --target bosskit
	@tests/engines/run $(BUILD) $(ENGINE)

bench-godot:
	@scripts/install-packages build engines
	@bench/godot/run $(BUILD)

.PHONY: pictures

pictures:
	@scripts/install-packages build viewer test pictures
	@$(MAKE) --no-print-directory all
	@scripts/pictures/run $(BUILD) $(SET)

lint:
	@scripts/install-packages build viewer test bench lint
	@scripts/lint $(BUILD)-lint

format: all
	git ls-files -z '*.c' '*.h' '*.cpp' | xargs -0 clang-format -i
	git ls-files -z 'std/*.boss' 'examples/*.boss' 'templates/*.boss' | xargs -0 $(BUILD)/bosskit fmt

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

deb:
	@scripts/install-packages build viewer package
	@$(MAKE) --no-print-directory all
	cd $(BUILD) && cpack -G DEB

clean:
	rm -rf $(BUILD) $(BUILD)-lint
