#include "base/stamp.h"

enum { TIME_LENGTH = sizeof "10:11:12" - 1 };

/* The two digits at `at`, or a number too large for any field. */
static unsigned pair(const char *at)
{
    const unsigned tens = (unsigned)at[0] - '0';
    const unsigned ones = (unsigned)at[1] - '0';
    return tens < 10 && ones < 10 ? tens * 10 + ones : 100000;
}

/* Reads "10:11:12". */
static bool read_time(struct span text, unsigned *seconds)
{
    const char *const at = text.start;
    if (text.length < TIME_LENGTH || at[2] != ':' || at[5] != ':')
        return false;
    const unsigned hour = pair(at);
    const unsigned minute = pair(at + 3);
    const unsigned second = pair(at + 6);
    *seconds = hour * 3600 + minute * 60 + second;
    return hour < 24 && minute < 60 && second <= 60;
}

static inline double take_fraction(struct span *text)
{
    static const unsigned worth[] = {1000000, 100000, 10000, 1000, 100, 10, 1};
    if (text->length < 2 || (text->start[0] != '.' && text->start[0] != ',') || !is_digit(text->start[1]))
        return 0;
    const struct span digits = span_from(*text, 1);
    const size_t most = span_head(digits, 6).length;
    unsigned microseconds = 0;
    size_t count = 0;
    for (; count < most && is_digit(digits.start[count]); count++)
        microseconds = microseconds * 10 + (unsigned)(digits.start[count] - '0');
    microseconds *= worth[count];
    while (is_digit(span_at(digits, count)))
        count++;
    *text = span_from(digits, count);
    return microseconds * 1e-6;
}

bool stamp_take_time(struct span *text, double *seconds)
{
    unsigned whole = 0;
    if (!read_time(*text, &whole))
        return false;
    *text = span_from(*text, TIME_LENGTH);
    *seconds = whole + take_fraction(text);
    return true;
}

/* Counting years from March puts the leap day last. */
static unsigned days_since_1970(unsigned year, unsigned month, unsigned day)
{
    year -= month <= 2;
    const unsigned day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - 719468;
}

static double take_zone(struct span *text)
{
    const char sign = span_at(*text, 0);
    if (span_skip(text, "Z") || (sign != '+' && sign != '-') || text->length < 6 || text->start[3] != ':')
        return 0;
    const unsigned hours = pair(text->start + 1);
    const unsigned minutes = pair(text->start + 4);
    if (hours > 23 || minutes > 59)
        return 0;
    *text = span_from(*text, 6);
    return (hours * 3600 + minutes * 60) * (sign == '+' ? 1.0 : -1.0);
}

static bool memorise(struct stamp_memo *memo, struct span text)
{
    const char *const at = text.start;
    if (at[4] != '-' || at[7] != '-' || (at[10] != 'T' && at[10] != ' '))
        return false;
    const unsigned year = pair(at) * 100 + pair(at + 2);
    const unsigned month = pair(at + 5);
    const unsigned day = pair(at + 8);
    unsigned time_of_day = 0;
    if (year < 1970 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31 ||
        !read_time(span_from(text, sizeof memo->text - TIME_LENGTH), &time_of_day))
        return false;
    memcpy(memo->text, at, sizeof memo->text);
    memo->days = days_since_1970(year, month, day);
    memo->time_of_day = time_of_day;
    return true;
}

bool stamp_take_next(struct stamp_memo *memo, struct span *text, double *seconds)
{
    if (text->length < sizeof memo->text || !is_digit(text->start[0]) ||
        (memcmp(text->start, memo->text, sizeof memo->text) != 0 && !memorise(memo, *text)))
        return false;
    struct span rest = span_from(*text, sizeof memo->text);
    const double time_of_day = memo->time_of_day + take_fraction(&rest);
    *seconds = memo->days * 86400.0 + time_of_day - take_zone(&rest);
    *text = rest;
    return true;
}

bool stamp_take(struct span *text, double *seconds)
{
    return stamp_take_next(&(struct stamp_memo){0}, text, seconds);
}

/* Not gmtime, which on Windows knows only the years 1970 to 3000. */
void stamp_add(struct buffer *buffer, double seconds)
{
    const double last = 253402300799; /* of the year 9999 */
    const uint64_t whole = seconds > 0 ? (uint64_t)(seconds < last ? seconds : last) : 0;
    const unsigned days = (unsigned)(whole / 86400);
    const unsigned time = (unsigned)(whole % 86400);
    unsigned year = 1970 + days / 366;
    while (days_since_1970(year + 1, 1, 1) <= days)
        year++;
    unsigned month = 12;
    while (days_since_1970(year, month, 1) > days)
        month--;
    buffer_format(buffer, "%04u-%02u-%02uT%02u:%02u:%02uZ", year, month, days - days_since_1970(year, month, 1) + 1,
                  time / 3600, time / 60 % 60, time % 60);
}
