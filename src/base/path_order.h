/* The order in which a person expects numbered logs. */
#ifndef BASE_PATH_ORDER_H
#define BASE_PATH_ORDER_H

/* As strcmp, but 2.log comes before 10.log, and the files of a folder stay together. */
int path_order(const char *a, const char *b);

#endif
