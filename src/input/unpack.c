#include "input/unpack.h"

#include "base/clip.h"
#include "base/memory.h"
#include "os/locale.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>

static const struct layer {
    const char *name;
    struct magic magic;
    int (*enable)(struct archive *archive);
} layers[] = {
    {"zip", {0, {"PK\3\4", 4}}, archive_read_support_format_zip_streamable},
    {"tar", {257, {"ustar\0", 6}}, archive_read_support_format_tar},
    {"tar", {257, {"ustar  \0", 8}}, archive_read_support_format_tar},
};

enum { ZIP_HEAD = 65536, ZIP_END = 22, LONGEST_ZIP_END = ZIP_END + 65535, LONGEST_TAIL = 1 << 30 };

struct unpacker {
    struct archive *archive;
    struct bytes *packed;
    const struct layer *layer;
    struct utf8_locale *names;
    struct clip ends;    /* of a zip file, whose last record counts its members */
    struct buffer whole; /* a zip file that cannot be read as a stream */
    size_t members;
    bool is_size_unknown; /* of the present member */
    struct buffer problem;
    bool member_failed;
    bool failed;
};

static const struct layer *layer_of(struct bytes *bytes)
{
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        if (bytes_have_magic(bytes, layers[i].magic))
            return &layers[i];
    return NULL;
}

bool is_archive(struct bytes *bytes)
{
    return layer_of(bytes) != NULL;
}

static bool is_zip(const struct unpacker *unpacker)
{
    return unpacker->layer->enable == archive_read_support_format_zip_streamable;
}

/* A failure below looks like the end, so that libarchive gives up all that it has. */
static la_ssize_t supply(struct archive *archive, void *user, const void **block)
{
    (void)archive;
    struct unpacker *unpacker = user;
    const struct span next = bytes_next(unpacker->packed);
    if (is_zip(unpacker))
        clip_add(&unpacker->ends, next);
    *block = next.start;
    return (la_ssize_t)next.length;
}

/* The name is such as "ZIP 4.6 (bzip)". */
static bool needs_size(const struct unpacker *unpacker)
{
    const struct span format = span_of(archive_format_name(unpacker->archive));
    return span_contains(format, "bzip") || span_contains(format, "lzma");
}

static const char *describe_failure(struct unpacker *unpacker)
{
    if (archive_errno(unpacker->archive) == ENOMEM)
        memory_note_failure();
    const struct span cause = span_trim(span_of(archive_error_string(unpacker->archive)));
    unpacker->problem.length = 0;
    if (unpacker->packed->problem)
        buffer_add_text(&unpacker->problem, unpacker->packed->problem);
    else if (unpacker->is_size_unknown && needs_size(unpacker))
        buffer_add_text(&unpacker->problem,
                        "libarchive cannot read this streamed bzip2 or LZMA member; unpack it first");
    else
        buffer_format(&unpacker->problem, "truncated or corrupt %s data%s%.*s", unpacker->layer->name,
                      cause.length ? ": " : "", (int)cause.length, cause.start);
    return buffer_text(&unpacker->problem);
}

/* A zip file that was written to a pipe has a member's size after its data. libarchive 3.6 finds the end of stored and
 * deflated data by itself, and for bzip2 and LZMA needs the directory at the end of the file. */
static bool starts_with_unsized_member(struct bytes *bytes)
{
    enum { FLAGS = 6, SIZE_FOLLOWS = 8, METHOD = 8, BZIP2 = 12, LZMA = 14 };
    const struct span head = bytes_peek(bytes, ZIP_HEAD);
    for (size_t at = 0; at != NOT_FOUND; at = span_find(head, at + 1, "PK\3\4")) {
        const char method = span_at(head, at + METHOD);
        if (span_at(head, at + FLAGS) & SIZE_FOLLOWS && (method == BZIP2 || method == LZMA))
            return true;
    }
    return false;
}

static int open_archive(struct unpacker *unpacker)
{
    if (!is_zip(unpacker) || !starts_with_unsized_member(unpacker->packed)) {
        unpacker->layer->enable(unpacker->archive);
        return archive_read_open(unpacker->archive, unpacker, NULL, supply, NULL);
    }
    const void *block = NULL;
    for (la_ssize_t length; (length = supply(NULL, unpacker, &block)) > 0;) {
        if (unpacker->whole.length > LONGEST_TAIL) {
            unpacker->packed->problem = "a streamed bzip2 or LZMA zip file may have at most 1 GiB; unpack it first";
            return ARCHIVE_FATAL;
        }
        buffer_add(&unpacker->whole, (struct span){block, (size_t)length});
    }
    archive_read_support_format_zip_seekable(unpacker->archive);
    return archive_read_open_memory(unpacker->archive, unpacker->whole.bytes, unpacker->whole.length);
}

