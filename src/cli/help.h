#ifndef CLI_HELP_H
#define CLI_HELP_H

/* Ended by NULL. As one string it would be longer than C promises to take. */
extern const char *const help_sections[];

#endif
