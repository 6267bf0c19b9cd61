/* libgimbal: running *.test.glsl files, and testing a device. */
#ifndef GIMBAL_TESTING_H
#define GIMBAL_TESTING_H

#include "inspect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    gim_diagnostic diagnostic;
    const char *expression;                         /* the assertion; NULL for any other failure */
    const gim_value *actual, *expected, *tolerance; /* NULL where it has none */
} gim_test_failure;

/* An argument of a property test. */
typedef struct {
    const char *name;
    gim_value value;
} gim_test_input;

typedef enum {
    GIM_TEST_FUNCTION,
    GIM_TEST_GOLDEN,
    GIM_TEST_FILE,     /* stands for a file whose tests could not be run */
    GIM_TEST_BUILT_IN, /* a part of the self-test that is not written in GLSL */
} gim_test_kind;

typedef struct {
    gim_test_kind kind;
    const char *file, *name;
    int line;
    double seconds;
    const gim_test_failure *failures; /* it passed if there are none */
    size_t failure_count;
    bool was_updated; /* its golden image was written */

    /* Of a function: */
    bool is_property; /* it has arguments */
    int cases;
    int64_t assertions;
    int failed_cases;
    int first_failed_case; /* which the failures, inputs and prints are from */
    const gim_test_input *inputs;
    size_t input_count;
    const gim_print *prints;
    size_t print_count;

    const char *golden; /* the path of its golden image; otherwise NULL */
} gim_test_result;

/* The run borrows the pointers. */
typedef struct {
    gim_shader_desc shader;       /* for every file; its path is not used */
    gim_provider provider;        /* of source files; zero reads the disk */
    const gim_settings *settings; /* under each test's own; may be NULL */
    const char *filter;           /* a part of a test's name, or a pattern with * and ? */
    int seed;
    int cases; /* for each property test; 0 takes 4096 */
    bool has_only_case;
    int only_case;
    bool update; /* write golden images that are missing or differ */

    /* Called before each step that could hang, with a test's name or NULL. May be NULL. */
    void (*starting)(void *self, const char *file, const char *name);
    /* Takes the result, and releases it with gim_result_free. */
    void (*finished)(void *self, gim_test_result *result);
    void *self;
    int max_iterations; /* as in gim_shader_options */
} gim_test_desc;

typedef struct gim_test_run gim_test_run;

GIM_API bool gim_is_test_file(const char *path);

/* Begins a run over `files`, which is NULL-terminated, by finding all that it will read. */
GIM_API gim_test_run *gim_test_run_create(gim_context *context, const gim_test_desc *desc,
                                          const char *const *files);
GIM_API void gim_test_run_destroy(gim_test_run **run);
/* NULL-terminated: each path that the tests read or look for. */
GIM_API const char *const *gim_test_run_dependencies(const gim_test_run *run);
/* As gim_shader_check_output, for a JUnit report. */
GIM_API bool gim_test_run_check_report(const gim_test_run *run, const char *path, gim_error *err);
/* Runs the files in turn. A test that fails, or a file that is not valid, is a result. False means
 * that no more can run: there is no OpenGL, or an update may not write one of its golden images. */
GIM_API bool gim_test_run_all(gim_test_run *run, gim_error *err);

/* The listeners below get the run's `self`, and what they are shown lasts only for the call. */

/* A file's functions finish together. This shows each as soon as it has a verdict, and a failed one
 * again with its values, for a caller that may have to give up on the file. */
GIM_API void gim_test_run_on_verdict(gim_test_run *run,
                                     void (*judged)(void *self, const gim_test_result *result));
/* Has the run count lines, with programs that give no verdict. The sum of the reports is the
 * coverage, and includes the lines that never ran. Where counting fails, there is a `problem` in
 * place of a report. */
GIM_API void gim_test_run_count_lines(gim_test_run *run,
                                      void (*counted)(void *self, const gim_line_report *report,
                                                      const gim_error *problem));
/* As gim_shader_check_output, for an lcov tracefile. */
GIM_API bool gim_test_run_check_coverage(const gim_test_run *run, const char *path, gim_error *err);

/* To share files among processes, make one run of them all, and one of no files in each process. */

/* Fails if gim_test_run_all would before its first file. */
GIM_API bool gim_test_run_check(const gim_test_run *run, gim_error *err);
/* How many files, from the first, must have ended before the one of this index starts. It is 0
 * unless an earlier file has one of its golden images. */
GIM_API size_t gim_test_run_files_before(const gim_test_run *run, size_t file);
/* Tells a run of a path that another reads, so that it is not overwritten. */
GIM_API void gim_test_run_add_dependency(gim_test_run *run, const char *path);
/* Tells a run of a golden image that a test has passed with in another, so that it is not updated.
 */
GIM_API void gim_test_run_keep_golden(gim_test_run *run, const char *path);
/* Runs one file, as gim_test_run_all does. */
GIM_API bool gim_test_run_file(gim_test_run *run, const char *path, gim_error *err);

typedef struct {
    const char *expression; /* such as "sin(x)" */
    double error;           /* the largest found; infinite for a result that is not a number */
    bool is_relative;
} gim_function_error;

enum { GIM_MEASURED_FUNCTIONS = 8 };
/* A function that is further off than this fails the self-test. */
#define GIM_MAX_ERROR 1e-3

typedef struct {
    gim_function_error functions[GIM_MEASURED_FUNCTIONS];
    /* What to multiply a tolerance by, for a result that goes through sin, cos or atan. It is 1
     * where those are as precise as llvmpipe's, and stops growing at GIM_MAX_ERROR. */
    double tolerance_factor;
} gim_precision;

/* Compares the device's built-in functions with the C library's. */
GIM_API bool gim_context_measure_precision(gim_context *context, gim_precision *precision,
                                           gim_error *err);

/* As in gim_test_desc. */
typedef struct {
    void (*starting)(void *self, const char *file, const char *name);
    void (*finished)(void *self, gim_test_result *result);
    void *self;
} gim_self_test_desc;

/* Tests the device for a few seconds: its precision, read-back, NaN tracing, buffers and the GLSL
 * library. A failed test is a result, and false means that there is no OpenGL. If the precision
 * could not be measured, its expressions are NULL. */
GIM_API bool gim_self_test(gim_context *context, const gim_self_test_desc *desc,
                           gim_precision *precision, gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