struct unpacker *unpacker_new(struct bytes *bytes)
{
    struct unpacker *unpacker = memory_new(1, sizeof *unpacker);
    if (!unpacker)
        return NULL;
    unpacker->packed = bytes;
    unpacker->ends.limit = 2 * (size_t)LONGEST_ZIP_END;
    unpacker->layer = layer_of(bytes);
    unpacker->archive = archive_read_new();
    if (!unpacker->archive) {
        memory_note_failure();
        free(unpacker);
        return NULL;
    }
    unpacker->names = utf8_locale_new();
    unpacker->failed = open_archive(unpacker) != ARCHIVE_OK;
    if (unpacker->failed)
        describe_failure(unpacker);
    return unpacker;
}

static struct span produce(void *producer, const char **problem)
{
    struct unpacker *unpacker = producer;
    const void *block = NULL;
    size_t length = 0;
    la_int64_t offset = 0;
    int result = ARCHIVE_OK;
    while (result == ARCHIVE_OK && !length)
        result = archive_read_data_block(unpacker->archive, &block, &length, &offset);
    if (result == ARCHIVE_OK)
        return (struct span){block, length};
    /* A wrong checksum is only a warning to libarchive. */
    if (result != ARCHIVE_EOF) {
        *problem = describe_failure(unpacker);
        unpacker->member_failed = result == ARCHIVE_FATAL;
    }
    return NO_SPAN;
}

/* After the last member come a zip file's directory, and the checksum of a compressed tar file. */
static void read_tail(struct unpacker *unpacker)
{
    const void *block = NULL;
    size_t drained = 0;
    for (la_ssize_t length; drained < LONGEST_TAIL && (length = supply(NULL, unpacker, &block)) > 0;)
        drained += (size_t)length;
}

/* Reading a zip file as a stream, libarchive passes in silence over a member whose header is damaged. */
static bool met_every_member(const struct unpacker *unpacker)
{
    const struct span tail = buffer_span(&unpacker->ends.kept);
    for (size_t size = ZIP_END; size <= tail.length && size <= LONGEST_ZIP_END; size++) {
        const unsigned char *const end = (const unsigned char *)tail.start + tail.length - size;
        if (memcmp(end, "PK\5\6", 4) != 0)
            continue;
        const size_t count = end[10] + 256U * end[11];
        return count == UINT16_MAX || count == (unpacker->members & UINT16_MAX);
    }
    return false;
}

/* libarchive accepts a tar file that is cut between two members, and so lacks its closing block of zeros. */
static bool met_end_of_tar(const struct unpacker *unpacker)
{
    return archive_filter_bytes(unpacker->archive, 0) > archive_read_header_position(unpacker->archive);
}

bool unpacker_next(struct unpacker *unpacker, const char **name, struct bytes *content)
{
    while (!unpacker->failed && !unpacker->member_failed) {
        struct archive_entry *entry = NULL;
        utf8_locale_enter(unpacker->names);
        const int result = archive_read_next_header(unpacker->archive, &entry);
        const bool has_entry = result == ARCHIVE_OK || result == ARCHIVE_WARN;
        *name = has_entry ? archive_entry_pathname(entry) : NULL;
        utf8_locale_leave(unpacker->names);

        if (result == ARCHIVE_EOF)
            read_tail(unpacker);
        if (!has_entry) {
            unpacker->failed = result != ARCHIVE_EOF ||
                               !(is_zip(unpacker) ? met_every_member(unpacker) : met_end_of_tar(unpacker)) ||
                               unpacker->packed->problem;
            if (unpacker->failed)
                describe_failure(unpacker);
            return false;
        }
        unpacker->members++;
        unpacker->is_size_unknown = !archive_entry_size_is_set(entry);
        if (archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry)) {
            *name = *name ? *name : "(unnamed)";
            *content = (struct bytes){.produce = produce, .producer = unpacker};
            return true;
        }
    }
    return false;
}

const char *unpacker_problem(const struct unpacker *unpacker)
{
    if (!unpacker->failed)
        return NULL;
    return unpacker->problem.length ? unpacker->problem.bytes : "unreadable";
}

void unpacker_free(struct unpacker *unpacker)
{
    if (!unpacker)
        return;
    archive_read_free(unpacker->archive);
    utf8_locale_free(unpacker->names);
    clip_free(&unpacker->ends);
    buffer_free(&unpacker->whole);
    buffer_free(&unpacker->problem);
    free(unpacker);
}
