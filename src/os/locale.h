/* libarchive gives up on a UTF-8 name unless the thread's locale is UTF-8. */
#ifndef OS_LOCALE_H
#define OS_LOCALE_H

/* NULL if the system has none or needs none, which the other functions accept. */
struct utf8_locale *utf8_locale_new(void);

/* Makes it this thread's locale until utf8_locale_leave. */
void utf8_locale_enter(struct utf8_locale *locale);

void utf8_locale_leave(const struct utf8_locale *locale);

void utf8_locale_free(struct utf8_locale *locale);

#endif
