/* All that the language server asks of the engine, at the end of the text and inside it. */
#include "gimbal/gimbal.h"
#include "target.h"

static void ask(gim_index *index, gim_position at) {
    gim_result_free(gim_index_describe(index, at));
    gim_result_free(gim_index_call(index, at));
    gim_result_free(gim_index_definitions(index, at));
    gim_result_free(gim_index_rename(index, at, "p", NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char PATH[] = "nowhere/a.glsl";
    g_autofree char *text = input_text(data, size);
    gim_shader *shader =
        gim_shader_open(NULL, &(gim_shader_desc){.path = PATH, .source = text}, NULL);
    bool is_valid = gim_shader_check_source(shader, NULL);
    g_assert(is_valid || gim_shader_diagnostic(shader, 0));
    gim_index *index = gim_index_create(shader);
    gim_shader_destroy(&shader);

    int lines = 1;
    for (const char *at = text; *at; at++)
        lines += *at == '\n';
    gim_position end = {.path = PATH, .line = lines + 1};
    ask(index, end);
    ask(index,
        (gim_position){.path = PATH, .line = 1 + (int)size % lines, .column = (int)size % 23});
    gim_result_free(gim_index_complete(index, end));
    gim_result_free(gim_index_outline(index, PATH));
    gim_result_free(gim_index_colors(index, PATH));
    gim_index_destroy(&index);
    return 0;
}
