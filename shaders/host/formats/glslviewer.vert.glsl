// The vertex stage of a file for glslViewer that has none of its own.
out vec4 v_position;
out vec4 v_color;
out vec3 v_normal;
out vec2 v_texcoord;

#ifdef GIMBAL_FULL_SCREEN

void main() {
    v_position = vec4(iPosition, 1);
    v_color = vec4(1);
    v_normal = iNormal;
    v_texcoord = iTexCoord;
    gl_Position = v_position;
}

#else

uniform mat4 iProjection, iView, iModel;

void main() {
    v_position = iModel * vec4(iPosition, 1);
    v_color = iColor;
    v_normal = mat3(iModel) * iNormal;
#ifdef MODEL_VERTEX_TEXCOORD
    v_texcoord = iTexCoord;
#else
    v_texcoord = 0.5 + 0.5 * iPosition.xy;
#endif
    gl_Position = iProjection * iView * v_position;
}

#endif
