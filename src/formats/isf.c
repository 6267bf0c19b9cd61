/* The Interactive Shader Format: one program, drawn once for each pass that its header lists. */
#include "base/value.h"
#include "formats/directives.h"
#include "formats/format.h"
#include "formats/isf_header.h"
#include "formats/wrapper.h"
#include "project/media_files.h"

typedef struct {
    gim_project *project;
    const gim_source *fragment;
    const gim_source *vertex; /* NULL if there is none */
    const gim_isf_header *header;
    GPtrArray *inputs; /* gim_input: those that every pass has */
    GPtrArray *passes; /* gim_pass: one for each of the header's */
} reader;

static int time_delta(const gim_frame_inputs *frame, double *values) {
    values[0] = frame->playback->frame > 0 ? frame->playback->time_delta : 0;
    return 1;
}

static int date(const gim_frame_inputs *frame, double *values) {
    gim_host_uniform_value("iDate", frame, values);
    values[1] += 1;
    return 4;
}

static const gim_host_uniform UNIFORMS[] = {
    {.info = {.name = "RENDERSIZE",
              .type = GIM_HOST_VEC(2),
              .hosts = "ISF",
              .meaning = "The pass's width and height in pixels"},
     .same_as = "iResolution"},
    {.info = {.name = "TIME",
              .type = GIM_HOST_FLOAT,
              .hosts = "ISF",
              .meaning = "Seconds since the start"},
     .flags = GIM_HOST_ANIMATED,
     .same_as = "iTime"},
    {.info = {.name = "TIMEDELTA",
              .type = GIM_HOST_FLOAT,
              .hosts = "ISF",
              .meaning = "Seconds since the last frame, and 0 in the first"},
     .flags = GIM_HOST_ANIMATED,
     .compute = time_delta,
     .in_page = "timeDeltaFromZero"},
    {.info = {.name = "FRAMEINDEX",
              .type = GIM_HOST_INT,
              .hosts = "ISF",
              .meaning = "The frame's number, from 0"},
     .flags = GIM_HOST_ANIMATED,
     .same_as = "iFrame"},
    {.info = {.name = "DATE",
              .type = GIM_HOST_VEC(4),
              .hosts = "ISF",
              .meaning = "Year, month from 1, day, and seconds since midnight"},
     .flags = GIM_HOST_ANIMATED,
     .compute = date,
     .in_page = "dateFromOne"},
    {.info.name = NULL},
};

static bool is_vertex_shader(const char *text) {
    g_autofree char *header = gim_isf_header_text(text, NULL);
    return !header && (strstr(text, "isf_vertShaderInit") || strstr(text, "vv_vertShaderInit"));
}

static bool recognizes(const gim_root_file *file) {
    static const char *const KEYS[] = {"\"ISFVSN\"", "\"INPUTS\"", "\"CATEGORIES\""};
    static const char *const NAMES[] = {"RENDERSIZE", "_FragNormCoord"};
    g_autofree char *header = gim_isf_header_text(file->text, NULL);
    if (!header)
        return gim_has_extension(file->path, "vs") && is_vertex_shader(file->code);
    /* Code for Shadertoy may have kept the header of the file that it was made from. */
    if (strstr(file->code, "mainImage") && !gim_root_file_has(file, "main", "\\bmain\\s*\\("))
        return false;
    for (int i = 0; i < GIM_COUNT(KEYS); i++)
        if (strstr(header, KEYS[i]))
            return true;
    for (int i = 0; i < GIM_COUNT(NAMES); i++)
        if (strstr(file->code, NAMES[i]))
            return true;
    return false;
}

/* The path with another extension, which is in lower case unless only upper case is there. */
static const char *sibling_path(gim_store *store, const char *path, const char *extension) {
    const char *dot = strrchr(gim_media_base_name(path), '.');
    int length = dot ? (int)(dot - path) : (int)strlen(path);
    g_autofree char *upper_case = g_ascii_strup(extension, -1);
    const char *usual = gim_store_printf(store, "%.*s.%s", length, path, extension);
    const char *other = gim_store_printf(store, "%.*s.%s", length, path, upper_case);
    return gim_store_probe(store, usual) || !gim_store_probe(store, other) ? usual : other;
}

