// Small zip and 3MF files, written as the programs that make them do.
import { crc32, deflateRawSync } from "node:zlib";

function fields(...pairs) {
  const buffers = pairs.map(([size, value]) => {
    const bytes = Buffer.alloc(8);
    bytes.writeBigUInt64LE(BigInt(value));
    return bytes.subarray(0, size);
  });
  return Buffer.concat(buffers);
}

/** A file is its content, or `{ content, ...what its directory entry should say in place of the truth }`. */
export function zipOf(files, { isZip64 = false, method: usualMethod = 8, comment = "" } = {}) {
  const [body, directory] = [[], []];
  let offset = 0;
  for (const [path, file] of Object.entries(files)) {
    const {
      content = file,
      method = usualMethod,
      flags = 0,
      mode = 0,
      ...claims
    } = file.content === undefined ? {} : file;
    const bytes = Buffer.from(content);
    const packed = method === 8 ? deflateRawSync(bytes) : bytes;
    const { name = Buffer.from(path), size = bytes.length, checksum = crc32(bytes) } = claims;
    // The local header has no sizes, as when a program streams the file.
    const local = [
      Buffer.from("PK\x03\x04"),
      fields([2, 20], [2, flags | 8], [2, method], [8, 0], [8, 0], [2, name.length], [2, 0]),
    ];
    const extra = isZip64 ? fields([2, 1], [2, 24], [8, size], [8, packed.length], [8, offset]) : Buffer.of();
    const narrow = (value) => [4, isZip64 ? 0xffffffff : value];
    directory.push(
      Buffer.from("PK\x01\x02"),
      fields(
        [2, 0x314],
        [2, 20],
        [2, flags | 8],
        [2, method],
        [4, 0],
        [4, checksum],
        narrow(packed.length),
        narrow(size),
      ),
      fields([2, name.length], [2, extra.length], [8, 0], [2, mode], narrow(offset)),
      name,
      extra,
    );
    body.push(Buffer.concat([...local, name, packed]));
    offset += body.at(-1).length;
  }
  const [count, size] = [body.length, Buffer.concat(directory).length];
  const end64 = [
    Buffer.from("PK\x06\x06"),
    fields([8, 44], [4, 0], [8, 0], [8, count], [8, count], [8, size], [8, offset]),
    Buffer.from("PK\x06\x07"),
    fields([4, 0], [8, offset + size], [4, 1]),
  ];
  const end = fields(
    [4, 0],
    [2, count],
    [2, count],
    [4, size],
    [4, isZip64 ? 0xffffffff : offset],
    [2, comment.length],
  );
  return Buffer.concat([
    ...body,
    ...directory,
    ...(isZip64 ? end64 : []),
    Buffer.from("PK\x05\x06"),
    end,
    Buffer.from(comment),
  ]);
}

const SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing";

/** A unit square of two triangles, each of which may have more attributes. */
export function squareXml(first = "", second = "") {
  const vertices = ["0 0", "1 0", "1 1", "0 1"].map((xy) => xy.replace(/(.) (.)/, '<vertex x="$1" y="$2" z="0"/>'));
  return `<mesh><vertices>${vertices.join("\n")}</vertices>
<triangles><triangle v1="0" v2="1" v3="2" ${first}/>\n<triangle v1="0" v2="2" v3="3" ${second}/></triangles></mesh>`;
}

export function partXml(resources, build = '<item objectid="1"/>', attributes = "") {
  return `<?xml version="1.0" encoding="UTF-8"?>
<model xmlns="${SCHEMAS}/core/2015/02" xmlns:m="${SCHEMAS}/material/2015/02" xmlns:p="${SCHEMAS}/production/2015/06" ${attributes}>
<resources>${resources}</resources>
<build>${build}</build>
</model>`;
}

export function packageOf(model, others = {}, options = {}) {
  const relationship = `<Relationship Target="/3D/3dmodel.model" Id="rel0" Type="${SCHEMAS}/2013/01/3dmodel"/>`;
  const parts = { "_rels/.rels": `<Relationships>${relationship}</Relationships>`, "3D/3dmodel.model": model };
  return zipOf({ ...parts, ...others }, options);
}

/** Every kind of resource, for a texture at /3D/a.png. */
export const RICH_PART = partXml(
  `<basematerials id="2" displaypropertiesid="8"><base name="red" displaycolor="#FF0000"/><base name="blue" displaycolor="#0000FF80"/></basematerials>
<m:colorgroup id="3"><m:color color="#00FF00"/><m:color color="#FFFFFF40"/></m:colorgroup>
<m:texture2d id="4" path="/3D/a.png" tilestyleu="none"/>
<m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.5"/></m:texture2dgroup>
<m:compositematerials id="6" matid="2" matindices="0 1"><m:composite values="0.5 0.5"/></m:compositematerials>
<m:multiproperties id="7" pids="2 3 5" blendmethods="mix multiply"><m:multi pindices="0 1 1"/></m:multiproperties>
<m:pbmetallicdisplayproperties id="8"><m:pbmetallic metallicness="1" roughness="0.25"/></m:pbmetallicdisplayproperties>
<object id="9" pid="6" pindex="0">${squareXml('pid="7" p1="0"', 'paint_color="0C841"')}</object>
<object id="1" name="all"><components><component objectid="9" transform="1 0 0 1 1 0 0 0 1 2 0 0"/></components></object>`,
);
