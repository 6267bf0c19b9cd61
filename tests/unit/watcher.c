/* The watcher, on real files in a folder of its own. */
#include "unit.h"

#include <glib/gstdio.h>

#include "watcher.h"

/* The first only ends a hang. The second can only let a fault through, and never fail a test. */
enum { PATIENCE_MS = 30000, SILENCE_MS = 100 };

typedef struct {
    char *folder;
    uv_loop_t loop;
    uv_timer_t deadline;
    gim_watcher *watcher;
    bool was_called;
} fixture;

static void on_change(void *self, gim_watcher *watcher) {
    fixture *f = self;
    f->was_called = true;
    uv_stop(&f->loop);
}

static void on_deadline(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

static bool is_called_within(fixture *f, int milliseconds) {
    f->was_called = false;
    uv_update_time(&f->loop);
    uv_timer_start(&f->deadline, on_deadline, milliseconds, 0);
    uv_run(&f->loop, UV_RUN_DEFAULT);
    uv_timer_stop(&f->deadline);
    return f->was_called;
}

/* Takes every call that is due, so that the next is about something new. */
static void expect_call(fixture *f) {
    assert_true(is_called_within(f, PATIENCE_MS));
    while (is_called_within(f, SILENCE_MS))
        continue;
}

static void watch(fixture *f, const char *path) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (char *)path);
    assert_true(gim_watcher_set(f->watcher, paths, NULL));
}

static void watch_new(fixture *f, const char *path) {
    watch(f, path);
    expect_call(f);
}

static void write_in_place(const char *path) {
    FILE *file = g_fopen(path, "w");
    assert_non_null(file);
    fputs("text", file);
    fclose(file);
}

static void write_by_rename(const char *path) {
    write_in_place("temporary");
    assert_int_equal(g_rename("temporary", path), 0);
}

static void make_link(fixture *f, const char *target, const char *path) {
    uv_fs_t request;
    assert_int_equal(uv_fs_symlink(&f->loop, &request, target, path, 0, NULL), 0);
    uv_fs_req_cleanup(&request);
}

static bool is_glsl(const char *name) {
    return g_str_has_suffix(name, ".glsl");
}

static int set_up(void **state) {
    fixture *f = g_new0(fixture, 1);
    f->folder = g_dir_make_tmp("gimbal-watcher-XXXXXX", NULL);
    assert_int_equal(g_chdir(f->folder), 0);
    assert_int_equal(uv_loop_init(&f->loop), 0);
    uv_timer_init(&f->loop, &f->deadline);
    f->watcher = gim_watcher_new(&f->loop, 1, is_glsl, on_change, f);
    *state = f;
    return 0;
}

static void remove_tree(const char *path) {
    if (g_remove(path) == 0)
        return;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        remove_tree(child);
    }
    assert_int_equal(g_rmdir(path), 0);
}

static int tear_down(void **state) {
    g_autofree fixture *f = *state;
    gim_watcher_free(f->watcher);
    uv_close((uv_handle_t *)&f->deadline, NULL);
    uv_run(&f->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&f->loop), 0);
    assert_int_equal(g_chdir(g_get_tmp_dir()), 0);
    remove_tree(f->folder);
    g_free(f->folder);
    return 0;
}

static void every_kind_of_save_is_noticed(void **state) {
    watch_new(*state, "a.glsl");
    write_in_place("a.glsl");
    expect_call(*state);
    write_by_rename("a.glsl");
    expect_call(*state);
    write_in_place("a.glsl");
    expect_call(*state);
    assert_int_equal(g_remove("a.glsl"), 0);
    expect_call(*state);
}

static void other_files_and_known_paths_bring_no_call(void **state) {
    watch_new(*state, "old.glsl");
    watch_new(*state, "a.glsl");
    watch(*state, "a.glsl");
    write_in_place("old.glsl");
    write_in_place("b.glsl");
    assert_false(is_called_within(*state, SILENCE_MS));
}

