#version 330 core
layout(location = 0) in vec3 position;
layout(location = 2) in vec4 paint;  // colour and opacity
uniform mat4 camera;
out vec4 colour;

void main() {
    colour = paint;
    gl_Position = camera * vec4(position, 1.0);
}
