#include "formats/wrapper.h"

#include "base/embedded.h"

struct gim_wrapper {
    gim_store *store;
    const gim_source *wrapped;
    GString *text;
    GArray *offsets; /* int, for each line */
};

gim_wrapper *gim_wrapper_new(gim_store *store, const gim_source *wrapped) {
    gim_wrapper *wrapper = g_new(gim_wrapper, 1);
    *wrapper = (gim_wrapper){
        .store = store, .wrapped = wrapped, .text = g_string_new(NULL), .offsets = GIM_ARRAY(int)};
    return wrapper;
}

void gim_wrapper_free(gim_wrapper *wrapper) {
    if (!wrapper)
        return;
    g_string_free(wrapper->text, true);
    g_array_unref(wrapper->offsets);
    g_free(wrapper);
}

void gim_wrapper_add(gim_wrapper *wrapper, int offset, const char *format, ...) {
    size_t start = wrapper->text->len;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(wrapper->text, format, arguments);
    va_end(arguments);
    g_string_append_c(wrapper->text, '\n');
    for (const char *at = wrapper->text->str + start; *at; at++)
        if (*at == '\n')
            g_array_append_val(wrapper->offsets, offset);
}

void gim_wrapper_add_file(gim_wrapper *wrapper, const char *name) {
    g_autofree char *path = g_strconcat("host/formats/", name, NULL);
    const char *text = gim_embedded_text(path);
    g_assert(text);
    gim_wrapper_add(wrapper, 0, "%s", text);
}

const gim_source *gim_wrapper_source(const gim_wrapper *wrapper, gim_error *err) {
    gim_source *source = (gim_source *)gim_store_add(wrapper->store, GIM_SOURCE_WRAPPER, "<host>",
                                                     wrapper->text->str, err);
    if (!source)
        return NULL;
    /* The empty line at the end has offset 0. */
    guint lines = source->line_starts->len;
    int *offsets = gim_arena_take(wrapper->store->arena, g_new0(int, lines));
    for (guint i = 0; i < MIN(lines, wrapper->offsets->len); i++)
        offsets[i] = g_array_index(wrapper->offsets, int, i);
    source->wrapped = wrapper->wrapped;
    source->wrapped_offsets = offsets;
    return source;
}

const gim_source *gim_wrapper_of_file(gim_store *store, const gim_source *wrapped,
                                      const char *name) {
    g_autoptr(gim_wrapper) wrapper = gim_wrapper_new(store, wrapped);
    gim_wrapper_add_file(wrapper, name);
    return gim_wrapper_source(wrapper, NULL);
}