static void a_folder_reports_the_names_that_matter(void **state) {
    fixture *f = *state;
    g_autofree char *absolute = g_strconcat(f->folder, "/", NULL);
    watch_new(f, absolute);
    write_in_place("notes.txt");
    assert_false(is_called_within(f, SILENCE_MS));
    write_in_place("new.glsl");
    expect_call(f);
}

static void a_folder_on_the_way_may_come_and_go(void **state) {
    watch_new(*state, "sub/a.glsl");
    for (int round = 0; round < 2; round++) {
        assert_int_equal(g_mkdir("sub", 0700), 0);
        expect_call(*state);
        watch(*state, "sub/a.glsl");
        is_called_within(*state, SILENCE_MS);
        write_in_place("sub/a.glsl");
        expect_call(*state);
        remove_tree("sub");
        expect_call(*state);
    }
}

static void a_link_and_its_target_are_both_watched(void **state) {
    assert_int_equal(g_mkdir("sub", 0700), 0);
    make_link(*state, "sub/real.glsl", "link.glsl");
    watch_new(*state, "link.glsl");
    write_by_rename("sub/real.glsl");
    expect_call(*state);
    write_by_rename("link.glsl");
    expect_call(*state);
}

static void a_circle_of_links_is_no_error(void **state) {
    make_link(*state, "a.glsl", "b.glsl");
    make_link(*state, "b.glsl", "a.glsl");
    watch_new(*state, "a.glsl");
    write_by_rename("b.glsl");
    expect_call(*state);
}

static void a_name_matches_in_another_case_or_composition(void **state) {
    watch_new(*state, "Caf\u00C9.glsl");
    write_in_place("cafe\u0301.GLSL");
    expect_call(*state);
}

static void a_save_is_noticed_though_the_paths_are_set_again_before_the_loop_runs(void **state) {
    watch_new(*state, "a.glsl");
    write_by_rename("a.glsl");
    watch(*state, "a.glsl");
    expect_call(*state);
}

static void collect_watch(uv_handle_t *handle, void *watches) {
    if (handle->type == UV_FS_EVENT && uv_is_active(handle))
        g_ptr_array_add(watches, handle);
}

static uv_handle_t *only_watch(fixture *f) {
    g_autoptr(GPtrArray) watches = g_ptr_array_new();
    uv_walk(&f->loop, collect_watch, watches);
    assert_int_equal(watches->len, 1);
    return watches->pdata[0];
}

static void a_sparing_watcher_has_one_watch_a_folder_and_keeps_it(void **state) {
    fixture *f = *state;
    gim_watcher_be_sparing(f->watcher);
    g_autofree char *absolute = g_build_filename(f->folder, "sub", "a.glsl", NULL);
    watch_new(f, absolute);
    assert_int_equal(g_mkdir("sub", 0700), 0);
    expect_call(f);
    watch_new(f, absolute);
    const uv_handle_t *first = only_watch(f);
    write_by_rename("sub/a.glsl");
    expect_call(f);

    watch_new(f, "sub/b.glsl");
    assert_ptr_equal(only_watch(f), first);
    write_in_place("sub/a.glsl");
    assert_false(is_called_within(f, SILENCE_MS));
    write_in_place("sub/b.glsl");
    expect_call(f);
}

#define IN_OWN_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(every_kind_of_save_is_noticed),
        IN_OWN_FOLDER(other_files_and_known_paths_bring_no_call),
        IN_OWN_FOLDER(a_folder_reports_the_names_that_matter),
        IN_OWN_FOLDER(a_folder_on_the_way_may_come_and_go),
        IN_OWN_FOLDER(a_link_and_its_target_are_both_watched),
        IN_OWN_FOLDER(a_circle_of_links_is_no_error),
        IN_OWN_FOLDER(a_name_matches_in_another_case_or_composition),
        IN_OWN_FOLDER(a_save_is_noticed_though_the_paths_are_set_again_before_the_loop_runs),
        IN_OWN_FOLDER(a_sparing_watcher_has_one_watch_a_folder_and_keeps_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
