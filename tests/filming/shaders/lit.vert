#version 330 core
// Lit per corner, which keeps a software renderer fast.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 paint;
layout(location = 3) in float gloss;
uniform mat4 camera;
uniform vec3 eye;
uniform vec4 pose;  // place, and turn about y
uniform vec4 tint;
uniform vec3 mapping;  // texture repeats per metre of x, y and z
out vec4 colour;
out vec2 place;

const vec3 LIGHT = normalize(vec3(-0.22, -0.26, 1.0));

void main() {
    float s = sin(pose.w), c = cos(pose.w);
    mat3 turn = mat3(c, 0, -s, 0, 1, 0, s, 0, c);
    vec3 world = turn * position + pose.xyz;
    vec3 facing = turn * normal;
    vec3 toward = normalize(eye - world);
    float light = 0.36 + 0.44 * max(dot(facing, LIGHT), 0.0) + 0.24 * max(dot(facing, toward), 0.0);
    float shine = gloss * 0.5 * pow(max(dot(facing, normalize(LIGHT + toward)), 0.0), 24.0);
    colour = vec4(paint.rgb * tint.rgb * light + shine, tint.a);
    place = vec2(world.x * mapping.x, world.y * mapping.y + world.z * mapping.z);
    gl_Position = camera * vec4(world, 1.0);
}
