#include "base/arena.h"

struct gim_arena {
    GPtrArray *blocks;
};

/* This lies just before a result in memory. */
typedef union {
    gim_arena *arena;
    max_align_t alignment;
} result_header;

gim_arena *gim_arena_new(void) {
    gim_arena *arena = g_new(gim_arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void gim_arena_free(gim_arena *arena) {
    if (!arena)
        return;
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

void *gim_arena_take(gim_arena *arena, void *memory) {
    g_ptr_array_add(arena->blocks, memory);
    return memory;
}

void *gim_arena_copy(gim_arena *arena, const void *data, size_t size) {
    return gim_arena_take(arena, g_memdup2(data, size));
}

const char *gim_arena_text(gim_arena *arena, const char *text) {
    return gim_arena_take(arena, g_strdup(text));
}

void *gim_arena_take_array(gim_arena *arena, GArray *array, size_t *count) {
    *count = array->len;
    return gim_arena_take(arena, g_array_free(array, false));
}

gim_range gim_arena_range(gim_arena *arena, gim_range range) {
    range.path = gim_arena_text(arena, range.path);
    range.source_line = gim_arena_text(arena, range.source_line);
    return range;
}

gim_diagnostic gim_arena_diagnostic(gim_arena *arena, gim_diagnostic diagnostic) {
    diagnostic.message = gim_arena_text(arena, diagnostic.message);
    diagnostic.range = gim_arena_range(arena, diagnostic.range);
    if (diagnostic.fix) {
        gim_fix fix = {.title = gim_arena_text(arena, diagnostic.fix->title),
                       .range = gim_arena_range(arena, diagnostic.fix->range),
                       .text = gim_arena_text(arena, diagnostic.fix->text)};
        diagnostic.fix = gim_arena_copy(arena, &fix, sizeof fix);
    }
    gim_remark *remarks = gim_arena_take(arena, g_new(gim_remark, diagnostic.remark_count));
    for (size_t i = 0; i < diagnostic.remark_count; i++)
        remarks[i] = (gim_remark){.message = gim_arena_text(arena, diagnostic.remarks[i].message),
                                  .range = gim_arena_range(arena, diagnostic.remarks[i].range)};
    diagnostic.remarks = remarks;
    return diagnostic;
}

void *gim_result_new(size_t size) {
    gim_arena *arena = gim_arena_new();
    result_header *header = gim_arena_take(arena, g_malloc0(sizeof *header + size));
    header->arena = arena;
    return header + 1;
}

gim_arena *gim_result_arena(void *result) {
    return ((result_header *)result - 1)->arena;
}

void gim_result_free(void *result) {
    if (result)
        gim_arena_free(gim_result_arena(result));
}
