/* An input's DEFAULT in an ISF header. The JSON parser keeps no places, so this walks the text,
 * which is known to be valid. Positions are pointers into the file's text. */
#include "exchange/write_back/write_back.h"
#include "formats/isf_header.h"

#define SPACES " \t\r\n"

typedef struct {
    const char *key; /* NULL for an element of an array */
    const char *value, *end;
} item;

static const char *skip_spaces(const char *at) {
    return at + strspn(at, SPACES);
}

static const char *skip_string(const char *at) {
    at++;
    while (*at != '"')
        at += *at == '\\' ? 2 : 1;
    return at + 1;
}

static const char *skip_value(const char *at) {
    if (!strchr("\"[{", *at))
        return at + strcspn(at, SPACES ",]}");
    int depth = 0;
    do {
        if (*at == '[' || *at == '{')
            depth++;
        if (*at == ']' || *at == '}')
            depth--;
        at = *at == '"' ? skip_string(at) : at + 1;
    } while (depth > 0);
    return at;
}

/* An array of `item`: the members of an object or the elements of an array. Anything else, and
 * NULL, has none. */
static GArray *list_items(const char *open) {
    GArray *items = GIM_ARRAY(item);
    if (!open || (*open != '{' && *open != '['))
        return items;
    const char *at = skip_spaces(open + 1);
    while (*at != '}' && *at != ']') {
        item each = {.value = at};
        if (*open == '{') {
            each.key = at;
            const char *colon = skip_spaces(skip_string(at));
            each.value = skip_spaces(colon + 1);
        }
        each.end = skip_value(each.value);
        g_array_append_val(items, each);
        at = each.end + strspn(each.end, SPACES ",");
    }
    return items;
}

static bool is_string(const char *at, const char *text) {
    g_autofree char *quoted = g_strconcat("\"", text, "\"", NULL);
    return at && g_str_has_prefix(at, quoted);
}

/* Zero if there is none. Of two, the last counts. */
static item find_member(const char *object, const char *key) {
    g_autoptr(GArray) members = list_items(object);
    item found = {0};
    GIM_EACH (item, member, members)
        if (is_string(member->key, key))
            found = *member;
    return found;
}

/* NULL if the header has no input of that name. */
static const char *find_input(const gim_source *source, const char *name) {
    int start = 0;
    g_autofree char *header = gim_isf_header_text(source->text, &start);
    const char *object = header ? skip_spaces(source->text + start) : NULL;
    g_autoptr(GArray) inputs = list_items(find_member(object, "INPUTS").value);
    GIM_EACH (item, input, inputs)
        if (is_string(find_member(input->value, "NAME").value, name))
            return input->value;
    return NULL;
}

static char *json_text(const gim_value_tree *value) {
    char *text = gim_value_tree_text(value);
    if (!value->constructor)
        return text;
    g_autofree char *glsl = text;
    const char *list = strchr(glsl, '(') + 1;
    return g_strdup_printf("[%.*s]", (int)strlen(list) - 1, list);
}

static bool replace_item(gim_writer *writer, const gim_source *source, item old,
                         const gim_value_tree *value, gim_error *err) {
    g_autofree char *text = json_text(value);
    const char *spelling = text;
    /* Many editors write booleans as numbers. */
    if (value->type.scalar == GIM_BOOL && g_ascii_isdigit(*old.value))
        spelling = value->number != 0 ? "1" : "0";
    return gim_writer_replace(writer, source, (int)(old.value - source->text),
                              (int)(old.end - source->text), spelling, err);
}

/* It goes after the NAME, on a line of its own if that has one. */
static bool add_default(gim_writer *writer, const gim_source *source, item name,
                        const gim_value_tree *value, gim_error *err) {
    const char *indent = name.key;
    while (indent[-1] == ' ' || indent[-1] == '\t')
        indent--;
    g_autofree char *separator =
        indent[-1] == '\n' ? g_strndup(indent - 1, name.key - indent + 1) : g_strdup(" ");
    g_autofree char *text = json_text(value);
    g_autofree char *member = g_strdup_printf(",%s\"DEFAULT\": %s", separator, text);
    int end = (int)(name.end - source->text);
    return gim_writer_replace(writer, source, end, end, member, err);
}

bool gim_write_isf_default(gim_writer *writer, const gim_declared_uniform *uniform,
                           const gim_value_tree *value, gim_error *err) {
    const gim_token *name = gim_declared_token(uniform, uniform->declaration->name);
    const gim_source *source = name->source->wrapped;
    const char *input = find_input(source, name->text);
    item name_member = find_member(input, "NAME");
    if (!name_member.key)
        return gim_fail(err, GIM_CODE_UNSUPPORTED, "it is not among the header's INPUTS");
    item stated = find_member(input, "DEFAULT");
    if (!stated.value)
        return add_default(writer, source, name_member, value, err);

    g_autoptr(GArray) elements = list_items(stated.value);
    if (!value->constructor || elements->len < value->parts->len)
        return replace_item(writer, source, stated, value, err);
    for (guint i = 0; i < value->parts->len; i++) {
        const gim_value_tree *part = gim_value_tree_part(value, i);
        if (part->is_changed &&
            !replace_item(writer, source, g_array_index(elements, item, i), part, err))
            return false;
    }
    return true;
}
