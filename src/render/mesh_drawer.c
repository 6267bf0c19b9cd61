#include "render/mesh_drawer.h"

#include "project/models.h"
#include "render/mesh.h"
#include "render/submit.h"

/* A multisampled stand-in for a region's target. */
typedef struct {
    GLuint framebuffer, color, depth;
    GLenum format;
    int width, height;
} multisampled;

struct gim_mesh_drawer {
    GHashTable *builtins; /* a gim_mesh_kind to its gim_mesh */
    GHashTable *models;   /* a pointer to a model's serial number, to its gim_mesh */
    gim_texture depth;
    multisampled samples;
};

gim_mesh_drawer *gim_mesh_drawer_new(void) {
    gim_mesh_drawer *drawer = g_new(gim_mesh_drawer, 1);
    *drawer = (gim_mesh_drawer){
        .builtins = g_hash_table_new_full(NULL, NULL, NULL, gim_mesh_free),
        .models = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, gim_mesh_free)};
    return drawer;
}

void gim_mesh_drawer_free(gim_mesh_drawer *drawer) {
    g_hash_table_unref(drawer->builtins);
    g_hash_table_unref(drawer->models);
    gim_texture_clear(&drawer->depth);
    glDeleteFramebuffers(1, &drawer->samples.framebuffer);
    glDeleteRenderbuffers(1, &drawer->samples.color);
    glDeleteRenderbuffers(1, &drawer->samples.depth);
    g_free(drawer);
}

static gboolean is_unused(void *serial, void *mesh, void *self) {
    return !gim_model_is_alive(*(const uint64_t *)serial);
}

static const gim_mesh *find_mesh(gim_mesh_drawer *drawer, gim_mesh_draw draw) {
    if (!draw.model) {
        void *kind = GINT_TO_POINTER(draw.kind);
        if (!g_hash_table_contains(drawer->builtins, kind))
            g_hash_table_insert(drawer->builtins, kind, gim_mesh_new_builtin(draw.kind));
        return g_hash_table_lookup(drawer->builtins, kind);
    }
    const uint64_t *serial = &draw.model->serial;
    if (!g_hash_table_contains(drawer->models, serial)) {
        g_hash_table_foreach_remove(drawer->models, is_unused, NULL);
        g_hash_table_insert(drawer->models, g_memdup2(serial, sizeof *serial),
                            gim_mesh_new_model(draw.model));
    }
    return g_hash_table_lookup(drawer->models, serial);
}

/* A slow draw can be split into pieces. A piece is an instance, or so many indices of a model's. */
enum { INDICES_PER_PIECE = 1536, MANY_PIECES = 32 };

/* One of the pass's meshes. */
typedef struct {
    const gim_mesh *mesh;
    int instances;
    int pieces; /* in each instance */
} placed_mesh;

/* One region being drawn. */
typedef struct {
    gim_program *program;
    const gim_region *region;
    GArray *meshes; /* placed_mesh */
    int64_t pieces;
    int texture_unit;
} mesh_job;

static void place_meshes(gim_mesh_drawer *drawer, const gim_pass *pass, mesh_job *job) {
    for (int i = 0; i < gim_pass_mesh_count(pass); i++) {
        gim_mesh_draw draw = gim_pass_mesh(pass, i);
        placed_mesh placed = {
            .mesh = find_mesh(drawer, draw), .instances = draw.instances, .pieces = 1};
        if (draw.model)
            placed.pieces = (placed.mesh->index_count - 1) / INDICES_PER_PIECE + 1;
        g_array_append_val(job->meshes, placed);
        job->pieces += (int64_t)placed.instances * placed.pieces;
    }
}

/* Draws one mesh's pieces from `first` up to `end`. Whole instances go in one call. */
static void draw_mesh_pieces(const mesh_job *job, const placed_mesh *placed, int64_t first,
                             int64_t end) {
    while (first < end) {
        int64_t instance = first / placed->pieces;
        int piece = (int)(first % placed->pieces);
        int count = (int)MIN(end - first, placed->pieces - piece);
        gim_mesh_range range = {.first = piece * INDICES_PER_PIECE,
                                .end = (piece + count) * INDICES_PER_PIECE,
                                .instances = 1,
                                .texture_unit = job->texture_unit};
        if (count == placed->pieces) {
            range.end = placed->mesh->index_count;
            range.instances = (int)((end - first) / placed->pieces);
        }
        GIM_SET(job->program, "gim_first_instance", (double)instance);
        gim_mesh_render(placed->mesh, range);
        first += (int64_t)count * range.instances;
    }
}

