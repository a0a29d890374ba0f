// What a process uses, all its threads together, as Linux reports it: https://man7.org/linux/man-pages/man5/proc.5.html
import { readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';

if (process.platform !== 'linux') throw new Error('This benchmark reads /proc, so it needs Linux.');

/** USER_HZ is 100 on every architecture that Node supports. */
const MICROSECONDS_PER_TICK = 10_000;

export function cpuMicroseconds(pid) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const [user, system] = stat.split(') ').at(-1).split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * MICROSECONDS_PER_TICK;
}

const statusBytes = (pid, field) =>
  1024 * Number(new RegExp(`^${field}:\\s+(\\d+) kB`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);

export const residentBytes = (pid) => statusBytes(pid, 'VmRSS');
export const peakBytes = (pid) => statusBytes(pid, 'VmHWM');
export const forgetPeak = (pid) => writeFileSync(`/proc/${pid}/clear_refs`, '5');

export function openSockets(pid) {
  return readdirSync(`/proc/${pid}/fd`).filter((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`).startsWith('socket:');
    } catch (error) {
      if (error.code === 'ENOENT') return false;
      throw error;
    }
  }).length;
}
