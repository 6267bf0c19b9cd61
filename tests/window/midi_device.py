"""A MIDI device on JACK, named by the argument. It sends each line of input, which is in hex."""
import ctypes
import ctypes.util
import sys

rtmidi = ctypes.CDLL(ctypes.util.find_library("rtmidi"))
rtmidi.rtmidi_out_create.restype = ctypes.c_void_p
jack = rtmidi.rtmidi_compiled_api_by_name(b"jack")
device = ctypes.c_void_p(rtmidi.rtmidi_out_create(jack, sys.argv[1].encode()))
rtmidi.rtmidi_open_virtual_port(device, b"out")
print("ready", flush=True)
for line in sys.stdin:
    message = bytes.fromhex(line)
    rtmidi.rtmidi_out_send_message(device, message, len(message))
rtmidi.rtmidi_out_free(device)
