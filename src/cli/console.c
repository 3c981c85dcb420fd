#include "cli/console.h"

#include "os/standard_streams.h"
#include "os/timer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

static struct {
    bool warns;
    bool is_silent;
    bool shows_progress;
    bool has_progress_line;
    double next_progress;
    size_t sources;
    uint64_t bytes;
} console;

void console_start(bool warns, bool shows_progress)
{
    console.warns = warns;
    console.shows_progress = shows_progress && stream_is_terminal(STDERR_FILENO);
    console.next_progress = monotonic_time() + 0.5;
}

void console_silence(void)
{
    console_clear_progress();
    console.is_silent = true;
    console.shows_progress = false;
}

void console_mute(bool is_muted)
{
    console.is_silent = is_muted;
}

/* Names and messages hold log text, which must act neither on the terminal nor on a CI runner that reads it. */
static void put_text(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const bool is_c1 = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
        const char *const word = strncmp((const char *)at, "##", 2) == 0 ? (const char *)at + 2 : NULL;
        const bool starts_command = word && word[strspn(word, "abcdefghijklmnopqrstuvwxyz")] == '[';
        at += is_c1;
        if (*at < 0x20 || *at == 0x7F || is_c1 || starts_command)
            fprintf(stderr, "\\x%02x", *at);
        else
            putc(*at, stderr);
    }
}

static void say(const char *subject, size_t line, const char *severity, const char *message)
{
    if (console.is_silent)
        return;
    console_clear_progress();
    fputs("testglean: ", stderr);
    if (subject) {
        put_text(subject);
        if (line)
            fprintf(stderr, ":%zu", line);
        fputs(": ", stderr);
    }
    fprintf(stderr, "%s: ", severity);
    put_text(message);
    putc('\n', stderr);
    fflush(stderr);
}

void console_error(const char *subject, const char *message)
{
    say(subject, 0, "error", message);
}

void console_usage_error(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    console_error(NULL, message);
    fputs("Try 'testglean --help'.\n", stderr);
}

void console_diagnostic(void *user, enum tg_severity severity, const char *source, size_t line, const char *message)
{
    (void)user;
    if (severity == TG_SEVERITY_ERROR || console.warns)
        say(source, line, severity == TG_SEVERITY_ERROR ? "error" : "warning", message);
}

void console_progress(size_t sources, uint64_t bytes)
{
    console.sources += sources;
    console.bytes += bytes;
    if (!console.shows_progress || monotonic_time() < console.next_progress)
        return;
    console.next_progress = monotonic_time() + 0.1;
    console.has_progress_line = true;
    fprintf(stderr, "\rtestglean: reading log %zu, %" PRIu64 " MB so far\x1b[K", console.sources + 1,
            console.bytes / 1000000);
    fflush(stderr);
}

void console_clear_progress(void)
{
    if (!console.has_progress_line)
        return;
    console.has_progress_line = false;
    fputs("\r\x1b[K", stderr);
    fflush(stderr);
}
