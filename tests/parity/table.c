#include "table.h"

const entry TABLE[] = {
#define ENTRY(function, ...) {.name = #function, .reference = reference_##function, __VA_ARGS__},
#include "table.inc"
    {0},
};

const entry *table_find(const char *function) {
    for (const entry *row = TABLE; row->name; row++)
        if (g_ascii_strcasecmp(function + strlen("gim_"), row->name) == 0)
            return row;
    return NULL;
}
