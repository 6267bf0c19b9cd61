/* The pass graph, with each pass as GLSL ES 3.00. */
#include "base/embedded.h"
#include "compile/samplers.h"
#include "glslang_bridge.h"
#include "project/media_files.h"
#include "project/models.h"
#include "render/texture.h"
#include "web/writer.h"

#define VERSION_LINE "#version 300 es\n"

/* One pass being written. */
typedef struct {
    gim_page_writer *writer;
    const gim_pass *pass;
    gim_translated_pass translated;
    int first_index; /* of the project's passes that are in the page */
    json_t *json;
    gim_error *err;
} pass_job;

static bool refuse(const gim_pass *pass, const char *obstacle, gim_error *err) {
    return gim_fail(err, GIM_CODE_UNPORTABLE, "'%s' cannot be in a page: it uses %s", pass->name,
                    obstacle);
}

/* What the input is, if a page cannot have it; otherwise NULL. */
static const char *name_obstacle(const gim_input *input) {
    switch (input->kind) {
    case GIM_INPUT_AUDIO: return "audio";
    case GIM_INPUT_VIDEO: return "video";
    case GIM_INPUT_MICROPHONE: return "a microphone";
    case GIM_INPUT_WEBCAM: return "a webcam";
    default: return NULL;
    }
}

static bool refuse_input(const gim_pass *pass, const gim_input *input, const char *advice,
                         gim_error *err) {
    g_autofree char *file = gim_input_is_file(input->kind) && !input->is_left_to_user
                                ? g_strdup_printf(" '%s'", input->source)
                                : g_strdup("");
    g_autofree char *obstacle =
        g_strdup_printf("%s%s on %s; %s", name_obstacle(input), file, input->sampler, advice);
    return refuse(pass, obstacle, err);
}

static bool is_sampled(const pass_job *job, const gim_input *input) {
    GIM_EACH (gim_uniform, uniform, job->translated.translation->uniforms)
        if (uniform->sampler && uniform->referenced &&
            gim_inputs_find(job->pass->inputs, uniform->name, uniform->channel) == input)
            return true;
    return false;
}

static bool describes_inputs(const pass_job *job) {
    GIM_EACH (gim_uniform, uniform, job->translated.translation->uniforms) {
        const gim_host_uniform *row = gim_pass_host_uniform(job->pass, uniform->name);
        if (uniform->referenced && row && (row->flags & GIM_HOST_CHANNELS))
            return true;
    }
    return false;
}

/* Lists the inputs that the code can observe. The others are not loaded, and so may be missing. */
static bool choose_inputs(const pass_job *job, GPtrArray *inputs) {
    gim_page_writer *writer = job->writer;
    GIM_EACH_POINTER (gim_input, input, job->pass->inputs) {
        if (is_sampled(job, input) || describes_inputs(job)) {
            if (name_obstacle(input))
                return refuse_input(job->pass, input, "--channel can give it a picture instead",
                                    job->err);
            if (!gim_check_present(writer->project, job->pass, input, writer->notes, job->err))
                return false;
            g_ptr_array_add(inputs, input);
        } else if (input->kind == GIM_INPUT_AUDIO && input->paths[0] && !writer->desc.mute) {
            return refuse_input(job->pass, input, "--mute leaves that out", job->err);
        }
    }
    return true;
}

static json_t *input_json(const pass_job *job, const gim_input *input) {
    gim_sampling sampling = gim_input_sampling(input);
    g_autoptr(json_t) json = gim_page_sampling(sampling.min_filter, sampling.mag_filter,
                                               (gim_wrap[]){sampling.wrap, sampling.wrap});
    if (gim_input_has_resolution(input, job->pass))
        json_object_set_new(json, "channel", json_integer(input->channel));
    if (input->kind == GIM_INPUT_PASS) {
        json_object_set_new(json, "pass", json_integer(input->pass->index - job->first_index));
        if (input->pass->index >= job->pass->index && is_sampled(job, input))
            job->writer->has_state = true;
    } else if (input->kind == GIM_INPUT_KEYBOARD) {
        json_object_set_new(json, "keyboardRows", json_integer(gim_input_keyboard_rows(input)));
        job->writer->reads_keys = true;
    } else {
        int texture = gim_page_add_texture(job->writer, input, job->err);
        if (texture < 0)
            return NULL;
        json_object_set_new(json, "texture", json_integer(texture));
    }
    return g_steal_pointer(&json);
}

