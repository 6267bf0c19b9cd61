#include "inspect/prints.h"

#include "compile/instrument/prints.h"

const char *gim_call_text(const gim_assembly *assembly, int site, gim_arena *arena) {
    const gim_outline *outline = assembly->fragment.outline;
    if (!gim_outline_is(outline, site + 1, "("))
        return "";
    int end = gim_outline_skip_brackets(outline, site + 1);
    return gim_arena_take(arena, gim_tokens_text(outline->tokens + site, end - site));
}

gim_range gim_call_range(const gim_assembly *assembly, int site, gim_arena *arena) {
    return gim_token_range(gim_stage_token(&assembly->fragment, site), arena);
}

/* The name of the call whose argument follows the token `before`. */
static int find_call(const gim_outline *outline, int before) {
    int end = gim_print_argument_end(outline, before + 1);
    while (gim_outline_is(outline, end, ","))
        end = gim_print_argument_end(outline, end + 1);
    return outline->partner[end] - 1;
}

/* Whether a member or an index can follow the expression with no brackets around it. */
static bool is_postfix_expression(const gim_outline *outline, int first, int end) {
    for (int at = first; at < end; at = MAX(at, outline->partner[at]) + 1)
        if (!gim_outline_is_name(outline, at) && !gim_one_of(outline->tokens[at].text, ". ( ["))
            return false;
    return true;
}

gim_print gim_print_of(const gim_assembly *assembly, const gim_record *record, gim_arena *arena) {
    const gim_outline *outline = assembly->fragment.outline;
    int first = record->site + 1;
    int end = gim_print_argument_end(outline, first);
    g_autofree char *argument = gim_tokens_text(outline->tokens + first, end - first);
    bool needs_brackets = *record->part && !is_postfix_expression(outline, first, end);
    char *expression = g_strdup_printf(needs_brackets ? "(%s)%s" : "%s%s", argument, record->part);
    return (gim_print){.range = gim_call_range(assembly, find_call(outline, record->site), arena),
                       .expression = gim_arena_take(arena, expression),
                       .value = record->value};
}
