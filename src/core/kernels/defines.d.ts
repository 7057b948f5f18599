/**
 * Whether this is the build of the scene's kernels that draws four samples for each pixel. The compiler is given its
 * value, and leaves out the branch that is not taken.
 */
declare const MULTISAMPLED: bool;
