/* What a new host's format can put in the model, and the engine then draws with no code of its own.
 */
#include "unit.h"

#include "render/scene.h"

/* One file serves as both passes, as in glslViewer. */
static const char SOURCE[] =
    "uniform sampler2D u_buffer;\n"
    "void mainImage(out vec4 o, vec2 p) {\n"
    "#ifdef BUFFER\n"
    "    o = vec4(iResolution.xy / 255., 2., 0.);\n"
    "#else\n"
    "    o = vec4(texelFetch(u_buffer, ivec2(0), 0).xyz * 255., textureSize(u_buffer, 0).x);\n"
    "#endif\n"
    "}";

static gim_project *make_project(gim_pass_size size, gim_pixel_format format) {
    gim_project *project = gim_project_new(&(gim_shader_desc){0}, NULL);
    const gim_source *source =
        gim_store_add(project->store, GIM_SOURCE_FILE, "both.frag", SOURCE, NULL);
    gim_pass *image = gim_project_add_pass(
        project, &(gim_pass_desc){.kind = GIM_PASS_IMAGE, .name = "Image", .source = source}, NULL);
    gim_pass_desc buffer = {.kind = GIM_PASS_BUFFER,
                            .name = "Buffer",
                            .source = source,
                            .defines = (const char *[]){"BUFFER", NULL},
                            .size = size,
                            .format = format};
    gim_input input = gim_input_for_sampler("u_buffer");
    input.kind = GIM_INPUT_PASS;
    input.pass = gim_project_add_pass(project, &buffer, NULL);
    gim_inputs_put(image->inputs, &input);
    gim_project_sort_passes(project);
    return project;
}

static void a_pass_has_its_own_defines_size_and_format(void **state) {
    static const struct {
        gim_pass_size size;
        gim_pixel_format format;
        float expected[4];
    } CASES[] = {
        {.expected = {16, 8, 510, 16}},
        {.size = {.width = 5, .height = 3}, .expected = {5, 3, 510, 5}},
        {.size.scale = 0.25, .format = GIM_FORMAT_RGBA8, .expected = {4, 2, 255, 4}},
    };
    g_autoptr(gim_gpu) gpu = gim_gpu_headless(-1, NULL);
    g_autoptr(gim_diagnostics) notes = gim_diagnostics_new();
    g_autoptr(GPtrArray) no_textures = g_ptr_array_new();
    g_autoptr(gim_playback) playback = gim_playback_new();
    gim_playback_apply(playback,
                       &(gim_event){.kind = GIM_EVENT_SIZE, .size = {.width = 16, .height = 8}});
    gim_playback_seek(playback, 0);
    for (int i = 0; i < GIM_COUNT(CASES); i++) {
        g_autoptr(gim_project) project = make_project(CASES[i].size, CASES[i].format);
        gim_draw_policy policy = {0};
        g_autoptr(gim_scene) scene = gim_scene_new(
            gpu, project,
            &(gim_scene_desc){.policy = &policy, .notes = notes, .textures = no_textures}, NULL);
        assert_true(gim_scene_draw(scene, playback, &(gim_frame_desc){0}, NULL, NULL));
        g_autoptr(gim_image) picture =
            gim_gpu_pass_download(gim_scene_image(scene), playback, true, NULL);
        for (int k = 0; k < 4; k++)
            assert_near(((float *)picture->data)[k], CASES[i].expected[k], 1e-3);
    }
    assert_null(gim_diagnostics_at(notes, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_has_its_own_defines_size_and_format)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
