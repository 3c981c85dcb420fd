#include "base/path_order.h"

#include "base/span.h"

#include <string.h>

static struct span take_digits(const char **text)
{
    *text += strspn(*text, "0");
    const struct span digits = {*text, strspn(*text, "0123456789")};
    *text += digits.length;
    return digits;
}

static int rank_of(char byte)
{
    return byte == '/' ? 1 : 2 * (unsigned char)byte;
}

/* Numbers are compared as text, so they may be of any length. */
int path_order(const char *a, const char *b)
{
    const char *left = a;
    const char *right = b;
    int order = 0;
    while (!order && (*left || *right)) {
        if (is_digit(*left) && is_digit(*right)) {
            const struct span x = take_digits(&left);
            const struct span y = take_digits(&right);
            order = x.length == y.length ? memcmp(x.start, y.start, x.length) : x.length < y.length ? -1 : 1;
        } else {
            order = rank_of(*left++) - rank_of(*right++);
        }
    }
    return order ? order : strcmp(a, b);
}
