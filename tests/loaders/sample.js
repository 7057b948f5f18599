import { BLUE, RED, rgbaPng } from "./image-files.js";

/** A small model that uses most of OBJ and MTL. */
export const SAMPLE = {
  "sign.obj": `# A sign on a post
mtllib sign.mtl
o sign
v -0.5 0.001 0
v 0.5 0.001 0
v 0.5 1 0
v -0.5 1 0
v 0 -1 0.5
vt 0 0
vt 1 0
vt 1 1
vt 0 1
vn 0 0 1
g board
usemtl painted wood
f 1/1/1 2/2/1 3/3/1 4/4/1
g post
usemtl glass
s 1
f -1 -4 -5
l 3 4 5
p 5
`,
  "sign.mtl": `newmtl painted wood
Kd 1 0.5 0.001
map_Kd -s 2 0.5 1 paint.png

newmtl glass
Kd 0 0.5 1
Ke 0.5 0 0
d 0.5
`,
  "paint.png": rgbaPng([[RED], [BLUE]]),
};
