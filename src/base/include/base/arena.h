/* Memory that is released all at once. */
#pragma once

#include "base/base.h"

typedef struct gim_arena gim_arena;

gim_arena *gim_arena_new(void);
void gim_arena_free(gim_arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_arena, gim_arena_free)

/* Takes memory from g_malloc, and returns it. */
void *gim_arena_take(gim_arena *arena, void *memory);
void *gim_arena_copy(gim_arena *arena, const void *data, size_t size);
/* NULL gives NULL. */
const char *gim_arena_text(gim_arena *arena, const char *text);
/* Frees the array, and returns its elements. */
void *gim_arena_take_array(gim_arena *arena, GArray *array, size_t *count);

/* Copies whose strings are in the arena. */
gim_range gim_arena_range(gim_arena *arena, gim_range range);
gim_diagnostic gim_arena_diagnostic(gim_arena *arena, gim_diagnostic diagnostic);

/* A zeroed struct for the API to hand over. gim_result_free releases it with its arena. */
void *gim_result_new(size_t size);
gim_arena *gim_result_arena(void *result);
