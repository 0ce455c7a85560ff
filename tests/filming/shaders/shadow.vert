#version 330 core
// Presses a solid flat onto the floor, along the light.
layout(location = 0) in vec3 position;
uniform mat4 camera;
uniform vec4 pose;
uniform vec4 tint;
out vec4 colour;

void main() {
    float s = sin(pose.w), c = cos(pose.w);
    vec3 world = mat3(c, 0, -s, 0, 1, 0, s, 0, c) * position + pose.xyz;
    colour = tint;
    gl_Position = camera * vec4(world.xy + vec2(0.22, 0.26) * world.z, 0.0, 1.0);
}
