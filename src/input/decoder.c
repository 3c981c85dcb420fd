#include "input/decoder.h"

#include "base/memory.h"

#include <stdlib.h>
#include <unicode/ucnv.h>

enum { LONGEST_MARK = 4, LONGEST_DECLARATION = 128, PIVOT_SIZE = 1024, TEXT_SIZE = 65536, LARGEST_STEP = 1 << 30 };

struct decoder {
    text_fn *receiver;
    void *user;
    UConverter *from; /* NULL until the mark has been looked for */
    UConverter *to;
    char head[LONGEST_DECLARATION];
    size_t head_length;
    UChar *pivot_source;
    UChar *pivot_target;
    UChar pivot[PIVOT_SIZE];
    char text[TEXT_SIZE];
};

struct decoder *decoder_new(text_fn *receiver, void *user)
{
    struct decoder *decoder = memory_resize(NULL, 1, sizeof *decoder);
    if (!decoder)
        return NULL;
    memset(decoder, 0, offsetof(struct decoder, pivot));
    decoder->receiver = receiver;
    decoder->user = user;
    decoder->pivot_source = decoder->pivot_target = decoder->pivot;
    return decoder;
}

static enum tg_error convert(struct decoder *decoder, struct span bytes, bool last)
{
    const char *source = bytes.start;
    for (;;) {
        char *target = decoder->text;
        UErrorCode status = U_ZERO_ERROR;
        ucnv_convertEx(decoder->to, decoder->from, &target, decoder->text + TEXT_SIZE, &source,
                       bytes.start + bytes.length, decoder->pivot, &decoder->pivot_source, &decoder->pivot_target,
                       decoder->pivot + PIVOT_SIZE, false, (UBool)last, &status);
        const enum tg_error error =
            decoder->receiver(decoder->user, (struct span){decoder->text, (size_t)(target - decoder->text)});
        if (error != TG_OK || status != U_BUFFER_OVERFLOW_ERROR)
            return error;
    }
}

/* Whether the head holds all of a byte order mark or an XML declaration. */
static bool has_whole_head(const struct decoder *decoder)
{
    const struct span head = {decoder->head, decoder->head_length};
    if (span_starts(head, "<?xm"))
        return head.length == LONGEST_DECLARATION || span_last(head) == '>';
    return head.length == LONGEST_MARK;
}

/* For <?xml version="1.0" encoding="ISO-8859-1"?>; else NULL. Being legible here, it cannot be the UTF-16 that .NET
 * declares whatever it saves. What claims to be ASCII is read as UTF-8. */
static UConverter *open_declared(struct span head)
{
    struct span rest = span_from(head, span_find(head, 0, "encoding"));
    span_skip(&rest, "encoding");
    rest = span_from(rest, span_count_leading(rest, " \t\r\n=\"'"));
    rest = span_head(span_head(rest, span_find_byte(rest, '"')), span_find_byte(rest, '\''));
    char name[LONGEST_DECLARATION];
    snprintf(name, sizeof name, "%.*s", (int)rest.length, rest.start);
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = is_letter(name[0]) ? ucnv_open(name, &status) : NULL;
    if (converter && ucnv_getMinCharSize(converter) == 1 && ucnv_getType(converter) != UCNV_US_ASCII)
        return converter;
    ucnv_close(converter);
    return NULL;
}

static enum tg_error start(struct decoder *decoder)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark = 0;
    const char *encoding = ucnv_detectUnicodeSignature(decoder->head, (int32_t)decoder->head_length, &mark, &status);
    /* ICU knows further signatures, but ordinary text can start with them: "+/v8" is UTF-7's. */
    if (!encoding || strncmp(encoding, "UTF-", 4) != 0 || strchr("813", encoding[4]) == NULL) {
        encoding = "UTF-8";
        mark = 0;
    }
    decoder->from = open_declared((struct span){decoder->head, decoder->head_length});
    if (!decoder->from)
        decoder->from = ucnv_open(encoding, &status);
    decoder->to = ucnv_open("UTF-8", &status);
    if (U_FAILURE(status))
        return TG_ERROR_MEMORY;
    return convert(decoder, span_from((struct span){decoder->head, decoder->head_length}, (size_t)mark), false);
}

enum tg_error decoder_feed(struct decoder *decoder, struct span bytes, bool last)
{
    enum tg_error error = TG_OK;
    if (!decoder->from) {
        for (; bytes.length && !has_whole_head(decoder); bytes = span_from(bytes, 1))
            decoder->head[decoder->head_length++] = bytes.start[0];
        if (!has_whole_head(decoder) && !last)
            return TG_OK;
        error = start(decoder);
    }
    for (; error == TG_OK && bytes.length; bytes = span_from(bytes, LARGEST_STEP))
        error = convert(decoder, span_head(bytes, LARGEST_STEP), false);
    return error == TG_OK && last ? convert(decoder, NO_SPAN, true) : error;
}

void decoder_free(struct decoder *decoder)
{
    if (!decoder)
        return;
    ucnv_close(decoder->from);
    ucnv_close(decoder->to);
    free(decoder);
}
