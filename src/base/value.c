#include "base/value.h"

enum { NUMBER_TEXT_SIZE = G_ASCII_DTOSTR_BUF_SIZE };

static const char *const SCALARS[] = {
    [GIM_FLOAT] = "float", [GIM_INT] = "int", [GIM_UINT] = "uint", [GIM_BOOL] = "bool"};
static const char *const VECTORS[] = {
    [GIM_FLOAT] = "vec", [GIM_INT] = "ivec", [GIM_UINT] = "uvec", [GIM_BOOL] = "bvec"};

char *gim_type_name(gim_type type) {
    GString *name = g_string_new(NULL);
    if (type.columns > 1)
        g_string_printf(name, "mat%d", type.columns);
    else if (type.rows > 1)
        g_string_printf(name, "%s%d", VECTORS[type.scalar], type.rows);
    else
        g_string_assign(name, SCALARS[type.scalar]);
    if (type.columns > 1 && type.rows != type.columns)
        g_string_append_printf(name, "x%d", type.rows);
    if (type.length)
        g_string_append_printf(name, "[%d]", type.length);
    return g_string_free(name, false);
}

static bool is_dimension(char digit) {
    return digit >= '2' && digit <= '4';
}

/* `size` is what follows "mat": "3" or "2x4". */
static bool read_matrix_size(const char *size, gim_type *type) {
    if (!is_dimension(size[0]))
        return false;
    type->columns = size[0] - '0';
    type->rows = type->columns;
    if (size[1] != 'x' || !is_dimension(size[2]))
        return size[1] == '\0';
    type->rows = size[2] - '0';
    return size[3] == '\0';
}

/* `size` is what follows "vec". */
static bool read_vector_size(const char *size, gim_type *type) {
    if (!is_dimension(size[0]))
        return false;
    type->rows = size[0] - '0';
    return size[1] == '\0';
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool gim_type_from_name(const char *name, gim_type *type) {
    *type = (gim_type){.scalar = GIM_FLOAT, .rows = 1, .columns = 1};
    if (starts_with(name, "mat"))
        return read_matrix_size(name + strlen("mat"), type);
    for (int scalar = 0; scalar < GIM_COUNT(SCALARS); scalar++) {
        type->scalar = scalar;
        if (gim_equal(name, SCALARS[scalar]))
            return true;
        if (starts_with(name, VECTORS[scalar]))
            return read_vector_size(name + strlen(VECTORS[scalar]), type);
    }
    return false;
}

bool gim_scalar_holds(gim_scalar scalar, double number) {
    switch (scalar) {
    case GIM_INT: return number == floor(number) && number >= INT32_MIN && number <= INT32_MAX;
    case GIM_UINT: return number == floor(number) && number >= 0 && number <= UINT32_MAX;
    case GIM_BOOL: return number == 0 || number == 1;
    default: return isfinite((float)number);
    }
}

double gim_scalar_from_bits(gim_scalar scalar, uint32_t bits) {
    union {
        uint32_t bits;
        int32_t integer;
        float real;
    } word = {.bits = bits};
    switch (scalar) {
    case GIM_FLOAT: return word.real;
    case GIM_INT: return word.integer;
    default: return word.bits;
    }
}

static bool parse_number(const char *word, double *number) {
    if (gim_equal(word, "true") || gim_equal(word, "false")) {
        *number = gim_equal(word, "true") ? 1 : 0;
        return true;
    }
    char *end;
    *number = g_ascii_strtod(word, &end);
    bool is_whole_word = end != word && *end == '\0';
    return is_whole_word && gim_scalar_holds(GIM_FLOAT, *number);
}

GArray *gim_numbers_parse(const char *text, gim_error *err) {
    /* An empty text would split into no words, and must be refused as one empty word. */
    g_auto(GStrv) words = g_strsplit(*text ? text : " ", ",", -1);
    g_autoptr(GArray) numbers = GIM_ARRAY(double);
    for (char **word = words; *word; word++) {
        g_strstrip(*word);
        double number;
        if (!parse_number(*word, &number))
            return gim_fail_null(err, GIM_CODE_ARGUMENT, "'%s' is not a finite number", *word);
        g_array_append_val(numbers, number);
    }
    return g_steal_pointer(&numbers);
}

static bool check_count(const char *text, int count, int min_count, int max_count, gim_error *err) {
    if (count >= min_count && count <= max_count)
        return true;
    if (min_count == max_count)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected %d number%s, got '%s'", min_count,
                        min_count == 1 ? "" : "s between commas", text);
    return gim_fail(err, GIM_CODE_ARGUMENT, "expected %d to %d numbers between commas, got '%s'",
                    min_count, max_count, text);
}

int gim_numbers_read(const char *text, double *numbers, int min_count, int max_count,
                     gim_error *err) {
    g_autoptr(GArray) parsed = gim_numbers_parse(text, err);
    if (!parsed)
        return 0;
    int count = (int)parsed->len;
    if (!check_count(text, count, min_count, max_count, err))
        return 0;
    memcpy(numbers, parsed->data, sizeof(double) * count);
    return count;
}

