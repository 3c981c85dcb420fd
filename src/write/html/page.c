#include "write/html/page.h"

#include "base/stamp.h"
#include "write/json.h"

static const unsigned char page_head[] = {
#include "write/html/head.html.inc"
};

static const unsigned char base_style[] = {
#include "write/html/base.css.inc"
};

static const unsigned char base_script[] = {
#include "write/html/base.js.inc"
};

static const unsigned char view_script[] = {
#include "write/html/view.js.inc"
};

void page_begin(struct writer *writer, const struct page *page)
{
    buffer_format(&writer->text,
                  "%s<title>%s</title>\n<style>\n%s%s</style>\n%s<script type=\"application/json\" id=\"data\">",
                  (const char *)page_head, page->title, (const char *)base_style, (const char *)page->style,
                  (const char *)page->body);
}

void page_end(struct writer *writer, const struct page *page)
{
    buffer_format(&writer->text, "</script>\n<script>\n%s\n%s", (const char *)base_script, (const char *)view_script);
    for (const unsigned char *const *script = page->scripts; *script; script++)
        buffer_format(&writer->text, "\n%s", (const char *)*script);
    buffer_add_text(&writer->text, "</script>\n</html>\n");
}

void page_add_string(struct buffer *out, const char *text)
{
    if (!text || !strchr(text, '<')) {
        json_add_text(out, text);
        return;
    }
    struct buffer json = {0};
    json_add_text(&json, text);
    struct span rest = buffer_span(&json);
    for (struct span piece; span_split(&rest, '<', &piece);) {
        buffer_add(out, piece);
        if (rest.length)
            buffer_add_text(out, "\\u003c");
    }
    buffer_free(&json);
}

void page_add_id(struct buffer *out, const char *id, const char *previous)
{
    enum { WORTH_SHARING = 16 };
    /* JavaScript counts other characters differently. */
    size_t shared = 0;
    while (id[shared] && id[shared] == previous[shared] && (unsigned char)id[shared] < 0x80)
        shared++;
    shared = shared < WORTH_SHARING ? 0 : shared;
    page_add_string(out, id + shared);
    buffer_add_byte(out, ',');
    buffer_add_count(out, shared);
}

void page_add_member(struct buffer *out, const char *key, const char *text)
{
    if (!text)
        return;
    buffer_format(out, "\"%s\":", key);
    page_add_string(out, text);
    buffer_add_byte(out, ',');
}

void page_add_flag(struct buffer *out, const char *key, bool value)
{
    if (value)
        buffer_format(out, "\"%s\":true,", key);
}

void page_add_stamp(struct buffer *out, const char *key, double seconds)
{
    if (seconds < 0)
        return;
    buffer_format(out, "\"%s\":\"", key);
    stamp_add(out, seconds);
    buffer_add_text(out, "\",");
}

void page_add_properties(struct buffer *out, struct property_walk walk)
{
    const struct property *property = properties_next(&walk);
    if (!property)
        return;
    buffer_add_text(out, "\"properties\":[");
    for (; property; property = properties_next(&walk)) {
        buffer_add_byte(out, '[');
        page_add_string(out, property->key);
        buffer_add_byte(out, ',');
        page_add_string(out, property->value);
        buffer_add_text(out, "],");
    }
    page_close(out, "],");
}

void page_close(struct buffer *out, const char *closing)
{
    out->length -= span_last(buffer_span(out)) == ',';
    buffer_add_text(out, closing);
}
