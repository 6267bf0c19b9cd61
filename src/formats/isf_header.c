#include "formats/isf_header.h"

#include "base/json.h"
#include "base/value.h"
#include "media/analyser.h"
#include "project/size_formula.h"

#define SPACES " \t\r\n"

enum { MAX_INPUTS = 1024 };

typedef struct {
    gim_store *store;
    const gim_source *source;
    gim_isf_header *header;
    const char *text; /* the JSON */
    int start;        /* its offset in the file */
    GArray *scalars;  /* gim_formula_parameter */
    gim_error *err;
} reader;

typedef struct {
    const char *name;
    gim_isf_input_kind kind;
    gim_scalar scalar;
    int rows;
} input_type;

static const input_type INPUT_TYPES[] = {
    {.name = "float", .kind = GIM_ISF_VALUE, .scalar = GIM_FLOAT, .rows = 1},
    {.name = "long", .kind = GIM_ISF_VALUE, .scalar = GIM_INT, .rows = 1},
    {.name = "bool", .kind = GIM_ISF_VALUE, .scalar = GIM_BOOL, .rows = 1},
    {.name = "event", .kind = GIM_ISF_VALUE, .scalar = GIM_BOOL, .rows = 1},
    {.name = "point2D", .kind = GIM_ISF_VALUE, .scalar = GIM_FLOAT, .rows = 2},
    {.name = "color", .kind = GIM_ISF_VALUE, .scalar = GIM_FLOAT, .rows = 4},
    {.name = "image", .kind = GIM_ISF_IMAGE},
    {.name = "audio", .kind = GIM_ISF_WAVEFORM},
    {.name = "audioFFT", .kind = GIM_ISF_SPECTRUM},
};

char *gim_isf_header_text(const char *text, int *offset) {
    const char *at = text + strspn(text, SPACES);
    while (g_str_has_prefix(at, "//")) {
        at += strcspn(at, "\n");
        at += strspn(at, SPACES);
    }
    if (!g_str_has_prefix(at, "/*"))
        return NULL;
    at += strlen("/*");
    const char *end = strstr(at, "*/");
    if (!end || at[strspn(at, SPACES)] != '{')
        return NULL;
    if (offset)
        *offset = (int)(at - text);
    return g_strndup(at, end - at);
}

/* The parser keeps no places, so this looks for the string: as the value of `key` if it can be
 * found so, and otherwise anywhere. Failing that, it gives the start of the header. */
static int offset_of(const reader *r, const char *key, const char *string) {
    g_autofree char *quoted = g_strdup_printf("\"%s\"", string);
    g_autofree char *quoted_key = g_strdup_printf("\"%s\"", key);
    const char *found = strstr(r->text, quoted);
    for (const char *at = found; at; at = strstr(at + 1, quoted)) {
        const char *key_end = at;
        while (key_end > r->text && strchr(SPACES ":", key_end[-1]))
            key_end--;
        size_t length = strlen(quoted_key);
        if ((size_t)(key_end - r->text) >= length && g_str_has_prefix(key_end - length, quoted_key))
            return r->start + (int)(at + 1 - r->text);
    }
    return r->start + (found ? (int)(found + 1 - r->text) : 0);
}

static bool locate(const reader *r, int offset) {
    gim_error_locate(r->err, &(gim_token){.source = r->source, .offset = offset});
    return false;
}

#define REFUSE(r, offset, code, ...) (gim_error_set((r)->err, code, __VA_ARGS__), locate(r, offset))

/* A name goes into GLSL, so it may hold nothing but a name. */
static bool check_name(const reader *r, const char *name, int offset) {
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    if (!length || name[length] || g_ascii_isdigit(*name))
        return REFUSE(r, offset, GIM_CODE_DIRECTIVE, "'%s' is not a name that GLSL can have", name);
    GIM_EACH (gim_isf_input, input, r->header->inputs)
        if (gim_equal(input->name, name))
            return REFUSE(r, offset, GIM_CODE_DIRECTIVE, "there is already an input '%s'", name);
    return true;
}

/* Editors write numbers as booleans and as strings too. */
static bool read_number(const json_t *value, double *number) {
    if (json_is_string(value))
        return gim_numbers_read(json_string_value(value), number, 1, 1, NULL);
    *number = json_is_true(value) ? 1 : json_number_value(value);
    return json_is_number(value) || json_is_boolean(value);
}

static bool is_set(const json_t *object, const char *key) {
    double number;
    return read_number(json_object_get(object, key), &number) && number > 0;
}

/* The lowest or highest of a number or a list of them, as `pick` chooses; NaN if there is none. */
static double extreme(const json_t *value, double (*pick)(double, double)) {
    double number;
    if (read_number(value, &number))
        return number;
    double found = NAN;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (read_number(json_array_get(value, i), &number))
            found = pick(found, number);
    return found;
}