/* Either file of a pair opens both. */
static bool read_sources(reader *r, const gim_source *root, gim_error *err) {
    gim_store *store = r->project->store;
    if (is_vertex_shader(root->text)) {
        r->vertex = root;
        r->fragment = gim_store_read(store, sibling_path(store, root->path, "fs"), err);
        return r->fragment;
    }
    r->fragment = root;
    const char *path = sibling_path(store, root->path, "vs");
    if (gim_has_extension(root->path, "vs") || !gim_store_probe(store, path))
        return true;
    r->vertex = gim_store_read(store, path, err);
    return r->vertex;
}

static const gim_isf_pass *stated_pass(const reader *r, guint number) {
    return &g_array_index(r->header->passes, gim_isf_pass, number);
}

static bool draws_to(const gim_isf_pass *pass, const char *target) {
    return g_strcmp0(pass->target, target) == 0;
}

static bool is_first_of_its_target(const reader *r, guint number) {
    const char *target = stated_pass(r, number)->target;
    for (guint earlier = 0; earlier < number; earlier++)
        if (draws_to(stated_pass(r, earlier), target))
            return false;
    return target;
}

static void declare_sampler(gim_wrapper *wrapper, int offset, const char *name, int channel) {
    if (channel == GIM_NO_CHANNEL)
        gim_wrapper_add(wrapper, offset, "uniform sampler2D %s;", name);
    else
        gim_wrapper_add(wrapper, offset, "layout(binding = %d) uniform sampler2D %s;", channel,
                        name);
    gim_wrapper_add(wrapper, offset, "#define _%s_imgRect vec4(0, 0, 1, 1)", name);
    gim_wrapper_add(wrapper, offset, "#define _%s_imgSize IMG_SIZE(%s)", name, name);
    gim_wrapper_add(wrapper, offset, "#define _%s_flip false", name);
}

/* What comes before the code of both stages. It is shown as the header, wherever it is used. */
static const gim_source *make_declarations(const reader *r, bool is_vertex, gim_error *err) {
    g_autoptr(gim_wrapper) wrapper = gim_wrapper_new(r->project->store, r->fragment);
    gim_wrapper_add_file(wrapper, is_vertex ? "isf_vertex.glsl" : "isf_fragment.glsl");
    gim_wrapper_add_file(wrapper, "isf.glsl");
    GIM_EACH (gim_isf_input, input, r->header->inputs) {
        if (input->kind != GIM_ISF_VALUE)
            continue;
        g_autofree char *type = gim_type_name(input->type);
        g_autofree char *value = gim_value_text(input->type, input->initial);
        gim_wrapper_add(wrapper, input->offset, "uniform %s %s = %s;", type, input->name, value);
    }
    GIM_EACH (gim_isf_input, input, r->header->inputs) {
        const gim_input *fed = gim_inputs_find(r->inputs, input->name, GIM_NO_CHANNEL);
        if (fed)
            declare_sampler(wrapper, input->offset, input->name, fed->channel);
    }
    for (guint i = 0; i < r->header->passes->len; i++)
        if (is_first_of_its_target(r, i))
            declare_sampler(wrapper, stated_pass(r, i)->offset, stated_pass(r, i)->target,
                            GIM_NO_CHANNEL);
    return gim_wrapper_source(wrapper, err);
}

/* A pass whose only code is one of ours, which reads the input as ISF_SOURCE. */
static gim_pass *add_own_pass(const reader *r, gim_pass_desc desc, const char *file,
                              const gim_input *input, gim_error *err) {
    g_autoptr(gim_wrapper) wrapper = gim_wrapper_new(r->project->store, r->fragment);
    declare_sampler(wrapper, 0, input->sampler, input->channel);
    gim_wrapper_add(wrapper, 0, "#define ISF_SOURCE %s", input->sampler);
    gim_wrapper_add_file(wrapper, file);
    desc.source = gim_wrapper_source(wrapper, err);
    gim_pass *pass = desc.source ? gim_project_add_pass(r->project, &desc, err) : NULL;
    if (pass)
        gim_inputs_put(pass->inputs, input);
    return pass;
}

