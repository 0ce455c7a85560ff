in vec4 paint;
in float across;
out vec4 pixel;

void main() {
    pixel = vec4(paint.rgb, paint.a * COVERAGE(across));
}