static json_t *add_array(const pass_job *job, const char *key) {
    json_t *array = json_array();
    json_object_set_new(job->json, key, array);
    return array;
}

static bool add_inputs(const pass_job *job, const GPtrArray *inputs) {
    json_t *list = add_array(job, "inputs");
    GIM_EACH_POINTER (gim_input, input, inputs) {
        json_t *json = input_json(job, input);
        if (!json)
            return false;
        json_array_append_new(list, json);
    }
    return true;
}

static bool is_base_color(const gim_uniform *uniform) {
    return uniform->sampler == GIM_SAMPLER_2D && uniform->referenced &&
           gim_equal(uniform->name, GIM_BASE_COLOR_SAMPLER);
}

static bool add_samplers(const pass_job *job, GPtrArray *inputs) {
    json_t *list = add_array(job, "samplers");
    GIM_EACH (gim_uniform, uniform, job->translated.translation->uniforms) {
        if (!uniform->sampler || !uniform->referenced)
            continue;
        json_t *json = json_pack("{s:s, s:b}", "symbol", uniform->symbol, "isBaseColor",
                                 is_base_color(uniform));
        json_array_append_new(list, json);
        const gim_input *input = gim_inputs_find(inputs, uniform->name, uniform->channel);
        guint index = 0;
        if (!g_ptr_array_find(inputs, input, &index)) {
            gim_note_unfed(job->writer->project, uniform, job->pass->inputs->len > 0,
                           job->writer->notes);
            continue;
        }
        if (!gim_check_sampler(job->translated.assembly, uniform, input, job->err))
            return false;
        json_object_set_new(json, "input", json_integer(index));
    }
    return true;
}

static bool add_meshes(const pass_job *job) {
    json_t *list = add_array(job, "meshes");
    if (!job->pass->vertex)
        return true;
    bool has_textures = false;
    GIM_EACH (gim_uniform, uniform, job->translated.translation->uniforms)
        has_textures |= is_base_color(uniform);
    for (int i = 0; i < gim_pass_mesh_count(job->pass); i++) {
        gim_mesh_draw draw = gim_pass_mesh(job->pass, i);
        int mesh = gim_page_add_mesh(job->writer, draw, has_textures, job->err);
        if (mesh < 0)
            return false;
        json_array_append_new(list,
                              json_pack("{s:i, s:i}", "mesh", mesh, "instances", draw.instances));
    }
    return true;
}

