/* Going back through the frames of a shader with state, through the public API. */
#include "context_fixture.h"
#include "unit.h"

#include <gimbal/gimbal.h>
#include <gimbal/history.h>
#include <glib.h>

enum { SIDE = 8, VALUES = 4 * SIDE * SIDE, FRAMES = 100 };

#define IMAGE(body) "void mainImage(out vec4 o, vec2 p) {" body "}"
#define BEFORE "texelFetch(iChannel0, ivec2(p), 0)"

/* Every input of every frame leaves its mark, and a discarded pixel shows an older frame. */
static const char BUFFER[] = "#iChannel0 \"self\"\nuniform float k = 1.;\n" IMAGE(
    "if (int(p.x) == iFrame % 11) discard;"
    "o = " BEFORE " + vec4(k, iTime * iTimeDelta, iMouse.x, iDate.w * iFrameRate);");
static const char SOURCE[] = "#iChannel0 \"buffer.glsl\"\n" IMAGE("o = " BEFORE ";");

typedef struct {
    float values[VALUES];
} picture;

static const char *read_buffer(void *self, const char *path) {
    return g_str_has_suffix(path, "buffer.glsl") ? BUFFER : NULL;
}

static gim_shader *open_shader(gim_context *context) {
    gim_shader *shader = gim_shader_open(context, &(gim_shader_desc){.source = SOURCE},
                                         &(gim_shader_options){.provider.read = read_buffer});
    assert_true(gim_shader_set_size(shader, SIDE, SIDE, NULL));
    assert_true(gim_shader_compile(shader, NULL));
    return shader;
}

static picture read_picture(gim_shader *shader) {
    picture read;
    assert_true(gim_shader_read_floats(shader, NULL, read.values, VALUES, NULL));
    return read;
}

static void assert_shows(gim_shader *shader, picture expected) {
    assert_memory_equal(read_picture(shader).values, expected.values, sizeof expected.values);
}

static void set_k(gim_shader *shader, double k) {
    assert_true(gim_shader_set_parameter(shader, "k", &k, 1, NULL));
}

/* With uneven steps, a moving pointer and a changing parameter. */
static picture play_frame(gim_shader *shader, int frame) {
    if (frame % 7 == 0)
        set_k(shader, frame);
    gim_event press = {.kind = GIM_EVENT_PRESS, .pointer = {.x = frame % SIDE, .y = 1}};
    if (frame % 5 == 0)
        assert_true(gim_shader_send(shader, &press, NULL));
    gim_shader_advance(shader, &(gim_tick){.frame = frame,
                                           .time = sqrt(frame),
                                           .time_delta = 1.0 / (frame + 1),
                                           .frame_rate = frame,
                                           .date = {2000, 0, 1, 3 * frame}});
    assert_true(gim_shader_draw_frame(shader, NULL, NULL));
    return read_picture(shader);
}

static void draw_at(gim_shader *shader, int frame) {
    assert_true(gim_shader_set_frame(shader, frame, NULL));
    assert_true(gim_shader_draw(shader, NULL));
}

static void recall(gim_shader *shader, int frame) {
    assert_true(gim_shader_recall(shader, frame, NULL, 0, NULL));
}

static void a_recalled_frame_is_the_one_first_drawn(void **state) {
    gim_shader *shader = open_shader(*state);
    gim_shader_keep_history(shader, GIM_HISTORY_BYTES);
    picture first[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++)
        first[frame] = play_frame(shader, frame);
    set_k(shader, -1);
    static const int ORDER[] = {98, 60, 59, 0, 1, 99, 99, 31, 30, 29, 45};
    for (size_t i = 0; i < G_N_ELEMENTS(ORDER); i++) {
        recall(shader, ORDER[i]);
        assert_shows(shader, first[ORDER[i]]);
        assert_near(gim_shader_playback(shader).time, sqrt(ORDER[i]), 0);
    }

    /* A new frame has the present parameter, and replaces those that followed. */
    assert_near(play_frame(shader, 46).values[0], first[45].values[0] - 1, 0);
    assert_int_equal(gim_shader_history(shader).frames, 47);
    assert_false(gim_shader_recall(shader, 47, NULL, 0, NULL));
    gim_shader_destroy(&shader);
}

static void a_recall_can_be_taken_in_parts(void **state) {
    gim_shader *shader = open_shader(*state);
    gim_shader_keep_history(shader, GIM_HISTORY_BYTES);
    picture first[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++)
        first[frame] = play_frame(shader, frame);
    int calls = 0;
    for (; gim_shader_playback(shader).frame != 65; calls++)
        assert_true(gim_shader_recall(shader, 65, NULL, 1e-12, NULL));
    assert_in_range(calls, 2, 6);
    assert_shows(shader, first[65]);
    gim_shader_destroy(&shader);
}

