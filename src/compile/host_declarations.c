#include "compile/host_declarations.h"

#include "project/host_uniforms.h"

static const char *sampler_type(const gim_pass *pass, int channel) {
    const gim_input *input = gim_inputs_channel(pass->inputs, channel);
    if (input && gim_input_is_cube(input))
        return "samplerCube";
    return input && input->kind == GIM_INPUT_VOLUME ? "sampler3D" : "sampler2D";
}

void gim_pass_defines(const gim_pass *pass, GPtrArray *defines) {
    static const char *const KINDS[] = {[GIM_PASS_SOUND] = "GIM_SOUND_PASS",
                                        [GIM_PASS_BUFFER] = "GIM_BUFFER_PASS",
                                        [GIM_PASS_CUBE] = "GIM_CUBE_PASS",
                                        [GIM_PASS_IMAGE] = "GIM_IMAGE_PASS"};
    g_ptr_array_add(defines, g_strdup(KINDS[pass->kind]));
    for (int channel = 0; channel < GIM_SHADERTOY_CHANNELS; channel++)
        g_ptr_array_add(defines,
                        g_strdup_printf("GIM_SAMPLER%d=%s", channel, sampler_type(pass, channel)));
    if (gim_inputs_channel(pass->inputs, GIM_KEYBOARD_CHANNEL))
        g_ptr_array_add(defines, g_strdup("GIM_KEYBOARD"));
}

/* Shadertoy's four, unless the pass uses a later one. */
static int count_channels(const gim_pass *pass) {
    for (int channel = GIM_SHADERTOY_CHANNELS; channel < GIM_CHANNELS; channel++)
        if (gim_inputs_channel(pass->inputs, channel))
            return GIM_CHANNELS;
    return GIM_SHADERTOY_CHANNELS;
}

static bool is_declared(const gim_host_uniform *uniform, const gim_pass *pass,
                        gim_declaration_set set) {
    bool is_sound = pass->kind == GIM_PASS_SOUND;
    if (uniform->info.needs_declaration || ((uniform->flags & GIM_HOST_SOUND_ONLY) && !is_sound))
        return false;
    if (set == GIM_DECLARE_SHADERTOY)
        return (uniform->flags & GIM_HOST_SHADERTOY) &&
               !(is_sound && (uniform->flags & GIM_HOST_NOT_IN_ITS_SOUND));
    return set == GIM_DECLARE_VERTEX || !(uniform->flags & GIM_HOST_VERTEX_ONLY);
}

void gim_append_host_uniforms(gim_store *store, const gim_pass *pass, gim_declaration_set set,
                              GArray *tokens) {
    /* Shadertoy's go before its default precisions are stated. */
    const char *qualifiers = set == GIM_DECLARE_SHADERTOY ? "uniform highp" : "uniform";
    int channels = set == GIM_DECLARE_SHADERTOY ? GIM_SHADERTOY_CHANNELS : count_channels(pass);
    g_autoptr(GString) text = g_string_new(NULL);
    const gim_host_uniform *tables[] = {GIM_HOST_UNIFORMS, pass->host_uniforms};
    for (int i = 0; i < GIM_COUNT(tables) && tables[i]; i++)
        for (const gim_host_uniform *uniform = tables[i]; uniform->info.name; uniform++) {
            if (!is_declared(uniform, pass, set))
                continue;
            gim_type type = uniform->info.type;
            type.length = type.length ? channels : 0;
            g_autofree char *type_name = gim_type_name(type);
            g_string_append_printf(text, "%s %s %s;\n", qualifiers, type_name, uniform->info.name);
        }
    for (int channel = 0; channel < channels; channel++)
        g_string_append_printf(text, "%s %s %s;\n", qualifiers, sampler_type(pass, channel),
                               gim_input_for_channel(channel).sampler);
    const gim_source *source =
        gim_store_add(store, GIM_SOURCE_HOST, "<host uniforms>", text->str, NULL);
    gim_source_tokenize(store, source, tokens);
}
