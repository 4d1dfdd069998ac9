// Both compilers read this file.

/** A minifloat is a float of one byte: three bits of mantissa, from 2⁻¹⁶ up to 2¹⁶. These are the lowest one's 32 bits. */
export const SMALLEST_BITS = 111 << 23;
