import { afterAll } from 'vitest';
import { cleanUp } from './cli.js';

afterAll(cleanUp);