/* What the first error of a glslang log says, without its place in code that the user never saw. */
static char *first_error(const char *log) {
    g_autoptr(GRegex) regex = g_regex_new("ERROR: \\d+:\\d+: *(?:'' : *)?(.*\\S)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, log, 0, &match) ? g_match_info_fetch(match, 1) : g_strdup(log);
}

/* SPIRV-Cross writes some things that GLSL ES 3.00 lacks, and asks for extensions for others. */
static bool check_stage(const pass_job *job, const char *text, const char *stage) {
    static const char DIRECTIVE[] = "\n#extension ";
    const char *extension = strstr(text, DIRECTIVE);
    g_autofree char *lack = NULL;
    if (extension) {
        extension += strlen(DIRECTIVE);
        lack = g_strndup(extension, strcspn(extension, " :"));
    } else {
        char *log = gim_bridge_parse(text, (gim_bridge_parse_options){.stage = stage});
        if (!log)
            return true;
        lack = first_error(log);
        free(log);
    }
    g_autofree char *obstacle = g_strconcat("GLSL that WebGL 2 lacks: ", lack, NULL);
    return refuse(job->pass, obstacle, job->err);
}

static const char *full_screen_stage(void) {
    return gim_embedded_text("host/driver/full_screen.glsl");
}

static bool add_stages(const pass_job *job) {
    const gim_translation *translation = job->translated.translation;
    g_autofree char *fragment = g_strconcat(VERSION_LINE, translation->fragment, NULL);
    g_autofree char *vertex = g_strconcat(
        VERSION_LINE, translation->vertex ? translation->vertex : full_screen_stage(), NULL);
    if (!check_stage(job, fragment, "frag"))
        return false;
    if (translation->vertex && !check_stage(job, vertex, "vert"))
        return false;
    json_object_set_new(job->json, "vertex", json_string(vertex));
    json_object_set_new(job->json, "fragment", json_string(fragment));
    return true;
}

json_t *gim_page_show_stages(void) {
    return json_pack("{s:s+, s:s+}", "vertex", VERSION_LINE, full_screen_stage(), "fragment",
                     VERSION_LINE, gim_embedded_text("host/driver/show_in_page.glsl"));
}

static json_t *side_json(const gim_size_formula *formula, int fixed, double scale,
                         const char *frame_side) {
    if (formula)
        return gim_size_formula_json(formula);
    return fixed ? json_integer(fixed) : json_pack("[s, f, [s]]", "*", scale, frame_side);
}

static void add_target(const pass_job *job) {
    const gim_pass *pass = job->pass;
    const gim_pass_size *size = &pass->size;
    bool discards = !pass->vertex && job->translated.translation->discards;
    bool keeps_picture = discards && pass->kind == GIM_PASS_IMAGE;
    gim_pass_readers readers = gim_project_readers(job->writer->project, pass);
    bool has_history = readers.is_read || keeps_picture;
    job->writer->has_state |= has_history && discards;
    if (pass->kind == GIM_PASS_IMAGE)
        job->writer->image_has_history = has_history;

    json_t *json = job->json;
    json_t *width = side_json(size->width_formula, size->width, size->scale, "width");
    json_t *height = side_json(size->height_formula, size->height, size->scale, "height");
    json_object_set_new(json, "size", json_pack("[o, o]", width, height));
    GLenum kind = pass->kind == GIM_PASS_CUBE ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
    json_object_set_new(json, "kind", json_integer(kind));
    /* Floats would show no more than bytes do, unless they are read. */
    GLenum format = gim_target_format(pass->format, readers.is_read);
    json_object_set_new(json, "format", json_integer(format));
    json_object_set_new(json, "isRead", json_boolean(readers.is_read));
    json_object_set_new(json, "hasMipmaps", json_boolean(readers.needs_mipmaps));
    json_object_set_new(json, "keepsPicture", json_boolean(keeps_picture));
    json_object_set_new(json, "isAntialiased", json_boolean(gim_pass_is_antialiased(pass)));
}

static bool write_pass(pass_job *job) {
    /* The browser's driver is not known, so the code has every workaround. */
    gim_variant variant = {.target = gim_target_strictest(),
                           .calls_vr =
                               job->pass->offers_vr && job->writer->playback->camera.now.shows_vr};
    variant.target.wraps_main = false;
    variant.target.is_webgl = true;
    if (!gim_translate_pass(job->pass, &variant, &job->translated, job->err))
        return false;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    if (!choose_inputs(job, inputs))
        return false;
    json_object_set_new(job->json, "name", gim_json_text(gim_media_base_name(job->pass->name)));
    add_target(job);
    if (!add_stages(job) || !add_samplers(job, inputs))
        return false;
    if (!add_inputs(job, inputs) || !add_meshes(job))
        return false;
    json_t *uniforms =
        gim_page_uniforms(job->writer, job->pass, job->translated.translation, inputs, job->err);
    if (!uniforms)
        return false;
    json_object_set_new(job->json, "uniforms", uniforms);
    return true;
}

json_t *gim_page_passes(gim_page_writer *writer, gim_error *err) {
    g_autoptr(json_t) passes = json_array();
    /* Sound passes come first. */
    int left_out = 0;
    GIM_EACH_POINTER (gim_pass, pass, writer->project->passes) {
        if (pass->kind == GIM_PASS_SOUND) {
            if (!writer->desc.mute)
                return gim_fail_null(err, GIM_CODE_UNPORTABLE,
                                     "a page cannot play the Sound pass (mainSound) of '%s'; "
                                     "--mute leaves that out",
                                     gim_pass_source(pass)->path);
            left_out++;
            continue;
        }
        pass_job job = {.writer = writer,
                        .pass = pass,
                        .first_index = left_out,
                        .json = json_object(),
                        .err = err};
        json_array_append_new(passes, job.json);
        bool is_written = write_pass(&job);
        gim_translated_pass_clear(&job.translated);
        if (!is_written)
            return NULL;
    }
    return g_steal_pointer(&passes);
}
