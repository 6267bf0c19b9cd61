/* Finds the overlay's font among those of the system. */
#pragma once

/* The path of a monospaced font, or NULL if none that we know is installed. Free it with g_free. */
char *gim_font_find(void);
