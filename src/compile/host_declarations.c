#include "compile/host_declarations.h"

#include "compile/assembly.h"

#define DEFINE(defines, ...) g_ptr_array_add(defines, g_strdup_printf(__VA_ARGS__))

void gim_pass_defines(const gim_pass *pass, GPtrArray *defines) {
    static const char *const KINDS[] = {"SOUND", "BUFFER", "CUBE", "IMAGE"};
    DEFINE(defines, "GIM_%s_PASS", KINDS[pass->kind]);
    int channels = GIM_SITE_CHANNELS;
    for (int i = 0; i < GIM_CHANNELS; i++) {
        const gim_input *input = &pass->inputs[i];
        channels = input->kind && i >= GIM_SITE_CHANNELS ? GIM_CHANNELS : channels;
        DEFINE(defines, "GIM_SAMPLER%d=sampler%s", i,
               gim_input_is_cube(input)          ? "Cube"
               : input->kind == GIM_INPUT_VOLUME ? "3D"
                                                 : "2D");
    }
    DEFINE(defines, "GIM_CHANNELS=%d", channels);
    if (pass->inputs[GIM_KEYBOARD_CHANNEL].kind)
        DEFINE(defines, "GIM_KEYBOARD");
}

int gim_channel_of_name(const char *name) {
    static const char *const STEMS[] = {"iChannel", "u_tex"};
    for (int i = 0; i < GIM_COUNT(STEMS); i++) {
        size_t length = strlen(STEMS[i]);
        if (strncmp(name, STEMS[i], length) == 0 && g_ascii_isdigit(name[length]) &&
            !name[length + 1])
            return name[length] - '0';
    }
    return -1;
}

void gim_append_host_uniforms(gim_store *store, const gim_pass *pass, GPtrArray *defines,
                              GArray *tokens) {
    gim_append_host_file(store, "all_uniforms.glsl", defines, tokens);
}
