#include "write/html/page.h"

#include "write/json.h"

static const unsigned char page_head[] = {
#include "write/html/head.html.inc"
};

static const unsigned char base_style[] = {
#include "write/html/base.css.inc"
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
    buffer_format(&writer->text, "</script>\n<script>\n%s</script>\n</html>\n", (const char *)page->script);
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
