/* Patterns for the ways in which Python and the shells say that a runner is not there. */
#ifndef RUNNERS_NOT_FOUND_H
#define RUNNERS_NOT_FOUND_H

#define NO_MODULE(name) "(?<!\\S)\\S*?(?:python|pypy)[\\w.]*+: No module named '?" name "'?$"

#define NO_COMMAND(name)                                                                                               \
    "(?<!\\S)(?:(?:\\S++ line \\d++|\\S++ \\d++|\\S*?sh|make|\\S*?env): \\S*?(?<![\\w-])" name                         \
    "(?:'|\xE2\x80\x99)?: (?:not found|command not found|No such file or directory)$|'" name                           \
    "' is not recognized as .*+)"

#endif
