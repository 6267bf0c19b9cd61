#include "cli/documents.h"

#include "base/value.h"
#include "cli/json.h"
#include "cli/line_list.h"

/* Prints a document of one member, whose value it takes. */
static void print_member(const char *key, json_t *value) {
    gim_json_print(json_pack("{s: o}", key, value));
}

static json_t *pair_json(int first, int second) {
    return json_pack("[i, i]", first, second);
}

void gim_document_errors(const gim_diagnostics *errors) {
    json_t *list = json_array();
    for (size_t i = 0; gim_diagnostics_at(errors, i); i++)
        json_array_append_new(list, gim_json_diagnostic(gim_diagnostics_at(errors, i)));
    json_t *document = json_object();
    json_object_set(document, "error", json_array_get(list, 0));
    json_object_set_new(document, "errors", list);
    gim_json_print(document);
}

void gim_document_written(const char *path) {
    print_member("output", gim_json_text(path));
}

void gim_document_page(const char *path, size_t size, const char *const *files) {
    json_t *embedded = json_array();
    for (const char *const *file = files; *file; file++)
        json_array_append_new(embedded, gim_json_text(*file));
    gim_json_print(json_pack("{s: o, s: I, s: o}", "output", gim_json_text(path), "bytes",
                             (json_int_t)size, "embedded", embedded));
}

static json_t *add_value_without_text(json_t *object, const gim_value *value) {
    gim_json_add_value(object, value);
    json_object_del(object, "text");
    return object;
}

void gim_document_evaluation(const gim_evaluation *result) {
    if (!*result->parts[0].path) {
        gim_json_print(add_value_without_text(json_object(), &result->parts[0].value));
        return;
    }
    json_t *parts = json_array();
    for (size_t i = 0; i < result->count; i++) {
        json_t *part = json_pack("{ss}", "path", result->parts[i].path);
        json_array_append_new(parts, add_value_without_text(part, &result->parts[i].value));
    }
    gim_json_print(json_pack("{so}", "parts", parts));
}

void gim_document_examples(const gim_example_list *list) {
    json_t *examples = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_t *example = json_object();
        json_object_set_new(example, "name", json_string(list->examples[i].name));
        json_object_set_new(example, "summary", json_string(list->examples[i].summary));
        json_array_append_new(examples, example);
    }
    print_member("examples", examples);
}

void gim_document_catalog(const gim_catalog *catalog) {
    json_t *shaders = json_array();
    for (size_t i = 0; i < catalog->count; i++) {
        const gim_catalog_entry *entry = &catalog->entries[i];
        json_t *shader = json_object();
        json_object_set_new(shader, "number", json_integer((json_int_t)i + 1));
        json_object_set_new(shader, "id", gim_json_text(entry->id));
        json_object_set_new(shader, "name", gim_json_text(entry->name));
        json_object_set_new(shader, "author", gim_json_text(entry->author));
        json_array_append_new(shaders, shader);
    }
    print_member("shaders", shaders);
}

void gim_document_render(const gim_render_summary *summary) {
    json_t *document = json_object();
    json_object_set_new(document, "output", gim_json_text(summary->path));
    json_object_set_new(document, "frame", json_integer(summary->first_frame));
    json_object_set_new(document, "frames", json_integer(summary->frames));
    json_object_set_new(document, "renderer", gim_json_text(summary->renderer));
    json_object_set_new(document, "seconds", json_real(summary->seconds));
    if (summary->lines)
        json_object_set_new(document, "cost",
                            gim_json_line_list(summary->lines, summary->counted_frame));
    gim_json_print(document);
}

static json_t *checked_file_json(const gim_checked_file *file) {
    json_t *diagnostics = json_array();
    GIM_EACH (gim_diagnostic, error, file->errors)
        json_array_append_new(diagnostics, gim_json_diagnostic(error));
    json_t *object = json_object();
    json_object_set_new(object, "file", gim_json_text(file->path));
    json_object_set_new(object, "ok", json_boolean(file->errors->len == 0));
    json_object_set_new(object, "diagnostics", diagnostics);
    return object;
}

void gim_document_check(const gim_checked_file *files, int count) {
    json_t *array = json_array();
    int failed = 0;
    for (int i = 0; i < count; i++) {
        json_array_append_new(array, checked_file_json(&files[i]));
        if (files[i].errors->len)
            failed++;
    }
    json_t *document = json_object();
    json_object_set_new(document, "passed", json_integer(count - failed));
    json_object_set_new(document, "failed", json_integer(failed));
    json_object_set_new(document, "files", array);
    gim_json_print(document);
}

