/** How much a process keeps on disk, and for how long. Each file is held to the limits of the process that wrote it. */
export interface Limits {
  maxBytes: number;
  ttlMs: number;
}

export interface Limited {
  limits: Limits;
  /** In milliseconds. */
  age: number;
  /** The bytes that it counts for. */
  weight: number;
}

/** A sweep frees this share of a store, so that the next need not come until a process has written as much. */
export const HEADROOM = 1 / 16;

/**
 * The files that are too old, and then the oldest of those that do not fit. Files of one `maxBytes` share that room and
 * take none from others, so a process with a small store cannot empty a large one.
 */
export function pastLimits<File extends Limited>(files: File[]): File[] {
  const used = new Map<number, number>();
  return files
    .toSorted((a, b) => a.age - b.age)
    .filter(({ limits: { maxBytes, ttlMs }, age, weight }) => {
      if (age > ttlMs) return true;
      const newer = used.get(maxBytes) ?? 0;
      used.set(maxBytes, newer + weight);
      return newer > 0 && newer + weight > maxBytes * (1 - HEADROOM);
    });
}
