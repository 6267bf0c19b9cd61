/* Running the tests of one file. */
#pragma once

#include "export/overwrite.h"
#include "project/test_plan.h"
#include "render/session.h"

typedef struct {
    gim_shader_desc shader;     /* for every file; its path is ignored */
    const char *const *options; /* playback options, under each test's own */
    int device;
    const char *filter; /* a part of a test's name, or a pattern with * and ? */
    int seed, cases;
    int only_case; /* -1 for all */
    bool update;   /* write golden images that are missing or differ */

    /* Called before each step that could hang, with a test's name or NULL. */
    void (*starting)(void *self, const char *file, const char *name);
    /* Takes {"file", "name", "line", "passed", "seconds", "failures": [...]}. A failure has
     * "message" and a site; that of an assertion also "expression", "actual" and "expected". */
    void (*finished)(void *self, json_t *result);
    void *self;

    GPtrArray *looked_at; /* if not NULL, gets a copy of each path that the tests depend on */

    gim_gpu *gpu;                /* opened when first needed */
    gim_inputs *inputs;          /* all that any test of the run reads, golden images too */
    gim_inputs *settled_goldens; /* those that a test has passed with, so no other may update */
} gim_test_run;

/* Frees what the run has opened. */
void gim_test_run_clear(gim_test_run *run);

/* test_survey.c. Begins a run over `files`, which are paths, by finding its inputs. Fails if an
 * update may not write one of the golden images; the inputs are complete even then. */
bool gim_test_survey(gim_test_run *run, const GPtrArray *files, gim_error *err);

/* A test that fails, or a file that is not valid, is a result. False means that nothing can run. */
bool gim_test_file(gim_test_run *run, const char *path, gim_error *err);

/* For the runners in this folder: */

bool gim_test_configure(const gim_test *test, gim_playback *playback, gim_error *err);
bool gim_test_is_chosen(const gim_test_run *run, const gim_test *test);

/* Loads a shader with the run's options, then the test's if there is one. */
gim_session *gim_test_load(gim_test_run *run, const char *path, const gim_test *test,
                           gim_error *err);
bool gim_test_start(gim_test_run *run, gim_session *session, const gim_scene_desc *desc,
                    gim_error *err);

/* golden.c. Sets `*updated` if it wrote the image. */
bool gim_test_golden(gim_test_run *run, const gim_test *test, bool *updated, gim_error *err);

/* assertions.c. Runs the chosen functions, and fills in their results. */
bool gim_test_functions(gim_test_run *run, gim_session *session, const gim_test_plan *plan,
                        const bool *chosen, json_t *results, gim_error *err);

/* Gives the result a failure, located at the test unless `error` has a place. */
void gim_test_fail(json_t *result, const gim_test *test, gim_error *error);
