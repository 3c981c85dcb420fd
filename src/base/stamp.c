#include "base/stamp.h"

#include <time.h>

/* The two digits at `at`, or a number too large for any field. */
static unsigned pair(const char *at)
{
    const unsigned tens = (unsigned)at[0] - '0';
    const unsigned ones = (unsigned)at[1] - '0';
    return tens < 10 && ones < 10 ? tens * 10 + ones : 100000;
}

bool stamp_take_time(struct span *text, double *seconds)
{
    const char *const at = text->start;
    if (text->length < 8 || at[2] != ':' || at[5] != ':')
        return false;
    const unsigned hour = pair(at);
    const unsigned minute = pair(at + 3);
    const unsigned second = pair(at + 6);
    if (hour > 23 || minute > 59 || second > 60)
        return false;
    size_t end = 8;
    unsigned microseconds = 0;
    if (text->length > 9 && (at[8] == '.' || at[8] == ',') && is_digit(at[9])) {
        static const unsigned worth[] = {1000000, 100000, 10000, 1000, 100, 10, 1};
        for (end = 9; end < 15 && is_digit(span_at(*text, end)); end++)
            microseconds = microseconds * 10 + (unsigned)(at[end] - '0');
        microseconds *= worth[end - 9];
        while (is_digit(span_at(*text, end)))
            end++;
    }
    *seconds = hour * 3600 + minute * 60 + second + microseconds * 1e-6;
    *text = span_from(*text, end);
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

bool stamp_take(struct span *text, double *seconds)
{
    const char *const at = text->start;
    if (text->length < 19 || at[4] != '-' || at[7] != '-' || (at[10] != 'T' && at[10] != ' '))
        return false;
    const unsigned year = pair(at) * 100 + pair(at + 2);
    const unsigned month = pair(at + 5);
    const unsigned day = pair(at + 8);
    struct span rest = span_from(*text, 11);
    double time_of_day = 0;
    if (year < 1970 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31 ||
        !stamp_take_time(&rest, &time_of_day))
        return false;
    *seconds = days_since_1970(year, month, day) * 86400.0 + time_of_day - take_zone(&rest);
    *text = rest;
    return true;
}

void stamp_add(struct buffer *buffer, double seconds)
{
    const time_t whole = (time_t)seconds;
    struct tm parts = {0};
    gmtime_r(&whole, &parts);
    buffer_format(buffer, "%04d-%02d-%02dT%02d:%02d:%02dZ", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                  parts.tm_hour, parts.tm_min, parts.tm_sec);
}
