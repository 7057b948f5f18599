// The module for "pbr" without metal. Its F0 is grey, so the compiler finds one highlight for all three channels.
#define IS_DIELECTRIC
#include "pbr.glsl"
