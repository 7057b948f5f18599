float saturate(float x) {
  return clamp(x, 0.0, 1.0);
}

float square(float x) {
  return x * x;
}

/** `mix` with one multiplication, where it need not be exact at the far end. */
float lerp(float from, float to, float share) {
  return from + (to - from) * share;
}

vec3 lerp(vec3 from, vec3 to, float share) {
  return from + (to - from) * share;
}

/** It is finite for the zero vector. */
float inverseLength(vec3 vector) {
  return inversesqrt(dot(vector, vector) + 1e-36);
}

vec3 unit(vec3 vector) {
  return vector * inverseLength(vector);
}
