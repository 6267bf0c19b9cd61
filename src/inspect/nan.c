/* Finds where non-finite values and undefined calls come from. One traced program names the
 * operations, and a second records their operands. The encoding is in host/trace.glsl. */
#include "inspect/probe.h"

enum { INFINITY_BITS = 0x7f800000, NAN_BITS = 0x7fc00000, MOST_OF_A_KIND = GIM_MAX_WATCHED / 2 };

typedef enum { MAKES_NAN, MAKES_INFINITY, UNDEFINED } problem;

typedef struct {
    problem problem;
    int operation; /* 0 when no traced operation is to blame */
    int pixels, x, y;
} finding;

typedef struct {
    gim_stage *stage;
    const gim_playback *playback;
    gim_region region;
    gim_build traced, watching;
    GArray *findings;
    int counts[2]; /* pixels, by problem */
} search;

static void note(search *s, problem kind, uint32_t operation, int index) {
    if (operation > s->traced.program->translation->operations->len)
        operation = 0;
    int of_kind = 0;
    GIM_EACH (finding, known, s->findings) {
        of_kind += (known->problem == UNDEFINED) == (kind == UNDEFINED);
        if (known->problem == kind && known->operation == (int)operation) {
            known->pixels++;
            return;
        }
    }
    finding added = {kind, (int)operation, 1, s->region.x + index % s->region.width,
                     s->region.y + index / s->region.width};
    if (of_kind < MOST_OF_A_KIND)
        g_array_append_val(s->findings, added);
}

/* Returns the lowest-numbered undefined call after `after`, or 0. */
static uint32_t survey(search *s, uint32_t after) {
    GIM_SET(s->traced.program, "gim_undefined_after", after);
    g_autofree gim_texel *texels =
        gim_instrument_draw(s->traced.program, s->stage->pass, s->region);
    int count = s->region.width * s->region.height;
    uint32_t lowest = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t *words = texels[i].words;
        if (!after && words[0] >= INFINITY_BITS) {
            problem kind = words[0] > INFINITY_BITS ? MAKES_NAN : MAKES_INFINITY;
            s->counts[kind]++;
            note(s, kind, kind == MAKES_NAN ? words[0] - NAN_BITS : words[1], i);
        }
        lowest = words[2] && (!lowest || words[2] < lowest) ? words[2] : lowest;
    }
    for (int i = 0; lowest && i < count; i++)
        if (texels[i].words[2] == lowest)
            note(s, UNDEFINED, lowest, i);
    return lowest;
}

static bool holds_nan(const gim_value *value) {
    for (int i = 0; i < value->rows * value->columns; i++)
        if (isnan(value->data[i]))
            return true;
    return false;
}

/* Adds the operands and result of the operation's first offence at the example pixel. */
static void add_operands(const search *s, const finding *found, json_t *entry) {
    bool cut_short;
    g_autoptr(GArray) records =
        gim_records_read(s->watching.program, s->stage->pass,
                         gim_region_pixel(s->region, found->x, found->y), 2000, &cut_short);
    json_t *operands = json_object_get(entry, "operands");
    GIM_EACH (gim_record, record, records) {
        if (record->role < GIM_ROLE_OPERAND || record->site != found->operation)
            continue;
        if (record->role == GIM_ROLE_OPERAND) {
            json_array_append_new(operands, gim_value_describe(json_object(), &record->value));
        } else if (found->problem != MAKES_NAN || holds_nan(&record->value)) {
            json_object_set_new(entry, "result", gim_value_describe(json_object(), &record->value));
            return;
        } else {
            json_array_clear(operands);
        }
    }
    json_array_clear(operands);
}

static const char *text_of(const json_t *value) {
    return json_string_value(json_object_get(value, "text"));
}

static char *explain(const finding *found, const char *name, const json_t *entry) {
    static const char *const VERDICTS[] = {"makes NaN", "makes infinity",
                                           "is undefined, so GPUs differ"};
    const json_t *operands = json_object_get(entry, "operands");
    size_t count = json_array_size(operands);
    bool is_operator = !g_ascii_isalpha(*name);
    GString *text = g_string_new(is_operator && count == 2 ? "" : name);
    g_string_append(text, is_operator ? "" : "(");
    for (size_t i = 0; i < count; i++) {
        if (i)
            g_string_append_printf(text, is_operator ? " %s " : "%s ", is_operator ? name : ",");
        g_string_append(text, text_of(json_array_get(operands, i)));
    }
    g_string_append_printf(text, "%s %s", is_operator ? "" : ")",
                           g_str_has_prefix(name, "tex")
                               ? "reads a value that is not finite; probe the pass that wrote it"
                               : VERDICTS[found->problem]);
    return g_string_free(text, false);
}

static json_t *describe(const search *s, const finding *found) {
    const GArray *operations = s->traced.program->translation->operations;
    const gim_operation *operation =
        found->operation ? &g_array_index(operations, gim_operation, found->operation - 1) : NULL;
    json_t *entry = operation ? gim_site_json(s->traced.assembly, operation->token) : json_object();
    json_object_update_new(
        entry, json_pack("{ss?sis[ii]s[]}", "operation", operation ? operation->name : NULL,
                         "pixels", found->pixels, "pixel", found->x, found->y, "operands"));
    if (operation)
        add_operands(s, found, entry);
    g_autofree char *message =
        operation
            ? explain(found, operation->name, entry)
            : g_strdup("a constant that is not finite, such as 0.0 / 0.0, reaches the colour");
    json_object_set_new(entry, "message", json_string(message));
    return entry;
}

static json_t *run(search *s, gim_error *err) {
    gim_variant variant = {&GIM_INSTRUMENT_TRACE, .guard = s->stage->scene->desc.guard};
    if (!gim_probe_prepare(s->stage, &s->traced, &variant, s->playback, err))
        return NULL;
    uint32_t after = survey(s, 0);
    for (int i = 1; after && i < MOST_OF_A_KIND; i++)
        after = survey(s, after);

    int watched = 0;
    variant.instrument = &GIM_INSTRUMENT_RECORDS;
    GIM_EACH (finding, found, s->findings)
        if (found->operation)
            variant.watched[watched++] = found->operation;
    if (watched && !gim_probe_prepare(s->stage, &s->watching, &variant, s->playback, err))
        return NULL;
    json_t *report = json_pack("{sisis[]s[]}", "nan", s->counts[MAKES_NAN], "inf",
                               s->counts[MAKES_INFINITY], "origins", "undefined");
    GIM_EACH (finding, found, s->findings)
        json_array_append_new(
            json_object_get(report, found->problem == UNDEFINED ? "undefined" : "origins"),
            describe(s, found));
    return report;
}

json_t *gim_probe_non_finite(gim_stage *stage, const gim_playback *playback, gim_region region,
                             gim_error *err) {
    if (!gim_image_check_size("the frame", region.width, region.height, err))
        return NULL;
    g_autoptr(GArray) findings = GIM_ARRAY(finding);
    search s = {stage, playback, region, .findings = findings};
    json_t *report = run(&s, err);
    gim_build_clear(&s.traced);
    gim_build_clear(&s.watching);
    return report;
}
