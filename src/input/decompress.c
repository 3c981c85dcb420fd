#include "input/decompress.h"

#include "base/memory.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { BLOCK_SIZE = 65536, LARGEST_ZSTD_WINDOW_LOG = 31 };

/* A file is a series of members, as `cat a.gz b.gz` makes it. Each starts the library afresh. */
enum progress { MEMBER_GOES_ON, MEMBER_ENDED, MEMBER_DAMAGED, OUT_OF_MEMORY };

union stream {
    z_stream gzip;
    lzma_stream xz;
    ZSTD_DCtx *zstd;
    bz_stream bzip2;
};

/* One call of a library, which lowers both sizes by what it has used. */
struct step {
    const char *in;
    size_t in_size;
    char *out;
    size_t out_size;
    const char *cause; /* of damage, where the library names one */
};

static bool start_gzip(union stream *stream)
{
    return inflateInit2(&stream->gzip, MAX_WBITS + 16) == Z_OK;
}

static enum progress step_gzip(union stream *stream, struct step *step)
{
    z_stream *gzip = &stream->gzip;
    gzip->next_in = (const Bytef *)step->in;
    gzip->avail_in = (uInt)step->in_size;
    gzip->next_out = (Bytef *)step->out;
    gzip->avail_out = (uInt)step->out_size;
    const int result = inflate(gzip, Z_NO_FLUSH);
    step->in_size = gzip->avail_in;
    step->out_size = gzip->avail_out;
    step->cause = gzip->msg;
    if (result == Z_OK || result == Z_BUF_ERROR)
        return MEMBER_GOES_ON;
    return result == Z_STREAM_END ? MEMBER_ENDED : result == Z_MEM_ERROR ? OUT_OF_MEMORY : MEMBER_DAMAGED;
}

static void end_gzip(union stream *stream)
{
    inflateEnd(&stream->gzip);
}

static bool start_xz(union stream *stream)
{
    return lzma_stream_decoder(&stream->xz, UINT64_MAX, 0) == LZMA_OK;
}

static enum progress step_xz(union stream *stream, struct step *step)
{
    lzma_stream *xz = &stream->xz;
    xz->next_in = (const uint8_t *)step->in;
    xz->avail_in = step->in_size;
    xz->next_out = (uint8_t *)step->out;
    xz->avail_out = step->out_size;
    const lzma_ret result = lzma_code(xz, LZMA_RUN);
    step->in_size = xz->avail_in;
    step->out_size = xz->avail_out;
    if (result == LZMA_OK || result == LZMA_BUF_ERROR)
        return MEMBER_GOES_ON;
    return result == LZMA_STREAM_END ? MEMBER_ENDED : result == LZMA_MEM_ERROR ? OUT_OF_MEMORY : MEMBER_DAMAGED;
}

static void end_xz(union stream *stream)
{
    lzma_end(&stream->xz);
}

static bool start_zstd(union stream *stream)
{
    stream->zstd = ZSTD_createDCtx();
    /* For `zstd --long`. A 32-bit library refuses this, and keeps its default. */
    if (stream->zstd)
        ZSTD_DCtx_setParameter(stream->zstd, ZSTD_d_windowLogMax, LARGEST_ZSTD_WINDOW_LOG);
    return stream->zstd != NULL;
}

static enum progress step_zstd(union stream *stream, struct step *step)
{
    ZSTD_inBuffer in = {step->in, step->in_size, 0};
    ZSTD_outBuffer out = {step->out, step->out_size, 0};
    const size_t result = ZSTD_decompressStream(stream->zstd, &out, &in);
    step->in_size -= in.pos;
    step->out_size -= out.pos;
    if (!ZSTD_isError(result))
        return result ? MEMBER_GOES_ON : MEMBER_ENDED;
    step->cause = ZSTD_getErrorName(result);
    return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? OUT_OF_MEMORY : MEMBER_DAMAGED;
}

static void end_zstd(union stream *stream)
{
    ZSTD_freeDCtx(stream->zstd);
}

static bool start_bzip2(union stream *stream)
{
    return BZ2_bzDecompressInit(&stream->bzip2, 0, 0) == BZ_OK;
}

static enum progress step_bzip2(union stream *stream, struct step *step)
{
    bz_stream *bzip2 = &stream->bzip2;
    /* The library only reads it, but does not say const. */
    memcpy((void *)&bzip2->next_in, (const void *)&step->in, sizeof step->in);
    bzip2->avail_in = (unsigned)step->in_size;
    bzip2->next_out = step->out;
    bzip2->avail_out = (unsigned)step->out_size;
    const int result = BZ2_bzDecompress(bzip2);
    step->in_size = bzip2->avail_in;
    step->out_size = bzip2->avail_out;
    if (result == BZ_OK)
        return MEMBER_GOES_ON;
    return result == BZ_STREAM_END ? MEMBER_ENDED : result == BZ_MEM_ERROR ? OUT_OF_MEMORY : MEMBER_DAMAGED;
}

