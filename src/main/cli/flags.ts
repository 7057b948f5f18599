// Flags turn text into values. Ranges and defaults belong to the options of `renderFile`, which have the same names.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Limits } from "../../core/formats/limits.ts";
import { TONE_MAPPINGS } from "../../core/scene/scene.ts";
import { FORMAT_NAMES } from "../node/picture-formats.ts";
import { ANTIALIAS_MODES } from "../node/render-options.ts";
import { SIDE_NAMES, type View } from "../node/views.ts";
import { LIGHT_PRESETS } from "../studio/lighting.ts";
import { UP_AXES } from "../studio/options.ts";

export function parseNumber(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

/** A shell takes `#` for the start of a comment, so it may be left out. */
function parseColor(text: string): string {
  return text.replace(/^(?:0x)?([\da-f]{3,8})$/i, "#$1");
}

function parseLimit(text: string, limits: Limits = {}): Limits {
  const [name, amount] = text.split("=");
  if (amount === undefined) throw new InvalidArgumentError("It must be a name and a number, such as triangles=2e6.");
  return { ...limits, [name]: parseNumber(amount) };
}

function parseViews(text: string): View[] {
  return text.split(",").map((word) => {
    const side = SIDE_NAMES.find((name) => name === word.trim().toLowerCase());
    const [, azimuth, elevation] = /^\s*([-+]?[\d.]+)(?::([-+]?[\d.]+))?\s*$/.exec(word) ?? [];
    if (side) return side;
    if (azimuth) return { azimuth: parseNumber(azimuth), ...(elevation && { elevation: parseNumber(elevation) }) };
    throw new InvalidArgumentError(`Each must be ${SIDE_NAMES.join(", ")}, an azimuth, or azimuth:elevation.`);
  });
}

const choice = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

export function addPictureFlags(command: Command): void {
  command
    .optionsGroup("Picture:")
    .option("-s, --size <WxH>", "in pixels; one number gives a square (default: 1024)")
    .addOption(choice("--antialias <mode>", "ssaa for a textured or glossy model, or else msaa", ANTIALIAS_MODES))
    .addOption(choice("--format <type>", "by the ending of --output, or else png", FORMAT_NAMES))
    .option("--quality <1-100>", "of a JPEG or a WebP; 100 makes a WebP lossless (default: 90)", parseNumber)
    .option("--views <list>", "a picture of each, at one scale, such as front,top,45,120:30", parseViews)
    .option("--turntable <frames>", "turn the model once, in an animated PNG or WebP, or numbered frames", parseNumber)
    .option("--animate", "play the clip, in an animated PNG or WebP, or numbered frames")
    .option("--fps <number>", "frames a second (default: 25)", parseNumber)
    .option("--workers <count>", "threads besides the main one (default: every core)", parseNumber);
}

export function addStudioFlags(command: Command): void {
  command
    .optionsGroup("Camera:")
    .option("--azimuth <degrees>", "around the model, from its front (default: 30)", parseNumber)
    .option("--elevation <degrees>", "above the ground (default: 18, or up to 40 for a flat model)", parseNumber)
    .option("--fov <degrees>", "vertical field of view (default: 28)", parseNumber)
    .option("--orthographic", "without perspective")
    .option("--margin <share>", "of the picture, left free at each edge (default: 0.07)", parseNumber)
    .option("--camera <name>", "one of the file's cameras, by name or number")
    .addOption(choice("--up <axis>", "the file's up axis; z for STL and 3MF, and y for the rest unless given", UP_AXES))
    .optionsGroup("Appearance:")
    .option("-b, --background <color>", "a CSS colour, transparent, or environment (default: white)", parseColor)
    .option("--environment <file>", "an equirectangular .hdr, .exr or other picture that lights the model")
    .option("--environment-rotation <degrees>", "turn it about the vertical", parseNumber)
    .option("--background-blurriness <0-1>", "of the environment as the background (default: 0)", parseNumber)
    .addOption(choice("--light <preset>", "studio unless given; file is the model's own lights", LIGHT_PRESETS))
    .option("--exposure <factor>", "multiplies all light (default: 1)", parseNumber)
    .addOption(choice("--tone-mapping <curve>", "neutral unless given", TONE_MAPPINGS))
    .option("--variant <name>", "one of the file's sets of materials, by name or number")
    .option("--color <color>", "for a model that has none, and for a wireframe", parseColor)
    .option("--wireframe", "draw the edges")
    .option("--no-shadow", "leave out shadows, and the ground")
    .option("--no-smooth", "show the facets of a mesh that has no normals")
    .optionsGroup("Animation:")
    .option("--clip <name>", "by name or number (default: the first)")
    .option("--time <seconds>", "pose the model as it is then", parseNumber);
}

export function addLoadingFlags(command: Command): void {
  command
    .optionsGroup("Loading:")
    .option("--allow-read <folder>", "let models refer to files in this folder, besides their own")
    .option(
      "--limit <name=number>",
      "change a limit: bytes, unpackedBytes, files, objects, vertices, triangles, textureSize or texels",
      parseLimit,
    );
}