static gim_parameter_hints hints_of(const json_t *entry, gim_type type) {
    if (type.rows == 4)
        return (gim_parameter_hints){.hint = GIM_HINT_COLOR};
    const json_t *values = json_object_get(entry, "VALUES");
    double min = extreme(values ? values : json_object_get(entry, "MIN"), fmin);
    double max = extreme(values ? values : json_object_get(entry, "MAX"), fmax);
    bool has_range = type.scalar != GIM_BOOL && min < max && gim_scalar_holds(GIM_FLOAT, max - min);
    return has_range ? (gim_parameter_hints){.min = min, .max = max} : (gim_parameter_hints){0};
}

static bool read_default(const reader *r, const json_t *entry, gim_isf_input *input) {
    const json_t *stated = json_object_get(entry, "DEFAULT");
    for (int i = 0; i < input->type.rows; i++) {
        double number = CLAMP(0, input->hints.min, input->hints.max);
        const json_t *component = json_is_array(stated) ? json_array_get(stated, i) : stated;
        bool is_valid = !stated || json_is_null(stated) || read_number(component, &number);
        if (input->type.scalar == GIM_BOOL)
            number = number != 0;
        if (input->type.scalar == GIM_INT)
            number = trunc(number);
        if (!is_valid || !gim_scalar_holds(input->type.scalar, number))
            return REFUSE(r, input->offset, GIM_CODE_DIRECTIVE,
                          "the DEFAULT of '%s' does not suit its type, %s", input->name,
                          gim_json_string(entry, "TYPE"));
        input->initial[i] = number;
    }
    return true;
}

static const input_type *find_type(const char *name) {
    for (int i = 0; i < GIM_COUNT(INPUT_TYPES); i++)
        if (gim_equal(INPUT_TYPES[i].name, name))
            return &INPUT_TYPES[i];
    return NULL;
}

static bool add_input(const reader *r, const gim_isf_input *input) {
    if (r->header->inputs->len >= MAX_INPUTS)
        return REFUSE(r, input->offset, GIM_CODE_LIMIT, "the file is over the limit of %d inputs",
                      MAX_INPUTS);
    if (!check_name(r, input->name, input->offset))
        return false;
    g_array_append_vals(r->header->inputs, input, 1);
    return true;
}

static bool read_input(const reader *r, const json_t *entry) {
    const char *name = gim_store_intern(r->store, gim_json_string(entry, "NAME"));
    gim_isf_input input = {.name = name, .offset = offset_of(r, "NAME", name)};
    if (!*name)
        return REFUSE(r, offset_of(r, "", "INPUTS"), GIM_CODE_DIRECTIVE, "an input has no NAME");
    const input_type *type = find_type(gim_json_string(entry, "TYPE"));
    if (!type)
        return REFUSE(r, input.offset, GIM_CODE_UNSUPPORTED,
                      "'%s' has the TYPE '%s'; gimbal has float, long, bool, event, point2D, "
                      "color, image, audio and audioFFT",
                      name, gim_json_string(entry, "TYPE"));
    input.kind = type->kind;
    input.type = (gim_type){.scalar = type->scalar, .rows = type->rows, .columns = 1};
    input.hints = hints_of(entry, input.type);
    double columns = extreme(json_object_get(entry, "MAX"), fmax);
    input.columns = columns >= 1 ? (int)fmin(columns, GIM_MAX_IMAGE_SIDE) : GIM_ANALYSER_COLUMNS;
    if (!read_default(r, entry, &input))
        return false;
    gim_formula_parameter scalar = {.name = name, .type = input.type, .initial = input.initial[0]};
    if (type->rows == 1)
        g_array_append_val(r->scalars, scalar);
    return add_input(r, &input);
}

static bool read_import(const reader *r, const char *name, const json_t *entry) {
    gim_isf_input input = {.kind = GIM_ISF_IMPORTED,
                           .name = gim_store_intern(r->store, name),
                           .offset = offset_of(r, "NAME", name),
                           .path = gim_store_intern(r->store, gim_json_string(entry, "PATH"))};
    if (gim_equal(gim_json_string(entry, "TYPE"), "cube"))
        return REFUSE(r, input.offset, GIM_CODE_UNSUPPORTED,
                      "'%s' is a cubemap, which gimbal does not import into ISF", name);
    if (!*input.path)
        return REFUSE(r, input.offset, GIM_CODE_DIRECTIVE, "the import '%s' has no PATH", name);
    return add_input(r, &input);
}

/* They are an object or, in older files, a list. */
static bool read_imports(const reader *r, json_t *imports) {
    const char *name;
    json_t *entry;
    json_object_foreach (imports, name, entry) {
        if (!read_import(r, name, entry))
            return false;
    }
    for (size_t i = 0; i < json_array_size(imports); i++) {
        entry = json_array_get(imports, i);
        if (!read_import(r, gim_json_string(entry, "NAME"), entry))
            return false;
    }
    return true;
}

