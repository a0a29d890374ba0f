import { expect, it } from 'vitest';
import { isViewer } from '../../src/text/logs/commands.ts';

it.each([
  "kubectl get pods -o jsonpath='{range .items[*]}{.metadata.name}{end}'",
  'ssh host.test "LANG=C sort hosts"',
  'ssh host.test "(sort hosts)"',
  'git -C "my shop" diff',
  '"$TOOLS/bin/sort" hosts',
  String.raw`\sort hosts`,
])('takes what `%s` prints for data', (command) => {
  expect(isViewer(command)).toBe(true);
});

it.each([
  'export A="b c"; make',
  'patch -p1 < diff',
  'git commit -m "sort the hosts"',
  'curl "https://a.test/?b&sort=1"',
])('does not take what `%s` prints for data', (command) => {
  expect(isViewer(command)).toBe(false);
});
