import { atLeast, atMost } from './figures.js';

const PEERS = ['mockttp', 'mitmproxy'];
const LEAST_LEAD = { '6KB': { plain: 4, tls: 6 }, '150KB': { plain: 6, tls: 6 } };
const LEAST_LEAD_WITH_HANDSHAKE = 2;
const MOST_OVER_PASSING = { '6KB': 1.5, '150KB': 2 };
const MOST_WITH_PACKS = 1.1;
const MOST_GROWTH = 1.5;

/** The ratios that the measured cells allow, as table rows. A cell's `cpu` is microseconds a request, by contender. */
export function targetRows(cells) {
  const ours = cells.filter(({ cpu }) => cpu.pruning);
  const rows = [];
  const add = (what, judge) => {
    for (const cell of ours) {
      const judged = judge(cell);
      if (judged) rows.push([what, cell.size, cell.transport, cell.variant ?? cell.coding, ...judged]);
    }
  };
  add('the better peer over pruning', ({ size, transport, reconnect, cpu }) => {
    const best = Math.min(...PEERS.map((peer) => cpu[peer] ?? Infinity));
    const least = reconnect ? LEAST_LEAD_WITH_HANDSHAKE : LEAST_LEAD[size]?.[transport];
    return best < Infinity && least && atLeast(best / cpu.pruning, least);
  });
  add('pruning over before', ({ cpu }) => cpu.before && atMost(cpu.pruning / cpu.before, 1));
  add('pruning over passing through', ({ size, cpu }) => {
    return cpu.passing && MOST_OVER_PASSING[size] && atMost(cpu.pruning / cpu.passing, MOST_OVER_PASSING[size]);
  });
  add('with 1,000 packs over without', ({ cpu }) => {
    return cpu['1000-packs'] && atMost(cpu['1000-packs'] / cpu.pruning, MOST_WITH_PACKS);
  });
  add('per byte, over that at 150 KB', (large) => {
    const small = ours.find(
      ({ size, transport, coding }) => size === '150KB' && transport === large.transport && coding === large.coding,
    );
    const perByte = ({ cpu, length }) => cpu.pruning / length;
    return large.size === '15MB' && small && atMost(perByte(large) / perByte(small), MOST_GROWTH);
  });
  return rows;
}
