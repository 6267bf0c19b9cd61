/* The constants in a file that may be colours. */
#include "base/value.h"
#include "language/index.h"

static const gim_choice COMPONENTS[] = {{.name = "vec3", .value = 3},
                                        {.name = "vec4", .value = 4},
                                        {.name = "color3", .value = 3},
                                        {0}};

static bool read_component(const gim_token *token, double *value) {
    if (token->kind != GIM_TOKEN_NUMBER)
        return false;
    char *end;
    *value = g_ascii_strtod(token->text, &end);
    bool is_whole = !*end || g_ascii_strcasecmp(end, "f") == 0;
    return is_whole && *value <= 1;
}

/* Reads "TYPE(a, b, c)" at `at`. Returns its closing bracket, or 0 if it is not there. */
static int read_color(const gim_spelling *spelling, int at, gim_color *color) {
    int count = gim_choice_find(COMPONENTS, spelling->tokens[at].text, 0);
    int close = at + 2 * count + 1;
    if (!count || !gim_spelling_is(spelling, close, ")"))
        return 0;
    *color = (gim_color){.rgba = {0, 0, 0, 1}, .has_alpha = count == 4};
    for (int i = 0; i < count; i++) {
        int number = at + 2 + 2 * i;
        if (!gim_spelling_is(spelling, number - 1, i ? "," : "("))
            return 0;
        if (!read_component(&spelling->tokens[number], &color->rgba[i]))
            return 0;
    }
    return close;
}

static bool is_direction(const gim_spelling *spelling, int at) {
    return gim_spelling_is(spelling, at - 1, "(") && gim_spelling_is(spelling, at - 2, "normalize");
}

gim_color_list *gim_index_colors(gim_index *index, const char *path) {
    gim_color_list *list = gim_result_new(sizeof *list);
    const gim_source *source = gim_index_source(index, path);
    if (!source)
        return list;
    gim_arena *arena = gim_result_arena(list);
    const gim_spelling *spelling = gim_index_spelling(index, source);
    const gim_token *tokens = spelling->tokens;
    GArray *colors = GIM_ARRAY(gim_color);
    for (int at = 0; at < spelling->count; at++) {
        gim_color color;
        int close = read_color(spelling, at, &color);
        if (!close || is_direction(spelling, at))
            continue;
        color.type = gim_arena_text(arena, tokens[at].text);
        color.range = gim_span_range(source, tokens[at].offset, tokens[close].offset + 1, arena);
        g_array_append_val(colors, color);
    }
    list->items = gim_arena_take_array(arena, colors, &list->count);
    return list;
}
