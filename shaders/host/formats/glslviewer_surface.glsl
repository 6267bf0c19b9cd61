// What post-processing can read about the nearest surface. The pass defines one of these macros.
#if defined(GIMBAL_DEPTH)

void main() { gl_FragColor = vec4(vec3(gl_FragCoord.z), 1); }

#elif defined(GIMBAL_NORMAL)

uniform mat4 iView;
in vec3 v_normal;

void main() { gl_FragColor = vec4(normalize(mat3(iView) * v_normal), 1); }

#elif defined(GIMBAL_POSITION)

uniform mat4 iView;
in vec4 v_position;

void main() { gl_FragColor = iView * v_position; }

#endif
