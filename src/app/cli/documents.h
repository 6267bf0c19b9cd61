/* What each command found, and the JSON document that --json prints for it. */
#pragma once

#include "base/diagnostics.h"
#include "base/json.h"
#include "gimbal/gimbal.h"

/* There is at least one. */
void gim_document_errors(const gim_diagnostics *errors);
void gim_document_written(const char *path);
/* `files` is NULL-terminated. */
void gim_document_page(const char *path, size_t size, const char *const *files);
void gim_document_evaluation(const gim_evaluation *result);
void gim_document_examples(const gim_example_list *list);
void gim_document_catalog(const gim_catalog *catalog);

typedef struct {
    const char *path, *renderer;
    int first_frame, frames;
    double seconds;
    const gim_line_report *lines; /* NULL if they were not counted */
    int counted_frame;
} gim_render_summary;

void gim_document_render(const gim_render_summary *summary);

typedef struct {
    const char *path;
    GArray *errors; /* gim_diagnostic */
} gim_checked_file;

void gim_document_check(const gim_checked_file *files, int count);

typedef struct {
    const char *pass;
    int frame;
    const gim_probe *pixel;    /* or NULL */
    const gim_nan_report *nan; /* or NULL */
    /* With --show, that expression and its value, whose colour is the pixel's. */
    const gim_expression_info *expression;
    gim_expression_sample sample;
} gim_probe_summary;

void gim_document_probe(const gim_probe_summary *summary);
/* The members of that document that the window's "nan" event has too. */
void gim_document_add_nan(json_t *document, const gim_nan_report *nan);

typedef struct {
    const char *pass;
    int first_frame;
    GPtrArray *frames;   /* a gim_uniform_report for each */
    GPtrArray *failures; /* the message of each --expect that failed */
} gim_uniforms_summary;

void gim_document_uniforms(const gim_uniforms_summary *summary);

typedef struct {
    double compile_ms, first_frame_ms, ms_per_frame;
} gim_bench_times;

typedef struct {
    const char *name;
    gim_pass_info info;
    gim_bench_times times;
} gim_bench_pass;

typedef struct {
    const char *renderer;
    int width, height, frames;
    const gim_bench_pass *passes;
    int pass_count;
    gim_bench_times total;
} gim_bench_summary;

void gim_document_bench(const gim_bench_summary *summary);

typedef struct {
    const char *error; /* NULL if it opened */
    gim_device_info info;
} gim_listed_device;

typedef struct {
    const char *name;
    int value;
} gim_listed_limit;

typedef struct {
    const char *system, *renderer;
    const gim_listed_device *devices;
    int device_count;
    const char *ffmpeg; /* NULL if it was not found */
    bool has_portaudio, has_osc, has_midi;
    const char *cache;
    const gim_listed_limit *limits;
    int limit_count;
} gim_info_summary;

/* A new object, to which --check adds. */
json_t *gim_info_json(const gim_info_summary *summary);
