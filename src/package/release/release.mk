# `make release`: the self-contained executables and their wheels, all compiled by zig. The Makefile includes this.
# What belongs to one platform is built by a make that has PLATFORM set, in $(BUILD)/$(PLATFORM).
include src/package/release/libraries.mk

PLATFORMS = linux-x86_64 linux-aarch64 windows-x86_64 macos-arm64 macos-x86_64
NATIVE = $(if $(filter Darwin,$(SYSTEM)),macos,linux)-$(shell uname -m)
RELEASE = $(BUILD)/release
NOTICES = $(RELEASE)/NOTICES
released = $(RELEASE)/testglean-$(1)$(if $(findstring windows,$(1)),.exe)

release: $(PLATFORMS:%=release-%)
	$(Q)cd $(RELEASE) && sha256sum testglean-* NOTICES >SHA256SUMS

$(PLATFORMS:%=release-%): release-%: $(NOTICES) $(ASSETS)
	$(Q)$(MAKE) --no-print-directory PLATFORM=$* $(call released,$*)
	$(Q)$(PYTHON) src/package/wheel_backend.py $(call released,$*) $* $(NOTICES) $(RELEASE)

$(NOTICES): src/package/release/notices.sh $(ZIG) $(UNPACKED)
	@mkdir -p $(@D)
	$(call brief,GEN) sh $< $(VENDOR) >$@

static: release-$(NATIVE)
	$(Q)cp $(call released,$(NATIVE)) $(BUILD)/testglean-static
	$(Q)cp $(NOTICES) $(BUILD)/testglean-static.notices

wheel: static
	$(Q)rm -f $(BUILD)/testglean-*.whl
	$(Q)$(PYTHON) src/package/wheel_backend.py $(BUILD)/testglean-static $(NATIVE) $(NOTICES) $(BUILD)

ifdef PLATFORM
FAMILY = $(firstword $(subst -, ,$(PLATFORM)))
CROSS_COMPILE = $(CROSS_CC) $(LANGUAGE) $(VENDOR_FLAGS) $(WARNINGS) -Wno-enum-float-conversion -O2
# A file in os/wasi stands in for the one of the same name in os/posix.
OS_SOURCES_wasi = $(wildcard src/os/wasi/*.c) \
	$(filter-out $(subst /wasi/,/posix/,$(wildcard src/os/wasi/*.c)),$(wildcard $(WASI_POSIX:%=src/os/posix/%.c)))
WASI_POSIX = files locale threads
OS_SOURCES_windows = $(wildcard src/os/windows/*.c)
CROSS_OS_SOURCES = $(wildcard src/os/*.c) $(or $(OS_SOURCES_$(FAMILY)),$(wildcard src/os/posix/*.c))
cross_objects = $(patsubst %.c,$(BUILD)/$(PLATFORM)/%.o,$(1))
CROSS_OBJECTS = $(call cross_objects,$(LIBRARY_SOURCES) $(CROSS_OS_SOURCES))
LINKED_windows = src/os/windows/testglean.rc
LINKED_macos = src/package/release/libiconv.tbd
LINK_FLAGS_linux = -static -Wl,-z,stack-size=8388608
LINK_FLAGS_windows = -Wl,--stack,8388608
LINK_FLAGS_macos = -Wl,-dead_strip

# `make lint` does not see these.
$(BUILD)/$(PLATFORM)/src/os/$(FAMILY)/%.o: CROSS_COMPILE += -Werror

$(BUILD)/$(PLATFORM)/%.o: %.c $(UNPACKED) | $(ASSETS) $(ZIG)
	@mkdir -p $(@D)
	$(call brief,CC) $(CROSS_COMPILE) -MMD -MP -MF $(@:.o=.d) -c -o $@ $<

$(call released,$(PLATFORM)): $(call cross_objects,$(CLI_SOURCES)) $(CROSS_OBJECTS) $(VENDOR_LIBRARIES) $(LINKED_$(FAMILY))
	@mkdir -p $(@D)
	$(call brief,LINK) $(CROSS_CC) -O2 -s $(LINK_FLAGS_$(FAMILY)) -o $@ $^

-include $(C_FILES:%.c=$(BUILD)/$(PLATFORM)/%.d)
endif

.PHONY: release $(PLATFORMS:%=release-%) static wheel
