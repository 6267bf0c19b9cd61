#include "project/host_uniforms.h"

static int store(double *values, const double *from, int count) {
    memcpy(values, from, count * sizeof *from);
    return count;
}

static int store_scalar(double *values, double value) {
    return store(values, &value, 1);
}

/* Adding zero turns a negative zero into a plain one. */
static int store_floats(double *values, const float *from, int count) {
    for (int i = 0; i < count; i++)
        values[i] = from[i] + 0.0;
    return count;
}

/* A Sound pass has no picture of its own, so it is told the frame's size. */
static int resolution(const gim_frame_inputs *frame, double *values) {
    int width = frame->playback->width, height = frame->playback->height;
    if (frame->pass->kind != GIM_PASS_SOUND)
        gim_pass_pixels(frame->pass, frame->playback, &width, &height);
    return store(values, (double[]){width, height, 1}, 3);
}

static int seconds(const gim_frame_inputs *frame, double *values) {
    return store_scalar(values, frame->playback->time);
}

static int time_delta(const gim_frame_inputs *frame, double *values) {
    return store_scalar(values, frame->playback->time_delta);
}

static int frame_number(const gim_frame_inputs *frame, double *values) {
    return store_scalar(values, frame->playback->frame);
}

static int frame_rate(const gim_frame_inputs *frame, double *values) {
    return store_scalar(values, frame->playback->frame_rate);
}

static int mouse(const gim_frame_inputs *frame, double *values) {
    return store(values, frame->playback->mouse, 4);
}

static int pointer(const gim_frame_inputs *frame, double *values) {
    return store(values, frame->playback->pointer, 2);
}

static int date(const gim_frame_inputs *frame, double *values) {
    const double *start = frame->playback->date;
    return store(values, (double[]){start[0], start[1], start[2], start[3] + frame->playback->time},
                 4);
}

static int sample_rate(const gim_frame_inputs *frame, double *values) {
    return store_scalar(values, GIM_AUDIO_RATE);
}

static int channel_times(const gim_frame_inputs *frame, double *values) {
    return store(values, frame->channel_times, GIM_CHANNELS);
}

static int channel_sizes(const gim_frame_inputs *frame, double *values) {
    memcpy(values, frame->channel_sizes, sizeof frame->channel_sizes);
    return 3 * GIM_CHANNELS;
}

static int sample_offset(const gim_frame_inputs *frame, double *values) {
    return frame->pass->kind == GIM_PASS_SOUND ? store_scalar(values, frame->first_sample) : 0;
}

static int time_offset(const gim_frame_inputs *frame, double *values) {
    return frame->pass->kind == GIM_PASS_SOUND
               ? store_scalar(values, frame->first_sample / GIM_AUDIO_RATE)
               : 0;
}

static gim_view view_of(const gim_frame_inputs *frame) {
    return gim_camera_view(&frame->playback->camera, frame->playback->time);
}

static int eye(const gim_frame_inputs *frame, double *values) {
    gim_view view = view_of(frame);
    vec3 position;
    gim_view_eye(&view, position);
    return store_floats(values, position, 3);
}

static int camera_from_world(const gim_frame_inputs *frame, double *values) {
    gim_view view = view_of(frame);
    mat4 matrix;
    gim_view_matrix(&view, matrix);
    return store_floats(values, (float *)matrix, 16);
}

static int world_from_camera(const gim_frame_inputs *frame, double *values) {
    gim_view view = view_of(frame);
    mat4 matrix;
    gim_view_matrix(&view, matrix);
    glm_inv_tr(matrix);
    return store_floats(values, (float *)matrix, 16);
}

static int clip_from_camera(const gim_frame_inputs *frame, double *values) {
    gim_view view = view_of(frame);
    mat4 matrix;
    gim_view_projection(&view, (float)frame->playback->width / (float)frame->playback->height,
                        matrix);
    return store_floats(values, (float *)matrix, 16);
}

static int world_from_model(const gim_frame_inputs *frame, double *values) {
    const gim_transform *model = &frame->playback->model;
    vec3 angles;
    for (int i = 0; i < 3; i++)
        angles[i] = glm_rad((float)model->rotation[i]);
    mat4 matrix;
    glm_euler_yxz(angles, matrix);
    glm_scale_uni(matrix, (float)model->scale);
    gim_vec3_from_doubles(model->position, matrix[3]);
    return store_floats(values, (float *)matrix, 16);
}

#define PER_CHANNEL(size)                                                                          \
    { .scalar = GIM_FLOAT, .rows = size, .columns = 1, .length = GIM_SHADERTOY_CHANNELS }

/* Shadertoy declares these in every pass that draws a picture. */
#define PICTURE_FLAGS (GIM_HOST_SHADERTOY | GIM_HOST_NOT_IN_ITS_SOUND)

