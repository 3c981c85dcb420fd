/* Windows starts a program from one line of text, which the program splits into arguments again. */
#ifndef OS_WINDOWS_COMMAND_LINE_H
#define OS_WINDOWS_COMMAND_LINE_H

/* The line that gives `command` just these arguments. Its first word is looked up on PATH, and may lack its .exe.
 * The caller frees it. NULL with errno set on failure. */
char *command_line_new(char *const *command);

#endif
