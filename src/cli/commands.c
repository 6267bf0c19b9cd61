#include "cli/commands.h"

#include "base/embedded.h"

const gim_command GIM_COMMANDS[] = {
    {"run", "[FILE]", "Show a shader in a window, and reload it on each save", 0, 1,
     gim_command_run},
    {"new", "PATH", "Write a starter shader", 0, 1, gim_command_new},
    {"render", "[FILE] -o OUT", "Draw pictures, video or sound, with no display", 0, 1,
     gim_command_render},
    {"check", "FILE...", "Compile, with no GL", 1, G_MAXINT, gim_command_check},
    {"test", "[PATH...]", "Run the *.test.glsl files found there", 0, G_MAXINT, gim_command_test},
    {"eval", "EXPR [FILE]", "Compute a GLSL expression on the GPU", 1, 2, gim_command_eval},
    {"probe", "FILE", "Show a pixel's floats and prints, or where a NaN came from", 1, 1,
     gim_command_probe},
    {"uniforms", "FILE", "Show the values that a shader receives", 1, 1, gim_command_uniforms},
    {"bench", "FILE", "Time the compile and each pass", 1, 1, gim_command_bench},
    {"import", "FILE.json -o DIR", "Turn Shadertoy JSON into editable files", 1, 1,
     gim_command_import},
    {"bundle", "FILE -o OUT", "Flatten a shader for shadertoy.com", 1, 1, gim_command_bundle},
    {"info", "", "Show the devices, limits and optional parts", 0, 0, gim_command_info},
    {0},
};

int gim_exit_status(gim_status status) {
    switch (status) {
    case GIM_OK: return 0;
    case GIM_ERR_SHADER:
    case GIM_ERR_LOOP_LIMIT: return 1;
    case GIM_ERR_GL:
    case GIM_ERR_HELPER: return 3;
    default: return 2;
    }
}

gim_shader_desc gim_cli_shader(const gim_arguments *arguments, const char *path) {
    return (gim_shader_desc){
        .path = path,
        .include_dirs = gim_argument_list(arguments, "include"),
        .defines = gim_argument_list(arguments, "define"),
        .channels = gim_argument_list(arguments, "channel"),
        .media_dir = gim_argument(arguments, "media"),
        .pick = gim_argument(arguments, "pick"),
        .stand_ins = gim_argument(arguments, "stand-ins"),
        .no_optimize = gim_argument(arguments, "no-optimize"),
    };
}

gim_shader_desc gim_cli_shader_or_template(const gim_arguments *arguments, const char *path) {
    gim_shader_desc shader = gim_cli_shader(arguments, path ? path : "template");
    shader.source = path ? NULL : gim_embedded_text("examples/template.glsl");
    return shader;
}

gim_session *gim_cli_load(const gim_arguments *arguments, const gim_shader_desc *shader,
                          gim_error *err) {
    g_autoptr(gim_session) session = gim_session_new();
    session->allow_cut_loops = gim_argument(arguments, "allow-cut-loops");
    if (!gim_session_load(session, shader, gim_playback_arguments(arguments), err))
        return NULL;
    if (session->project->shader_count > 1 && !shader->pick)
        gim_print_line(stderr,
                       "gimbal: note: taking the first of %d shaders; --pick chooses another",
                       session->project->shader_count);
    return g_steal_pointer(&session);
}

bool gim_cli_device(const gim_arguments *arguments, int *device, gim_error *err) {
    *device = -1;
    return gim_argument_integer(arguments, "device", 0, 1000, device, err);
}

bool gim_cli_start(const gim_arguments *arguments, gim_session *session, gim_scene_desc desc,
                   gim_error *err) {
    int device;
    desc.optimize = !gim_argument(arguments, "no-optimize");
    if (!gim_cli_device(arguments, &device, err) ||
        !gim_session_start(session, NULL, device, &desc, err))
        return false;
    GIM_EACH_POINTER (char, note, session->scene->notes)
        gim_print_line(stderr, "gimbal: note: %s", note);
    return true;
}

gim_session *gim_cli_open(const gim_arguments *arguments, gim_error *err) {
    gim_shader_desc shader = gim_cli_shader(arguments, gim_operand(arguments, 0));
    g_autoptr(gim_session) session = gim_cli_load(arguments, &shader, err);
    return session && gim_cli_start(arguments, session, (gim_scene_desc){0}, err)
               ? g_steal_pointer(&session)
               : NULL;
}

bool gim_cli_frames(const gim_arguments *arguments, const gim_playback *playback, int *frames,
                    gim_error *err) {
    double duration = 0;
    if (!gim_argument_integer(arguments, "frames", 1, GIM_MAX_FRAME, frames, err) ||
        !gim_argument_number(arguments, "duration", 1e-9, GIM_MAX_FRAME / playback->fps, &duration,
                             err))
        return false;
    if (duration > 0)
        *frames = MAX((int)lround(duration * playback->fps), 1);
    return true;
}

int gim_cli_report_written(const gim_arguments *arguments, const char *path, const char *advice) {
    g_autoptr(json_t) document = json_pack("{so}", "output", gim_json_text(path));
    g_autofree char *quoted =
        strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "./_-") == strlen(path)
            ? g_strdup(path)
            : g_shell_quote(path);
    if (gim_argument(arguments, "json"))
        gim_print_document(document);
    else if (advice)
        gim_print_line(stdout, "%s: gimbal run %s", advice, quoted);
    return 0;
}
