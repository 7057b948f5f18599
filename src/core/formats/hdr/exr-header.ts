// The header of an OpenEXR file: a list of attributes, each with a name, a type and a size.
import { ByteReader } from "../byte-reader.ts";
import type { SourceFile } from "../format.ts";
import { SCALARS } from "../scalars.ts";
import { unsupported } from "./float-image.ts";

export enum PixelType {
  Uint,
  Half,
  Float,
}

export interface Channel {
  name: string;
  pixelType: PixelType;
  /** Whether lossy compression keeps its values as they are, and not their logarithms. */
  pLinear: number;
}

export interface Window {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface ExrHeader {
  /** In the order in which a row stores them. */
  channels: Channel[];
  compression: number;
  /** The pixels that are stored, and those that are the picture. */
  dataWindow: Window;
  displayWindow: Window;
  tile: { width: number; height: number } | undefined;
  /** CIE x and y of red, green, blue and white. */
  chromaticities: number[] | undefined;
  isMultiPart: boolean;
}

const Flag = { tiled: 0x200, deep: 0x800, multiPart: 0x1000 };
const LONGEST_NAME = 255;
const CUBE_MAP = 1;

export const bytesPerValue = ({ pixelType }: Channel): number => (pixelType === PixelType.Half ? 2 : 4);

function readName(reader: ByteReader): string {
  let name = "";
  for (let byte = reader.read(SCALARS.uint8); byte !== 0; byte = reader.read(SCALARS.uint8)) {
    name += String.fromCharCode(byte);
    if (name.length > LONGEST_NAME) reader.fail("a name in its header has no end");
  }
  return name;
}

/** Where each attribute's value starts. */
function findAttributes(reader: ByteReader): Map<string, number> {
  const starts = new Map<string, number>();
  for (let name = readName(reader); name; name = readName(reader)) {
    readName(reader);
    const size = reader.uint32();
    starts.set(name, reader.offset);
    reader.take(size, "its header");
  }
  return starts;
}

function readChannels(file: SourceFile, reader: ByteReader): Channel[] {
  const channels: Channel[] = [];
  for (let name = readName(reader); name; name = readName(reader)) {
    const [pixelType, pLinear, stepX, stepY] = Array.from({ length: 4 }, () => reader.uint32());
    if (!(pixelType in PixelType)) reader.fail(`a channel has the unknown type ${pixelType}`);
    if (stepX !== 1 || stepY !== 1) unsupported(file, "subsampled colours. Save it as RGB");
    channels.push({ name, pixelType, pLinear: pLinear & 0xff });
  }
  return channels;
}

function readWindow(reader: ByteReader): Window {
  const [x, y, right, bottom] = Array.from({ length: 4 }, () => reader.read(SCALARS.int32));
  return { x, y, width: right - x + 1, height: bottom - y + 1 };
}

/** Of a file's first part. It leaves the reader at the table of that part's blocks. */
export function readExrHeader(file: SourceFile, reader: ByteReader): ExrHeader {
  reader.tag();
  const flags = reader.uint32();
  const isMultiPart = (flags & Flag.multiPart) !== 0;
  if (flags & Flag.deep) unsupported(file, "deep pixels. Save it as a flat image");
  const starts = findAttributes(reader);
  if (isMultiPart) while (findAttributes(reader).size > 0);

  const values = new ByteReader(file);
  const attribute = (name: string): ByteReader => {
    values.offset = starts.get(name) ?? reader.fail(`its header has no ${name}`);
    return values;
  };
  if (starts.has("envmap") && attribute("envmap").read(SCALARS.uint8) === CUBE_MAP)
    unsupported(file, "the six faces of a cube map. Save it as an equirectangular (latlong) picture");
  const isTiled = isMultiPart ? starts.has("tiles") : flags & Flag.tiled;
  const tile = isTiled ? { width: attribute("tiles").uint32(), height: values.uint32() } : undefined;
  if (tile && tile.width * tile.height === 0) values.fail("its tiles are empty");
  const readPrimaries = (from: ByteReader): number[] => Array.from({ length: 8 }, () => from.read(SCALARS.float32));
  return {
    channels: readChannels(file, attribute("channels")),
    compression: attribute("compression").read(SCALARS.uint8),
    dataWindow: readWindow(attribute("dataWindow")),
    displayWindow: readWindow(attribute("displayWindow")),
    tile,
    chromaticities: starts.has("chromaticities") ? readPrimaries(attribute("chromaticities")) : undefined,
    isMultiPart,
  };
}
