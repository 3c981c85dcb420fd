VERSION := $(shell sed -n 's/.*TG_VERSION "\(.*\)"/\1/p' include/testglean.h)
SONAME = libtestglean.so.0

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
# Where the Python module goes. It is left out unless this is set, since each Python has a folder of its own.
PYTHONDIR ?=
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy
FUZZ_SECONDS ?= 60
# Debian's packages of pytest are for Debian's Python, which need not be first on PATH.
PYTHON ?= $(shell command -v /usr/bin/python3 || echo python3)

# Nothing here asks pkg-config before a recipe runs, so that `make deps demo` works on a bare machine.
LIBRARIES = libxml-2.0 libpcre2-8 libarchive jansson zlib liblzma libzstd
# Debian's bzip2 has no pkg-config file.
OTHER_LIBS = -lbz2
LIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) $(OTHER_LIBS)
INCLUDES = -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc -I$(BUILD)/embed \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wcast-qual -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wundef -Wvla
FORTIFY = $(if $(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS)),,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
HARDENING = -fstack-protector-strong -fstack-clash-protection $(if $(filter -O -O1 -O2 -O3 -Os,$(CFLAGS)),$(FORTIFY))
# objcopy cannot hide the static library's inner symbols in LTO objects.
COMPILE = $(CC) -std=c11 $(INCLUDES) $(WARNINGS) $(HARDENING) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS) -fno-lto
LINK = $(CC) $(CFLAGS) -Wl,-z,relro,-z,now,--as-needed $(LDFLAGS)
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

C_FILES := $(sort $(shell find man src test -name '*.c'))
SOURCES := $(filter src/%,$(C_FILES))
# These are the command's, and no part of the library.
COMMAND_SOURCES = src/cli/% src/exec/% \
	$(addprefix src/os/%/,dumps.c job_control.c keeper.c private_folder.c process.c signals.c streams.c timer.c)
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(COMMAND_SOURCES) src/package/%,$(SOURCES)))
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter $(COMMAND_SOURCES),$(SOURCES)))
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard test/unit/*.c)) test/fuzz/laws.c)
ASSETS := $(patsubst src/%,$(BUILD)/embed/%.inc,$(shell find src -name '*.html' -o -name '*.css' -o -name '*.js') \
	$(wildcard src/exec/recorder/*.py src/exec/recorder/*/*.py))
