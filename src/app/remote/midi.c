#include "remote/midi.h"

#include "base/os.h"

#if GIM_HAVE_RTMIDI
#include <rtmidi_c.h>
#endif

struct gim_midi {
    GPtrArray *inputs; /* RtMidi's, one for each device */
    char *names;
};

bool gim_midi_is_built_in(void) {
    return GIM_HAVE_RTMIDI;
}

bool gim_midi_is_control(const char *text) {
    return g_regex_match_simple("^ch([1-9]|1[0-6])/(bend|(cc|note)([1-9]?\\d|1[01]\\d|12[0-7]))$",
                                text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

#if GIM_HAVE_RTMIDI

/* A message's first byte has one of these in its high half, and the channel in its low half. */
enum { NOTE_OFF = 0x80, NOTE_ON = 0x90, CONTROL_CHANGE = 0xB0, PITCH_BEND = 0xE0 };
enum { MESSAGE_BYTES = 3, MAX_DATA = 127, MAX_BEND = 16383, DATA_BITS = 7 };
/* RtMidi's queue is not used, since messages come through a callback. */
enum { QUEUE_SIZE = 1, MAX_NAME_BYTES = 512 };

typedef struct {
    enum RtMidiApi api;
    char name[MAX_NAME_BYTES];
} midi_device;

/* NULL for what is not a control's value, such as a clock tick. */
static gim_remote_message *read_message(const unsigned char *bytes, size_t size) {
    if (size != MESSAGE_BYTES || bytes[1] > MAX_DATA || bytes[2] > MAX_DATA)
        return NULL;
    int kind = bytes[0] & 0xF0;
    int channel = (bytes[0] & 0x0F) + 1;
    double value = kind == NOTE_OFF ? 0 : (double)bytes[2] / MAX_DATA;
    g_autofree char *control = NULL;
    switch (kind) {
    case NOTE_OFF:
    case NOTE_ON: control = g_strdup_printf("ch%d/note%d", channel, bytes[1]); break;
    case CONTROL_CHANGE: control = g_strdup_printf("ch%d/cc%d", channel, bytes[1]); break;
    case PITCH_BEND:
        control = g_strdup_printf("ch%d/bend", channel);
        value = (double)(bytes[2] << DATA_BITS | bytes[1]) / MAX_BEND;
        break;
    default: return NULL;
    }
    return gim_remote_message_new(control, &value, 1);
}

static void receive(double seconds, const unsigned char *bytes, size_t size, void *inbox) {
    gim_remote_message *message = read_message(bytes, size);
    if (!message)
        return;
    GPtrArray *messages = gim_remote_messages_new();
    g_ptr_array_add(messages, message);
    gim_inbox_post(inbox, messages);
}

/* RtMidi would free the record of the callback before it stops the thread that reads it, so that
 * record is kept until the process ends. */
static void close_input(void *self) {
    static GSList *callback_records;
    RtMidiInPtr input = self;
    if (input->data)
        callback_records = g_slist_prepend(callback_records, g_steal_pointer(&input->data));
    rtmidi_in_free(input);
}

static RtMidiInPtr create_input(enum RtMidiApi api) {
    return rtmidi_in_create(api, "gimbal", QUEUE_SIZE);
}

/* Adds a midi_device for each port, in the order of their numbers. */
static void list_ports(RtMidiInPtr input, GArray *devices) {
    if (!input->ok)
        return;
    unsigned count = rtmidi_get_port_count(input);
    for (unsigned port = 0; input->ok && port < count; port++) {
        midi_device device = {.api = rtmidi_in_get_current_api(input)};
        char name[MAX_NAME_BYTES] = "";
        int size = sizeof name;
        rtmidi_get_port_name(input, port, name, &size);
        gim_copy_text(device.name, sizeof device.name, name);
        g_array_append_val(devices, device);
    }
}

/* Of every system that is running, such as ALSA and JACK. */
static GArray *list_devices(void) {
    GArray *devices = GIM_ARRAY(midi_device);
    enum RtMidiApi apis[RTMIDI_API_NUM];
    int count = rtmidi_get_compiled_api(apis, RTMIDI_API_NUM);
    for (int i = 0; i < count; i++) {
        RtMidiInPtr input = create_input(apis[i]);
        list_ports(input, devices);
        close_input(input);
    }
    return devices;
}

static char *quote_names(const GArray *devices) {
    GString *text = g_string_new(NULL);
    GIM_EACH (midi_device, device, devices)
        g_string_append_printf(text, "%s'%s'", text->len ? ", " : "", device->name);
    return g_string_free(text, false);
}

static GArray *choose_devices(const GArray *devices, const char *name) {
    GArray *chosen = GIM_ARRAY(midi_device);
    GIM_EACH (midi_device, device, devices)
        if (gim_equal(device->name, name))
            g_array_append_vals(chosen, device, 1);
    if (chosen->len > 0)
        return chosen;
    g_autofree char *part = g_ascii_strdown(name, -1);
    GIM_EACH (midi_device, device, devices) {
        g_autofree char *whole = g_ascii_strdown(device->name, -1);
        if (strstr(whole, part))
            g_array_append_vals(chosen, device, 1);
    }
    return chosen;
}

/* Its port is looked up again, since the numbers change as devices come and go. */
static bool open_device(gim_midi *midi, const midi_device *device, gim_inbox *inbox) {
    RtMidiInPtr input = create_input(device->api);
    g_ptr_array_add(midi->inputs, input);
    g_autoptr(GArray) ports = GIM_ARRAY(midi_device);
    list_ports(input, ports);
    for (guint port = 0; port < ports->len; port++) {
        if (!gim_equal(g_array_index(ports, midi_device, port).name, device->name))
            continue;
        rtmidi_in_set_callback(input, receive, inbox);
        rtmidi_open_port(input, port, "in");
        return input->ok;
    }
    return false;
}

static bool open_devices(gim_midi *midi, const char *name, gim_inbox *inbox, gim_error *err) {
    g_autoptr(GArray) devices = list_devices();
    if (devices->len == 0)
        return gim_fail(err, GIM_CODE_HELPER, "there is no MIDI device");
    g_autofree char *names = quote_names(devices);
    g_autoptr(GArray) chosen = choose_devices(devices, name);
    if (chosen->len == 0)
        return gim_fail(err, GIM_CODE_HELPER, "there is no MIDI device '%s'; the devices are %s",
                        name, names);
    GIM_EACH (midi_device, device, chosen)
        if (!open_device(midi, device, inbox))
            return gim_fail(err, GIM_CODE_HELPER,
                            "cannot open '%s', which may be in use; the devices are %s",
                            device->name, names);
    midi->names = quote_names(chosen);
    return true;
}

#else

static void close_input(void *self) {}

static bool open_devices(gim_midi *midi, const char *name, gim_inbox *inbox, gim_error *err) {
    return gim_fail(err, GIM_CODE_HELPER, "this gimbal was built without RtMidi");
}

#endif

gim_midi *gim_midi_open(const char *name, gim_inbox *inbox, gim_error *err) {
    gim_midi *midi = g_new0(gim_midi, 1);
    midi->inputs = g_ptr_array_new_with_free_func(close_input);
    /* ALSA and JACK each print complaints where they are not running. */
    int saved_stderr = gim_os_silence_stderr();
    if (!open_devices(midi, name, inbox, err))
        gim_midi_close(&midi);
    gim_os_restore_stderr(saved_stderr);
    return midi;
}

void gim_midi_close(gim_midi **midi) {
    if (!*midi)
        return;
    g_ptr_array_unref((*midi)->inputs);
    g_free((*midi)->names);
    g_clear_pointer(midi, g_free);
}

const char *gim_midi_devices(const gim_midi *midi) {
    return midi->names;
}
