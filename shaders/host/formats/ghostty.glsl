#version 430
// There is no terminal, so what Ghostty would say of one is parameters. By default a white block
// cursor has just jumped up and to the right. A cursor is its top left corner and its size.
uniform vec4 iCurrentCursor = vec4(130, 80, 10, 20);
uniform vec4 iPreviousCursor = vec4(20, 30, 10, 20);
uniform vec4 iCurrentCursorColor = vec4(1), iPreviousCursorColor = vec4(1);
uniform int iCurrentCursorStyle = 0, iPreviousCursorStyle = 0;
uniform int iCursorVisible = 1, iCurrentCursorVisible = 1, iPreviousCursorVisible = 1;
uniform float iTimeCursorChange = 0.0;

uniform int iFocus = 1;
uniform float iTimeFocus = 0.0;

uniform vec3 iPalette[256];
uniform vec3 iBackgroundColor = vec3(0.1), iForegroundColor = vec3(0.9);
uniform vec3 iCursorColor = vec3(1), iCursorText = vec3(0.1);
uniform vec3 iSelectionBackgroundColor = vec3(0.9), iSelectionForegroundColor = vec3(0.1);

#define CURSORSTYLE_BLOCK 0
#define CURSORSTYLE_BLOCK_HOLLOW 1
#define CURSORSTYLE_BAR 2
#define CURSORSTYLE_UNDERLINE 3
#define CURSORSTYLE_LOCK 4