/* The same, counting through all the meshes in turn. */
static void draw_pieces(const mesh_job *job, int64_t first, int64_t end) {
    int64_t before = 0;
    for (guint i = 0; i < job->meshes->len; i++) {
        const placed_mesh *placed = &g_array_index(job->meshes, placed_mesh, i);
        int64_t count = (int64_t)placed->instances * placed->pieces;
        GIM_SET(job->program, "iMesh", i);
        draw_mesh_pieces(job, placed, CLAMP(first - before, 0, count),
                         CLAMP(end - before, 0, count));
        before += count;
    }
}

/* Each band of rows would run every vertex again. So where there are many pieces, a band stands for
 * its share of those, drawn over the whole region. */
static void draw_band(const void *self, const gim_draw_band *band) {
    const mesh_job *job = self;
    if (job->pieces < MANY_PIECES) {
        gim_region_scissor(job->region, band);
        draw_pieces(job, 0, job->pieces);
    } else {
        draw_pieces(job, (int64_t)ceil(band->start * (double)job->pieces),
                    (int64_t)ceil(band->end * (double)job->pieces));
    }
}

/* Sets the scale and offset that take the frame's clip space to the region's. */
static void set_window(const gim_program *program, const gim_region *r) {
    const gim_magnification *part = &program->magnification;
    double width = r->width * (r->coarseness + 1.0) / part->factor;
    double height = r->height * (r->coarseness + 1.0) / part->factor;
    double left = gim_picture_place(part, 0, r->x + r->jitter[0], r->frame_width);
    double bottom = gim_picture_place(part, 1, r->y + r->jitter[1], r->frame_height);
    GIM_SET(program, "gim_window", r->frame_width / width, r->frame_height / height,
            (r->frame_width - 2 * left) / width - 1, (r->frame_height - 2 * bottom) / height - 1);
}

static void attach_samples(GLuint *renderbuffer, GLenum attachment, GLenum format,
                           const multisampled *samples) {
    enum { SAMPLES = 4 };
    GLint max_samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &max_samples);
    if (!*renderbuffer)
        glGenRenderbuffers(1, renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, MIN(SAMPLES, max_samples), format,
                                     samples->width, samples->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *renderbuffer);
}

static void bind_samples(multisampled *samples, const gim_texture *target) {
    if (!samples->framebuffer)
        glGenFramebuffers(1, &samples->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, samples->framebuffer);
    if (samples->format == target->format && samples->width >= target->width &&
        samples->height >= target->height)
        return;
    samples->format = target->format;
    samples->width = target->width;
    samples->height = target->height;
    attach_samples(&samples->color, GL_COLOR_ATTACHMENT0, target->format, samples);
    attach_samples(&samples->depth, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
}

static void resolve_samples(const gim_gpu *gpu, const gim_region *r) {
    int right = r->target_x + r->width;
    int top = r->target_y + r->height;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gpu->framebuffer);
    glBlitFramebuffer(r->target_x, r->target_y, right, top, r->target_x, r->target_y, right, top,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, gpu->framebuffer);
}

static void attach_depth(gim_mesh_drawer *drawer, gim_gpu *gpu, const gim_region *r) {
    gim_texture_grow(gpu, &drawer->depth, GL_DEPTH_COMPONENT24, r->target->width,
                     r->target->height);
    gim_texture_attach(gpu, r->target, r->face);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, drawer->depth.id, 0);
}

static void clear_region(const gim_region *r) {
    glScissor(r->target_x, r->target_y, r->width, r->height);
    glEnable(GL_SCISSOR_TEST);
    gim_texture_zero_attached(r->target);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static int base_color_unit(const gim_program *program) {
    const gim_uniform *sampler = gim_program_uniform(program, GIM_BASE_COLOR_SAMPLER);
    return sampler && sampler->sampler == GIM_SAMPLER_2D ? gim_program_unit(program, sampler) : -1;
}

void gim_mesh_drawer_draw(gim_mesh_drawer *drawer, gim_program *program, const gim_pass *pass,
                          const gim_region *region) {
    gim_gpu *gpu = program->gpu;
    g_autoptr(GArray) meshes = GIM_ARRAY(placed_mesh);
    mesh_job job = {.program = program,
                    .region = region,
                    .meshes = meshes,
                    .texture_unit = base_color_unit(program)};
    place_meshes(drawer, pass, &job);
    bool is_antialiased = gim_pass_is_antialiased(pass) && !region->has_one_sample &&
                          !region->coarseness && region->target->format != GL_RGBA32UI;
    if (is_antialiased)
        bind_samples(&drawer->samples, region->target);
    else
        attach_depth(drawer, gpu, region);
    set_window(program, region);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    clear_region(region);
    gim_submit(&(gim_submission){.program = program,
                                 .pass = pass->index,
                                 .width = region->width,
                                 .height = region->height,
                                 .draw = draw_band,
                                 .self = &job});
    glBindVertexArray(gpu->vertex_array);
    glDisable(GL_DEPTH_TEST);
    if (is_antialiased)
        resolve_samples(gpu, region);
    else
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, 0, 0);
}
