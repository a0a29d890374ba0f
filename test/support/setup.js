import fc from 'fast-check';
import { afterAll } from 'vitest';
import { cleanUp, endChildren } from './cli.js';

fc.configureGlobal({ seed: 20_260_101 });

// A command inside this process still writes to its folder as it ends.
afterAll(() => endChildren().then(cleanUp));
