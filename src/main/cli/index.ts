#!/usr/bin/env node
// The `rastile` command.
import { createRequire } from "node:module";
import { Command } from "commander";
import { addLoadingFlags, addPictureFlags, addStudioFlags, parseNumber } from "./flags.ts";
import { render } from "./render.ts";
import { printError } from "./terminal.ts";
import { DEFAULT_PORT, view } from "./view.ts";

const RENDER_EXAMPLES = `
Examples:
  rastile render chair.glb                      writes chair.png
  rastile render part.stl --color tomato --size 800x600 -o part.png
  rastile render shoe.glb --background transparent --azimuth -40 --light soft
  rastile render models/*.glb -o thumbnails/ --size 256
  rastile render sofa.glb --variant Navy --views front,right,top -o sofa.webp
  rastile render fox.glb --clip Run --time 0.4  one moment of an animation
  rastile render vase.obj --turntable 72        an animated PNG
  rastile render vase.obj --turntable 72 -o frames/vase-%03d.png`;

const VIEW_EXAMPLES = `
Examples:
  rastile view chair.glb
  rastile view scan.ply --up z --port 8080`;

const EXAMPLES = `
Examples:
  rastile render chair.glb                      writes chair.png
  rastile render *.stl -o thumbnails/ --size 256 --background transparent
  rastile view chair.glb                        serves a viewer on localhost
  rastile render --help                         lists every option`;

const program = new Command("rastile")
  .description("Draws glTF, GLB, 3MF, OBJ, STL, PLY and MagicaVoxel models, zipped or not, with no GPU.")
  .version(createRequire(import.meta.url)("rastile/package.json").version)
  .showHelpAfterError("(--help lists the options)")
  .addHelpText("after", EXAMPLES);

const renderCommand = program
  .command("render")
  .description("draw each model to a PNG, JPEG or WebP")
  .argument("<file...>", "paths or URLs of models")
  .option(
    "-o, --output <path>",
    "a file, a folder, numbered frames such as f-%03d.png, or - for standard output (default: NAME.png)",
  )
  .option("-f, --force", "let NAME.png replace a file that rastile did not write")
  .option("-q, --quiet", "print errors only")
  .addHelpText("after", RENDER_EXAMPLES)
  .action(render);
for (const addFlags of [addPictureFlags, addStudioFlags, addLoadingFlags]) addFlags(renderCommand);

const viewCommand = program
  .command("view")
  .description("serve a viewer for a model on localhost")
  .argument("<file>", "the path of a model")
  .option(
    "-p, --port <number>",
    `0 takes any free port (default: ${DEFAULT_PORT}, or any if that is taken)`,
    parseNumber,
  )
  .addHelpText("after", VIEW_EXAMPLES)
  .action(view);
for (const addFlags of [addStudioFlags, addLoadingFlags]) addFlags(viewCommand);

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") printError(error);
});

await program.parseAsync().catch(printError);
