// Goes before every shader. present/rendering/shaders.py fills the block.
layout(std140) uniform Shared {
    mat4 camera;
    vec4 eye;
    vec4 cabinet;  // the field's length and width, and the walls' height
    mat3 ball_orientation;
    vec4 shaft_tints[8];  // colour, and glow, which is negative for a striped shaft
    vec4 poses[POSE_COUNT];  // place, and turn about y
};

// Toward the lamp, and the tangent of the angle that its radius takes up.
const vec3 LAMP = normalize(vec3(-0.30, -0.26, 1.0));
const float LAMP_SIZE = 0.13;

mat3 turn_of(vec4 pose) {
    float s = sin(pose.w), c = cos(pose.w);
    return mat3(c, 0, -s, 0, 1, 0, s, 0, c);
}

// How much of a pixel lies on a band across which `across` runs from -1 to 1.
#define COVERAGE(across) clamp((1.0 - abs(across)) / max(fwidth(across), 1e-4), 0.0, 1.0)
