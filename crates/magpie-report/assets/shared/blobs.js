// Unpacks the numbered pieces of data that src/blobs.rs puts at the end of the page.

/**
 * The script runs while the browser still reads the page, so that a long one can be used at once.
 * @param {number} number
 * @returns {Promise<string>} The text of a blob, as soon as all of it has been read.
 */
async function blobText(number) {
  const find = () => document.getElementById(`blob-${number}`);
  while (document.readyState === "loading" && !find()?.nextSibling) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const text = find()?.textContent;
  if (!text) throw new Error("part of this page is missing: the file may have been cut short");
  return text;
}

/**
 * @param {number} number
 * @returns {Promise<Response>}
 */
async function openBlob(number) {
  const text = atob(await blobText(number));
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/**
 * @param {number} number
 * @returns {Promise<Uint8Array>}
 */
export async function readBytes(number) {
  return new Uint8Array(await (await openBlob(number)).arrayBuffer());
}

/**
 * @template Content
 * @param {number} number
 * @returns {Promise<Content>}
 */
export async function readJson(number) {
  return (await openBlob(number)).json();
}

/** Reads the whole numbers that src/numbers.rs writes: seven bits to a byte, lowest first. */
export class NumberReader {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /** @returns {boolean} */
  get isDone() {
    return this.#at >= this.#bytes.length;
  }

  /** @returns {Uint8Array} The bytes that have not been read. */
  get rest() {
    return this.#bytes.subarray(this.#at);
  }

  /** @returns {number} */
  unsigned() {
    let number = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.#bytes[this.#at++];
      number |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) return number >>> 0;
    }
  }

  /** @returns {number} */
  signed() {
    return unfoldSign(this.unsigned());
  }
}

/**
 * @param {number} folded 0, 1, 2, 3 and so on.
 * @returns {number} 0, −1, 1, −2 and so on.
 */
export function unfoldSign(folded) {
  return (folded >>> 1) ^ -(folded & 1);
}
