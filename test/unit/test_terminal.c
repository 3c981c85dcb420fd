#include "unit.h"
#include "write/terminal.h"

/* A terminal whose writer never drains, so that its text can be read back. */
struct screen {
    tg_options options;
    struct writer writer;
    struct terminal terminal;
};

static struct terminal *open_screen(struct screen *screen, size_t width)
{
    *screen = (struct screen){.options = {.width = width}, .terminal = {.writer = &screen->writer}};
    screen->writer.options = &screen->options;
    return &screen->terminal;
}

static void expect_shown(struct screen *screen, const char *expected)
{
    ck_assert_str_eq(buffer_text(&screen->writer.text), expected);
    buffer_free(&screen->writer.text);
}

static void expect_line(const char *text, size_t width, const char *expected)
{
    struct screen screen;
    terminal_add(open_screen(&screen, width), TINT_RED, text);
    expect_shown(&screen, expected);
}

START_TEST(spells_out_controls)
{
    expect_line("a\033[2Jb\xc2\x9b\tc\nd", 0, "a\\x1b[2Jb\\x9b c d");
    expect_line("a\u2028b", 0, "a\\u2028b");
}
END_TEST

START_TEST(breaks_ci_commands_and_nothing_else)
{
    expect_line(" \u00a0::error::x", 0, " \u00a0:\\x3aerror::x");
    expect_line("a ###[group] ##vso[task.complete]", 0, "a ###\\x5bgroup] ##vso\\x5btask.complete]");
    expect_line("t.py::test[#1] ## [x] #a[", 0, "t.py::test[#1] ## [x] #a[");
}
END_TEST

START_TEST(sees_a_command_made_of_pieces)
{
    struct screen screen;
    struct terminal *terminal = open_screen(&screen, 0);
    const char *const pieces[] = {":", ":#", "#", "["};
    terminal_add(terminal, TINT_NONE, "x");
    terminal_end_line(terminal);
    terminal_pad(terminal, 2);
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++)
        terminal_add(terminal, TINT_NONE, pieces[i]);
    expect_shown(&screen, "x\n  :\\x3a##\\x5b");
}
END_TEST

START_TEST(cuts_by_columns)
{
    expect_line("abcde", 5, "abcde");
    expect_line("abcdef", 5, "abcd…");
    expect_line("日本語です", 6, "日本…");
    expect_line("e\u0301e\u0301e\u0301", 3, "e\u0301e\u0301e\u0301");
    expect_line("ab\033cd", 5, "ab…");
}
END_TEST

START_TEST(keeps_both_ends_of_a_name)
{
    struct screen screen;
    terminal_add_within(open_screen(&screen, 80), TINT_NONE, "tests/deep/test_cart.py::test_tax", 15);
    expect_shown(&screen, "test…::test_tax");
}
END_TEST

START_TEST(wraps_at_blanks_and_cuts_the_last_line)
{
    struct screen screen;
    terminal_add_wrapped(open_screen(&screen, 10), TINT_NONE, "one two three ::four five six seven", 2, 3);
    expect_shown(&screen, "one two\n  three\n  :\\x3afo…");
}
END_TEST

START_TEST(colours_on_request)
{
    struct screen screen;
    struct terminal *terminal = open_screen(&screen, 3);
    screen.options.color = true;
    terminal_add(terminal, TINT_RED, "ab");
    terminal_add(terminal, TINT_NONE, "c");
    terminal_add(terminal, TINT_GREEN, "d");
    expect_shown(&screen, "\033[31mab\033[0mc");
}
END_TEST

SUITE("terminal", spells_out_controls, breaks_ci_commands_and_nothing_else, sees_a_command_made_of_pieces,
      cuts_by_columns, keeps_both_ends_of_a_name, wraps_at_blanks_and_cuts_the_last_line, colours_on_request)