static void add_pixel(json_t *document, const gim_probe *pixel) {
    json_object_set_new(document, "pixel", pair_json(pixel->x, pixel->y));
    gim_json_add_value(document, &pixel->color);
    json_object_set_new(document, "finite", json_boolean(pixel->is_finite));
    json_object_set_new(document, "prints", gim_json_prints(pixel->prints, pixel->print_count));
    json_object_set_new(document, "more_prints", json_boolean(pixel->has_more_prints));
}

static json_t *finding_json(const gim_finding *finding) {
    json_t *operands = json_array();
    for (size_t i = 0; i < finding->operand_count; i++)
        json_array_append_new(operands, gim_json_add_value(json_object(), &finding->operands[i]));
    json_t *object = gim_json_diagnostic(&finding->diagnostic);
    json_object_set_new(object, "operation",
                        finding->operation ? json_string(finding->operation) : json_null());
    json_object_set_new(object, "pixels", json_integer(finding->pixels));
    json_object_set_new(object, "pixel", pair_json(finding->x, finding->y));
    json_object_set_new(object, "operands", operands);
    if (finding->result)
        json_object_set_new(object, "result", gim_json_add_value(json_object(), finding->result));
    return object;
}

static json_t *findings_json(const gim_nan_report *report, gim_severity severity) {
    json_t *array = json_array();
    for (size_t i = 0; i < report->finding_count; i++)
        if (report->findings[i].diagnostic.severity == severity)
            json_array_append_new(array, finding_json(&report->findings[i]));
    return array;
}

void gim_document_add_nan(json_t *document, const gim_nan_report *nan) {
    json_object_set_new(document, "nan", json_integer(nan->nan_pixels));
    json_object_set_new(document, "inf", json_integer(nan->infinite_pixels));
    json_object_set_new(document, "origins", findings_json(nan, GIM_SEVERITY_ERROR));
    json_object_set_new(document, "undefined", findings_json(nan, GIM_SEVERITY_WARNING));
}

static json_t *shown_json(const gim_probe_summary *summary) {
    json_t *object = gim_json_add_range(json_object(), &summary->expression->range);
    json_object_set_new(object, "expression", gim_json_text(summary->expression->text));
    json_object_set_new(object, "reached", json_boolean(summary->sample.is_reached));
    if (summary->sample.is_reached)
        gim_json_add_value(object, &summary->sample.value);
    return object;
}

void gim_document_probe(const gim_probe_summary *summary) {
    json_t *document = json_object();
    json_object_set_new(document, "pass", gim_json_text(summary->pass));
    json_object_set_new(document, "frame", json_integer(summary->frame));
    if (summary->pixel)
        add_pixel(document, summary->pixel);
    if (summary->expression)
        json_object_set_new(document, "shown", shown_json(summary));
    if (summary->nan)
        gim_document_add_nan(document, summary->nan);
    gim_json_print(document);
}

static json_t *frame_json(const gim_uniforms_summary *summary, guint index) {
    const gim_uniform_report *report = summary->frames->pdata[index];
    json_t *used = json_object();
    json_t *unused = json_array();
    for (size_t i = 0; i < report->count; i++) {
        const gim_uniform_value *uniform = &report->uniforms[i];
        if (uniform->values)
            json_object_set_new(used, uniform->name,
                                gim_json_numbers(uniform->type, uniform->values));
        else
            json_array_append_new(unused, json_string(uniform->name));
    }
    json_t *object = json_object();
    json_object_set_new(object, "frame", json_integer(summary->first_frame + (int)index));
    json_object_set_new(object, "uniforms", used);
    json_object_set_new(object, "unused", unused);
    return object;
}

/* The last frame's members are also the document's own. */
void gim_document_uniforms(const gim_uniforms_summary *summary) {
    guint count = summary->frames->len;
    json_t *document = frame_json(summary, count - 1);
    json_object_set_new(document, "pass", gim_json_text(summary->pass));
    if (count > 1) {
        json_t *frames = json_array();
        for (guint i = 0; i < count; i++)
            json_array_append_new(frames, frame_json(summary, i));
        json_object_set_new(document, "frames", frames);
    }
    json_t *failures = json_array();
    GIM_EACH_POINTER (char, message, summary->failures)
        json_array_append_new(failures, json_string(message));
    json_object_set_new(document, "failures", failures);
    gim_json_print(document);
}

