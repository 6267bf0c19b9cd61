#include "render/draw.h"

#include "base/embedded.h"
#include "render/mesh.h"

/* What a paired program draws into: the even rows and the odd ones. */
typedef struct {
    gim_texture rows[2];
} halves;

struct gim_scratch {
    halves halves[2]; /* for bytes and for floats */
    GLuint interleaved;
    size_t interleaved_size;
    gim_texture depth;
    gim_mesh meshes[GIM_MESH_COUNT];
    GHashTable *builtins; /* file name to program */
};

static void delete_builtin(void *program) {
    glDeleteProgram(GPOINTER_TO_UINT(program));
}

static void free_scratch(gim_scratch *scratch) {
    for (int i = 0; i < 4; i++)
        gim_texture_clear(&scratch->halves[i / 2].rows[i % 2]);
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
        program = gim_program_link((gim_driver_source){0},
                                   (gim_driver_source){.text = gim_embedded_text(name)}, NULL);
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

/* Makes the pixel at (x, y) of what is attached be the frame's pixel at the region's corner, plus
 * `row` rows; and the pixel above it be `row_step` rows further. */
static void place(const gim_program *program, const char *uniform, const gim_region *r, int x,
                  int y, int row, int row_step) {
    int step = r->coarseness + 1, middle = step / 2;
    double left = r->x + middle + 0.5 + r->jitter[0],
           bottom = r->y + row * step + middle + 0.5 + r->jitter[1];
    GIM_SET(program, uniform, step, step * row_step, left - step * (x + 0.5),
            bottom - step * row_step * (y + 0.5));
}

/* Copying through a buffer is several times faster than a merging shader. */
static void interleave(gim_gpu *gpu, const halves *drawn, const gim_region *r, int half_height) {
    gim_scratch *scratch = scratch_of(gpu);
    GLenum type = r->target->format == GL_RGBA8 ? GL_UNSIGNED_BYTE : GL_FLOAT;
    size_t row_size = (size_t)r->width * (type == GL_FLOAT ? 16 : 4),
           size = row_size * 2 * half_height;
    if (!scratch->interleaved)
        glGenBuffers(1, &scratch->interleaved);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, scratch->interleaved);
    if (size > scratch->interleaved_size)
        glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(scratch->interleaved_size = size), NULL,
                     GL_STREAM_COPY);
    glPixelStorei(GL_PACK_ROW_LENGTH, 2 * r->width);
    for (int i = 0; i < 2; i++)
        gim_texture_read(gpu, &drawn->rows[i], 0, (int[]){0, 0, r->width, half_height}, type,
                         GSIZE_TO_POINTER(i * row_size));
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, scratch->interleaved);
    gim_texture_bind_spare(r->target);
    glTexSubImage2D(gim_texture_face(r->target->kind, r->face), 0, r->target_x, r->target_y,
                    r->width, r->height, GL_RGBA, type, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void draw_paired(gim_program *program, const gim_region *r) {
    gim_gpu *gpu = program->gpu;
    bool bytes = r->target->format == GL_RGBA8;
    halves *drawn = &scratch_of(gpu)->halves[!bytes];
    int half_height = (r->height + 1) / 2;
    for (gim_texture *rows = drawn->rows; rows < drawn->rows + 2; rows++)
        gim_texture_shape(gpu, rows, GL_TEXTURE_2D, bytes ? GL_RGBA8 : GL_RGBA32F,
                          MAX(rows->width, r->width), MAX(rows->height, half_height), false);
    place(program, GIM_PLACEMENT, r, 0, 0, 0, 2);
    place(program, GIM_SECOND_PLACEMENT, r, 0, 0, 1, 2);

    gim_texture_attach(gpu, &drawn->rows[0], 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, drawn->rows[1].id,
                           0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glViewport(0, 0, r->width, half_height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, 0, 0);
    interleave(gpu, drawn, r, half_height);
}

static void draw_meshes(gim_program *program, const gim_pass *pass, const gim_region *r) {
    gim_scratch *scratch = scratch_of(program->gpu);
    double width = r->width * (r->coarseness + 1.0), height = r->height * (r->coarseness + 1.0);
    GIM_SET(program, "gim_window", r->frame_width / width, r->frame_height / height,
            (r->frame_width - 2 * (r->x + r->jitter[0])) / width - 1,
            (r->frame_height - 2 * (r->y + r->jitter[1])) / height - 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, scratch->depth.id,
                           0);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glClear(GL_DEPTH_BUFFER_BIT);
    for (guint i = 0; i < MAX(pass->meshes->len, 1); i++) {
        gim_mesh_draw draw = pass->meshes->len ? g_array_index(pass->meshes, gim_mesh_draw, i)
                                               : (gim_mesh_draw){GIM_MESH_TRIANGLE, 1};
        GIM_SET(program, "iMesh", i);
        gim_mesh_render(&scratch->meshes[draw.kind], draw);
    }
    glBindVertexArray(program->gpu->vertex_array);
    glDisable(GL_DEPTH_TEST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, 0, 0);
}

static void draw_single(gim_program *program, const gim_pass *pass, const gim_region *r) {
    gim_gpu *gpu = program->gpu;
    gim_texture *depth = &scratch_of(gpu)->depth;
    bool has_meshes = program->translation->vertex;
    if (has_meshes)
        gim_texture_shape(gpu, depth, GL_TEXTURE_2D, GL_DEPTH_COMPONENT24,
                          MAX(depth->width, r->target->width),
                          MAX(depth->height, r->target->height), false);
    if (program->instrument && program->instrument->repeats_block)
        place(program, GIM_PLACEMENT, r, 0, 0, 0, 1);
    else
        place(program, GIM_PLACEMENT, r, r->target_x, r->target_y, 0, 1);
    gim_texture_attach(gpu, r->target, r->face);
    glViewport(r->target_x, r->target_y, r->width, r->height);
    glScissor(r->target_x, r->target_y, r->width, r->height);
    glEnable(GL_SCISSOR_TEST);
    if (has_meshes || (program->translation->discards && !r->keeps_discarded))
        gim_texture_zero_attached(r->target);
    if (has_meshes)
        draw_meshes(program, pass, r);
    else
        glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_SCISSOR_TEST);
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
    r.face = r.target->kind == GL_TEXTURE_CUBE_MAP ? r.face : 0;
    if (program->checks_cuts && !program->gpu->may_have_cut) {
        program->gpu->may_have_cut = true;
        program->gpu->long_loop = program->long_loop;
    }
    gim_texture_touch(r.target);
    if (program->translation->paired)
        draw_paired(program, &r);
    else
        draw_single(program, pass, &r);
}