bool gim_number_read(const char *text, double low, double high, double *number, gim_error *err) {
    double parsed;
    if (gim_numbers_read(text, &parsed, 1, 1, err) == 0)
        return false;
    if (parsed < low || parsed > high) {
        char low_text[NUMBER_TEXT_SIZE];
        char high_text[NUMBER_TEXT_SIZE];
        g_ascii_formatd(low_text, sizeof low_text, "%.10g", low);
        g_ascii_formatd(high_text, sizeof high_text, "%.10g", high);
        return gim_fail(err, GIM_CODE_ARGUMENT, "%s is outside the limits of %s to %s", text,
                        low_text, high_text);
    }
    *number = parsed;
    return true;
}

bool gim_integer_read(const char *text, int low, int high, int *integer, gim_error *err) {
    double number;
    if (!gim_number_read(text, low, high, &number, err))
        return false;
    if (number != floor(number))
        return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' is not a whole number", text);
    *integer = (int)number;
    return true;
}

int gim_choice_find(const gim_choice *choices, const char *name, int otherwise) {
    for (const gim_choice *choice = choices; choice->name; choice++)
        if (gim_equal(choice->name, name))
            return choice->value;
    return otherwise;
}

bool gim_choice_parse(const gim_choice *choices, const char *text, int *value, gim_error *err) {
    for (const gim_choice *choice = choices; choice->name; choice++)
        if (g_ascii_strcasecmp(choice->name, text) == 0) {
            *value = choice->value;
            return true;
        }
    g_autoptr(GString) names = g_string_new(NULL);
    for (const gim_choice *choice = choices; choice->name; choice++)
        g_string_append_printf(names, " %s", choice->name);
    return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' is not one of:%s", text, names->str);
}

const char *gim_choice_name(const gim_choice *choices, int value) {
    for (const gim_choice *choice = choices; choice->name; choice++)
        if (choice->value == value)
            return choice->name;
    return NULL;
}

/* The shortest text that reads back as the same float. It is either in `text` or a constant. */
static const char *format_float(char text[NUMBER_TEXT_SIZE], double number) {
    if (isnan(number))
        return "nan";
    if (isinf(number))
        return number > 0 ? "inf" : "-inf";
    static const char *const FORMATS[] = {"%.6g", "%.7g", "%.8g", "%.9g"};
    for (int i = 0; i < GIM_COUNT(FORMATS); i++) {
        g_ascii_formatd(text, NUMBER_TEXT_SIZE, FORMATS[i], number);
        if ((float)g_ascii_strtod(text, NULL) == (float)number)
            break;
    }
    return text;
}

void gim_scalar_append(GString *text, gim_scalar scalar, double number) {
    char buffer[NUMBER_TEXT_SIZE];
    if (scalar == GIM_FLOAT)
        g_string_append(text, format_float(buffer, number));
    else if (scalar == GIM_BOOL)
        g_string_append(text, number != 0 ? "true" : "false");
    else
        g_string_append_printf(text, "%" G_GINT64_FORMAT, (gint64)number);
}

void gim_numbers_append(GString *text, gim_scalar scalar, const double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        if (i > 0)
            g_string_append_c(text, ',');
        gim_scalar_append(text, scalar, numbers[i]);
    }
}

static void append_literal(GString *text, gim_scalar scalar, double number) {
    size_t start = text->len;
    gim_scalar_append(text, scalar, number);
    if (scalar == GIM_UINT)
        g_string_append_c(text, 'u');
    /* A float needs a point or an exponent. The 'n' is that of "nan" and "inf". */
    if (scalar == GIM_FLOAT && !strpbrk(text->str + start, ".en"))
        g_string_append(text, ".0");
}

static void append_value(GString *text, gim_type type, const double *data) {
    if (!type.length && gim_type_components(type) == 1) {
        append_literal(text, type.scalar, *data);
        return;
    }
    /* An array's constructor takes its elements, and any other takes scalars. */
    gim_type part = {.scalar = type.scalar, .rows = 1, .columns = 1};
    if (type.length) {
        part.rows = type.rows;
        part.columns = type.columns;
    }
    g_autofree char *name = gim_type_name(type);
    g_string_append_printf(text, "%s(", name);
    for (int i = 0; i < gim_type_components(type); i += gim_type_components(part)) {
        if (i > 0)
            g_string_append(text, ", ");
        append_value(text, part, data + i);
    }
    g_string_append_c(text, ')');
}

char *gim_value_text(gim_type type, const double *data) {
    GString *text = g_string_new(NULL);
    append_value(text, type, data);
    return g_string_free(text, false);
}

float gim_half_value(uint32_t half) {
    enum { FRACTION_BITS = 10, EXPONENT_BIAS = 15, MAX_EXPONENT = 31, SIGN_BIT = 15 };
    const int implicit_one = 1 << FRACTION_BITS;
    int fraction = (int)(half % implicit_one);
    int exponent = (int)((half >> FRACTION_BITS) & MAX_EXPONENT);
    float magnitude;
    if (exponent == MAX_EXPONENT)
        magnitude = fraction ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = (float)ldexp(fraction, 1 - EXPONENT_BIAS - FRACTION_BITS);
    else
        magnitude = (float)ldexp(implicit_one + fraction, exponent - EXPONENT_BIAS - FRACTION_BITS);
    return half >> SIGN_BIT ? -magnitude : magnitude;
}
