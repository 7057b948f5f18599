// The 3D Manufacturing Format, with its materials and production extensions. Z is up, and lengths become millimetres.
import { RastileError } from "../../errors.ts";
import { Mesh } from "../../scene/drawables.ts";
import { Material } from "../../scene/material.ts";
import { Group, type SceneNode } from "../../scene/node.ts";
import { decomposeSheared } from "../decompose.ts";
import type { LoadContext, SourceFile } from "../format.ts";
import { addChildren, Model, placeholders } from "../model.ts";
import { type BuiltMesh, buildMesh } from "./build-meshes.ts";
import { Package } from "./package.ts";
import { PartParser } from "./parse-part.ts";
import type { ModelObject, Part, Placement } from "./part.ts";
import { gatherPlates } from "./plates.ts";
import { coloredMaterial, PartProperties } from "./properties.ts";
import {
  hasSeparatePaint,
  instanceKey,
  type ObjectSettings,
  readSlicerSettings,
  type Settings,
  type SlicerSettings,
} from "./slicer-settings.ts";
import { Textures } from "./textures.ts";

const MAX_NESTING = 64;

export async function read3mf(file: SourceFile, context: LoadContext): Promise<Model> {
  const parts = new Package(file, context);
  const rootPath = await parts.findModel();
  const byKey = new Map<string, Part>();
  const paths = new Set([rootPath]);
  for (const path of paths) {
    if (byKey.has(parts.keyOf(path))) continue;
    const part = await readPart(parts, path, context);
    byKey.set(parts.keyOf(path), part);
    const placements = [part.items, ...Array.from(part.objects.values(), ({ components }) => components)].flat();
    for (const placement of placements) if (placement.path) paths.add(placement.path);
  }
  const partAt = (path: string) => byKey.get(parts.keyOf(path)) as Part;
  const objects = [...byKey.values()].flatMap((part) => [...part.objects.values()]);
  if (!objects.some(({ mesh }) => mesh?.paint.length) && (await hasSeparatePaint(parts)))
    context.warn("The filaments that are painted on it are left out: they are in PrusaSlicer 3's own format");
  const builder = new NodeBuilder({
    root: partAt(rootPath),
    partAt,
    textures: await Textures.load([...byKey.values()], parts, context),
    slicer: await readSlicerSettings(parts, context),
    context,
  });
  const nodes = await builder.buildItems();
  if (nodes.length > 0) return addChildren(new Model(), nodes);
  const [shapes] = [...byKey.values()].flatMap(({ leftOut }) => [...leftOut]);
  if (shapes)
    throw new RastileError("unsupported", `${file.name} has no triangles, and its ${shapes} are not supported`);
  const hint = parts.has("Metadata/plate_1.gcode")
    ? ": it is a sliced plate, which holds only G-code"
    : " in its build";
  throw new RastileError("invalid-file", `${file.name} has no triangles${hint}`);
}

async function readPart(parts: Package, path: string, context: LoadContext): Promise<Part> {
  let parser: PartParser | undefined;
  await parts.scan(path, (xml) => {
    parser = new PartParser(xml, context);
    return parser.visit.bind(parser);
  });
  return (parser as PartParser).part;
}

/** Gives the number of earlier uses of that id. */
function countUse(uses: Map<number, number>, id: number): number {
  const earlier = uses.get(id) ?? 0;
  uses.set(id, earlier + 1);
  return earlier;
}

interface BuilderInputs {
  root: Part;
  partAt(path: string): Part;
  textures: Textures;
  slicer: SlicerSettings;
  context: LoadContext;
}

/** What an object takes from the one that it is a component of. */
interface Surroundings {
  part: Part;
  material: Material;
  settings?: Settings | undefined;
}

class NodeBuilder {
  readonly #inputs: BuilderInputs;
  readonly #properties = new Map<Part, PartProperties>();
  readonly #meshes = new Map<ModelObject, BuiltMesh>();
  readonly #filaments: (Material | undefined)[];

