#include "base/decoder.h"

#include "base/libxml.h"
#include "base/memory.h"

#include <libxml/encoding.h>
#include <libxml/tree.h>
#include <stdlib.h>

/* libxml2 moves all unread bytes after each bad one, so it is given few at a time. */
enum { STEP = 4096, LONGEST_CHARACTER = 4 };

struct decoder {
    xmlCharEncodingHandler *converter;
    xmlBuffer *unread;
    xmlBuffer *converted;
    int unit; /* the bytes of the shortest character */
    struct buffer text;
};

const char *encoding_take_mark(struct span *bytes)
{
    /* libxml2 knows every mark but UTF-32's. */
    const struct span head = span_head(*bytes, LONGEST_BYTE_ORDER_MARK);
    if (span_equal(head, (struct span){"\xFF\xFE\0\0", 4}) || span_equal(head, (struct span){"\0\0\xFE\xFF", 4})) {
        *bytes = span_from(*bytes, 4);
        return head.start[0] ? "UTF-32LE" : "UTF-32BE";
    }
    /* Given four bytes, it would also guess from the way that XML starts. */
    const xmlCharEncoding found =
        xmlDetectCharEncoding((const unsigned char *)head.start, (int)span_head(head, 3).length);
    if (found == XML_CHAR_ENCODING_NONE)
        return NULL;
    *bytes = span_from(*bytes, found == XML_CHAR_ENCODING_UTF8 ? 3 : 2);
    return found == XML_CHAR_ENCODING_UTF8 ? "UTF-8" : found == XML_CHAR_ENCODING_UTF16LE ? "UTF-16LE" : "UTF-16BE";
}

static bool is_utf8(const char *encoding)
{
    return !encoding || xmlParseCharEncoding(encoding) == XML_CHAR_ENCODING_UTF8;
}

static xmlCharEncodingHandler *open_converter(const char *encoding)
{
    const struct libxml_handlers callers = libxml_catch_errors(NULL, NULL);
    xmlCharEncodingHandler *converter = xmlFindCharEncodingHandler(encoding);
    libxml_restore(callers);
    return converter;
}

bool encoding_is_known(const char *encoding)
{
    xmlCharEncodingHandler *converter = is_utf8(encoding) ? NULL : open_converter(encoding);
    if (converter)
        xmlCharEncCloseFunc(converter);
    return converter || is_utf8(encoding);
}

static void convert(struct decoder *decoder, struct span bytes, bool last)
{
    if (bytes.length && xmlBufferAdd(decoder->unread, (const xmlChar *)bytes.start, (int)bytes.length) != 0)
        memory_note_failure();
    for (int before; (before = xmlBufferLength(decoder->unread)) > 0;) {
        xmlCharEncInFunc(decoder->converter, decoder->converted, decoder->unread);
        buffer_add(&decoder->text, (struct span){(const char *)xmlBufferContent(decoder->converted),
                                                 (size_t)xmlBufferLength(decoder->converted)});
        xmlBufferEmpty(decoder->converted);
        if (xmlBufferLength(decoder->unread) < before)
            continue;
        if (before < LONGEST_CHARACTER && !last)
            return;
        buffer_add_byte(&decoder->text, '\xFF');
        xmlBufferShrink(decoder->unread, (unsigned)(before < decoder->unit ? before : decoder->unit));
    }
}

struct span decoder_read(struct decoder *decoder, struct span bytes, bool last)
{
    if (!decoder)
        return bytes;
    const struct libxml_handlers callers = libxml_catch_errors(NULL, NULL);
    decoder->text.length = 0;
    for (; bytes.length > STEP; bytes = span_from(bytes, STEP))
        convert(decoder, span_head(bytes, STEP), false);
    convert(decoder, bytes, last);
    libxml_restore(callers);
    return buffer_span(&decoder->text);
}

struct decoder *decoder_new(const char *encoding)
{
    struct decoder *decoder = is_utf8(encoding) ? NULL : memory_new(1, sizeof *decoder);
    if (!decoder)
        return NULL;
    decoder->converter = open_converter(encoding);
    decoder->unread = xmlBufferCreate();
    decoder->converted = xmlBufferCreate();
    decoder->unit = 1;
    if (!decoder->converter || !decoder->unread || !decoder->converted) {
        memory_note_failure();
        decoder_free(decoder);
        return NULL;
    }
    /* Four zero bytes are four characters, two or one. */
    const size_t characters = decoder_read(decoder, (struct span){"\0\0\0\0", 4}, true).length;
    decoder->unit = characters == 1 ? 4 : characters == 2 ? 2 : 1;
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    if (!decoder)
        return;
    if (decoder->converter)
        xmlCharEncCloseFunc(decoder->converter);
    xmlBufferFree(decoder->unread);
    xmlBufferFree(decoder->converted);
    buffer_free(&decoder->text);
    free(decoder);
}