/* Our audio texture has both spectrum and waveform, so a pass makes ISF's picture from it. */
static bool add_audio_pass(const reader *r, const gim_isf_input *stated, gim_input *input,
                           gim_error *err) {
    const char *defines[] = {stated->kind == GIM_ISF_SPECTRUM ? "ISF_SPECTRUM" : NULL, NULL};
    gim_pass_desc desc = {.kind = GIM_PASS_BUFFER,
                          .name = stated->name,
                          .defines = defines,
                          .size = {.width = stated->columns, .height = 1}};
    input->kind = GIM_INPUT_AUDIO;
    const gim_pass *pass = add_own_pass(r, desc, "isf_audio.glsl", input, err);
    if (pass)
        *input = gim_input_from_pass(stated->name, input->channel, pass);
    return pass;
}

static bool is_named_in_code(const reader *r, const gim_isf_input *input) {
    const char *code = strstr(r->fragment->text + input->offset, "*/");
    return r->vertex || strstr(code, input->name) || strstr(code, "#include");
}

static void find_import(const reader *r, const gim_isf_input *stated, gim_input *input) {
    input->source = stated->path;
    input->is_left_to_user = false;
    if (gim_media_kind(stated->path) == GIM_INPUT_VIDEO)
        input->kind = GIM_INPUT_VIDEO;
    if (!gim_media_find_at(r->project, input,
                           gim_path_beside(r->project->store, r->fragment, stated->path)))
        gim_media_find_stock(r->project, input);
}

/* Pictures and audio take the channels in the header's order, except that a filter's picture is
 * always on the first. */
static bool read_inputs(const reader *r, gim_error *err) {
    gim_arena *arena = r->project->store->arena;
    int next_channel = 0;
    GIM_EACH (gim_isf_input, stated, r->header->inputs)
        next_channel += stated->kind == GIM_ISF_IMAGE && gim_equal(stated->name, "inputImage");
    GIM_EACH (gim_isf_input, stated, r->header->inputs) {
        if (stated->kind == GIM_ISF_VALUE) {
            g_hash_table_insert(r->project->hints, (char *)stated->name,
                                gim_arena_copy(arena, &stated->hints, sizeof stated->hints));
            continue;
        }
        gim_input input = gim_input_to_supply(stated->name, GIM_NO_CHANNEL);
        if (stated->kind == GIM_ISF_IMPORTED) {
            find_import(r, stated, &input);
        } else if (stated->kind == GIM_ISF_IMAGE && gim_equal(stated->name, "inputImage")) {
            input.channel = 0;
        } else if (next_channel < GIM_CHANNELS) {
            input.channel = next_channel;
            next_channel++;
        }
        bool is_audio = stated->kind == GIM_ISF_WAVEFORM || stated->kind == GIM_ISF_SPECTRUM;
        if (is_audio && is_named_in_code(r, stated) && !add_audio_pass(r, stated, &input, err))
            return false;
        gim_inputs_put(r->inputs, &input);
    }
    return true;
}

/* Whether the last pass is of another size than the frame, and so cannot be the Image pass. */
static bool ends_in_sized_pass(const reader *r) {
    const gim_pass_size *size = &stated_pass(r, r->header->passes->len - 1)->size;
    return size->width_formula || size->height_formula;
}

static gim_pass_desc describe_pass(const reader *r, guint number) {
    gim_store *store = r->project->store;
    const gim_isf_pass *stated = stated_pass(r, number);
    bool is_image = number + 1 == r->header->passes->len && !ends_in_sized_pass(r);
    gim_pass_desc desc = {.kind = is_image ? GIM_PASS_IMAGE : GIM_PASS_BUFFER,
                          .source = r->fragment,
                          .size = stated->size};
    if (stated->target)
        desc.format = stated->is_float ? GIM_FORMAT_RGBA32F : GIM_FORMAT_RGBA8;
    if (is_first_of_its_target(r, number))
        desc.name = stated->target;
    else if (is_image)
        desc.name = gim_arena_take(store->arena, gim_path_stem(r->fragment->path));
    else
        desc.name = gim_store_printf(store, "Pass %u", number);
    return desc;
}

