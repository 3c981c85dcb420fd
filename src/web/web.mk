# `make web`: the library as WebAssembly, inside one page. The Makefile includes this after release.mk.
WEB_MODULE = $(BUILD)/wasi/testglean.wasm

web: $(NOTICES) $(ASSETS)
	$(Q)$(MAKE) --no-print-directory PLATFORM=wasi $(BUILD)/web/index.html

ifeq ($(PLATFORM),wasi)
WEB_EXPORTS = web_start web_read web_source_count web_run_count web_write malloc free

# With the stack first in memory, an overflow traps. wasi.js needs addresses to stay below 2 GiB.
$(WEB_MODULE): src/web/module.c $(CROSS_LIBRARY) $(CROSS_INCLUDED) src/web/web.mk
	@mkdir -p $(@D)
	$(call brief,CC) $(CROSS_CC) -mexec-model=reactor -Wl,-z,stack-size=8388608,--max-memory=2147483648 \
		$(WEB_EXPORTS:%=-Wl,--export=%) -o $@ $(filter %.c %.a,$^)

$(BUILD)/web/index.html: $(WEB_MODULE) $(NOTICES) $(wildcard src/web/* src/write/html/base.* samples/change/nightly/*) \
		samples/pytest.log
	@mkdir -p $(@D)
	$(call brief,GEN) $(PYTHON) src/web/bundle.py $< $(NOTICES) $(VERSION) >$@
endif

.PHONY: web
