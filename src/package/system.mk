# What the ordinary build does differently on macOS and on Linux. The Makefile includes this.
SYSTEM := $(shell uname -s)

ifeq ($(SYSTEM),Darwin)
SHARED_LIBRARY = libtestglean.dylib
SONAME = libtestglean.0.dylib
SHARED_FLAGS = -dynamiclib -install_name '$(LIBDIR)/$(SONAME)'
# Apple's linker makes hidden symbols local as it joins objects.
JOIN_OBJECTS = $(CC) $(CFLAGS) -r -nostdlib
HIDE_SYMBOLS = true
# Homebrew leaves these two out of pkg-config's sight, since macOS has older ones.
KEG_ONLY := $(shell brew --prefix libarchive libxml2 2>/dev/null)
PKG_CONFIG := $(PKG_CONFIG) $(KEG_ONLY:%=--with-path=%/lib/pkgconfig)
else
OBJCOPY ?= objcopy
SHARED_LIBRARY = libtestglean.so
SONAME = libtestglean.so.0
SHARED_FLAGS = -shared -Wl,-soname,$(SONAME)
EXECUTABLE_FLAGS = -pie
SYSTEM_HARDENING = -fstack-clash-protection
SYSTEM_LDFLAGS = -Wl,-z,relro,-z,now,--as-needed
JOIN_OBJECTS = $(LD) -r
HIDE_SYMBOLS = $(OBJCOPY) --localize-hidden $@
# gcc can optimise the library as a whole and still leave an ordinary object, which objcopy and any linker can read.
ifneq ($(findstring Free Software Foundation,$(shell $(CC) --version 2>/dev/null)),)
LTO = -flto=auto
JOIN_OBJECTS = $(if $(filter -flto%,$(CFLAGS)),$(CC) $(CFLAGS) -fPIC -r -nostdlib -flinker-output=nolto-rel,$(LD) -r)
else
LAST_CFLAGS = -fno-lto
endif
endif
