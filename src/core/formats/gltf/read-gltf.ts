import { AnimatedProperties } from "../../animation/properties.ts";
import type { Geometry } from "../../geometry/geometry.ts";
import type { LoadContext, SourceFile } from "../format.ts";
import { addChildren, Model, placeholders, type VariantParts } from "../model.ts";
import { Accessors } from "./accessors.ts";
import { clipReader } from "./animations.ts";
import { loadBuffers, referToFiles } from "./buffers.ts";
import { openContainer } from "./container.ts";
import { Entry, onceEach } from "./entry.ts";
import { GeometryReader } from "./geometry.ts";
import { readHierarchy } from "./hierarchy.ts";
import { type LoadedMaterial, readMaterial, textureUsesOf } from "./materials.ts";
import { DRACO } from "./modes.ts";
import { type BuiltNode, buildNode, connectNodes, sceneNodesOf } from "./nodes.ts";
import { Textures } from "./textures.ts";
import { addVariants, variantMaterialsOf } from "./variants.ts";

/** Builds the file's scene, and nothing that the scene does not use. */
export async function readGltf(file: SourceFile, context: LoadContext): Promise<Model> {
  const container = openContainer(file, context);
  await context.checkpoint(0);
  referToFiles(container.root, context);
  const hierarchy = readHierarchy(container.root, context);
  await context.checkpoint(0);
  const accessors = new Accessors(await loadBuffers(container, context), context.budget);
  const parts = await loadParts(primitivesOf(hierarchy.shown, context), { file, accessors, context });

  const nodes = new Map<Entry, BuiltNode>();
  for (const entry of hierarchy.nodes) {
    await context.checkpoint(0);
    nodes.set(entry, buildNode(entry, { hierarchy, parts, accessors, context }));
  }
  await connectNodes(nodes, { hierarchy, parts, accessors, context });

  const animated = new AnimatedProperties();
  const readClip = clipReader({ nodes, animated, accessors, context });
  const model = new Model();
  model.clips = container.root.list("animations").map(readClip);
  addChildren(
    model,
    hierarchy.roots.flatMap((entry) => sceneNodesOf(nodes.get(entry) as BuiltNode)),
  );
  addVariants(
    model,
    container.root,
    [...parts.values()].filter(({ size }) => size > 1),
  );
  return model;
}

function primitivesOf(nodes: Iterable<Entry>, context: LoadContext): Entry[] {
  const meshes = new Set([...nodes].flatMap((node) => (node.has("mesh") ? node.link("mesh", "meshes") : [])));
  const primitives = [...meshes].flatMap((mesh) => mesh.list("primitives"));
  return primitives.filter((primitive) => {
    context.budget.objects.check(primitives.length, primitive.fileName);
    const hasPositions = primitive.child("attributes").has("POSITION");
    if (!hasPositions) context.warn(`${primitive.location} has no positions, and is left out`);
    return hasPositions;
  });
}

async function loadParts(
  primitives: Entry[],
  { file, accessors, context }: { file: SourceFile; accessors: Accessors; context: LoadContext },
): Promise<Map<Entry, VariantParts>> {
  const defaultMaterial = new Entry({}, file.name);
  const materialsOf = onceEach((primitive) =>
    new Map<string | null, Entry>(variantMaterialsOf(primitive)).set(
      null,
      primitive.has("material") ? primitive.link("material", "materials") : defaultMaterial,
    ),
  );
  const uses = [...new Set(primitives.flatMap((primitive) => [...materialsOf(primitive).values()]))].flatMap(
    textureUsesOf,
  );
  await context.checkpoint(0);
  const textures = await Textures.load(uses, accessors.readView, context);
  const loadedMaterialOf = onceEach((material) => readMaterial(material, textures, context));
  placeholders.add(loadedMaterialOf(defaultMaterial).material);

  const isCompressed = primitives.some((primitive) => primitive.extension(DRACO));
  const draco = isCompressed ? await import("./draco.ts") : undefined;
  const geometries = new GeometryReader(accessors, context, await draco?.dracoReader(accessors, context));

  const parts = new Map<Entry, VariantParts>();
  for (const primitive of primitives) {
    await context.checkpoint(Math.floor((file.bytes.length * parts.size) / primitives.length));
    const materials = [...materialsOf(primitive)].map(([name, entry]) => [name, loadedMaterialOf(entry)] as const);
    parts.set(primitive, await readParts(primitive, new Map(materials), geometries));
  }
  return parts;
}

/** A primitive's variants share its geometry, unless their maps read different sets of UVs. */
async function readParts(
  primitive: Entry,
  materials: Map<string | null, LoadedMaterial>,
  reader: GeometryReader,
): Promise<VariantParts> {
  const needsTangents = [...materials.values()].some(
    ({ material }) => material.normalMap || material.clearcoatNormalMap || material.anisotropy > 0,
  );
  const geometries = new Map<string, Geometry>();
  const parts = new Map<string | null, { geometry: Geometry; material: LoadedMaterial["material"] }>();
  for (const [variant, { material, uvSets }] of materials) {
    const geometry = geometries.get(uvSets.join()) ?? (await reader.read(primitive, uvSets, needsTangents));
    geometries.set(uvSets.join(), geometry);
    parts.set(variant, { geometry, material });
  }
  return parts;
}
