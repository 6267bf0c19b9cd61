#include "render/draw.h"

#include "base/embedded.h"
#include "render/mesh.h"
#include "render/submit.h"

/* What a paired program draws into. */
typedef struct {
    gim_texture even_rows, odd_rows;
} halves;

struct gim_scratch {
    halves byte_halves, float_halves;
    GLuint interleaved; /* a pixel buffer, where the halves are put together */
    size_t interleaved_size;
    gim_texture depth;
    gim_mesh meshes[GIM_MESH_COUNT];
    GHashTable *builtins; /* file name to program */
};

static void delete_builtin(void *program) {
    glDeleteProgram(GPOINTER_TO_UINT(program));
}

static void clear_halves(halves *both) {
    gim_texture_clear(&both->even_rows);
    gim_texture_clear(&both->odd_rows);
}

static void free_scratch(gim_scratch *scratch) {
    clear_halves(&scratch->byte_halves);
    clear_halves(&scratch->float_halves);
    for (int i = 0; i < GIM_MESH_COUNT; i++)
        gim_mesh_clear(&scratch->meshes[i]);
    gim_texture_clear(&scratch->depth);
    glDeleteBuffers(1, &scratch->interleaved);
    g_hash_table_unref(scratch->builtins);
    g_free(scratch);
}

static gim_scratch *scratch_of(gim_gpu *gpu) {
    if (!gpu->scratch) {
        gpu->scratch = g_new0(gim_scratch, 1);
        gpu->scratch->builtins =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, delete_builtin);
        gpu->free_scratch = free_scratch;
    }
    return gpu->scratch;
}

GLuint gim_program_builtin(gim_gpu *gpu, const char *file) {
    GLuint program = GPOINTER_TO_UINT(g_hash_table_lookup(scratch_of(gpu)->builtins, file));
    if (!program) {
        g_autofree char *name = g_strconcat("host/driver/", file, NULL);
        gim_driver_source full_screen = {0};
        gim_driver_source fragment = {.text = gim_embedded_text(name)};
        program = gim_program_link(full_screen, fragment, NULL);
        g_hash_table_insert(scratch_of(gpu)->builtins, (char *)file, GUINT_TO_POINTER(program));
    }
    glUseProgram(program);
    return program;
}

void gim_draw_filter(gim_gpu *gpu, const gim_texture *source, gim_texture *target) {
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(source->kind, source->id);
    glBindSampler(0, 0);
    gim_texture_attach(gpu, target, 0);
    gim_texture_touch(target);
    glViewport(0, 0, target->width, target->height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* How the pixels of what is attached map to those of a region. */
typedef struct {
    int x, y;     /* the attached pixel that is in the region's first column */
    int row;      /* the row of the region that it is in */
    int row_step; /* the region's rows from one attached row to the next */
} placement;

/* Sets a uniform to the scale and offset that take gl_FragCoord to the frame's pixels. */
static void place(const gim_program *program, const char *uniform, const gim_region *r,
                  placement at) {
    int step_x = r->coarseness + 1;
    int step_y = step_x * at.row_step;
    /* A coarse pixel takes the value of the frame's pixel in its middle. */
    int middle = step_x / 2;
    double left = r->x + middle + 0.5 + r->jitter[0];
    double bottom = r->y + at.row * step_x + middle + 0.5 + r->jitter[1];
    GIM_SET(program, uniform, step_x, step_y, left - step_x * (at.x + 0.5),
            bottom - step_y * (at.y + 0.5));
}

/* Makes a 2D texture at least this large. It never shrinks, so that tiles can share it. */
static void grow(gim_gpu *gpu, gim_texture *texture, GLenum format, int width, int height) {
    gim_texture_shape(gpu, texture, GL_TEXTURE_2D, format, MAX(texture->width, width),
                      MAX(texture->height, height), false);
}

static void bind_pack_buffer(gim_scratch *scratch, size_t size) {
    if (!scratch->interleaved)
        glGenBuffers(1, &scratch->interleaved);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, scratch->interleaved);
    if (size > scratch->interleaved_size) {
        scratch->interleaved_size = size;
        glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_COPY);
    }
}

/* Puts the two halves into the region's target. Copying through a buffer is several times faster
 * than a merging shader. */
