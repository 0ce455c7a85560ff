in vec2 place;
flat in vec4 ends;
flat in vec2 length_darkness;
out vec4 pixel;

void main() {
    float along = clamp(place.x, 0.0, length_darkness.x);
    vec2 size = mix(ends.xy, ends.zw, along / length_darkness.x);
    float beyond = length(vec2(place.x - along, place.y)) - size.x;
    float covered = smoothstep(-1.0, 1.0, -beyond / size.y) * min(1.0, size.x / size.y + 0.15);
    pixel = vec4(0.0, 0.02, 0.03, covered * length_darkness.y);
}
