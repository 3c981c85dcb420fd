# The libraries of sources.txt for one PLATFORM, cut down to what testglean calls. The Makefile includes this.
VENDOR ?= $(BUILD)/vendor
ZIG = $(VENDOR)/zig/bin/zig
UNPACKED = $(VENDOR)/include/libxml/xmlversion.h

TARGET_linux-x86_64 = x86_64-linux-musl
TARGET_linux-aarch64 = aarch64-linux-musl
TARGET_windows-x86_64 = x86_64-windows-gnu
TARGET_macos-arm64 = aarch64-macos.11.0
TARGET_macos-x86_64 = x86_64-macos.11.0
TARGET_wasi = wasm32-wasi
VENDOR_FLAGS = -isystem $(VENDOR)/include -DPCRE2_STATIC -DLIBXML_STATIC -DLIBARCHIVE_STATIC -DLZMA_API_STATIC \
	$(if $(findstring windows,$(PLATFORM)),-Isrc/os/windows/include)
VENDOR_LIBRARIES = $(patsubst %,$(VENDOR)/$(PLATFORM)/%.a,libarchive libxml2 pcre2 jansson bzip2 xz zlib zstd)

FILES_bzip2 = bzlib crctable decompress huffman randtable compress blocksort
FLAGS_bzip2 = -O2
FILES_jansson = $(addprefix src/,dump error hashtable hashtable_seed load memory strbuffer strconv utf value pack_unpack)
FLAGS_jansson = -O2 -DHAVE_CONFIG_H
FILES_libarchive = $(addprefix libarchive/archive_,acl check_magic cryptor entry entry_sparse entry_xattr hmac ppmd8 rb \
	read read_add_passphrase read_open_memory read_support_format_tar read_support_format_zip string string_sprintf util virtual \
	$(if $(findstring windows,$(PLATFORM)),windows))
FLAGS_libarchive = -Os -DHAVE_CONFIG_H
FILES_libxml2 = SAX2 buf chvalid dict encoding entities error globals hash list parser parserInternals threads tree uri \
	valid xmlIO xmlmemory xmlstring
FLAGS_libxml2 = -Os -I$(VENDOR)/libxml2/include
FILES_pcre2 = $(addprefix src/pcre2_,auto_possess chartables chkdint compile compile_class context error extuni \
	find_bracket jit_compile match match_data newline ord2utf pattern_info script_run string_utils study substring tables \
	ucd valid_utf xclass)
FLAGS_pcre2 = -Os -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_UNICODE $(if $(filter wasi,$(PLATFORM)),,-DSUPPORT_JIT)
FILES_xz = $(addprefix src/liblzma/,check/check check/crc32_fast check/crc64_fast check/sha256 delta/delta_common \
	delta/delta_decoder lz/lz_decoder lzma/lzma_decoder lzma/lzma2_decoder simple/simple_coder simple/simple_decoder simple/x86 \
	$(addprefix common/,alone_decoder block_decoder block_header_decoder block_util common filter_common filter_decoder \
	filter_flags_decoder index_hash stream_decoder stream_flags_common stream_flags_decoder vli_decoder vli_size))
FLAGS_xz = -O2 $(addprefix -I$(VENDOR)/xz/src/,common $(addprefix liblzma/,api check common delta lz lzma rangecoder simple)) \
	$(addprefix -DHAVE_,STDBOOL_H STDINT_H INTTYPES_H CHECK_CRC32 CHECK_CRC64 CHECK_SHA256 DECODERS DECODER_LZMA1 \
	DECODER_LZMA2 DECODER_DELTA DECODER_X86) -DTUKLIB_FAST_UNALIGNED_ACCESS
FILES_zlib = adler32 crc32 inffast inflate inftrees zutil
FLAGS_zlib = -O2 -DHAVE_UNISTD_H
FILES_zstd = $(addprefix lib/common/,entropy_common error_private fse_decompress xxhash zstd_common) \
	$(addprefix lib/decompress/,huf_decompress zstd_ddict zstd_decompress zstd_decompress_block)
FLAGS_zstd = -O2 -DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0 -DHUF_FORCE_DECOMPRESS_X1 -DZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT \
	-DZSTD_TRACE=0

$(ZIG): | src/package/release/zig.sh
	$(call brief,GET) sh $| $(VENDOR)/zig

$(UNPACKED): src/package/release/sources.sh src/package/release/sources.txt | $(AFTER_DEPS)
	$(call brief,GET) sh $< $(VENDOR)

$(VENDOR_LIBRARIES): $(VENDOR)/$(PLATFORM)/%.a: $(UNPACKED) $(addprefix src/package/release/,libraries.mk config/config.h) | $(ZIG)
	@mkdir -p $(@D)
	$(call brief,CC) $(ZIG) build-lib -target $(TARGET_$(PLATFORM)) -O ReleaseFast -fstrip -lc -femit-bin=$@ \
		-cflags -w -ffunction-sections -fdata-sections -Isrc/package/release/config $(VENDOR_FLAGS) $(FLAGS_$*) -- \
		$(FILES_$*:%=$(VENDOR)/$*/%.c)

toolchain: $(ZIG) $(UNPACKED)

.PHONY: toolchain
