// The seam for procedural geometry: a draw that has no triangles of its own, and makes them or its pixels as they are
// needed. The scene's kernels call these functions, and import nothing for them. voxels/procedural.ts defines each with
// `// @global`, and the compiler links the two, so the calls are direct and can be inlined.

/** How many slots of 64 ids the draw takes. */
declare function proceduralSlotCount(draw: import("./scene/records/geometry").Draw): i32;

/** Bins the slots from `start` up to `end` of the current object, as staged triangles or as custom runs. */
declare function binProcedural(firstSlot: i32, start: i32, end: i32): void;

/** The z in view space that one of its staged triangles is sorted by, if it blends. */
declare function proceduralViewZ(id: i32): f64;

/** Draws the depth and ids of a custom run, in a region where hi-Z does not hide it. */
declare function drawProceduralRun(run: import("./raster/bins").Run): void;

/** Called before each region's ordered queue. */
declare function beginProceduralBlending(): void;

/** Takes the place of setting up a triangle's attributes. */
declare function setUpProceduralSurface(
  surface: import("./scene/shading/surface").Surface,
  object: import("./scene/object").VisibleObject,
  isVisibilityOnly: bool,
): void;

/** Takes the place of interpolating them, as the first stage of shading. */
declare function shadeProcedural(batch: import("./scene/shading/span").Batch): void;
