#!/usr/bin/env node
import { existsSync } from 'node:fs';

// Only a clone has these. An installed package comes built.
if (existsSync(new URL('build/stamp.js', import.meta.url))) {
  const { isUntouched } = await import('./build/stamp.js');
  // An agent may start a hook for every tool call, so a hook takes the quicker look.
  if (!isUntouched({ quick: process.argv[2] === 'hook' })) (await import('./build/refresh.js')).refresh();
}

const { main } = await import('../dist/bundle/main.js');
await main(process.argv);
