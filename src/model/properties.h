/* The properties of a run: those that were stored with it, and those of the options, which win. */
#ifndef MODEL_PROPERTIES_H
#define MODEL_PROPERTIES_H

#include "model/options.h"

/* Starts as {run->properties, options->properties}. */
struct property_walk {
    const struct property *stored;
    const struct property *given;
};

/* Gives the stored ones first. NULL after the last. */
const struct property *properties_next(struct property_walk *walk);

/* The last value under `key`; NULL if there is none, or it is empty. */
const char *properties_find(const struct property *list, const char *key);

/* Adds copies at *end, and returns the new end of the list. */
struct property **properties_add(struct property **end, struct span key, struct span value, struct arena *arena);

#endif
