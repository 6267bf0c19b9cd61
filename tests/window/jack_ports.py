"""Prints the names of the JACK server's ports, or nothing if there is no server."""
import ctypes
import ctypes.util
import itertools

NO_START_SERVER = 1

jack = ctypes.CDLL(ctypes.util.find_library("jack"))
jack.jack_client_open.restype = ctypes.c_void_p
jack.jack_get_ports.restype = ctypes.POINTER(ctypes.c_char_p)
client = ctypes.c_void_p(jack.jack_client_open(b"lister", NO_START_SERVER, None))
if client:
    names = jack.jack_get_ports(client, None, None, ctypes.c_ulong(0))
    for name in itertools.takewhile(bool, names or []):
        print(name.decode())
    jack.jack_client_close(client)
