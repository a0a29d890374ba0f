// For `startModule`. One question starts small requests, one after another; the next stops them and gets their delays.
import { once } from 'node:events';
import { SIZES } from '../bodies.js';
import { Client } from './client.js';
import { Filter } from './filter.js';
import { issuesOf } from './issues-api.js';
import { Load } from './load.js';

const bytes = SIZES['6KB'];
const expected = issuesOf(bytes).map(new Filter('issues', 'safe').apply);
const load = new Load({
  name: 'Prunewire',
  client: new Client({ port: JSON.parse(process.argv[2]).port, way: 'proxy' }),
  bytes,
  coding: 'identity',
  connections: 1,
  isRight: (body, serial) => expected.isMarked(body, serial),
});

process.on('disconnect', () => process.exit());
await load.run((requests) => requests >= 2000);
process.send('ready');
while (true) {
  await once(process, 'message');
  let stopped = false;
  process.once('message', () => {
    stopped = true;
  });
  process.send('started');
  process.send(await load.run(() => stopped));
}
