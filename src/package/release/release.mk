# `make release`: the self-contained executables and their wheels, all compiled by zig. The Makefile includes this.
# What belongs to one platform is built by a make that has PLATFORM set.
include src/package/release/libraries.mk

PLATFORMS = linux-x86_64 linux-aarch64 windows-x86_64 macos-arm64 macos-x86_64
NATIVE = $(if $(filter Darwin,$(SYSTEM)),macos,linux)-$(shell uname -m)
RELEASE = $(BUILD)/release
NOTICES = $(RELEASE)/NOTICES
ZIG_LIBRARIES = $$($(ZIG) env | sed -n 's/.*\.lib_dir = "\(.*\)",/\1/p')
released = $(RELEASE)/testglean-$(1)$(if $(findstring windows,$(1)),.exe)

release: $(PLATFORMS:%=release-%)
	$(Q)cd $(RELEASE) && sha256sum $(notdir $(foreach name,$(PLATFORMS),$(call released,$(name)))) \
		testglean-$(VERSION)-*.whl NOTICES >SHA256SUMS

$(PLATFORMS:%=executable-%): executable-%: $(ZIG) $(UNPACKED) $(ASSETS)
	$(Q)$(MAKE) --no-print-directory PLATFORM=$* $(call released,$*)

$(PLATFORMS:%=release-%): release-%: executable-% $(NOTICES)
	$(Q)$(PYTHON) src/package/wheel_backend.py $(call released,$*) $* $(NOTICES) $(RELEASE)

$(NOTICES): src/package/release/notices.sh $(ZIG) $(UNPACKED)
	@mkdir -p $(@D)
	$(call brief,GEN) sh $< $(VENDOR) "$(ZIG_LIBRARIES)" >$@

static: executable-$(NATIVE) $(NOTICES)
	$(Q)cp $(call released,$(NATIVE)) $(BUILD)/testglean-static
	$(Q)cp $(NOTICES) $(BUILD)/testglean-static.notices

wheel: static
	$(Q)rm -f $(BUILD)/testglean-*.whl
	$(Q)$(PYTHON) src/package/wheel_backend.py $(BUILD)/testglean-static $(NATIVE) $(NOTICES) $(BUILD)

lint-windows: $(ZIG)
	$(Q)clang-tidy --quiet $(wildcard src/os/*.c src/os/windows/*.c) -- --target=$(TARGET_windows-x86_64) $(LANGUAGE) \
		-Isrc/os/windows/include -isystem "$(ZIG_LIBRARIES)/libc/include/any-windows-any"

ifdef PLATFORM
FAMILY = $(firstword $(subst -, ,$(PLATFORM)))
# One command compiles and links, since zig is slow to start and keeps a cache of its own.
CROSS_CC = $(ZIG) cc -target $(TARGET_$(PLATFORM)) $(LANGUAGE) $(VENDOR_FLAGS) $(WARNINGS) -Wno-enum-float-conversion \
	$(filter -Werror,$(CFLAGS)) -O2 -g0 -s -ffunction-sections -fdata-sections $(CROSS_FLAGS_$(FAMILY))
CROSS_FLAGS_linux = -flto -fstack-protector-strong -static -Wl,-z,stack-size=8388608
CROSS_FLAGS_macos = -fstack-protector-strong -Wl,-dead_strip
CROSS_FLAGS_windows = -fstack-protector-strong -Wl,--stack,8388608

OS_SOURCES_macos = $(wildcard src/os/posix/*.c)
OS_SOURCES_linux = $(OS_SOURCES_macos) $(if $(findstring x86_64,$(PLATFORM)),src/os/musl/memchr.c)
OS_SOURCES_windows = $(wildcard src/os/windows/*.c)
OS_SOURCES_wasi = $(wildcard src/os/wasi/*.c) src/os/posix/files.c src/os/posix/locale.c
CROSS_LIBRARY = $(LIBRARY_SOURCES) $(wildcard src/os/*.c) $(OS_SOURCES_$(FAMILY)) $(VENDOR_LIBRARIES)
CROSS_INCLUDED = $(shell find include src -name '*.h') $(ASSETS) src/package/release/release.mk
LINKED_windows = $(BUILD)/$(PLATFORM)/manifest.res
LINKED_macos = src/package/release/libiconv.tbd

$(BUILD)/$(PLATFORM)/manifest.res: src/package/release/resource.py src/os/windows/testglean.manifest
	@mkdir -p $(@D)
	$(call brief,GEN) $(PYTHON) $^ >$@

$(call released,$(PLATFORM)): $(CLI_SOURCES) $(CROSS_LIBRARY) $(LINKED_$(FAMILY)) $(CROSS_INCLUDED)
	@mkdir -p $(@D)
	$(call brief,CC) $(CROSS_CC) -o $@ $(filter-out $(CROSS_INCLUDED),$^)
endif

.PHONY: release $(PLATFORMS:%=executable-%) $(PLATFORMS:%=release-%) static wheel lint-windows