  constructor(inputs: BuilderInputs) {
    this.#inputs = inputs;
    this.#filaments = inputs.slicer.filaments.map((color, index) =>
      color === undefined ? undefined : coloredMaterial(`filament ${index + 1}`, color),
    );
  }

  async buildItems(): Promise<SceneNode[]> {
    const { root, slicer, context } = this.#inputs;
    context.budget.objects.check(this.#countPlaces(root.items, root, [], new Map()), root.name);
    const placeholder = new Material({ side: "double" });
    placeholders.add(placeholder);
    const surroundings = { part: root, material: this.#filaments[0] ?? placeholder };
    const instances = new Map<number, number>();
    const plates = new Map<number | undefined, SceneNode[]>();
    for (const item of root.items) {
      const plate = slicer.plates.get(instanceKey(item.objectId, countUse(instances, item.objectId)));
      const [node] = await this.#build(item, surroundings);
      if (node && !plates.get(plate)?.push(node)) plates.set(plate, [node]);
    }
    return plates.size > 1 ? gatherPlates(plates) : [...plates.values()].flat();
  }

  /** Filament 0 is no filament of its own. Some slicers have more, which they mix from those that they list. */
  #filamentAt(filament: number): Material | undefined {
    const { length } = this.#filaments;
    if (length > 0 && filament > length)
      this.#inputs.context.warn(`It uses more filaments than the ${length} that have a colour`);
    return this.#filaments[filament - 1];
  }

  #find({ path, objectId }: Placement, from: Part): [Part, ModelObject] {
    const part = path ? this.#inputs.partAt(path) : from;
    const object = part.objects.get(objectId);
    if (!object) throw new RastileError("invalid-file", `${part.name} has no object ${objectId}`);
    return [part, object];
  }

  /** Components of components multiply, so a few of them can ask for billions of nodes. */
  #countPlaces(
    placements: Placement[],
    from: Part,
    ancestors: ModelObject[],
    counts: Map<ModelObject, number>,
  ): number {
    let total = 0;
    for (const placement of placements) {
      const [part, object] = this.#find(placement, from);
      if (ancestors.includes(object) || ancestors.length > MAX_NESTING) {
        const reason = ancestors.includes(object) ? "is a component of itself" : `is nested over ${MAX_NESTING} deep`;
        throw new RastileError("invalid-file", `${part.name}: object ${object.id} ${reason}`);
      }
      const count =
        counts.get(object) ?? 1 + this.#countPlaces(object.components, part, [...ancestors, object], counts);
      counts.set(object, count);
      total += count;
    }
    return total;
  }

  /** One node, or none if nothing of the object shows. */
  async #build(placement: Placement, around: Surroundings): Promise<SceneNode[]> {
    const { root, slicer, context } = this.#inputs;
    const [part, object] = this.#find(placement, around.part);
    const own = part === root ? slicer.objects.get(object.id) : undefined;
    const settings = around.settings ?? own;
    if (object.isModifier || settings?.isSolid === false) return [];
    await context.checkpoint(0);
    const material =
      this.#propertiesOf(part).materialAt(object.groupId, object.propertyIndex) ??
      this.#filamentAt(settings?.filament ?? 0) ??
      around.material;
    const children: SceneNode[] = await this.#buildMeshes(object, part, own, material);
    context.budget.objects.spend(Math.max(children.length, 1), part.name);
    const isOneMesh = children.length === 1 && object.components.length === 0 && children[0].position.length() === 0;
    const uses = new Map<number, number>();
    for (const component of object.components) {
      const settings = own?.parts.get(component.objectId)?.[countUse(uses, component.objectId)];
      if (!settings && this.#find(component, part)[1].isOther) continue;
      children.push(...(await this.#build(component, { part, material, settings })));
    }
    if (children.length === 0) return [];
    const node = isOneMesh ? children[0] : addChildren(new Group(), children);
    node.name = settings?.name ?? object.name;
    const [outer, inner] = placement.matrix ? decomposeSheared(placement.matrix) : [];
    return [Object.assign(inner ? new Group().add(Object.assign(node, inner)) : node, outer)];
  }

  async #buildMeshes(
    object: ModelObject,
    part: Part,
    settings: ObjectSettings | undefined,
    objectMaterial: Material,
  ): Promise<Mesh[]> {
    if (object.mesh) {
      const built = await buildMesh(object.mesh, {
        partName: part.name,
        object,
        properties: this.#propertiesOf(part),
        volumes: settings?.volumes ?? [],
        filamentAt: (filament) => this.#filamentAt(filament),
        context: this.#inputs.context,
      });
      this.#meshes.set(object, built);
      object.mesh = undefined;
    }
    const { primitives = [], position } = this.#meshes.get(object) ?? {};
    return primitives.map(({ geometry, material = objectMaterial, isOverlay }) =>
      Object.assign(new Mesh(geometry, material), { position, castsShadows: !isOverlay }),
    );
  }

  #propertiesOf(part: Part): PartProperties {
    const properties = this.#properties.get(part) ?? new PartProperties(part, this.#inputs.textures);
    this.#properties.set(part, properties);
    return properties;
  }
}
