/* liblo reads the messages. It takes bundles apart only in a server, which would open a socket. */
#include "remote/osc_packet.h"

#if GIM_HAVE_LIBLO
#include <lo/lo.h>
#endif

enum { WORD_BYTES = 4, BUNDLE_HEADER_BYTES = 16, MAX_BUNDLE_DEPTH = 16 };
static const char BUNDLE_TAG[] = "#bundle";

bool gim_osc_is_address(const char *text) {
    for (const char *at = text; *at; at++)
        if (!g_ascii_isprint(*at))
            return false;
    return text[0] == '/' && strlen(text) <= GIM_MAX_CONTROL_LENGTH;
}

#if GIM_HAVE_LIBLO

/* Returns what is wrong with the arguments, or NULL. */
static const char *read_values(lo_message parsed, int count, double *values) {
    if (count == 0)
        return "the message has no value";
    if (count > GIM_MAX_MESSAGE_VALUES)
        return "the message has too many values";
    const char *types = lo_message_get_types(parsed);
    lo_arg **arguments = lo_message_get_argv(parsed);
    for (int i = 0; i < count; i++) {
        lo_type type = (lo_type)types[i];
        if (type == LO_TRUE || type == LO_FALSE)
            values[i] = type == LO_TRUE;
        else if (lo_is_numerical_type(type))
            values[i] = (double)lo_hires_val(type, arguments[i]);
        else
            return "a value is not a number, true or false";
        if (!isfinite(values[i]))
            return "a value is not finite";
    }
    return NULL;
}

static bool read_message(char *data, size_t size, GPtrArray *messages) {
    /* A message starts with its address. */
    if (!memchr(data, '\0', size) || !gim_osc_is_address(data))
        return false;
    lo_message parsed = lo_message_deserialise(data, size, NULL);
    if (!parsed)
        return false;
    double values[GIM_MAX_MESSAGE_VALUES];
    int count = lo_message_get_argc(parsed);
    const char *problem = read_values(parsed, count, values);
    lo_message_free(parsed);
    if (problem)
        g_ptr_array_add(messages, gim_remote_problem_new(data, problem));
    else
        g_ptr_array_add(messages, gim_remote_message_new(data, values, count));
    return true;
}

#else

static bool read_message(char *data, size_t size, GPtrArray *messages) {
    return false;
}

#endif

/* A bundle is a tag and a time, and then elements that each follow their size. */
static bool read_element(char *data, size_t size, int depth, GPtrArray *messages) {
    if (size == 0 || size % WORD_BYTES != 0 || depth > MAX_BUNDLE_DEPTH)
        return false;
    if (size < BUNDLE_HEADER_BYTES || memcmp(data, BUNDLE_TAG, sizeof BUNDLE_TAG) != 0)
        return read_message(data, size, messages);

    size_t at = BUNDLE_HEADER_BYTES;
    while (at < size) {
        uint32_t big_endian_size;
        memcpy(&big_endian_size, data + at, WORD_BYTES);
        size_t element_size = GUINT32_FROM_BE(big_endian_size);
        at += WORD_BYTES;
        if (element_size > size - at || !read_element(data + at, element_size, depth + 1, messages))
            return false;
        at += element_size;
    }
    return true;
}

GPtrArray *gim_osc_read_packet(char *data, size_t size) {
    GPtrArray *messages = gim_remote_messages_new();
    if (!read_element(data, size, 0, messages)) {
        g_ptr_array_set_size(messages, 0);
        g_ptr_array_add(messages, gim_remote_problem_new("OSC", "a packet is malformed"));
    }
    return messages;
}
