VERSION := $(shell sed -n 's/.*TG_VERSION "\(.*\)"/\1/p' include/testglean.h)

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
# Where the Python module goes. It is left out unless this is set, since each Python has a folder of its own.
PYTHONDIR ?=
BUILD ?= build
CFLAGS ?= -O2 -g $(LTO)
PKG_CONFIG ?= pkg-config
FUZZ_SECONDS ?= 60
# Debian's packages of pytest are for Debian's Python, which need not be first on PATH.
PYTHON ?= $(shell command -v /usr/bin/python3 || echo python3)

# Nothing here asks pkg-config before a recipe runs, so that `make deps demo` works on a bare machine.
LIBRARIES = libxml-2.0 libpcre2-8 libarchive jansson zlib liblzma libzstd
# Debian's bzip2 has no pkg-config file.
OTHER_LIBS = -lbz2 -pthread
LIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) $(OTHER_LIBS)
LIBRARY_FLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
# A fused multiply and add rounds differently, and every platform must write the same bytes.
LANGUAGE = -std=c11 -ffp-contract=off -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc \
	-I$(BUILD)/embed
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wcast-qual -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wundef -Wvla
FORTIFY = $(if $(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS)),,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
HARDENING = -fstack-protector-strong $(SYSTEM_HARDENING) $(if $(filter -O -O1 -O2 -O3 -Os,$(CFLAGS)),$(FORTIFY))
COMPILE = $(CC) $(LANGUAGE) $(LIBRARY_FLAGS) $(WARNINGS) $(HARDENING) -fPIC -fvisibility=hidden $(CPPFLAGS) \
	$(CFLAGS) $(LAST_CFLAGS)
LINK = $(CC) $(CFLAGS) $(SYSTEM_LDFLAGS) $(LDFLAGS)
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

include src/package/system.mk

C_FILES := $(sort $(shell find man src test -name '*.c' ! -path 'src/os/*/*') $(wildcard src/os/posix/*.c))
CLI_SOURCES := $(filter src/cli/% src/exec/%,$(C_FILES))
LIBRARY_SOURCES := $(filter-out $(CLI_SOURCES) src/os/% src/package/% src/web/%,$(filter src/%,$(C_FILES)))
OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)
CLI_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/%.o)
OS_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter src/os/%,$(C_FILES)))
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard test/unit/*.c)) test/fuzz/laws.c)
ASSETS := $(patsubst src/%,$(BUILD)/embed/%.inc,$(shell find src/write -name '*.html' -o -name '*.css' -o -name '*.js') \
	$(wildcard src/exec/recorder/*.py src/exec/recorder/*/*.py))