const gim_host_uniform GIM_HOST_UNIFORMS[] = {
    {.info = {.name = "iResolution",
              .type = GIM_HOST_VEC(3),
              .hosts = "Shadertoy",
              .meaning = "The pass's width and height in pixels, and 1"},
     .flags = PICTURE_FLAGS,
     .compute = resolution,
     .in_page = "resolution"},
    {.info = {.name = "iTime",
              .type = GIM_HOST_FLOAT,
              .hosts = "Shadertoy",
              .meaning = "Seconds since the start"},
     .flags = PICTURE_FLAGS | GIM_HOST_ANIMATED,
     .compute = seconds,
     .in_page = "time"},
    {.info = {.name = "iTimeDelta",
              .type = GIM_HOST_FLOAT,
              .hosts = "Shadertoy",
              .meaning = "Seconds since the last frame"},
     .flags = PICTURE_FLAGS | GIM_HOST_ANIMATED,
     .compute = time_delta,
     .in_page = "timeDelta"},
    {.info = {.name = "iFrame",
              .type = GIM_HOST_INT,
              .hosts = "Shadertoy",
              .meaning = "The frame's number, from 0"},
     .flags = PICTURE_FLAGS | GIM_HOST_ANIMATED,
     .compute = frame_number,
     .in_page = "frame"},
    {.info = {.name = "iFrameRate",
              .type = GIM_HOST_FLOAT,
              .hosts = "Shadertoy",
              .meaning = "Frames a second"},
     .flags = PICTURE_FLAGS | GIM_HOST_ANIMATED,
     .compute = frame_rate,
     .in_page = "frameRate"},
    {.info = {.name = "iMouse",
              .type = GIM_HOST_VEC(4),
              .hosts = "Shadertoy",
              .meaning = "The last dragged pixel, then the clicked one; z is negative with no "
                         "button down, and w after the click"},
     .flags = PICTURE_FLAGS,
     .compute = mouse,
     .in_page = "mouse"},
    {.info = {.name = "iDate",
              .type = GIM_HOST_VEC(4),
              .hosts = "Shadertoy",
              .meaning = "Year, month from 0, day, and seconds since midnight"},
     .flags = GIM_HOST_SHADERTOY | GIM_HOST_ANIMATED,
     .compute = date,
     .in_page = "date"},
    {.info = {.name = "iSampleRate",
              .type = GIM_HOST_FLOAT,
              .hosts = "Shadertoy",
              .meaning = "Samples of sound a second: 44100"},
     .flags = GIM_HOST_SHADERTOY,
     .compute = sample_rate},
    {.info = {.name = "iChannelTime",
              .type = PER_CHANNEL(1),
              .hosts = "Shadertoy",
              .meaning = "Seconds into each channel's audio or video"},
     .flags = GIM_HOST_SHADERTOY | GIM_HOST_CHANNELS | GIM_HOST_CHANNEL_TIME,
     .compute = channel_times},
    {.info = {.name = "iChannelResolution",
              .type = PER_CHANNEL(3),
              .hosts = "Shadertoy",
              .meaning = "Each channel's size in pixels"},
     .flags = GIM_HOST_SHADERTOY | GIM_HOST_CHANNELS,
     .compute = channel_sizes,
     .in_page = "channelSizes"},
    {.info = {.name = "iTimeOffset",
              .type = GIM_HOST_FLOAT,
              .hosts = "Shadertoy",
              .meaning = "In a Sound pass, when the block starts"},
     .flags = GIM_HOST_SHADERTOY | GIM_HOST_SOUND_ONLY,
     .compute = time_offset},
    {.info = {.name = "iSampleOffset",
              .type = GIM_HOST_INT,
              .hosts = "Shadertoy",
              .meaning = "In a Sound pass, the block's first sample"},
     .flags = GIM_HOST_SHADERTOY | GIM_HOST_SOUND_ONLY,
     .compute = sample_offset},
    {.info = {.name = "iGlobalTime",
              .type = GIM_HOST_FLOAT,
              .hosts = "Shadertoy, formerly",
              .meaning = "As iTime"},
     .flags = GIM_HOST_ANIMATED,
     .compute = seconds,
     .on_shadertoy = "iTime"},
    {.info =
         {.name = "u_time", .type = GIM_HOST_FLOAT, .hosts = "glslViewer", .meaning = "As iTime"},
     .flags = GIM_HOST_ANIMATED,
     .compute = seconds,
     .on_shadertoy = "iTime"},
    {.info = {.name = "u_delta",
              .type = GIM_HOST_FLOAT,
              .hosts = "glslViewer",
              .meaning = "As iTimeDelta",
              .needs_declaration = true},
     .flags = GIM_HOST_ANIMATED,
     .compute = time_delta,
     .on_shadertoy = "iTimeDelta"},
    {.info = {.name = "u_frame",
              .type = GIM_HOST_INT,
              .hosts = "glslViewer",
              .meaning = "As iFrame",
              .needs_declaration = true},
     .flags = GIM_HOST_ANIMATED,
     .compute = frame_number,
     .on_shadertoy = "iFrame"},
    {.info = {.name = "u_date",
              .type = GIM_HOST_VEC(4),
              .hosts = "glslViewer",
              .meaning = "As iDate",
              .needs_declaration = true},
     .flags = GIM_HOST_ANIMATED,
     .compute = date,
     .on_shadertoy = "iDate"},
    {.info = {.name = "u_resolution",
              .type = GIM_HOST_VEC(2),
              .hosts = "glslViewer",
              .meaning = "As iResolution.xy"},
     .compute = resolution,
     .on_shadertoy = "iResolution.xy"},
    {.info = {.name = "u_mouse",
              .type = GIM_HOST_VEC(2),
              .hosts = "glslViewer",
              .meaning = "The pointer in pixels, also with no button down"},
     .flags = GIM_HOST_HOVER,
     .compute = pointer,
     .in_page = "pointer",
     .on_shadertoy = "iMouse.xy"},
    {.info = {.name = "iEye",
              .type = GIM_HOST_VEC(3),
              .hosts = "gimbal",
              .meaning = "The camera's position",
              .needs_declaration = true},
     .flags = GIM_HOST_CAMERA | GIM_HOST_IN_LIBRARY,
     .compute = eye,
     .in_page = "eye"},
    {.info = {.name = "iView",
              .type = GIM_HOST_MAT4,
              .hosts = "gimbal",
              .meaning = "From the world to the camera",
              .needs_declaration = true},
     .flags = GIM_HOST_CAMERA | GIM_HOST_IN_LIBRARY,
     .compute = camera_from_world,
     .in_page = "cameraFromWorld"},
    {.info = {.name = "iProjection",
              .type = GIM_HOST_MAT4,
              .hosts = "gimbal",
              .meaning = "From the camera to clip space",
              .needs_declaration = true},
     .flags = GIM_HOST_CAMERA | GIM_HOST_IN_LIBRARY | GIM_HOST_PROJECTION,
     .compute = clip_from_camera,
     .in_page = "clipFromCamera"},
    {.info = {.name = "iModel",
              .type = GIM_HOST_MAT4,
              .hosts = "gimbal",
              .meaning = "From the model to the world",
              .needs_declaration = true},
     .flags = GIM_HOST_IN_LIBRARY,
     .compute = world_from_model},
    {.info = {.name = "iViewMatrix",
              .type = GIM_HOST_MAT4,
              .hosts = "Shader Toy for VS Code",
              .meaning = "From the camera to the world, despite its name",
              .needs_declaration = true},
     .flags = GIM_HOST_CAMERA,
     .compute = world_from_camera,
     .in_page = "worldFromCamera"},
    {.info = {.name = "iMesh",
              .type = GIM_HOST_INT,
              .hosts = "gimbal",
              .meaning = "In a vertex stage, the number of the mesh being drawn"},
     .flags = GIM_HOST_VERTEX_ONLY},
    {.info.name = NULL},
};