/* Leaves `formula` as it is if the entry has no such key. */
static bool read_side(const reader *r, const json_t *entry, const char *key,
                      const gim_size_formula **formula) {
    const json_t *value = json_object_get(entry, key);
    if (!value)
        return true;
    g_autofree char *dumped = json_dumps(value, JSON_ENCODE_ANY);
    const char *text = json_is_string(value) ? json_string_value(value) : dumped;
    *formula = gim_size_formula_parse(text, r->scalars, r->store->arena, r->err);
    if (*formula)
        return true;
    gim_error_prefix(r->err, key);
    return locate(r, offset_of(r, key, text));
}

static bool read_buffer(const reader *r, const json_t *entry, gim_isf_pass *pass) {
    pass->is_persistent |= is_set(entry, "PERSISTENT") || is_set(entry, "persistent");
    pass->is_float |= is_set(entry, "FLOAT");
    return read_side(r, entry, "WIDTH", &pass->size.width_formula) &&
           read_side(r, entry, "HEIGHT", &pass->size.height_formula);
}

/* ISF 1 names its persistent buffers apart from the passes, in a list or an object. */
static bool is_listed(const json_t *buffers, const char *target) {
    for (size_t i = 0; i < json_array_size(buffers); i++)
        if (g_strcmp0(json_string_value(json_array_get(buffers, i)), target) == 0)
            return true;
    return json_object_get(buffers, target);
}

static bool read_pass(const reader *r, const json_t *entry, const json_t *persistent_buffers) {
    const char *target = gim_json_string(entry, "TARGET");
    gim_isf_pass pass = {.offset = offset_of(r, "TARGET", target), .size.scale = 1};
    if (r->header->passes->len >= GIM_MAX_PASSES)
        return REFUSE(r, pass.offset, GIM_CODE_LIMIT, "the file is over the limit of %d passes",
                      GIM_MAX_PASSES);
    if (*target) {
        pass.target = gim_store_intern(r->store, target);
        pass.is_persistent = is_listed(persistent_buffers, target);
        if (!check_name(r, target, pass.offset))
            return false;
        if (!read_buffer(r, json_object_get(persistent_buffers, target), &pass) ||
            !read_buffer(r, entry, &pass))
            return false;
    }
    g_array_append_val(r->header->passes, pass);
    return true;
}

static bool read_object(const reader *r, const json_t *object) {
    static const char *const LISTS[] = {"INPUTS", "PASSES"};
    for (int i = 0; i < GIM_COUNT(LISTS); i++) {
        const json_t *list = json_object_get(object, LISTS[i]);
        if (list && !json_is_array(list))
            return REFUSE(r, offset_of(r, "", LISTS[i]), GIM_CODE_DIRECTIVE, "%s must be a list",
                          LISTS[i]);
    }
    const json_t *inputs = json_object_get(object, "INPUTS");
    for (size_t i = 0; i < json_array_size(inputs); i++)
        if (!read_input(r, json_array_get(inputs, i)))
            return false;
    if (!read_imports(r, json_object_get(object, "IMPORTED")))
        return false;
    const json_t *passes = json_object_get(object, "PASSES");
    for (size_t i = 0; i < MAX(json_array_size(passes), 1); i++)
        if (!read_pass(r, json_array_get(passes, i), json_object_get(object, "PERSISTENT_BUFFERS")))
            return false;
    return true;
}

bool gim_isf_header_read(gim_store *store, const gim_source *source, gim_isf_header *header,
                         gim_error *err) {
    *header =
        (gim_isf_header){.inputs = GIM_ARRAY(gim_isf_input), .passes = GIM_ARRAY(gim_isf_pass)};
    g_autoptr(GArray) scalars = GIM_ARRAY(gim_formula_parameter);
    reader r = {.store = store, .source = source, .header = header, .scalars = scalars, .err = err};
    g_autofree char *text = gim_isf_header_text(source->text, &r.start);
    if (!text)
        return REFUSE(&r, 0, GIM_CODE_DIRECTIVE,
                      "an ISF file must start with a comment that holds a JSON object");
    r.text = text;
    json_error_t problem;
    g_autoptr(json_t) object = gim_json_parse(text, &problem);
    if (object)
        return read_object(&r, object);
    int offset = r.start + CLAMP(problem.position - 1, 0, (int)strlen(text));
    return REFUSE(&r, offset, GIM_CODE_SYNTAX, "the ISF header is not valid JSON: %s",
                  problem.text);
}

void gim_isf_header_clear(gim_isf_header *header) {
    g_clear_pointer(&header->inputs, g_array_unref);
    g_clear_pointer(&header->passes, g_array_unref);
}