static void a_history_keeps_to_its_memory(void **state) {
    enum { LIMIT = 2 << 20, LARGE = 128, MANY = 400 };
    gim_shader *shader = open_shader(*state);
    assert_true(gim_shader_set_size(shader, LARGE, LARGE, NULL));
    gim_shader_keep_history(shader, LIMIT);
    for (int frame = 0; frame < MANY; frame++) {
        set_k(shader, frame);
        draw_at(shader, frame);
        assert_in_range(gim_shader_history(shader).bytes, 1, LIMIT);
    }
    gim_history_info history = gim_shader_history(shader);
    assert_true(history.first_frame > 0);
    assert_int_equal(history.first_frame + history.frames, MANY);
    recall(shader, history.first_frame);
    gim_shader_destroy(&shader);
}

static void an_edit_or_another_size_ends_the_history_and_a_clone_keeps_it(void **state) {
    gim_shader *shader = open_shader(*state);
    gim_shader_keep_history(shader, GIM_HISTORY_BYTES);
    picture first = play_frame(shader, 0);
    play_frame(shader, 1);
    gim_shader *clone = gim_shader_clone(shader, *state, NULL);
    assert_true(gim_shader_compile(clone, NULL));
    assert_true(gim_shader_inherit(clone, shader, GIM_INHERIT_CLONE, NULL));
    recall(clone, 0);
    assert_shows(clone, first);

    assert_true(gim_shader_inherit(shader, clone, GIM_INHERIT_EDIT, NULL));
    assert_int_equal(gim_shader_history(shader).frames, 0);
    picture after_edit = play_frame(shader, 1);
    play_frame(shader, 2);
    recall(shader, 1);
    assert_shows(shader, after_edit);
    assert_true(gim_shader_set_size(shader, 2, 2, NULL));
    assert_false(gim_shader_recall(shader, 1, NULL, 0, NULL));
    gim_shader_destroy(&clone);
    gim_shader_destroy(&shader);
}

static picture draw_afresh(gim_context *context, int frame, double k) {
    gim_shader *shader = open_shader(context);
    set_k(shader, k);
    draw_at(shader, frame);
    assert_int_equal(gim_shader_history(shader).bytes, 0);
    picture drawn = read_picture(shader);
    gim_shader_destroy(&shader);
    return drawn;
}

static void a_seek_resumes_only_from_frames_that_it_would_draw_itself(void **state) {
    gim_shader *shader = open_shader(*state);
    set_k(shader, 1);
    draw_at(shader, 99);
    draw_at(shader, 95);
    draw_at(shader, 70);
    assert_shows(shader, draw_afresh(*state, 70, 1));
    draw_at(shader, 97);
    assert_shows(shader, draw_afresh(*state, 97, 1));
    set_k(shader, 2);
    draw_at(shader, 65);
    assert_shows(shader, draw_afresh(*state, 65, 2));
    gim_shader_destroy(&shader);
}

static void hear_silence(void *self, int16_t *stereo) {
    memset(stereo, 0, sizeof *stereo * 2 * GIM_MICROPHONE_SAMPLES);
}

static void a_live_microphone_leaves_no_history(void **state) {
    static const char LISTENER[] = "#iChannel0 \"self\"\n#iChannel1 \"microphone\"\n" IMAGE(
        "o = " BEFORE " + texture(iChannel1, p);");
    gim_shader *shader = gim_shader_open(*state, &(gim_shader_desc){.source = LISTENER},
                                         &(gim_shader_options){.microphone.listen = hear_silence});
    assert_true(gim_shader_set_size(shader, SIDE, SIDE, NULL));
    gim_shader_keep_history(shader, GIM_HISTORY_BYTES);
    draw_at(shader, 3);
    assert_int_equal(gim_shader_history(shader).frames, 0);
    gim_shader_destroy(&shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recalled_frame_is_the_one_first_drawn),
        cmocka_unit_test(a_recall_can_be_taken_in_parts),
        cmocka_unit_test(a_history_keeps_to_its_memory),
        cmocka_unit_test(an_edit_or_another_size_ends_the_history_and_a_clone_keeps_it),
        cmocka_unit_test(a_seek_resumes_only_from_frames_that_it_would_draw_itself),
        cmocka_unit_test(a_live_microphone_leaves_no_history),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