static void add_times(json_t *object, const gim_bench_times *times) {
    json_object_set_new(object, "compile_ms", json_real(times->compile_ms));
    json_object_set_new(object, "first_frame_ms", json_real(times->first_frame_ms));
    json_object_set_new(object, "ms_per_frame", json_real(times->ms_per_frame));
}

static json_t *bench_pass_json(const gim_bench_pass *pass) {
    static const char *const TUNING_NAMES[] = {
        [GIM_TUNING_NONE] = "none", [GIM_TUNING_USED] = "used", [GIM_TUNING_REJECTED] = "rejected"};
    json_t *object = json_object();
    json_object_set_new(object, "name", gim_json_text(pass->name));
    add_times(object, &pass->times);
    json_object_set_new(object, "speed_passes", json_string(TUNING_NAMES[pass->info.tuning]));
    json_object_set_new(object, "paired", json_boolean(pass->info.is_paired));
    return object;
}

void gim_document_bench(const gim_bench_summary *summary) {
    json_t *passes = json_array();
    for (int i = 0; i < summary->pass_count; i++)
        json_array_append_new(passes, bench_pass_json(&summary->passes[i]));
    json_t *document = json_object();
    json_object_set_new(document, "renderer", gim_json_text(summary->renderer));
    json_object_set_new(document, "size", pair_json(summary->width, summary->height));
    json_object_set_new(document, "frames", json_integer(summary->frames));
    add_times(document, &summary->total);
    json_object_set_new(document, "passes", passes);
    gim_json_print(document);
}

static json_t *device_json(const gim_listed_device *device, int number) {
    json_t *object = json_object();
    json_object_set_new(object, "device", json_integer(number));
    if (device->error) {
        json_object_set_new(object, "error", gim_json_text(device->error));
        return object;
    }
    json_object_set_new(object, "renderer", gim_json_text(device->info.renderer));
    json_object_set_new(object, "version", gim_json_text(device->info.version));
    json_object_set_new(object, "max_texture_size", json_integer(device->info.max_texture_size));
    json_object_set_new(object, "speed_passes", json_boolean(device->info.has_speed_passes));
    return object;
}

static json_t *host_uniforms_json(void) {
    json_t *array = json_array();
    for (size_t i = 0; gim_host_uniform_at(i); i++) {
        const gim_host_uniform_info *uniform = gim_host_uniform_at(i);
        g_autofree char *type = gim_type_name(uniform->type);
        json_t *object = json_object();
        json_object_set_new(object, "name", json_string(uniform->name));
        json_object_set_new(object, "type", json_string(type));
        json_object_set_new(object, "hosts", json_string(uniform->hosts));
        json_object_set_new(object, "meaning", json_string(uniform->meaning));
        json_object_set_new(object, "needs_declaration", json_boolean(uniform->needs_declaration));
        json_array_append_new(array, object);
    }
    return array;
}

json_t *gim_info_json(const gim_info_summary *summary) {
    json_t *devices = json_array();
    for (int i = 0; i < summary->device_count; i++)
        json_array_append_new(devices, device_json(&summary->devices[i], i));
    json_t *limits = json_object();
    for (int i = 0; i < summary->limit_count; i++)
        json_object_set_new(limits, summary->limits[i].name,
                            json_integer(summary->limits[i].value));
    json_t *document = json_object();
    json_object_set_new(document, "version", json_string(gim_version()));
    json_object_set_new(document, "system", gim_json_text(summary->system));
    json_object_set_new(document, "renderer", gim_json_text(summary->renderer));
    json_object_set_new(document, "devices", devices);
    json_object_set_new(document, "ffmpeg",
                        summary->ffmpeg ? gim_json_text(summary->ffmpeg) : json_null());
    json_object_set_new(document, "portaudio", json_boolean(summary->has_portaudio));
    json_object_set_new(document, "osc", json_boolean(summary->has_osc));
    json_object_set_new(document, "midi", json_boolean(summary->has_midi));
    json_object_set_new(document, "cache", gim_json_text(summary->cache));
    json_object_set_new(document, "limits", limits);
    json_object_set_new(document, "uniforms", host_uniforms_json());
    return document;
}
