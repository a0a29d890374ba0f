// Programs that the real tests need. Each is found by its variable, or else on the PATH.
export const PYTHON = process.env.PYTHON ?? 'python3';
export const NODE22 = process.env.NODE22 ?? 'node';
export const NODE24 = process.env.NODE24 ?? 'node';
export const PWSH = process.env.PWSH ?? 'pwsh';
export const BUN = process.env.BUN ?? 'bun';
