// Between linear light and the sRGB that CSS and the browser's colour picker use.

/** How much a colour is brighter than the screen's white, or 1. @param {number[]} linear */
export function intensityOf(linear) {
  return Math.max(1, ...linear);
}

/** @param {number[]} linear */
export function toHex(linear) {
  const digits = linear.map((channel) => {
    const light = Math.max(channel, 0) / intensityOf(linear);
    const encoded = light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;
    return Math.round(encoded * 255)
      .toString(16)
      .padStart(2, "0");
  });
  return `#${digits.join("")}`;
}

/** @param {string} hex @param {number} intensity */
export function fromHex(hex, intensity) {
  return [1, 3, 5].map((start) => {
    const encoded = parseInt(hex.slice(start, start + 2), 16) / 255;
    const light = encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
    return Number((light * intensity).toPrecision(4));
  });
}
