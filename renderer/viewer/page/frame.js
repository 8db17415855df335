// Reads a frame: the length of its header, the header, and the RGBA of each picture.

/** @import { Frame } from "./types.js" */

/** @param {ArrayBuffer} bytes */
export function readFrame(bytes) {
  let offset = 4 + new DataView(bytes).getUint32(0, true);
  /** @type {Frame} */
  const frame = JSON.parse(new TextDecoder().decode(bytes.slice(4, offset)));
  const images = frame.pictures.map(({ region: [, , width, height] }) => {
    const pixels = new Uint8ClampedArray(bytes, offset, width * height * 4);
    offset += pixels.length;
    return new ImageData(pixels, width, height);
  });
  return { frame, images };
}
