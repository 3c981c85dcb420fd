VERSION := $(shell sed -n 's/.*TG_VERSION "\(.*\)"/\1/p' include/testglean.h)
BUILD ?= build
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PKG_CONFIG ?= pkg-config

LIBRARIES = libxml-2.0 libpcre2-8 libarchive icu-uc jansson
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wcast-qual -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wundef -Wvla
INCLUDES := -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc -I$(BUILD)/embed \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null))
COMPILE = $(CC) -std=c11 $(INCLUDES) $(CPPFLAGS) $(WARNINGS) -fPIC -fvisibility=hidden $(CFLAGS) -MMD -MP
LIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES))

SOURCES := $(sort $(shell find src -name '*.c'))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/cli/%,$(SOURCES)))
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter src/cli/%,$(SOURCES)))
ASSETS := $(patsubst src/%,$(BUILD)/embed/%.inc,$(shell find src -name '*.html' -o -name '*.css' -o -name '*.js'))
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard test/unit/*.c))

all: $(OBJECTS) $(if $(CLI_OBJECTS),$(BUILD)/testglean)

$(BUILD)/%.o: %.c | $(ASSETS)
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(BUILD)/embed/%.inc: src/% src/formats/embed.sh
	@mkdir -p $(@D)
	sh src/formats/embed.sh $< >$@

$(BUILD)/testglean: $(CLI_OBJECTS) $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/unit: $(UNIT_OBJECTS) $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs check)

test-unit: $(BUILD)/unit
	$(BUILD)/unit

.SECONDARY: $(ASSETS)
.DELETE_ON_ERROR:
-include $(OBJECTS:.o=.d) $(CLI_OBJECTS:.o=.d) $(UNIT_OBJECTS:.o=.d)