MANUALS := $(wildcard man/*.[1357])
MODULE := $(wildcard src/python/testglean/*.py) src/python/testglean/py.typed
DIST = testglean-$(VERSION)
DISTRIBUTED = Makefile README.md pyproject.toml include man samples src test .ci .clang-format .clang-tidy .flake8 \
	.gitignore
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

all: $(BUILD)/testglean $(BUILD)/libtestglean.a $(BUILD)/libtestglean.so

$(BUILD)/%.o: %.c | $(ASSETS) $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call brief,CC) $(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/embed/%.inc: src/% src/write/embed.sh
	@mkdir -p $(@D)
	$(call brief,EMBED) sh src/write/embed.sh $< >$@

$(BUILD)/libtestglean.a: $(OBJECTS)
	$(Q)$(LD) -r -o $(BUILD)/libtestglean.o $^
	$(Q)$(OBJCOPY) --localize-hidden $(BUILD)/libtestglean.o
	$(call brief,AR) $(AR) rcs $@ $(BUILD)/libtestglean.o

$(BUILD)/libtestglean.so: $(OBJECTS)
	$(call brief,LINK) $(LINK) -shared -Wl,-soname,$(SONAME) -o $(BUILD)/$(SONAME) $^ $(LIBS)
	$(Q)ln -sf $(SONAME) $@

$(BUILD)/testglean: $(CLI_OBJECTS) $(OBJECTS)
	$(call brief,LINK) $(LINK) -pie -o $@ $^ $(LIBS)

# Our own icu_data.o comes first, so that the linker takes nothing from libicudata.a.
$(BUILD)/testglean-static: $(CLI_OBJECTS) $(OBJECTS) $(BUILD)/src/package/static.o $(BUILD)/icu_data.o
	$(call brief,LINK) $(LINK) -static-pie -s -Wl,--gc-sections,-Map=$@.map -o $@ $^ \
		-Wl,--wrap=nl_langinfo,--wrap=iconv_open,--wrap=dlopen,--wrap=gethostbyname,--wrap=getaddrinfo \
		-Wl,--start-group $(shell $(PKG_CONFIG) --static --libs $(LIBRARIES)) $(OTHER_LIBS) -lstdc++ -Wl,--end-group

$(BUILD)/icu_data.o: src/package/icu_data.sh | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(Q)sh $< $$($(CC) -print-file-name=libicudata.a) >$(@:.o=.c)
	$(call brief,CC) $(CC) -fPIC -c -o $@ $(@:.o=.c)

$(BUILD)/testglean-static.notices: $(BUILD)/testglean-static src/package/notices.sh
	$(call brief,GEN) sh src/package/notices.sh $<.map >$@

$(BUILD)/unit: $(UNIT_OBJECTS) $(OBJECTS)
	$(call brief,LINK) $(LINK) -Wl,--wrap=calloc,--wrap=realloc -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs check)

$(BUILD)/fuzzer: $(BUILD)/test/fuzz/fuzz.o $(BUILD)/test/fuzz/laws.o $(OBJECTS)
	$(call brief,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

static: $(BUILD)/testglean-static $(BUILD)/testglean-static.notices

wheel: static
	$(Q)rm -f $(BUILD)/testglean-*.whl
	$(Q)$(PYTHON) src/package/wheel_backend.py $(BUILD)

deps:
	sh src/package/deps.sh

demo: $(BUILD)/testglean
	$(BUILD)/testglean samples/pytest.log -o $(BUILD)/demo.xml -o $(BUILD)/demo.html -o summary:-
	@echo 'The same run is in $(BUILD)/demo.xml (JUnit) and $(BUILD)/demo.html.'

export PYTHONDONTWRITEBYTECODE = 1
test-cli test-python test-cluster test-differential bench: export TESTGLEAN = $(abspath $(BUILD))/testglean
test-static: export TESTGLEAN = $(abspath $(BUILD))/testglean-static
test-python test-cluster: export PATH := $(abspath $(BUILD)):$(PATH)
test-python test-cluster test-static: export PYTHONPATH = $(CURDIR)/test/cli:$(CURDIR)/src/python
UNITTEST = CC='$(CC)' CFLAGS='$(CFLAGS)' $(PYTHON) -m unittest discover -s

test: test-unit test-cli test-python test-differential

test-unit: $(BUILD)/unit
	$(BUILD)/unit

test-cli: all
	$(UNITTEST) test/cli

test-python: $(BUILD)/testglean
	$(UNITTEST) test/python

test-cluster: $(BUILD)/testglean
	$(UNITTEST) test/cluster

test-static: all static
	$(UNITTEST) test/static
	$(UNITTEST) test/cli

test-differential: $(BUILD)/testglean
	$(PYTHON) test/differential/run.py

sanitize:
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)' test

fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link -DTG_NO_JIT' $(BUILD)/fuzz/fuzzer
	mkdir -p $(BUILD)/fuzz/corpus
	$(BUILD)/fuzz/fuzzer -dict=test/fuzz/dictionary -max_len=4096 -timeout=10 -max_total_time=$(FUZZ_SECONDS) \
		-artifact_prefix=$(BUILD)/fuzz/ $(FUZZ_FLAGS) $(BUILD)/fuzz/corpus samples test/cases

bench: $(BUILD)/testglean $(BUILD)/testglean-static
	$(PYTHON) test/bench/bench.py $(BENCH_FLAGS)

objects: $(C_FILES:%.c=$(BUILD)/%.o)

lint: $(ASSETS)
	$(Q)$(MAKE) -s BUILD=$(BUILD)/lint CC=gcc CFLAGS='-O2 -g -Werror' objects
	$(Q)sh test/lint.sh '-std=c11 $(INCLUDES) $(WARNINGS)'

install: all
	install -D -m 755 $(BUILD)/testglean '$(DESTDIR)$(BINDIR)/testglean'
	install -D -m 644 include/testglean.h '$(DESTDIR)$(INCLUDEDIR)/testglean.h'
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libtestglean.a $(BUILD)/$(SONAME)
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libtestglean.so'
	sed -e 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
		-e 's|@LIBRARIES@|$(LIBRARIES)|; s|@OTHER_LIBS@|$(OTHER_LIBS)|' src/package/testglean.pc.in >$(BUILD)/testglean.pc
	install -D -m 644 $(BUILD)/testglean.pc '$(DESTDIR)$(LIBDIR)/pkgconfig/testglean.pc'
	for page in $(MANUALS); do install -D -m 644 -t '$(DESTDIR)$(DATADIR)'/man/man$${page##*.} $$page || exit; done
	install -D -m 644 man/example.c '$(DESTDIR)$(DATADIR)/doc/testglean/example.c'
	install -D -m 644 src/package/completion.bash '$(DESTDIR)$(DATADIR)/bash-completion/completions/testglean'
	install -D -m 644 src/package/completion.zsh '$(DESTDIR)$(DATADIR)/zsh/site-functions/_testglean'
	install -D -m 644 src/package/completion.fish '$(DESTDIR)$(DATADIR)/fish/vendor_completions.d/testglean.fish'
	$(if $(PYTHONDIR),install -D -m 644 -t '$(DESTDIR)$(PYTHONDIR)/testglean' $(MODULE))

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/testglean' '$(DESTDIR)$(INCLUDEDIR)/testglean.h' \
		$(foreach file,libtestglean.a libtestglean.so $(SONAME) pkgconfig/testglean.pc,'$(DESTDIR)$(LIBDIR)/$(file)') \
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

.PHONY: all static wheel deps demo test test-unit test-cli test-python test-cluster test-static test-differential \
	sanitize fuzz bench objects lint install uninstall dist distcheck deb clean
.SECONDARY: $(ASSETS)
.DELETE_ON_ERROR:
-include $(C_FILES:%.c=$(BUILD)/%.d)
