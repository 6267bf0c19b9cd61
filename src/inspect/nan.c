/* Finds where non-finite values and undefined calls come from. A first program names the undefined
 * calls, and says whether any pixel is not finite. Only then is one compiled that names the
 * origins, which takes far longer. A last one records the operands of all that was named. */
#include "inspect/area.h"
#include "inspect/prints.h"

/* The words that GIM_INSTRUMENT_UNDEFINED and GIM_INSTRUMENT_NAN write. */
enum { WORST_BITS = 0, FIRST_OVERFLOW = 1, FIRST_UNDEFINED = 2 };
/* Half of the operations that can be watched are for origins, and half for undefined calls. */
enum { MAX_OF_A_KIND = GIM_MAX_WATCHED / 2, MAX_OPERAND_RECORDS = 2000 };

typedef enum { MAKES_NAN, MAKES_INFINITY, IS_UNDEFINED } problem;

typedef struct {
    problem problem;
    int operation; /* 0 when no checked operation is to blame */
    int pixels, x, y;
} culprit;

typedef struct {
    gim_gpu_pass *gpu_pass;
    const gim_playback *playback;
    gim_region region;
    const gim_build *first; /* every program numbers the operations as this one does */
    GArray *culprits;
    gim_nan_report *report;
} search;

/* The operation whose tag is in a NaN's bits, or 0. */
static uint32_t tagged_operation(const search *s, uint32_t bits) {
    uint32_t count = s->first->program->translation->operations->len;
    return bits > GIM_NAN_BITS && bits <= GIM_NAN_BITS + count ? bits - GIM_NAN_BITS : 0;
}

static bool is_untagged_nan(const search *s, uint32_t bits) {
    return bits > GIM_INFINITY_BITS && !tagged_operation(s, bits);
}

/* Gives each NaN that has no tag the one that it gets when tags do not rely on payloads. */
static bool restore_tags(const search *s, gim_texel *texels, int count, gim_error *err) {
    int first = 0;
    while (first < count && !is_untagged_nan(s, texels[first].words[WORST_BITS]))
        first++;
    if (first == count)
        return true;
    const gim_build *build =
        gim_gpu_pass_use_instrument(s->gpu_pass, &GIM_INSTRUMENT_FINITE_NAN, s->playback, err);
    if (!build)
        return false;
    g_autofree gim_texel *again = gim_instrument_draw(build->program, s->gpu_pass->pass, s->region);
    for (int i = first; i < count; i++) {
        uint32_t bits = again[i].words[WORST_BITS];
        if (is_untagged_nan(s, texels[i].words[WORST_BITS]) && tagged_operation(s, bits))
            texels[i].words[WORST_BITS] = bits;
    }
    return true;
}

static void blame(search *s, problem kind, uint32_t operation, int pixel) {
    /* A driver that has cut a loop short can write anything. */
    if (operation > s->first->program->translation->operations->len)
        operation = 0;
    int of_its_kind = 0;
    GIM_EACH (culprit, known, s->culprits) {
        if (known->problem == kind && known->operation == (int)operation) {
            known->pixels++;
            return;
        }
        of_its_kind += (known->problem == IS_UNDEFINED) == (kind == IS_UNDEFINED);
    }
    culprit added = {.problem = kind,
                     .operation = (int)operation,
                     .pixels = 1,
                     .x = s->region.x + pixel % s->region.width,
                     .y = s->region.y + pixel / s->region.width};
    if (of_its_kind < MAX_OF_A_KIND)
        g_array_append_val(s->culprits, added);
}

static bool blame_non_finite(search *s, int count, gim_error *err) {
    const gim_build *build =
        gim_gpu_pass_use_instrument(s->gpu_pass, &GIM_INSTRUMENT_NAN, s->playback, err);
    if (!build)
        return false;
    g_autofree gim_texel *texels =
        gim_instrument_draw(build->program, s->gpu_pass->pass, s->region);
    if (!restore_tags(s, texels, count, err))
        return false;
    for (int i = 0; i < count; i++) {
        const uint32_t *words = texels[i].words;
        if (words[WORST_BITS] > GIM_INFINITY_BITS) {
            s->report->nan_pixels++;
            blame(s, MAKES_NAN, tagged_operation(s, words[WORST_BITS]), i);
        } else if (words[WORST_BITS] == GIM_INFINITY_BITS) {
            s->report->infinite_pixels++;
            blame(s, MAKES_INFINITY, words[FIRST_OVERFLOW], i);
        }
    }
    return gim_gpu_pass_use(s->gpu_pass, s->first->program, s->playback, err);
}

static bool are_finite(const gim_texel *texels, int count) {
    for (int i = 0; i < count; i++)
        if (texels[i].words[WORST_BITS] >= GIM_INFINITY_BITS)
            return false;
    return true;
}