static bool add_passes(const reader *r, gim_error *err) {
    const gim_source *before = make_declarations(r, false, err);
    const gim_source *before_vertex = r->vertex ? make_declarations(r, true, err) : before;
    if (!before || !before_vertex)
        return false;
    for (guint number = 0; number < r->header->passes->len; number++) {
        /* As a constant, it lets the driver drop the other passes' code. */
        const char *defines[] = {gim_store_printf(r->project->store, "PASSINDEX=%u", number), NULL};
        gim_pass_desc desc = describe_pass(r, number);
        desc.before = before;
        desc.defines = defines;
        gim_pass *pass = gim_project_add_pass(r->project, &desc, err);
        if (!pass)
            return false;
        g_ptr_array_add(r->passes, pass);
        if (!r->vertex)
            continue;
        if (!gim_project_add_wrapped_vertex_stage(r->project, pass, before_vertex, r->vertex, NULL,
                                                  err))
            return false;
        gim_mesh_draw two_triangles = {.kind = GIM_MESH_TRIANGLE, .instances = 2};
        g_array_append_val(pass->meshes, two_triangles);
    }
    return true;
}

/* What pass `number` reads under a target's name: the latest earlier pass that draws to it; or
 * else, if it is persistent, the last such pass of the frame before; or else transparent black. */
static gim_input target_input(const reader *r, const char *target, guint number) {
    static uint8_t transparent[4];
    static const gim_image EMPTY = {
        .width = 1, .height = 1, .depth = 1, .channels = 4, .data = transparent};
    const gim_pass *earlier = NULL;
    const gim_pass *last = NULL;
    bool is_persistent = false;
    for (guint i = 0; i < r->passes->len; i++) {
        if (!draws_to(stated_pass(r, i), target))
            continue;
        last = r->passes->pdata[i];
        earlier = i < number ? last : earlier;
        is_persistent |= stated_pass(r, i)->is_persistent;
    }
    if (earlier || is_persistent)
        return gim_input_from_pass(target, GIM_NO_CHANNEL, earlier ? earlier : last);
    gim_input input = gim_input_to_supply(target, GIM_NO_CHANNEL);
    input.kind = GIM_INPUT_MEMORY;
    input.image = &EMPTY;
    input.stamp = "transparent";
    return input;
}

static void connect_passes(const reader *r) {
    for (guint number = 0; number < r->passes->len; number++) {
        gim_pass *pass = r->passes->pdata[number];
        GIM_EACH_POINTER (gim_input, input, r->inputs)
            gim_inputs_put(pass->inputs, input);
        for (guint i = 0; i < r->passes->len; i++) {
            if (!is_first_of_its_target(r, i))
                continue;
            gim_input input = target_input(r, stated_pass(r, i)->target, number);
            gim_inputs_put(pass->inputs, &input);
        }
    }
}

static bool add_showing_pass(const reader *r, gim_error *err) {
    guint last = r->passes->len - 1;
    gim_input shown =
        gim_input_from_pass(stated_pass(r, last)->target, GIM_NO_CHANNEL, r->passes->pdata[last]);
    gim_pass_desc desc = {.kind = GIM_PASS_IMAGE, .name = "Image"};
    return add_own_pass(r, desc, "isf_show.glsl", &shown, err);
}

static bool read_isf(gim_project *project, const char *text, const gim_shader_desc *desc,
                     gim_error *err) {
    g_auto(gim_isf_header) header = {0};
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) passes = g_ptr_array_new();
    reader r = {.project = project, .header = &header, .inputs = inputs, .passes = passes};
    const gim_source *root = gim_add_root(project, text, err);
    if (!root || !read_sources(&r, root, err))
        return false;
    if (!gim_isf_header_read(project->store, r.fragment, &header, err))
        return false;
    if (!read_inputs(&r, err) || !add_passes(&r, err))
        return false;
    connect_passes(&r);
    if (ends_in_sized_pass(&r) && !add_showing_pass(&r, err))
        return false;
    const gim_pass *first = passes->pdata[0];
    gim_note_connections(project, first->fragment, NULL,
                         "an ISF file, whose header names its inputs");
    return gim_read_common_directives(project, err);
}

const gim_format gim_format_isf = {.name = "isf",
                                   .title = "ISF",
                                   .uniforms = UNIFORMS,
                                   .is_wrapped = true,
                                   .recognizes = recognizes,
                                   .read = read_isf};