static const gim_host_uniform *find_row(const gim_host_uniform *rows, const char *name) {
    for (const gim_host_uniform *uniform = rows; uniform && uniform->info.name; uniform++)
        if (gim_equal(uniform->info.name, name))
            return uniform;
    return NULL;
}

const gim_host_uniform *gim_host_uniform_find(const char *name) {
    return find_row(GIM_HOST_UNIFORMS, name);
}

const gim_host_uniform *gim_pass_host_uniform(const gim_pass *pass, const char *name) {
    const gim_host_uniform *own = pass ? find_row(pass->host_uniforms, name) : NULL;
    return own ? own : gim_host_uniform_find(name);
}

bool gim_host_uniform_value(const char *name, const gim_frame_inputs *frame, double *values) {
    const gim_host_uniform *uniform = gim_pass_host_uniform(frame->pass, name);
    if (uniform && uniform->describe)
        return uniform->describe(frame, uniform->sampler, values) > 0;
    if (uniform && uniform->same_as)
        uniform = gim_host_uniform_find(uniform->same_as);
    return uniform && uniform->compute && uniform->compute(frame, values) > 0;
}

const gim_host_uniform_info *gim_host_uniform_at(size_t index) {
    return index + 1 < G_N_ELEMENTS(GIM_HOST_UNIFORMS) ? &GIM_HOST_UNIFORMS[index].info : NULL;
}

void gim_camera_uniforms(const gim_playback *playback, double position[3], double view[16],
                         double projection[16]) {
    gim_frame_inputs frame = {.playback = playback};
    eye(&frame, position);
    camera_from_world(&frame, view);
    clip_from_camera(&frame, projection);
}
