const BLOCK = 2 ** 18;

/** A queue of whole numbers from 0 to 2³² − 1, at seven bits a byte so that small ones take little memory. */
export class VarintQueue {
  private readonly blocks: Uint8Array[] = [];
  private writing = new Uint8Array();
  private reading: Uint8Array = new Uint8Array();
  private written = 0;
  private read = 0;

  push(value: number): void {
    let rest = value;
    do {
      if (this.written === this.writing.length) {
        this.writing = new Uint8Array(BLOCK);
        this.blocks.push(this.writing);
        this.written = 0;
      }
      this.writing[this.written++] = rest > 127 ? rest | 128 : rest;
      rest >>>= 7;
    } while (rest > 0);
  }

  shift(): number {
    for (let value = 0, bits = 0; ; bits += 7) {
      if (this.read === this.reading.length) {
        this.reading = this.blocks.shift() as Uint8Array;
        this.read = 0;
      }
      const byte = this.reading[this.read++];
      value |= (byte & 127) << bits;
      if (byte < 128) return value >>> 0;
    }
  }
}
