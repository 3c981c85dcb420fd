#include "write/writer.h"

#include "base/memory.h"

#include <errno.h>

struct writer writer_open(FILE *stream, const tg_options *options)
{
    return (struct writer){.options = options_or_defaults(options), .stream = stream, .failures = memory_failures()};
}

static void write_text(struct writer *writer)
{
    const struct span text = buffer_span(&writer->text);
    errno = 0;
    if (!writer->error && fwrite(text.start, 1, text.length, writer->stream) != text.length)
        writer->error = errno ? errno : EIO;
    writer->text.length = 0;
}

void writer_drain(struct writer *writer)
{
    if (writer->text.length >= 65536)
        write_text(writer);
}

enum tg_error writer_close(struct writer *writer)
{
    write_text(writer);
    buffer_free(&writer->text);
    if (!writer->error && (fflush(writer->stream) != 0 || ferror(writer->stream)))
        writer->error = errno ? errno : EIO;
    if (memory_failures() != writer->failures)
        return TG_ERROR_MEMORY;
    errno = writer->error;
    return writer->error ? TG_ERROR_OUTPUT : TG_OK;
}
