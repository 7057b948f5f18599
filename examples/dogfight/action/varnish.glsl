// The sky and the sea as a glossy surface mirrors them. An EnvironmentLight would cost the whole landscape a lookup.
uniform vec3 haze, zenith, sealight;

vec3 mirroredSky(Surface s, float f0) {
  float height = reflect(-s.viewDirection, s.normal).y;
  vec3 sky = mix(haze, height > 0.0 ? zenith : 0.3 * sealight, min(sqrt(abs(height)) * 1.2, 1.0));
  float grazing = 1.0 - max(dot(s.normal, s.viewDirection), 0.0);
  return sky * mix(f0, 0.35, grazing * grazing * grazing * grazing);
}
