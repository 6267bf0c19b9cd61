#include "inspect/prints.h"

const char *gim_call_text(const gim_assembly *assembly, int site, bool arguments_only,
                          gim_arena *arena) {
    const gim_outline *outline = assembly->fragment.outline;
    int open = site + 1;
    if (!gim_outline_is(outline, open, "("))
        return "";
    int close = outline->partner[open];
    int first = arguments_only ? open + 1 : site;
    int end = arguments_only ? close : close + 1;
    return gim_arena_take(arena, gim_tokens_text(outline->tokens + first, end - first));
}

gim_range gim_call_range(const gim_assembly *assembly, int site, gim_arena *arena) {
    return gim_token_range(gim_stage_token(&assembly->fragment, site), arena);
}

gim_print gim_print_of(const gim_assembly *assembly, const gim_record *record, gim_arena *arena) {
    return (gim_print){.range = gim_call_range(assembly, record->site, arena),
                       .expression = gim_call_text(assembly, record->site, true, arena),
                       .value = record->value};
}