static void end_bzip2(union stream *stream)
{
    BZ2_bzDecompressEnd(&stream->bzip2);
}

static const struct codec {
    const char *name;
    struct magic magic;
    bool (*start)(union stream *stream); /* false when memory runs out */
    enum progress (*step)(union stream *stream, struct step *step);
    void (*end)(union stream *stream);
} codecs[] = {
    {"gzip", {0, {"\x1F\x8B\x08", 3}}, start_gzip, step_gzip, end_gzip},
    {"xz", {0, {"\xFD\x37zXZ\0", 6}}, start_xz, step_xz, end_xz},
    {"zstd", {0, {"\x28\xB5\x2F\xFD", 4}}, start_zstd, step_zstd, end_zstd},
    {"zstd", {0, {"\x50\x2A\x4D\x18", 4}}, start_zstd, step_zstd, end_zstd},
    {"bzip2", {4, {"1AY&SY", 6}}, start_bzip2, step_bzip2, end_bzip2},
};

struct decompressor {
    const struct codec *codec;
    struct bytes *packed;
    struct span pending; /* of the packed bytes */
    union stream stream;
    bool is_in_member;
    bool may_hold_more; /* the last step filled the block, so the next may need no input */
    bool failed;
    struct buffer problem;
    char block[BLOCK_SIZE];
};

static const struct codec *codec_of(struct bytes *bytes)
{
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (bytes_have_magic(bytes, codecs[i].magic))
            return &codecs[i];
    return NULL;
}

bool is_compressed(struct bytes *bytes)
{
    return codec_of(bytes) != NULL;
}

static void fail(struct decompressor *decompressor, const char *cause)
{
    decompressor->failed = true;
    buffer_format(&decompressor->problem, "truncated or corrupt %s data%s%s", decompressor->codec->name,
                  cause ? ": " : "", cause ? cause : "");
}

static void run_out_of_memory(struct decompressor *decompressor)
{
    memory_note_failure();
    decompressor->failed = true;
    buffer_add_text(&decompressor->problem, "out of memory");
}

/* Zeros may pad a member. Anything else after it has to be another. */
static void start_member(struct decompressor *decompressor)
{
    while (decompressor->pending.length && !decompressor->pending.start[0])
        decompressor->pending = span_from(decompressor->pending, 1);
    if (!decompressor->pending.length)
        return;
    memset(&decompressor->stream, 0, sizeof decompressor->stream);
    decompressor->is_in_member = decompressor->codec->start(&decompressor->stream);
    if (!decompressor->is_in_member)
        run_out_of_memory(decompressor);
}

/* Returns how much of the block it has filled. */
static size_t continue_member(struct decompressor *decompressor)
{
    const struct span in = span_head(decompressor->pending, BLOCK_SIZE);
    struct step step = {in.start, in.length, decompressor->block, BLOCK_SIZE, NULL};
    const enum progress progress = decompressor->codec->step(&decompressor->stream, &step);
    decompressor->pending = span_from(decompressor->pending, in.length - step.in_size);
    decompressor->may_hold_more = progress == MEMBER_GOES_ON && !step.out_size;
    if (progress == MEMBER_DAMAGED)
        fail(decompressor, step.cause);
    if (progress == OUT_OF_MEMORY)
        run_out_of_memory(decompressor);
    if (progress != MEMBER_GOES_ON) {
        decompressor->codec->end(&decompressor->stream);
        decompressor->is_in_member = false;
    }
    return BLOCK_SIZE - step.out_size;
}

static struct span produce(void *producer, const char **problem)
{
    struct decompressor *decompressor = producer;
    while (!decompressor->failed) {
        if (!decompressor->pending.length && !decompressor->may_hold_more) {
            decompressor->pending = bytes_next(decompressor->packed);
            if (!decompressor->pending.length)
                break;
        }
        if (!decompressor->is_in_member)
            start_member(decompressor);
        const size_t length = decompressor->is_in_member ? continue_member(decompressor) : 0;
        if (length)
            return (struct span){decompressor->block, length};
    }
    if (decompressor->is_in_member)
        fail(decompressor, "it ends too early");
    *problem = decompressor->packed->problem;
    if (!*problem && decompressor->failed)
        *problem = buffer_text(&decompressor->problem);
    return NO_SPAN;
}

struct decompressor *decompressor_new(struct bytes *packed, struct bytes *content)
{
    struct decompressor *decompressor = memory_new(1, sizeof *decompressor);
    if (!decompressor)
        return NULL;
    decompressor->codec = codec_of(packed);
    decompressor->packed = packed;
    *content = (struct bytes){.produce = produce, .producer = decompressor};
    return decompressor;
}

void decompressor_free(struct decompressor *decompressor)
{
    if (!decompressor)
        return;
    if (decompressor->is_in_member)
        decompressor->codec->end(&decompressor->stream);
    buffer_free(&decompressor->problem);
    free(decompressor);
}