/* Blames the lowest-numbered undefined call that any pixel reports, and returns its number or 0. */
static uint32_t blame_undefined(search *s, const gim_texel *texels, int count) {
    uint32_t lowest = 0;
    for (int i = 0; i < count; i++) {
        uint32_t call = texels[i].words[FIRST_UNDEFINED];
        if (call && (!lowest || call < lowest))
            lowest = call;
    }
    for (int i = 0; lowest && i < count; i++)
        if (texels[i].words[FIRST_UNDEFINED] == lowest)
            blame(s, IS_UNDEFINED, lowest, i);
    return lowest;
}

/* A pixel has room to name one undefined call, so each draw finds the next. */
static bool find_culprits(search *s, gim_error *err) {
    int count = s->region.width * s->region.height;
    uint32_t last_undefined = 0;
    for (int draw = 0; draw == 0 || (last_undefined && draw < MAX_OF_A_KIND); draw++) {
        GIM_SET(s->first->program, "gim_undefined_after", last_undefined);
        g_autofree gim_texel *texels =
            gim_instrument_draw(s->first->program, s->gpu_pass->pass, s->region);
        if (draw == 0 && !are_finite(texels, count) && !blame_non_finite(s, count, err))
            return false;
        last_undefined = blame_undefined(s, texels, count);
    }
    return true;
}

static bool holds_nan(const gim_value *value) {
    for (int i = 0; i < value->rows * value->columns; i++)
        if (isnan(value->data[i]))
            return true;
    return false;
}

/* Gives the finding the operands and result of the operation's first offence at its pixel. */
static void read_operands(const search *s, gim_program *watching, const culprit *found,
                          gim_finding *finding) {
    bool is_cut_short;
    gim_region pixel = gim_region_pixel(s->region, found->x, found->y);
    g_autoptr(GArray) records =
        gim_records_read(watching, s->gpu_pass->pass, pixel, MAX_OPERAND_RECORDS, &is_cut_short);
    g_autoptr(GArray) operands = GIM_ARRAY(gim_value);
    GIM_EACH (gim_record, record, records) {
        if (record->site != found->operation)
            continue;
        if (record->role == GIM_ROLE_OPERAND)
            g_array_append_val(operands, record->value);
        if (record->role != GIM_ROLE_RESULT)
            continue;
        if (found->problem != MAKES_NAN || holds_nan(&record->value)) {
            gim_arena *arena = gim_result_arena(s->report);
            finding->result = gim_arena_copy(arena, &record->value, sizeof record->value);
            finding->operands =
                gim_arena_take_array(arena, g_steal_pointer(&operands), &finding->operand_count);
            return;
        }
        g_array_set_size(operands, 0);
    }
}

static void append_operands(GString *text, const gim_finding *finding, const char *separator) {
    for (size_t i = 0; i < finding->operand_count; i++) {
        const gim_value *operand = &finding->operands[i];
        g_autofree char *value = gim_value_text(gim_value_type(operand), operand->data);
        g_string_append_printf(text, "%s%s", i ? separator : "", value);
    }
}

static char *explain(problem kind, const gim_finding *finding) {
    static const char *const VERDICTS[] = {[MAKES_NAN] = "makes NaN",
                                           [MAKES_INFINITY] = "makes infinity",
                                           [IS_UNDEFINED] = "is undefined, so GPUs differ"};
    const char *name = finding->operation;
    GString *text = g_string_new(NULL);
    if (g_ascii_isalpha(*name)) {
        g_string_append_printf(text, "%s(", name);
        append_operands(text, finding, ", ");
        g_string_append_c(text, ')');
    } else {
        g_autofree char *spaced = g_strdup_printf(" %s ", name);
        g_string_append(text, finding->operand_count == 2 ? "" : name);
        append_operands(text, finding, spaced);
    }
    bool is_texture_read = g_str_has_prefix(name, "tex");
    g_string_append_printf(text, " %s",
                           is_texture_read
                               ? "reads a value that is not finite; probe the pass that wrote it"
                               : VERDICTS[kind]);
    return g_string_free(text, false);
}

static void watch(const search *s, gim_program *watching, const culprit *found,
                  gim_finding *finding) {
    GIM_SET(watching, "gim_watches_passed_nan", false);
    read_operands(s, watching, found, finding);
    /* An operation that made no NaN is blamed only as the first to use one from outside. */
    if (found->problem == MAKES_NAN && !finding->result) {
        GIM_SET(watching, "gim_watches_passed_nan", true);
        read_operands(s, watching, found, finding);
    }
}