static void interleave(gim_gpu *gpu, const halves *drawn, const gim_region *r, int half_height) {
    gim_scratch *scratch = scratch_of(gpu);
    bool has_bytes = r->target->format == GL_RGBA8;
    GLenum type = has_bytes ? GL_UNSIGNED_BYTE : GL_FLOAT;
    size_t row_size = (size_t)r->width * 4 * (has_bytes ? 1 : sizeof(float));
    bind_pack_buffer(scratch, row_size * 2 * half_height);
    /* Each half is read into every second row. With a buffer bound, the pointers are offsets. */
    const int rectangle[] = {0, 0, r->width, half_height};
    glPixelStorei(GL_PACK_ROW_LENGTH, 2 * r->width);
    gim_texture_read(gpu, &drawn->even_rows, 0, rectangle, type, GSIZE_TO_POINTER(0));
    gim_texture_read(gpu, &drawn->odd_rows, 0, rectangle, type, GSIZE_TO_POINTER(row_size));
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, scratch->interleaved);
    gim_texture_bind_spare(r->target);
    glTexSubImage2D(gim_texture_face(r->target->kind, r->face), 0, r->target_x, r->target_y,
                    r->width, r->height, GL_RGBA, type, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void draw_triangle(const void *self, const gim_draw_band *band) {
    glScissor(band->x, band->y, band->width, band->height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_paired(gim_program *program, const gim_pass *pass, const gim_region *r) {
    gim_gpu *gpu = program->gpu;
    gim_scratch *scratch = scratch_of(gpu);
    bool has_bytes = r->target->format == GL_RGBA8;
    halves *drawn = has_bytes ? &scratch->byte_halves : &scratch->float_halves;
    GLenum format = has_bytes ? GL_RGBA8 : GL_RGBA32F;
    int half_height = (r->height + 1) / 2;
    grow(gpu, &drawn->even_rows, format, r->width, half_height);
    grow(gpu, &drawn->odd_rows, format, r->width, half_height);
    place(program, GIM_PLACEMENT, r, (placement){.row = 0, .row_step = 2});
    place(program, GIM_SECOND_PLACEMENT, r, (placement){.row = 1, .row_step = 2});

    gim_texture_attach(gpu, &drawn->even_rows, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, drawn->odd_rows.id,
                           0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glViewport(0, 0, r->width, half_height);
    gim_submit(&(gim_submission){.program = program,
                                 .pass = pass->index,
                                 .width = r->width,
                                 .height = half_height,
                                 .draw = draw_triangle});
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, 0, 0);
    if (!gim_gpu_has_failed(gpu))
        interleave(gpu, drawn, r, half_height);
}

/* Sets the scale and offset that take the frame's clip space to the region's. */
static void set_window(const gim_program *program, const gim_region *r) {
    double width = r->width * (r->coarseness + 1.0);
    double height = r->height * (r->coarseness + 1.0);
    double left = r->x + r->jitter[0];
    double bottom = r->y + r->jitter[1];
    GIM_SET(program, "gim_window", r->frame_width / width, r->frame_height / height,
            (r->frame_width - 2 * left) / width - 1, (r->frame_height - 2 * bottom) / height - 1);
}

/* One region being drawn by a program that is not paired. */
typedef struct {
    gim_program *program;
    const gim_pass *pass;
    const gim_region *region;
} single_draw;

static void scissor_to(const gim_region *r, const gim_draw_band *band) {
    glScissor(r->target_x + band->x, r->target_y + band->y, band->width, band->height);
}

static void draw_full_screen(const void *self, const gim_draw_band *band) {
    const single_draw *d = self;
    scissor_to(d->region, band);
    if (d->program->translation->discards && !d->region->keeps_discarded)
        gim_texture_zero_attached(d->region->target);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* A pass that names no mesh draws the full-screen triangle. */
static int count_meshes(const gim_pass *pass) {
    return MAX((int)pass->meshes->len, 1);
}

static gim_mesh_draw mesh_at(const gim_pass *pass, int index) {
    if (!pass->meshes->len)
        return (gim_mesh_draw){.kind = GIM_MESH_TRIANGLE, .instances = 1};
    return g_array_index(pass->meshes, gim_mesh_draw, index);
}

static int64_t count_instances(const gim_pass *pass) {
    int64_t count = 0;
    for (int i = 0; i < count_meshes(pass); i++)
        count += mesh_at(pass, i).instances;
    return count;
}

/* Draws the instances from `first` up to `end`, counting through all the meshes in turn. */
static void draw_instances(const single_draw *d, int64_t first, int64_t end) {
    gim_scratch *scratch = scratch_of(d->program->gpu);
    int64_t before = 0;
    for (int i = 0; i < count_meshes(d->pass); i++) {
        gim_mesh_draw mesh = mesh_at(d->pass, i);
        int from = (int)CLAMP(first - before, 0, mesh.instances);
        int to = (int)CLAMP(end - before, 0, mesh.instances);
        before += mesh.instances;
        if (from == to)
            continue;
        GIM_SET(d->program, "iMesh", i);
        GIM_SET(d->program, "gim_first_instance", from);
        mesh.instances = to - from;
        gim_mesh_render(&scratch->meshes[mesh.kind], mesh);
    }
}

/* Each band of rows would run every vertex again. So where there are many instances, a band stands
 * for its share of those, drawn over the whole region. */
static void draw_mesh_band(const void *self, const gim_draw_band *band) {
    enum { MANY_INSTANCES = 32 };
    const single_draw *d = self;
    int64_t count = count_instances(d->pass);
    if (count < MANY_INSTANCES) {
        scissor_to(d->region, band);
        draw_instances(d, 0, count);
    } else {
        draw_instances(d, (int64_t)ceil(band->start * (double)count),
                       (int64_t)ceil(band->end * (double)count));
    }
}

static void begin_meshes(gim_program *program, const gim_region *r) {
    set_window(program, r);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                           scratch_of(program->gpu)->depth.id, 0);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glScissor(r->target_x, r->target_y, r->width, r->height);
    glEnable(GL_SCISSOR_TEST);
    gim_texture_zero_attached(r->target);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static void end_meshes(const gim_gpu *gpu) {
    glBindVertexArray(gpu->vertex_array);
    glDisable(GL_DEPTH_TEST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, 0, 0);
}

static void draw_single(gim_program *program, const gim_pass *pass, const gim_region *r) {
    gim_gpu *gpu = program->gpu;
    bool has_meshes = program->translation->vertex != NULL;
    if (has_meshes)
        grow(gpu, &scratch_of(gpu)->depth, GL_DEPTH_COMPONENT24, r->target->width,
             r->target->height);
    placement at = {.x = r->target_x, .y = r->target_y, .row_step = 1};
    /* Such a program itself moves each block of the target to the target's corner. */
    if (program->instrument && program->instrument->repeats_block)
        at = (placement){.row_step = 1};
    place(program, GIM_PLACEMENT, r, at);
    gim_texture_attach(gpu, r->target, r->face);
    glViewport(r->target_x, r->target_y, r->width, r->height);
    if (has_meshes)
        begin_meshes(program, r);
    single_draw d = {.program = program, .pass = pass, .region = r};
    gim_submit(&(gim_submission){.program = program,
                                 .pass = pass->index,
                                 .width = r->width,
                                 .height = r->height,
                                 .draw = has_meshes ? draw_mesh_band : draw_full_screen,
                                 .self = &d});
    if (has_meshes)
        end_meshes(gpu);
}

void gim_draw(gim_program *program, const gim_pass *pass, const gim_region *region) {
    /* The columns take s, t and 1 to a direction, in GL's own layout of the faces. */
    static const double FACES[6][16] = {
        {0, 0, -1, 0, -1, 0, 1, 0, 0}, {0, 0, 1, 0, -1, 0, -1, 0, 0},
        {1, 0, 0, 0, 0, 1, 0, 1, 0},   {1, 0, 0, 0, 0, -1, 0, -1, 0},
        {1, 0, 0, 0, -1, 0, 0, 0, 1},  {-1, 0, 0, 0, -1, 0, 0, 0, -1},
    };
    gim_program_set(program, "gim_face", FACES[region->face]);
    GIM_SET(program, "gim_frame_size", region->frame_width, region->frame_height);
    gim_region r = *region;
    /* One face of a cube pass may be drawn into a 2D texture. */
    if (r.target->kind != GL_TEXTURE_CUBE_MAP)
        r.face = 0;
    gim_texture_touch(r.target);
    if (program->translation->paired)
        draw_paired(program, pass, &r);
    else
        draw_single(program, pass, &r);
}
