// Ribbons, markers, ghosts and the ball's blur.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec4 finish;  // the third is taken as opacity
layout(location = 4) in vec3 place;  // the first runs from -1 to 1 across a ribbon
uniform vec3 offset;
uniform vec3 blur;  // the side that faces against this is drawn out, and fades
uniform vec4 tint;
out vec4 paint;
out float across;

void main() {
    float trailing = float(dot(normal, blur) < 0.0);
    paint = vec4(colour, finish.z * (1.0 - trailing)) * tint;
    across = place.x;
    gl_Position = camera * vec4(position + offset - trailing * blur, 1.0);
}