static gim_finding new_finding(const search *s, const culprit *found) {
    bool is_undefined = found->problem == IS_UNDEFINED;
    gim_finding finding = {
        .diagnostic = {.severity = is_undefined ? GIM_SEVERITY_WARNING : GIM_SEVERITY_ERROR,
                       .code = is_undefined ? GIM_CODE_UNDEFINED : GIM_CODE_NON_FINITE,
                       .message = "a constant or an input that is not finite reaches the colour",
                       .range = {.path = "", .source_line = ""}},
        .pixels = found->pixels,
        .x = found->x,
        .y = found->y};
    if (!found->operation)
        return finding;
    gim_arena *arena = gim_result_arena(s->report);
    const gim_site *operation =
        &g_array_index(s->first->program->translation->operations, gim_site, found->operation - 1);
    finding.operation = gim_arena_text(arena, operation->name);
    finding.diagnostic.range = gim_call_range(s->first->assembly, operation->token, arena);
    return finding;
}

static bool lacks_values(const gim_finding *finding) {
    return finding->operation && !finding->result;
}

/* Records the values that the findings still lack. They are in the order of the culprits. */
static bool record_values(const search *s, const gim_instrument *instrument, gim_finding *findings,
                          gim_error *err) {
    gim_variant variant = {.instrument = instrument};
    int watched = 0;
    for (guint i = 0; i < s->culprits->len; i++)
        if (lacks_values(&findings[i]))
            variant.watched[watched++] = g_array_index(s->culprits, culprit, i).operation;
    if (!watched)
        return true;
    g_auto(gim_build) watching = {0};
    if (!gim_gpu_pass_build(s->gpu_pass, &variant, NULL, &watching, err))
        return false;
    if (!gim_gpu_pass_use(s->gpu_pass, watching.program, s->playback, err))
        return false;
    for (guint i = 0; i < s->culprits->len; i++)
        if (lacks_values(&findings[i]))
            watch(s, watching.program, &g_array_index(s->culprits, culprit, i), &findings[i]);
    return true;
}

static bool describe_culprits(search *s, gim_error *err) {
    gim_arena *arena = gim_result_arena(s->report);
    GArray *list = GIM_ARRAY(gim_finding);
    GIM_EACH (culprit, found, s->culprits) {
        gim_finding finding = new_finding(s, found);
        g_array_append_val(list, finding);
    }
    gim_finding *findings = gim_arena_take_array(arena, list, &s->report->finding_count);
    s->report->findings = findings;
    if (!record_values(s, &GIM_INSTRUMENT_OPERANDS, findings, err))
        return false;
    /* Without tags the driver may round otherwise, and so miss a fault at the edge of a range. */
    if (!record_values(s, &GIM_INSTRUMENT_TAGGED_OPERANDS, findings, err))
        return false;
    for (guint i = 0; i < s->culprits->len; i++) {
        problem kind = g_array_index(s->culprits, culprit, i).problem;
        if (findings[i].operation)
            findings[i].diagnostic.message = gim_arena_take(arena, explain(kind, &findings[i]));
    }
    return true;
}

gim_nan_report *gim_shader_find_nan(gim_shader *shader, const gim_area *area, gim_error *err) {
    g_autoptr(GArray) culprits = GIM_ARRAY(culprit);
    search s = {.playback = shader->drawn, .culprits = culprits};
    s.gpu_pass = gim_area_resolve(shader, area, &s.region, err);
    if (!s.gpu_pass || !gim_image_check_size("the frame", s.region.width, s.region.height, err))
        return NULL;
    s.first = gim_gpu_pass_use_instrument(s.gpu_pass, &GIM_INSTRUMENT_UNDEFINED, s.playback, err);
    if (!s.first)
        return NULL;
    s.report = gim_result_new(sizeof *s.report);
    if (find_culprits(&s, err) && describe_culprits(&s, err) && gim_session_check_gpu(shader, err))
        return s.report;
    gim_result_free(s.report);
    return NULL;
}

bool gim_shader_has_non_finite(gim_shader *shader, int pass) {
    gim_gpu_pass *gpu_pass = gim_session_drawn_pass(shader, pass, NULL);
    if (!gpu_pass)
        return false;
    /* Floats that are already there will do, even if they were drawn coarsely. */
    const gim_texture *result = gim_gpu_pass_result(gpu_pass);
    bool has_floats = result->id && result->format != GL_RGBA8 && !gpu_pass->is_stale;
    g_autoptr(gim_image) image = has_floats
                                     ? gim_texture_download(shader->scene->gpu, result, 0, true)
                                     : gim_gpu_pass_download(gpu_pass, shader->drawn, true, NULL);
    size_t count = image ? (size_t)4 * image->width * image->height : 0;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(((float *)image->data)[i]))
            return true;
    return false;
}