MANUALS := $(wildcard man/*.[1357])
MODULE := $(wildcard src/python/testglean/*.py) src/python/testglean/py.typed
DIST = testglean-$(VERSION)
DISTRIBUTED = Makefile README.md CHANGELOG.md pyproject.toml action.yml include man samples src test .ci .github \
	.clang-format .clang-tidy .flake8 .gitattributes .gitignore
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

# A recipe line that starts with $(call brief,WORD) prints that word and its target; with V=1 it prints itself instead.
ifneq ($(V),1)
Q = @
ifeq ($(findstring s,$(firstword -$(MAKEFLAGS))),)
brief = @printf '  %-6s %s\n' $(1) $@;
else
brief = @
endif
endif

all: $(BUILD)/testglean $(BUILD)/libtestglean.a $(BUILD)/$(SHARED_LIBRARY)

$(BUILD)/%.o: %.c | $(ASSETS) $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call brief,CC) $(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/embed/%.inc: src/% src/write/embed.sh
	@mkdir -p $(@D)
	$(call brief,EMBED) sh src/write/embed.sh $< >$@

# An archive, so that the library takes only the parts that it calls.
$(BUILD)/os.a: $(OS_OBJECTS)
	$(Q)rm -f $@
	$(call brief,AR) $(AR) rcs $@ $^

# The whole library as one object, which exports only what testglean.h declares.
$(BUILD)/libtestglean.o: $(OBJECTS) $(BUILD)/os.a
	$(call brief,LINK) $(JOIN_OBJECTS) -o $@ $^
	$(Q)$(HIDE_SYMBOLS)

$(BUILD)/libtestglean.a: $(BUILD)/libtestglean.o
	$(call brief,AR) $(AR) rcs $@ $<

$(BUILD)/$(SHARED_LIBRARY): $(BUILD)/libtestglean.o
	$(call brief,LINK) $(LINK) $(SHARED_FLAGS) -o $(BUILD)/$(SONAME) $< $(LIBS)
	$(Q)ln -sf $(SONAME) $@

$(BUILD)/testglean: $(CLI_OBJECTS) $(OBJECTS) $(BUILD)/os.a
	$(call brief,LINK) $(LINK) $(EXECUTABLE_FLAGS) -o $@ $^ $(LIBS)

$(BUILD)/unit: $(UNIT_OBJECTS) $(OBJECTS) $(BUILD)/os.a
	$(call brief,LINK) $(LINK) -Wl,--wrap=calloc,--wrap=realloc -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs check)

$(BUILD)/fuzzer: $(BUILD)/test/fuzz/fuzz.o $(BUILD)/test/fuzz/laws.o $(OBJECTS) $(BUILD)/os.a
	$(call brief,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

include src/package/release/release.mk
include src/web/web.mk

deps:
	sh src/package/deps.sh

demo: $(BUILD)/testglean
	$(BUILD)/testglean samples/pytest.log -o $(BUILD)/demo.xml -o $(BUILD)/demo.html -o summary:-
	@echo 'The same run is in $(BUILD)/demo.xml (JUnit) and $(BUILD)/demo.html.'

# One target for each file of test/cli: test-cli-exec runs test_exec.py.
CLI_TESTS := $(patsubst test/cli/test_%.py,test-cli-%,$(sort $(wildcard test/cli/test_*.py)))
TESTED = testglean
export PYTHONDONTWRITEBYTECODE = 1
$(CLI_TESTS) test-python test-cluster test-static test-differential bench: export TESTGLEAN = $(abspath $(BUILD))/$(TESTED)
test-python test-cluster: export PATH := $(abspath $(BUILD)):$(PATH)
test-python test-cluster test-static: export PYTHONPATH = $(CURDIR)/test/cli:$(CURDIR)/src/python
UNITTEST = CC='$(CC)' CFLAGS='$(CFLAGS)' $(PYTHON) -m unittest discover -s
# Many tests wait for a child or a time-out, so more of them run than there are processors.
SIDE_BY_SIDE = --no-print-directory --keep-going --output-sync=target $(if $(filter -j%,$(MAKEFLAGS)),,-j$$((2 * $$(nproc))))

test: | $(AFTER_DEPS)
	$(Q)$(MAKE) $(SIDE_BY_SIDE) test-differential test-unit test-cli test-python
	@echo 'All tests passed.'

test-unit: $(BUILD)/unit
	$(BUILD)/unit

test-cli: $(CLI_TESTS)

$(CLI_TESTS): test-cli-%: all
	$(call brief,TEST) $(UNITTEST) test/cli -p test_$*.py

test-python: $(BUILD)/testglean
	$(call brief,TEST) $(UNITTEST) test/python

test-cluster: $(BUILD)/testglean
	$(UNITTEST) test/cluster

test-static: TESTED = testglean-static
test-static: all static
	$(UNITTEST) test/static
	$(Q)$(MAKE) $(SIDE_BY_SIDE) TESTED=$(TESTED) test-cli

test-differential: $(BUILD)/testglean
	$(PYTHON) test/differential/run.py
	$(PYTHON) test/differential/recorded.py

sanitize:
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)' test

fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link -DTG_NO_JIT' $(BUILD)/fuzz/fuzzer
	mkdir -p $(BUILD)/fuzz/corpus
	$(BUILD)/fuzz/fuzzer -dict=test/fuzz/dictionary -max_len=4096 -timeout=10 -max_total_time=$(FUZZ_SECONDS) \
		-artifact_prefix=$(BUILD)/fuzz/ $(FUZZ_FLAGS) $(BUILD)/fuzz/corpus samples test/cases

bench: $(BUILD)/testglean static
	$(PYTHON) test/bench/bench.py $(BENCH_FLAGS)

objects: $(C_FILES:%.c=$(BUILD)/%.o)

lint: $(ASSETS)
	$(Q)$(MAKE) -s BUILD=$(BUILD)/lint CC=gcc CFLAGS='-O2 -g -Werror' objects
	$(Q)sh test/lint.sh '$(LANGUAGE) $(LIBRARY_FLAGS) $(WARNINGS)'

# $(call put,FILES,FOLDER[,NAME[,MODE]]), without GNU's `install -D`.
put = mkdir -p '$(DESTDIR)$(2)' && install -m $(or $(4),644) $(1) '$(DESTDIR)$(2)/$(3)'

install: all
	$(call put,$(BUILD)/testglean,$(BINDIR),,755)
	$(call put,include/testglean.h,$(INCLUDEDIR))
	$(call put,$(BUILD)/libtestglean.a $(BUILD)/$(SONAME),$(LIBDIR))
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/$(SHARED_LIBRARY)'
	sed -e 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
		-e 's|@LIBRARIES@|$(LIBRARIES)|; s|@OTHER_LIBS@|$(OTHER_LIBS)|' src/package/testglean.pc.in >$(BUILD)/testglean.pc
	$(call put,$(BUILD)/testglean.pc,$(LIBDIR)/pkgconfig)
	$(foreach section,1 3 5 7,$(call put,$(filter %.$(section),$(MANUALS)),$(DATADIR)/man/man$(section)) &&) true
	$(call put,man/example.c,$(DATADIR)/doc/testglean)
	$(call put,src/package/completion.bash,$(DATADIR)/bash-completion/completions,testglean)
	$(call put,src/package/completion.zsh,$(DATADIR)/zsh/site-functions,_testglean)
	$(call put,src/package/completion.fish,$(DATADIR)/fish/vendor_completions.d,testglean.fish)
	$(if $(PYTHONDIR),$(call put,$(MODULE),$(PYTHONDIR)/testglean))

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/testglean' '$(DESTDIR)$(INCLUDEDIR)/testglean.h' \
		$(foreach file,libtestglean.a $(SHARED_LIBRARY) $(SONAME) pkgconfig/testglean.pc,'$(DESTDIR)$(LIBDIR)/$(file)') \
		$(foreach file,doc/testglean/example.c bash-completion/completions/testglean zsh/site-functions/_testglean \
			fish/vendor_completions.d/testglean.fish,'$(DESTDIR)$(DATADIR)/$(file)')
	for page in $(notdir $(MANUALS)); do rm -f '$(DESTDIR)$(DATADIR)'/man/man$${page##*.}/$$page; done
	rmdir '$(DESTDIR)$(DATADIR)/doc/testglean' 2>/dev/null || true
	$(if $(PYTHONDIR),rm -rf '$(DESTDIR)$(PYTHONDIR)/testglean')

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ --transform='s|^|$(DIST)/|' \
		-czf $(BUILD)/$(DIST).tar.gz $(DISTRIBUTED)

distcheck: IN_DIST = -C $(BUILD)/$(DIST) BUILD=build DESTDIR='$(abspath $(BUILD))/staged' PYTHONDIR=/python
distcheck: dist
	rm -rf $(BUILD)/$(DIST) $(BUILD)/staged
	tar -C $(BUILD) -xzf $(BUILD)/$(DIST).tar.gz
	$(MAKE) $(IN_DIST) test install
	$(MAKE) $(IN_DIST) uninstall
	test -z "$$(find $(BUILD)/staged ! -type d)"
	rm -rf $(BUILD)/$(DIST) $(BUILD)/staged

deb: all
	rm -rf $(BUILD)/deb $(BUILD)/testglean_*.deb
	$(MAKE) install DESTDIR='$(abspath $(BUILD))/deb/debian/testglean' PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) PYTHONDIR=/usr/lib/python3/dist-packages
	sh src/package/deb.sh $(BUILD)/deb $(VERSION)

clean:
	rm -rf $(BUILD)

.PHONY: all deps demo test test-unit test-cli $(CLI_TESTS) test-python test-cluster test-static test-differential \
	sanitize fuzz bench objects lint install uninstall dist distcheck deb clean
.SECONDARY: $(ASSETS)
.DELETE_ON_ERROR:
-include $(C_FILES:%.c=$(BUILD)/%.d)
