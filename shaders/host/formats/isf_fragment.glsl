// Starts an ISF fragment shader. With no vertex shader, this runs from 0 to 1 across the pass.
in vec2 isf_FragNormCoord;
